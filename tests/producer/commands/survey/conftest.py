import uuid

import pytest
from producer.commands.survey.estate import records_of


class Surveyed:
    """Topics that share a prefix, on a broker that other tests use too."""

    def __init__(self, kafka, keyway):
        self.kafka, self.keyway = kafka, keyway
        self.prefix = f"s{uuid.uuid4().hex[:6]}."

    def topic(self, name, partitions, keys=(), partitioner="murmur2_random", **more):
        topic = self.kafka.create_topic(partitions, self.prefix + name)
        producer = self.kafka.producer(partitioner=partitioner)
        producer.list_topics(topic, 30)
        self.kafka.write(topic, records_of(keys, **more), producer)
        return topic

    def words(self, *flags):
        usual = {"-b": self.kafka.bootstrap, "--topics": f"{self.prefix}.*", "--watch": "50ms"}
        defaults = [word for pair in usual.items() if pair[0] not in flags for word in pair]
        return ["survey", *defaults, *map(str, flags)]

    def __call__(self, *flags, **options):
        return self.keyway(*self.words(*flags), **options)

    def json(self, *flags, **options):
        return self.keyway.json(*self.words(*flags), **options)

    def rows(self, *flags, **options):
        listed = self.json(*flags, **options)["topics"]
        return {row["topic"].removeprefix(self.prefix): row for row in listed}


@pytest.fixture
def survey(kafka, keyway):
    return Surveyed(kafka, keyway)

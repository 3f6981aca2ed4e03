"""A real Apache Kafka broker on loopback, observed through a client that is not keyway's."""

import subprocess
import time
import uuid
from collections import namedtuple

from confluent_kafka import Consumer, KafkaError, KafkaException, TopicPartition
from confluent_kafka.admin import AdminClient, NewTopic

from support import ROOT

Record = namedtuple("Record", "key value partition offset")


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still false after {seconds} s"
        time.sleep(0.05)
    return result


class Broker:
    def __init__(self, directory):
        self.directory = directory
        self.start()

    def _script(self, action):
        command = [ROOT / "scripts" / "kafka.sh", action, self.directory]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout

    def start(self):
        self.bootstrap = self._script("start").strip()
        self.admin = AdminClient({"bootstrap.servers": self.bootstrap, "log_level": 0})

    def stop(self):
        self._script("stop")

    def kill(self):
        self._script("kill")

    def topics(self):
        """Each topic's partition count, by name."""
        listed = self.admin.list_topics(timeout=30).topics
        return {name: len(topic.partitions) for name, topic in listed.items()}

    def create_topic(self, partitions, name=None, config=None):
        name = name or f"test-{uuid.uuid4().hex[:12]}"
        topic = NewTopic(name, partitions, 1, config=config or {})
        self.admin.create_topics([topic])[name].result(30)
        wait_until(lambda: self.topics().get(name) == partitions)
        # Listed is not yet served, and an idempotent producer can get stuck in between.
        self.read(name)
        return name

    def read(self, topic):
        """Every record of the topic, in order within each partition."""
        consumer = Consumer(
            {
                "bootstrap.servers": self.bootstrap,
                "group.id": "unused",
                "enable.auto.commit": False,
                "enable.partition.eof": True,
                "fetch.wait.max.ms": 10,
                "log_level": 0,
            }
        )
        unfinished = set(range(self.topics()[topic]))
        consumer.assign([TopicPartition(topic, partition, 0) for partition in unfinished])
        records = []

        def finished():
            for m in consumer.consume(100_000, 0.05):
                if not m.error():
                    records.append(Record(m.key(), m.value(), m.partition(), m.offset()))
                elif m.error().code() == KafkaError._PARTITION_EOF:
                    unfinished.discard(m.partition())
                else:
                    raise KafkaException(m.error())
            return not unfinished

        try:
            wait_until(finished)
        finally:
            consumer.close()
        return records

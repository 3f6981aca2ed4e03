"""A real Apache Kafka broker on loopback, observed through a client that is not keyway's."""

import subprocess
import time
import uuid
from collections import namedtuple

from confluent_kafka import (
    OFFSET_BEGINNING,
    Consumer,
    KafkaError,
    KafkaException,
    Producer,
    TopicPartition,
)
from confluent_kafka.admin import (
    AdminClient,
    AlterConfigOpType,
    ConfigEntry,
    ConfigResource,
    NewPartitions,
    NewTopic,
    OffsetSpec,
)

from support import ROOT
from support.tools import install

Record = namedtuple("Record", "key value partition offset timestamp headers")


def wait_until(condition, seconds=60, state=str):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still false after {seconds} s {state()}"
        time.sleep(0.05)
    return result


class Broker:
    def __init__(self, directory):
        self.directory = directory
        self.start()

    def _script(self, action):
        install("java")
        command = [ROOT / "scripts" / "kafka.sh", action, self.directory]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout

    def start(self):
        self.bootstrap = self._script("start").strip()
        self._connect(self.bootstrap)

    def _connect(self, brokers):
        self.admin = AdminClient({"bootstrap.servers": brokers, "log_level": 0})
        self._writer = self.producer(
            bootstrap_servers=brokers, enable_idempotence=True, linger_ms=1
        )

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
        self._await_serving(name, partitions)
        return name

    def _await_serving(self, topic, count):
        """Listed is not yet served, and an idempotent producer can get stuck in between."""

        def is_served():
            try:
                return self.topics().get(topic) == count and self.ends(topic)
            except (KafkaException, KeyError):  # another broker may not list it yet
                return False

        wait_until(is_served)

    def ends(self, topic):
        asked = [TopicPartition(topic, each) for each in range(self.topics()[topic])]
        answers = self.admin.list_offsets({each: OffsetSpec.latest() for each in asked})
        return [answers[each].result(30).offset for each in asked]

    def producer(self, **config):
        """Takes properties with '_' for '.'."""
        given = {name.replace("_", "."): value for name, value in config.items()}
        return Producer({"bootstrap.servers": self.bootstrap, "log_level": 0, **given})

    def write(self, topic, records, producer=None):
        """Each record is a value for partition 0, or the arguments of produce()."""
        if producer is None:
            producer = self._writer
            # Or librdkafka looks for the topic only at its next second.
            producer.list_topics(topic, 30)
        failures = []

        def report(failure, _):
            failures.extend([failure] if failure else [])

        for record in records:
            given = record if isinstance(record, dict) else {"value": record}
            producer.produce(topic, **{"partition": 0, **given}, on_delivery=report)
        assert producer.flush(60) == 0 and not failures

    def damaged_topic(self):
        """Three batches of two records, with a byte of the second changed in the broker's log."""
        topic = self.create_topic(1)
        producer = self.producer(linger_ms=60_000, batch_num_messages=2)
        producer.list_topics(topic, 30)
        self.write(topic, ["good", "good", "good", "DAMAGED", "good", "good"], producer)
        with next((self.directory / "data" / f"{topic}-0").glob("*.log")).open("r+b") as log:
            log.seek(log.read().index(b"DAMAGED"))
            log.write(b"d")
        return topic

    def add_partitions(self, topic, count):
        self.admin.create_partitions([NewPartitions(topic, count)])[topic].result(30)
        self._await_serving(topic, count)

    def configure(self, kind, name, config):
        """Sets the properties of a "topic" or a "broker". One that is None gets its default."""
        entries = [
            ConfigEntry(key, value, incremental_operation=AlterConfigOpType.SET)
            if value is not None
            else ConfigEntry(key, None, incremental_operation=AlterConfigOpType.DELETE)
            for key, value in config.items()
        ]
        resource = ConfigResource(kind, str(name), incremental_configs=entries)
        self.admin.incremental_alter_configs([resource])[resource].result(30)

        def is_applied():
            now = self.admin.describe_configs([resource])[resource].result(30)
            return all(value in (None, now[key].value) for key, value in config.items())

        wait_until(is_applied)

    def delete_before(self, topic, offset):
        for done in self.admin.delete_records([TopicPartition(topic, 0, offset)]).values():
            done.result(30)

    def commit(self, group, topic, offsets):
        """For a group with no member. `offsets` are by partition."""
        consumer = Consumer(
            {"bootstrap.servers": self.bootstrap, "group.id": group, "log_level": 0}
        )
        listed = [TopicPartition(topic, *each) for each in enumerate(offsets)]
        consumer.commit(offsets=listed, asynchronous=False)
        consumer.close()

    def committed(self, group, topic):
        consumer = Consumer(
            {"bootstrap.servers": self.bootstrap, "group.id": group, "log_level": 0}
        )
        listed = [TopicPartition(topic, each) for each in range(self.topics()[topic])]
        offsets = [each.offset for each in consumer.committed(listed, timeout=30)]
        consumer.close()
        return offsets

    def read(self, topic, **config):
        """Every record of the topic, in order within each partition."""
        consumer = Consumer(
            {
                "bootstrap.servers": self.bootstrap,
                "group.id": "unused",
                "enable.auto.commit": False,
                "enable.partition.eof": True,
                "fetch.wait.max.ms": 10,
                "log_level": 0,
                **config,
            }
        )
        unfinished = set(range(self.topics()[topic]))
        consumer.assign(
            [TopicPartition(topic, partition, OFFSET_BEGINNING) for partition in unfinished]
        )
        records = []

        def finished():
            for m in consumer.consume(100_000, 0.05):
                if not m.error():
                    place = (m.partition(), m.offset(), m.timestamp()[1])
                    records.append(Record(m.key(), m.value(), *place, m.headers()))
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

"""Runs `keyway repartition` for a test, and judges a copy with a client that is not keyway's."""

import json
import random
import subprocess
import time
import zlib
from collections import defaultdict

from confluent_kafka import KafkaException
from kafka.partitioner.default import murmur2

from support import KEYWAY

COMMITTED = {"isolation.level": "read_committed"}
UNCOMMITTED = {"isolation.level": "read_uncommitted"}
MURMUR2 = {"partitioner": "murmur2_random"}


def java_home(key, count):
    return (murmur2(key) & 0x7FFFFFFF) % count


def librdkafka_home(key, count):
    return zlib.crc32(key) % count


def numbered_records(count, keys=500, first=0, age_ms=3_600_000, size=0):
    """Record N has the value N, and is a millisecond newer than the one before it."""
    start = int(1000 * time.time()) - age_ms
    return [
        {"key": f"key-{n % keys}", "value": str(n).ljust(size), "timestamp": start + n}
        | {"partition": -1}
        for n in range(first, first + count)
    ]


def odd_records(count, seed=1, size=60):
    """Binary keys and values, with tombstones, empty values, and headers of every kind."""
    chance = random.Random(seed)
    keys = [chance.randbytes(chance.randrange(1, 20)) for _ in range(700)]
    start = int(1000 * time.time()) - 3_600_000
    values = [None, b"", *[1] * 18]
    return [
        {
            "key": chance.choice(keys),
            "value": chance.choice(values) and chance.randbytes(chance.randrange(2 * size)),
            "headers": [("n", str(n)), ("n", None), ("é", b""), ("b", b"\0\xff")][: 1 + n % 4],
            "timestamp": start + n + chance.randrange(-50, 50),
            "partition": -1,
        }
        for n in range(count)
    ]


def write_in_transactions(kafka, topic, records, size, **config):
    """An aborted transaction follows each committed one."""
    producer = kafka.producer(transactional_id=topic, **MURMUR2 | config)
    producer.init_transactions(60)
    producer.list_topics(topic, 30)
    for first in range(0, len(records), size):
        own = records[first : first + size]
        never = [each | {"value": "aborted"} for each in own[:40]]
        for part, end in ((own, producer.commit_transaction), (never, producer.abort_transaction)):
            producer.begin_transaction()
            kafka.write(topic, part, producer)
            end(60)


def histories(records):
    by_key = defaultdict(list)
    for each in records:
        by_key[each.key].append((each.value, each.timestamp, each.headers))
    return by_key


class Copy:
    """`keyway repartition` from a topic into TOPIC-copy."""

    def __init__(self, kafka, keyway):
        self.kafka, self.keyway = kafka, keyway
        self.started = []

    def topic(self, partitions, records=(), config=None, **producer):
        name = self.kafka.create_topic(partitions, config=config)
        self.write(name, records, **producer)
        return name

    def write(self, topic, records, **config):
        producer = self.kafka.producer(**MURMUR2 | config)
        producer.list_topics(topic, 30)
        self.kafka.write(topic, records, producer)

    def words(self, topic, count, *flags):
        usual = {"-b": self.kafka.bootstrap, "--into": f"{topic}-copy", "--watch": "1s"}
        defaults = [word for pair in usual.items() if pair[0] not in flags for word in pair]
        return ["repartition", "-t", topic, *defaults, "--partitions", *map(str, [count, *flags])]

    def __call__(self, topic, count, *flags, **options):
        return self.keyway(*self.words(topic, count, *flags), **options)

    def execute(self, topic, count, *flags, **options):
        return json.loads(self(topic, count, "--execute", "--json", *flags, **options).stdout)

    def refusal(self, topic, count, *flags):
        return self(topic, count, "--execute", *flags, status=1).stderr.splitlines()[-1]

    def start(self, topic, count, *flags):
        command = [KEYWAY, *self.words(topic, count, "--execute", "--json", *flags)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        self.started.append(subprocess.Popen(command, text=True, **pipes))
        return self.started[-1]

    def offsets_written(self, topic):
        target = f"{topic}-copy"
        try:
            return sum(self.kafka.ends(target))
        except (KeyError, KafkaException):
            return 0

    def require_same_histories(self, topic, count, home=java_home):
        """Returns the copy's records."""
        copied = self.kafka.read(f"{topic}-copy", **COMMITTED)
        assert histories(copied) == histories(self.kafka.read(topic, **COMMITTED))
        places = {(each.key, each.partition) for each in copied if each.key}
        assert all(partition == home(key, count) for key, partition in places)
        return copied

    def close(self):
        for process in self.started:
            process.kill()
            process.wait()

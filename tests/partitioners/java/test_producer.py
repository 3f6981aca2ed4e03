"""An unmodified KafkaProducer, with the jar on its class path, writes to a real broker."""

import csv
import itertools
import re
from collections import Counter

import pytest
from partitioners.java.driver import JavaError
from partitioners.java.keys import varied_keys, write_keys
from partitioners.java.specs import CLASSES, java_config, where
from support import ROOT

PATIENCE = {"request.timeout.ms": 20_000, "delivery.timeout.ms": 30_000}


@pytest.fixture(params=[3, 4], ids="kafka-clients-{}".format)
def produce(request, drivers, kafka, tmp_path):
    """Sends a record a key, and returns them as the broker holds them, in the order sent."""

    def send(topic, keys, config, *, value_size=100, awaits_each=False, properties=""):
        drivers[request.param].ask(
            "produce",
            {"bootstrap.servers": kafka.bootstrap, **PATIENCE, **config},
            keys=write_keys(tmp_path / "sent.hex", keys),
            topic=topic,
            value_size=value_size,
            awaits_each=awaits_each,
            properties=properties,
        )
        records = sorted(kafka.read(topic), key=lambda record: record.value)
        assert [record.key for record in records] == keys
        return [record.partition for record in records]

    return send


@pytest.fixture
def new_topic(kafka):
    def create(partitions):
        topic = kafka.create_topic(partitions)
        # The broker lists a partition before it serves it. An idempotent producer whose first batch
        # is refused in that gap, and whose second is taken, retries until it times out.
        assert kafka.read(topic) == []
        return topic

    return create


@pytest.fixture
def expected(keyway, tmp_path):
    def partitions(keys, count, spec):
        path = write_keys(tmp_path / "asked.hex", keys)
        return [int(line) for line in where(keyway, path, count, [spec])]

    return partitions


@pytest.fixture(scope="module")
def real_keys(shared):
    lists = sorted((shared / "keys").glob("*.txt"))
    keys = [key for path in lists for key in path.read_bytes().splitlines()]
    with (shared / "keys" / "birdstrikes-2000.csv").open(newline="") as table:
        keys += [row["Wildlife Species"].encode() for row in csv.DictReader(table)]
    return list(dict.fromkeys(keys))


def runs(partitions):
    return [(partition, len(list(run))) for partition, run in itertools.groupby(partitions)]


@pytest.mark.parametrize(
    "spec",
    [
        "elastic:base=5,function=crc32,range=1..,pin=N14*@6-7",
        "hash:delimiter=/,pin=tenant-7/*@4-7;DAL@3;Unknown bird*@0+2",
    ],
)
def test_keyed_records_land_where_keyway_says(produce, new_topic, expected, real_keys, spec):
    topic = new_topic(8)
    keys = [*real_keys, *varied_keys(1000)]
    # Null keys go between the others, since neither kind may disturb the other.
    sent = [entry for key in keys for entry in (key, None)]
    partitions = produce(topic, sent, java_config(spec, topic), value_size=64)
    assert partitions[::2] == expected(keys, 8, spec)
    assert {length for _, length in runs(partitions[1::2])[:-1]} == {16384 // 64}


def test_a_topic_that_is_not_named_keeps_the_default_placement(produce, new_topic):
    keys = varied_keys(1000)
    config = java_config("elastic:base=2,function=crc32", "another-topic")
    with_keyway = produce(new_topic(3), keys, config)
    assert with_keyway == produce(new_topic(3), keys, {})


@pytest.mark.parametrize(("awaits_each", "records"), [(True, 40), (False, 4000)])
def test_round_robin_is_even(produce, new_topic, awaits_each, records):
    """Awaiting each record makes each open a batch, for which 3.x asks the partitioner twice."""
    keys = [None, b"key"] * (records // 2)
    config = java_config("round-robin")
    partitions = produce(new_topic(4), keys, config, awaits_each=awaits_each)
    assert partitions == [0, 1, 2, 3] * (records // 4)


@pytest.mark.parametrize(("awaits_each", "limit"), [(True, 500), (False, 20_000)])
def test_sticky_gives_each_partition_the_same_bytes(produce, new_topic, awaits_each, limit):
    topic, run = new_topic(4), limit // 100
    config = java_config(f"sticky:bytes={limit}", topic)
    keys = [b"k" * 30] * (8 * run)
    partitions = produce(topic, keys, config, value_size=70, awaits_each=awaits_each)
    assert runs(partitions) == [((partitions[0] + turn) % 4, run) for turn in range(8)]


def test_spread_is_even(produce, new_topic):
    topic = new_topic(4)
    config = java_config("murmur2:spread=hot@1+3", topic)
    assert Counter(produce(topic, [b"hot"] * 20, config, awaits_each=True)) == {1: 10, 3: 10}


def test_a_rule_beyond_the_topic_fails_the_record(produce, kafka, new_topic):
    topic = new_topic(1)
    with pytest.raises(JavaError, match="names partition 4, but there are only 1"):
        produce(topic, [b"vip"], java_config("murmur2:pin=vip@0+4", topic))
    assert kafka.read(topic) == []


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("hash", {"keyway.funktion": "xxh3"}, "did you mean function"),
        ("hash", {"keyway.map": "jmp"}, "did you mean jump"),
        ("hash", {"keyway.client": "java", "keyway.seed": 2**32}, "give at most 4294967295"),
        ("elastic", {"keyway.topic.a.base": 12}, "set keyway.function"),
    ],
)
def test_a_bad_config_fails_construction(produce, name, options, message):
    with pytest.raises(JavaError, match=f"construct kafka producer\n.*ConfigException.*{message}"):
        produce("unused", [], {"partitioner.class": CLASSES[name], **options})


def test_the_snippet_in_the_manual(produce, new_topic, expected):
    manual = (ROOT / "docs" / "java.md").read_text()
    (snippet,) = re.findall(r"```properties\n(.*?)```", manual, re.DOTALL)
    (spec,) = re.findall(r"keyway where .* --partitions 16 --partitioner (\S+)", manual)
    topic, keys = new_topic(16), varied_keys(1000)
    partitions = produce(topic, keys, {}, properties=snippet.replace("orders", topic))
    assert partitions == expected(keys, 16, spec)

"""`keyway audit` on topics that real clients wrote."""

import csv
import random
import struct
import subprocess

import pytest
from support.registry import Registry
from support.tools import install
from support.traffic import KEYS


def writers_of(found):
    return [(each["partitioner"], each["partitions"]) for each in found["writers"]]


@pytest.fixture
def audit(kafka, keyway):
    return lambda topic, *flags: keyway.json("audit", "-b", kafka.bootstrap, "-t", topic, *flags)


@pytest.fixture
def write(traffic):
    """With the client's own default partitioner."""

    def run(language, topic, records):
        assert traffic.produce(language, topic, range(2 * records)).wait(60) == 0

    return run


def test_it_names_java_and_then_a_growth(kafka, keyway, audit, write):
    topic = kafka.create_topic(12)
    write("java", topic, KEYS)
    found = audit(topic)
    assert writers_of(found) == [("murmur2", 12)]
    assert (found["records"], found["split_keys"], found["unexplained_records"]) == (KEYS, 0, 0)

    kafka.add_partitions(topic, 16)
    write("java", topic, KEYS // 2)
    found = audit(topic)
    before, after = found["writers"]
    assert writers_of(found) == [("murmur2", 12), ("murmur2", 16)]
    assert before["records"] == pytest.approx(KEYS, rel=0.01)
    assert before["last_timestamp"] < after["first_timestamp"]
    homes = {}
    for record in kafka.read(topic):
        homes.setdefault(record.key, set()).add(record.partition)
    assert found["split_keys"] == sum(len(each) > 1 for each in homes.values())
    assert "grown from 12 to 16" in keyway("audit", "-b", kafka.bootstrap, "-t", topic).stdout


def test_it_names_librdkafka_and_then_a_mixture(kafka, keyway, audit, write):
    topic = kafka.create_topic(12)
    write("c++", topic, 10_000)
    found = audit(topic)
    assert writers_of(found) == [("crc32", 12)] and found["unexplained_records"] == 0
    assert found["config"]["librdkafka"] == ["partitioner=consistent_random"]

    write("java", topic, 90_000)
    found = audit(topic)
    assert writers_of(found) == [("murmur2", 12), ("crc32", 12)]
    assert [each["records"] for each in found["writers"]] == pytest.approx([90_000, 10_000], abs=50)
    assert found["config"]["librdkafka"] == ["partitioner=murmur2_random"]

    install("clients")
    dump = subprocess.check_output(["kcat", "-CeqJ", "-b", kafka.bootstrap, "-t", topic], text=True)
    exported = keyway.json("audit", "-", "--partitions", 12, input=dump)
    assert (exported["writers"], exported["split_keys"]) == (found["writers"], found["split_keys"])


def test_randomly_placed_keys_are_unexplained(kafka, audit):
    topic, draws = kafka.create_topic(12), random.Random(1)
    kafka.write(
        topic, [{"key": f"key-{n}", "partition": draws.randrange(12)} for n in range(20_000)]
    )
    found = audit(topic)
    assert (found["writers"], found["unexplained_records"], found["config"]) == ([], 20_000, None)


def test_one_avro_key_under_two_schema_ids_is_split(
    kafka, keyway, audit, registry_of_keys, tmp_path
):
    topic = kafka.create_topic(12)
    names = [f"customer-{number}".encode() for number in range(100, 400)]
    keys = [struct.pack(">bIb", 0, id, 2 * len(name)) + name for id in (7, 9) for name in names]
    producer = kafka.producer(partitioner="murmur2_random")
    kafka.write(topic, [{"key": key, "value": "v", "partition": -1} for key in keys], producer)
    homes = {}
    for record in kafka.read(topic):
        homes.setdefault(record.key[5:], set()).add(record.partition)
    listing = tmp_path / "split.csv"
    found = audit(topic, "--schema-registry", registry_of_keys, "--split-keys", listing)
    assert writers_of(found) == [("murmur2", 12)]
    assert found["split_keys"] == sum(len(each) > 1 for each in homes.values()) > 250
    example = found["split_key_examples"][0]
    assert example["schema_ids"] == [7, 9] and example["decoded"].startswith("customer-")
    rows = list(csv.DictReader(listing.open()))
    assert {
        bytes.fromhex(row["key_hex"])[5:]: set(map(int, row["partitions"].split())) for row in rows
    } == {key: places for key, places in homes.items() if len(places) > 1}


@pytest.fixture
def registry_of_keys():
    registry = Registry()
    for id in (7, 9):
        registry.add(id, '"string"')
    yield registry.url
    registry.close()

"""Unmodified producers, on a real broker, put every key where `keyway where` says."""

import random
from collections import Counter

import pytest
from clients.drivers import plugin, produce
from clients.oracle import assert_placed, where

COUNT = 16
NULL_KEYS = [None] * (5 * COUNT)
CONFIGURED = [
    *(f"{api}-{lib}" for api in ("c", "cpp", "cpp-topic-object") for lib in ("system", "conda")),
    "python",
    "node",
    "go",
]
each_producer = pytest.mark.parametrize(
    "client, by_exec",
    [pytest.param(client, False, id=client) for client in CONFIGURED]
    + [pytest.param(client, True, id=f"exec-{client}") for client in ("kcat", "python", "node")],
)


@pytest.fixture(scope="module")
def keys(shared):
    real = set()
    for name in ("hflights-tailnum", "hflights-dest", "birdstrikes-species"):
        real.update((shared / "keys" / f"{name}.txt").read_bytes().splitlines())
    draw = random.Random(1)
    binary = [draw.randbytes(size) for size in range(1, 200)] + [b"\0", b"a\0b", b"\n", b"\xff"]
    text = [key.encode() for key in ("Zürich", "東京 1", "東京 2", "🔑", " leading space")]
    return sorted(real.union(binary, text, [b""]))


def send(kafka, client, by_exec, keys, name, options):
    """Returns the spec for these options, and the records that the broker then holds."""
    topic = kafka.create_topic(COUNT)
    spec = name + ":" + ",".join(f"{option}={value}" for option, value in options.items())
    # If null keys missed the plugin, librdkafka would keep them on one partition for this long.
    config = {"sticky.partitioning.linger.ms": 900_000}
    if not by_exec:
        config |= plugin(name)
        config |= {f"keyway.topic.{topic}.{option}": value for option, value in options.items()}
    output = produce(client, kafka, topic, keys + NULL_KEYS, config, spec if by_exec else None)
    assert "keyway" not in output
    return spec, kafka.read(topic)


def null_keys_by_partition(records):
    return Counter(record.partition for record in records if record.key is None)


@each_producer
def test_elastic(kafka, keys, client, by_exec):
    # One record of 100 bytes ends a partition's turn.
    options = {"base": 12, "function": "murmur2", "bytes": 100}
    spec, records = send(kafka, client, by_exec, keys, "elastic", options)
    assert_placed(records, keys, COUNT, spec)
    assert null_keys_by_partition(records) == dict.fromkeys(range(COUNT), len(NULL_KEYS) // COUNT)


@each_producer
def test_hash_with_a_key_part_and_a_pin(kafka, keys, client, by_exec):
    options = {"range": "0..5", "delimiter": "%20", "pin": "N1*@13-15;Zürich@2"}
    options |= {"map": "jumpback", "null-keys": "hashed"}
    spec, records = send(kafka, client, by_exec, keys, "hash", options)
    assert_placed(records, keys, COUNT, spec)
    [hashed_null] = where([None], COUNT, spec)[spec]
    assert null_keys_by_partition(records) == {hashed_null: len(NULL_KEYS)}

    def partitions_of(prefix):
        return {r.partition for r in records if r.key and r.key.startswith(prefix.encode())}

    assert partitions_of("N1") == {13, 14, 15}
    assert partitions_of("Zürich") == {2}
    assert len(partitions_of("Unknown ")) == 1


@pytest.mark.parametrize("api", ["c", "cpp"])
@pytest.mark.parametrize("library, version", [("system", "2.0.2"), ("conda", "2.14.1")])
def test_drivers_run_on_the_pinned_librdkafka(kafka, api, library, version):
    assert f"librdkafka {version}\n" in produce(f"{api}-{library}", kafka, "unused", [])

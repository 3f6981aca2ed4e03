"""Each real client, with its adapter, writes to a real broker."""

import json
import subprocess
import zlib

import pytest
from kafka.partitioner import murmur2
from partitioners.python.traffic_command import command_of, python_with
from support.broker import wait_until
from support.cases import long
from support.steps import placed, signed

CLIENTS = ["kafka-python", "kafka-python-2.3", "aiokafka"]
OLDEST = long("kafka-python-2.0", "aiokafka-0.10")
KEYS = [f"key-{number}" for number in range(200)]
STEPS = signed("v1.crc32.3_3-5.0s0-30000p3.1s20000-50000p4.2s0-9000p4")
GROWN = {"function": "crc32", "base": 3, "steps": STEPS}


def on_topic(topic, options):
    return {f"keyway.topic.{topic}.{name}": value for name, value in options.items()}


def send(client, broker, properties, records, **config):
    """A record is its topic, its key and perhaps its partition."""
    config["bootstrap_servers"] = broker.split(",")
    job = json.dumps({"properties": properties, "records": records, "config": config})
    subprocess.run(command_of(client, "send.py"), input=job, text=True, check=True, timeout=150)


def partitions_in(kafka, topic):
    """The partition of each record, in the order in which they were sent."""
    return [each.partition for each in sorted(kafka.read(topic), key=lambda r: int(r.value))]


@pytest.fixture
def where(keyway, key_file):
    spec = "elastic:" + ",".join(f"{name}={value}" for name, value in GROWN.items())
    return lambda count: placed(keyway, key_file("\n".join(KEYS) + "\n"), spec, count)


@pytest.mark.parametrize("client", CLIENTS + OLDEST)
def test_each_topic_is_placed_by_its_own_options(client, kafka, where):
    grown, plain, unnamed = (kafka.create_topic(6) for _ in range(3))
    properties = on_topic(grown, GROWN) | on_topic(plain, {"function": "crc32", "base": 6})
    records = [(topic, key) for key in KEYS for topic in (grown, plain, unnamed)]
    explicit = [(grown, KEYS[0], partition) for partition in range(6)]
    send(client, kafka.bootstrap, properties, records + explicit)
    assert partitions_in(kafka, grown) == where(6) + list(range(6))
    assert partitions_in(kafka, plain) == [zlib.crc32(key.encode()) % 6 for key in KEYS]
    by_default = [(murmur2(key.encode()) & 0x7FFFFFFF) % 6 for key in KEYS]
    assert partitions_in(kafka, unnamed) == by_default


@pytest.mark.parametrize("client", CLIENTS + OLDEST)
def test_a_hold_keeps_all_records_on_the_old_partitions(client, kafka, where):
    topic = kafka.create_topic(5)
    options = GROWN | {"hold": "3@2200-01-01T00:00Z", "empty-keys": "as-null"}
    records = [(topic, key) for key in KEYS + [None] * 100 + [""] * 100]
    send(client, kafka.bootstrap, on_topic(topic, options), records)
    partitions = partitions_in(kafka, topic)
    assert partitions[:200] == where(3)
    # The client draws at random, and misses one of three in 100 draws once in 10^17 runs.
    assert set(partitions[200:300]) == set(partitions[300:]) == {0, 1, 2}


@pytest.mark.parametrize("client", CLIENTS + OLDEST)
def test_the_applications_partitioner_gets_what_keyway_leaves(client, kafka, where):
    held, unnamed = kafka.create_topic(5), kafka.create_topic(5)
    properties = on_topic(held, GROWN) | {"keyway.hold": "3@2200-01-01T00:00Z"}
    records = [(topic, key) for key in (*KEYS, None) for topic in (held, unnamed)]
    send(client, kafka.bootstrap, properties, records, own_partitioner=True)
    assert partitions_in(kafka, held) == [*where(3), 2]
    assert partitions_in(kafka, unnamed) == [4] * 201


@pytest.mark.long
@pytest.mark.parametrize("client", CLIENTS)
def test_a_running_producer_follows_a_growth(client, kafka, where):
    topic = kafka.create_topic(3)
    settings = {"bootstrap.servers": kafka.bootstrap, "stride": 1, "metadata.max.age.ms": 500}
    words = [f"{name}={value}" for name, value in (settings | on_topic(topic, GROWN)).items()]
    command = [*command_of(client), "produce", topic, "0", "4000", "200", "8000", *words]
    with subprocess.Popen(command) as producer:
        wait_until(lambda: sum(kafka.ends(topic)) >= 200)
        kafka.add_partitions(topic, 5)
    assert producer.returncode == 0
    partitions = partitions_in(kafka, topic)
    assert (len(partitions), partitions[:200], partitions[-200:]) == (4000, where(3), where(5))


@pytest.mark.long
def test_a_partition_without_a_leader_still_counts(cluster, where):
    topics = [cluster.create_topic(5, replicas=[[1], [2], [3], [1], [2]]) for _ in CLIENTS]
    deliverable = [pair for pair in zip(KEYS, where(5), strict=True) if pair[1] != 2]
    cluster.stop(3)
    for client, topic in zip(CLIENTS, topics, strict=True):
        keys = [key for key, _ in deliverable] + [None] * 100
        send(client, cluster.serving, on_topic(topic, GROWN), [(topic, key) for key in keys])
    cluster.heal()
    for topic in topics:
        wait_until(lambda topic=topic: cluster.leaders(topic)[2] == 3)
        partitions = partitions_in(cluster, topic)
        assert partitions[:-100] == [partition for _, partition in deliverable]
        assert set(partitions[-100:]) == {0, 1, 3, 4}


def test_a_sticky_partitioner_moves_on_among_the_held_partitions(kafka):
    from kafka import KafkaProducer
    from kafka.partitioner import StickyPartitioner
    from keyway_kafka.kafka_python import KeywayPartitioner

    topic = kafka.create_topic(8)
    partitioner = KeywayPartitioner({"keyway.hold": "2@2200-01-01T00:00Z"}, StickyPartitioner())
    with KafkaProducer(bootstrap_servers=kafka.bootstrap, partitioner=partitioner) as producer:
        # Each record starts a batch, so each must leave the partition of the one before.
        partitions = [producer.send(topic, b"").get(30).partition for _ in range(10)]
    assert partitions in ([0, 1] * 5, [1, 0] * 5)


BAD_OPTION = "KeywayProducer({'keyway.pin': 'a@0'})"
KAFKA_PYTHON = "from keyway_kafka.kafka_python import *; "
AIOKAFKA = "from keyway_kafka.aiokafka import *; "
CHANGED_CLIENT = "import aiokafka; del aiokafka.AIOKafkaProducer._partition; "


@pytest.mark.parametrize(
    ("client", "code", "message"),
    [
        ("kafka-python", KAFKA_PYTHON + BAD_OPTION, "keyway.pin"),
        ("kafka-python-2.3", KAFKA_PYTHON + BAD_OPTION, "keyway.pin"),
        ("aiokafka", AIOKAFKA + BAD_OPTION, "keyway.pin"),
        ("kafka-python-2.3", KAFKA_PYTHON + "KeywayPartitioner({})", "KeywayProducer"),
        ("kafka-python", KAFKA_PYTHON + "KeywayProducer({}, partitioner=max)", "an instance of"),
        ("aiokafka", CHANGED_CLIENT + AIOKAFKA + "KeywayProducer({})", "upgrade keyway_kafka"),
    ],
)
def test_a_refusal_at_set_up_is_the_only_error(client, code, message):
    done = subprocess.run([*python_with(client), "-c", code], capture_output=True, text=True)
    last_line = done.stderr.splitlines()[-1]
    assert "ConfigError: " in last_line and message in last_line, done.stderr
    assert done.stderr.count("Traceback") == 1, done.stderr

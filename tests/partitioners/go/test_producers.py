"""Sends records through each real client and its adapter, and reads them back from Kafka."""

import subprocess
from collections import defaultdict

import pytest
from clients.oracle import where
from partitioners.go.traffic_command import CLIENTS, command_of
from support.broker import wait_until
from support.steps import signed

pytestmark = pytest.mark.parametrize("client", CLIENTS)

STEPS = signed("v1.crc32.4_4-6.0s0-40000p4.1s20000-65535p5.3s0-30000p5")
ELASTIC = {"function": "crc32", "base": 4, "steps": STEPS}
SPEC = f"elastic:function=crc32,base=4,steps={STEPS}"
HOLD = {"hold": "4@2200-01-01T00:00Z"}
# The specs that place keys as each client's default does. kafka-go's ignores keys.
DEFAULTS = {"franz-go": "murmur2", "sarama": "sarama", "confluent-kafka-go": "librdkafka"}


def producing(client, kafka, topic, options, numbers, keys=200, milliseconds=0, selected=None):
    sizes = [numbers.start, numbers.stop, keys, milliseconds]
    settings = [f"bootstrap.servers={kafka.bootstrap}", "metadata.max.age.ms=200"]
    settings += [
        f"keyway.topic.{selected or topic}.{name}={text}" for name, text in options.items()
    ]
    return [*command_of(client), "produce", topic, *map(str, sizes), *settings]


def produce(*arguments, **more):
    subprocess.run(producing(*arguments, **more), check=True, timeout=60)


def expected_partitions(records, count, spec=SPEC):
    return where([record.key for record in records], count, spec)[spec]


def test_running_producer_follows_a_growth(kafka, client):
    topic = kafka.create_topic(4)
    command = producing(client, kafka, topic, ELASTIC, range(120_000), milliseconds=60_000)
    with subprocess.Popen(command) as producer:
        try:
            wait_until(lambda: sum(kafka.ends(topic)) >= 200)
            kafka.add_partitions(topic, 7)
            wait_until(lambda: min(kafka.ends(topic)) >= 50)
            assert producer.poll() is None
        finally:
            producer.kill()
    records = sorted(kafka.read(topic), key=lambda record: int(record.value))
    actual = [record.partition for record in records]
    before, after = expected_partitions(records, 4), expected_partitions(records, 7)
    switch = next(at for at, partition in enumerate(actual) if partition != before[at])
    assert switch >= 200 and actual[switch:] == after[switch:]


def test_hold_keeps_keys_on_the_old_count_and_in_order(kafka, client):
    topic = kafka.create_topic(7)
    produce(client, kafka, topic, ELASTIC | HOLD, range(1000))
    records = kafka.read(topic)
    assert [record.partition for record in records] == expected_partitions(records, 4)
    numbers = defaultdict(list)
    for record in records:
        numbers[record.key].append(int(record.value))
    assert numbers == {b"key-%d" % key: list(range(key, 1000, 200)) for key in range(200)}


def test_hold_keeps_keyless_records_off_the_new_partitions(kafka, client):
    topic = kafka.create_topic(16)
    # That is enough for franz-go, which moves on after 64 KiB, to choose several times.
    hold = {"hold": "2@2200-01-01T00:00Z"}
    produce(client, kafka, topic, hold, range(30_000), keys=0, milliseconds=200)
    assert sum(kafka.ends(topic)[:2]) == 30_000


def test_topic_that_is_not_selected_is_placed_by_the_client(kafka, client):
    topic = kafka.create_topic(7)
    produce(client, kafka, topic, ELASTIC | HOLD, range(200), selected="other")
    records = kafka.read(topic)
    assert len(records) == 200
    if client in DEFAULTS:
        expected = expected_partitions(records, 7, DEFAULTS[client])
    else:
        expected = [int(record.value) % 7 for record in records]
    assert [record.partition for record in records] == expected


@pytest.mark.long
def test_keys_stay_put_while_other_partitions_have_no_leader(cluster, client):
    topic = cluster.create_topic(7, replicas=[[3], [1], [2], [3], [1], [2], [1]])
    cluster.stop(3)
    wait_until(lambda: cluster.leaders(topic).count(-1) == 2)
    partitions = where([b"key-%d" % number for number in range(12)], 7, SPEC)[SPEC]
    expected = {number: each for number, each in enumerate(partitions) if each not in (0, 3)}
    for number in expected:
        command = producing(client, cluster, topic, ELASTIC, range(number, number + 1))
        subprocess.run([*command, f"bootstrap.servers={cluster.serving}"], check=True, timeout=60)
    cluster.start(3)
    assert {int(record.value): record.partition for record in cluster.read(topic)} == expected

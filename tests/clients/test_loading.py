"""What users meet when they load a partitioner: refusals, log lines, and what is left alone."""

import logging
import re
import zlib

import pytest
from clients.drivers import plugin, produce
from clients.oracle import assert_placed
from confluent_kafka import KafkaError, Producer

COUNT = 6
KEYS = [f"customer-{number}".encode() for number in range(200)]


@pytest.fixture
def topic(kafka):
    return kafka.create_topic(COUNT)


def placements(kafka, topic):
    return {record.key: record.partition for record in kafka.read(topic)}


def librdkafka_default():
    return {key: zlib.crc32(key) % COUNT for key in KEYS}


def test_a_static_go_build_is_refused_with_the_remedy(kafka, topic):
    output = produce("go-static", kafka, topic, KEYS, plugin("murmur2"), status=2)
    assert "-tags dynamic" in output


def test_exec_warns_that_it_cannot_reach_a_static_go_build(kafka, topic):
    output = produce("go-static", kafka, topic, KEYS, exec_spec="murmur2")
    assert "the partitioner was not used" in output
    assert placements(kafka, topic) == librdkafka_default()


def test_kcat_without_exec_logs_the_remedy(kafka, topic):
    output = produce("kcat", kafka, topic, KEYS, plugin("murmur2"))
    assert output.count("keyway exec") == 1
    assert placements(kafka, topic) == librdkafka_default()


@pytest.mark.parametrize("client", ["python", "node", "go"])
@pytest.mark.parametrize(
    "name, value, remedy",
    [
        ("keyway.function", "md5", "murmur2"),
        ("keyway.funtion", "crc32", "function"),
        ("keyway.topic.orders.base", "0", "2000000"),
        ("keyway.base", "12", "keyway.topic.TOPIC.base"),
    ],
)
def test_a_bad_option_fails_set_up(kafka, client, name, value, remedy):
    output = produce(client, kafka, "orders", KEYS, {**plugin("elastic"), name: value}, status=2)
    assert f"{name}={value}" in output
    assert remedy in output


@pytest.mark.parametrize("client", ["c-system", "python", "python-logger", "node", "go"])
def test_a_missing_option_fails_the_records_and_logs_why(kafka, topic, client):
    config = {**plugin("elastic"), f"keyway.topic.{topic}.base": COUNT}
    output = produce(client, kafka, topic, KEYS, config, status=1)
    # These two drivers mark the lines that came through the program's own logger.
    mark = "client log:" if client in ("python-logger", "node") else ""
    lines = [line for line in output.splitlines() if line.startswith(mark)]
    assert any("set keyway.function" in line for line in lines), output
    assert "Unknown partition" in output
    assert kafka.read(topic) == []


@pytest.mark.parametrize("client", ["c-system", "cpp-conda", "python", "node", "go"])
@pytest.mark.parametrize(
    "own_setting, spec",
    [({}, "librdkafka"), ({"partitioner": "murmur2_random"}, "java")],
    ids=["default", "murmur2_random"],
)
def test_a_topic_that_is_not_named_keeps_its_placement(kafka, topic, client, own_setting, spec):
    config = {**plugin("hash"), "keyway.topics": "another", **own_setting}
    produce(client, kafka, topic, KEYS, config)
    assert_placed(kafka.read(topic), KEYS, COUNT, spec)


@pytest.mark.parametrize("client", ["c-system", "python-logger", "node"])
def test_a_pin_to_a_missing_partition_fails_only_its_key_and_says_why(kafka, topic, client):
    config = {**plugin("murmur2"), "keyway.pin": f"vip@{COUNT}"}
    output = produce(client, kafka, topic, [*KEYS, b"vip"], config, status=1)
    assert re.search(f"keyway: topic {topic}: .*partition {COUNT}", output), output
    assert_placed(kafka.read(topic), KEYS, COUNT, "murmur2")


def send_interleaved(*routes):
    for key in KEYS:
        for producer, topic in routes:
            producer.produce(topic, b"", key)
    for producer, _ in routes:
        assert producer.flush(60) == 0


def test_one_producer_serves_named_and_other_topics(kafka):
    listed, own, other = (kafka.create_topic(COUNT) for _ in range(3))
    config = {"bootstrap.servers": kafka.bootstrap, **plugin("hash")}
    config |= {"keyway.function": "murmur2", "keyway.topics": listed}
    producer = Producer({**config, f"keyway.topic.{own}.function": "fnv1a"})
    send_interleaved((producer, listed), (producer, own), (producer, other))
    assert_placed(kafka.read(listed), KEYS, COUNT, "murmur2")
    assert_placed(kafka.read(own), KEYS, COUNT, "fnv1a")
    assert placements(kafka, other) == librdkafka_default()


def test_producers_in_one_process_keep_their_own_options(kafka):
    configs = {
        "hash:seed=1": {**plugin("hash"), "keyway.seed": "1"},
        "hash:seed=2": {**plugin("hash"), "keyway.seed": "2"},
        "murmur2": plugin("murmur2"),
        "crc32": {},
    }
    routes = {
        spec: (
            Producer({"bootstrap.servers": kafka.bootstrap, **config}),
            kafka.create_topic(COUNT),
        )
        for spec, config in configs.items()
    }
    send_interleaved(*routes.values())
    for spec, (_, topic) in routes.items():
        assert_placed(kafka.read(topic), KEYS, COUNT, spec)


def test_one_producer_too_many_fails_its_records_and_says_why(kafka, topic, capfd):
    config = {**plugin("sticky"), "logger": logging.getLogger()}
    idle = [Producer(config) for _ in range(256)]
    assert "live producers" not in capfd.readouterr().err
    extra = Producer({**config, "bootstrap.servers": kafka.bootstrap})
    errors = []
    extra.produce(topic, b"", b"key", on_delivery=lambda error, _: errors.append(error))
    extra.flush(60)
    idle.clear()
    assert [error.code() for error in errors] == [KafkaError._UNKNOWN_PARTITION]
    assert "256 live producers" in capfd.readouterr().err

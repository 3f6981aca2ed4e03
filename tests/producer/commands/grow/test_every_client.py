"""Eight clients run through one balanced growth, with the config that `grow` prints for each."""

import contextlib
from datetime import datetime

import pytest
from support.broker import wait_until
from support.consumers import command_of
from support.traffic import UNPIPELINED, Traffic

from partitioners.go import traffic_command as go
from partitioners.node import traffic_command as node
from partitioners.python import traffic_command as python

PORTS = {"franz-go": go, "sarama": go, "kafka-go": go, "kafkajs": node}
PORTS |= {"kafka-python": python, "aiokafka": python}
CLIENTS = ["librdkafka", "java", *PORTS]
# Each key has one producer, because the number of clients divides the number of keys.
KEYS = 240
ROUNDS = 400
WAITS = ["--metadata-refresh", "4s", "--clock-skew", "100ms", "--delivery-timeout", "8s"]
# A client stamps a record a little before it places it.
STAMP_MARGIN_MS = 2000


@pytest.fixture
def commands(java_programs):
    ports = {client: port.command_of(client) for client, port in PORTS.items()}
    return {"librdkafka": command_of("c++"), "java": command_of("java"), **ports}


@pytest.fixture
def groups(kafka, grow, tmp_path):
    """The traffic of an ungated group, and that of a gated one."""
    own = (kafka, tmp_path, grow.state_topic, KEYS)
    with contextlib.closing(Traffic(*own)) as ungated, contextlib.closing(Traffic(*own)) as gated:
        yield ungated, gated


def start_producer(traffic, commands, client, topic, numbers, seconds, lines):
    config = dict(line.split("=", 1) for line in lines) | {"stride": len(CLIENTS)}
    if client == "librdkafka":
        config |= {"topic.metadata.refresh.interval.ms": 1000, "log_level": 0}
    else:
        config |= {"metadata.max.age.ms": 1000}
    if client not in PORTS:
        config |= {"enable.idempotence": "true", **UNPIPELINED}
    first = numbers.start + CLIENTS.index(client)
    words = ["produce", topic, first, numbers.stop, KEYS, 1000 * seconds]
    return traffic.spawn([*commands[client], *words], config)


def homes_of(keyway, key_file, spec, count):
    keys = key_file("".join(f"key-{number}\n" for number in range(KEYS)))
    placed = keyway("where", "--keys", keys, "--partitions", count, "--partitioner", spec)
    return list(map(int, placed.stdout.split()))


def assert_placed(records, old_homes, new_homes, changeover_ms):
    """Every client wrote moved keys both while it was held and afterwards, and misplaced none."""
    seen = set()
    for record in records:
        number = int(record.value)
        client, key = CLIENTS[number % len(CLIENTS)], number % KEYS
        allowed = {old_homes[key]} if record.timestamp < changeover_ms + STAMP_MARGIN_MS else set()
        allowed |= {new_homes[key]} if record.timestamp > changeover_ms - STAMP_MARGIN_MS else set()
        assert record.partition in allowed, (client, record)
        if old_homes[key] != new_homes[key] and abs(record.timestamp - changeover_ms) < 4000:
            seen.add((client, record.partition == new_homes[key]))
    assert seen == {(client, has_moved) for client in CLIENTS for has_moved in (False, True)}


def test_all_place_keys_alike_and_a_gated_group_keeps_order(
    keyway, key_file, kafka, grow, commands, groups
):
    ungated, gated = groups
    topic = kafka.create_topic(12)
    configs = [{"keyway.gate": "false", "auto.offset.reset": "earliest"}, {}]
    for number, (traffic, config) in enumerate(zip(groups, configs, strict=True)):
        kafka.commit(f"{topic}-{number}", topic, [0] * 12)
        for _ in range(2):
            config |= {"session.timeout.ms": 20_000}
            traffic.consume("c++", topic, f"{topic}-{number}", config, is_slow=True)
    backlog, live = range(ROUNDS * KEYS), range(ROUNDS * KEYS, ROUNDS * KEYS * 5 // 4)
    assert [each.wait(60) for each in gated.produce_in_both(topic, backlog, 0, "murmur2", {})] == [
        0,
        0,
    ]

    until = grow.time_in(30)
    flags = ["--to", 16, "--balance", "--all", "--ignore-group", f"{topic}-0"]
    flags += ["--hold-until", until, *WAITS, "--client", ",".join(CLIENTS)]
    plan = grow.json(topic, *flags)
    assert "not confirmed" in grow(topic, *flags, "--execute", status=1).stderr
    producers = {
        client: start_producer(gated, commands, client, topic, live, 36, config["lines"])
        for client, config in plan["config"]["clients"].items()
    }
    grow(topic, *flags, "--execute", "--yes")
    assert {name: each.wait(120) for name, each in producers.items()} == dict.fromkeys(CLIENTS, 0)

    wait_until(lambda: sum(kafka.ends(topic)) >= live.stop)
    old, new = (homes_of(keyway, key_file, plan["partitioner"], count) for count in (12, 16))
    assert old == homes_of(keyway, key_file, "murmur2", 12)
    assert_placed(kafka.read(topic), old, new, 1000 * datetime.fromisoformat(until).timestamp())

    for member in ungated.members + gated.members:
        member.hurry()
    ends = kafka.ends(topic)
    wait_until(lambda: all(kafka.committed(f"{topic}-{n}", topic) == ends for n in (0, 1)), 180)
    assert gated.judge(live.stop) == {"lost": 0, "out_of_order": 0}
    assert ungated.judge(live.stop)["out_of_order"] > 0

"""A million records through a growth: C++ and Java producers, and a lagging group of three."""

import signal
import subprocess
import time

import pytest
from support import KEYWAY
from support.broker import wait_until
from support.cases import long

RECORDS = 1_000_000
CLEAN = {"lost": 0, "out_of_order": 0}
LANGUAGES = ["c++", "java", "python"]
WAITS = ["--metadata-refresh", "1500ms", "--clock-skew", "100ms"]
OPTIONS = {"murmur2": {}, "elastic": {"base": 12, "function": "murmur2"}}
# The runbook's remedy where a first write to a partition may meet a leader that is starting.
UNPIPELINED = {"max.in.flight.requests.per.connection": 1}


def start_group(kafka, traffic, config):
    topic = kafka.create_topic(12)
    kafka.commit(topic, topic, [0] * 12)
    return topic, [traffic.consume(each, topic, topic, config, True) for each in LANGUAGES]


def finish(producers):
    assert [each.wait(180) for each in producers] == [0, 0]


def catch_up(kafka, traffic, topic):
    # One runs ahead, so that its gates depend on what the others commit.
    for member in traffic.members:
        member.hurry()
        time.sleep(0.5)
    last = kafka.ends(topic)
    assert sum(last) == RECORDS and min(last) > 0
    wait_until(lambda: time.sleep(0.3) or kafka.committed(topic, topic) == last, 180)
    assert all(member.numbers() for member in traffic.members)
    return traffic.judge(RECORDS)


@pytest.mark.parametrize("name", ["elastic", *long("murmur2")])
def test_without_the_gate_keys_go_out_of_order(kafka, traffic, name):
    config = {"keyway.gate": "false", "auto.offset.reset": "earliest"}
    topic, members = start_group(kafka, traffic, config)
    producers = traffic.produce_in_both(topic, range(RECORDS), 5, name, OPTIONS[name], UNPIPELINED)
    wait_until(lambda: sum(kafka.ends(topic)) > RECORDS // 5)
    kafka.add_partitions(topic, 16)
    finish(producers)
    verdict = catch_up(kafka, traffic, topic)
    assert verdict["lost"] == 0 and verdict["out_of_order"] > 1000


def grow_under_load(grow, traffic, topic, numbers, name, counts, meanwhile=lambda: None):
    """Producers and the growth run together, as the runbook has it."""
    until = grow.time_in(9)
    options = OPTIONS[name] | {"hold": f"{counts[0]}@{until}"}
    producers = traffic.produce_in_both(topic, numbers, 12, name, options)
    flags = ["--to", counts[1], "--partitioner", name, "--execute", "--hold-until", until, "--yes"]
    growing = grow.start(topic, *flags, *WAITS, "--delivery-timeout", "6s", "--sample", 20_000)
    meanwhile()
    finish(producers)
    errors = growing.communicate(timeout=120)[1]
    assert growing.returncode == 0, errors


def test_murmur2_keeps_order_to_a_multiple(kafka, traffic, grow):
    topic, _ = start_group(kafka, traffic, {"auto.offset.reset": "earliest"})
    grow_under_load(grow, traffic, topic, range(RECORDS), "murmur2", (12, 24))
    assert catch_up(kafka, traffic, topic) == CLEAN


def test_elastic_keeps_order_through_two_growths_and_a_killed_consumer(kafka, traffic, grow):
    topic, members = start_group(kafka, traffic, {})
    grow_under_load(grow, traffic, topic, range(RECORDS // 2), "elastic", (12, 16))

    def replace_members():
        for member, language in zip(members, LANGUAGES, strict=True):
            member.kill()
            traffic.consume(language, topic, topic, {}, True)

    second_half = range(RECORDS // 2, RECORDS)
    grow_under_load(grow, traffic, topic, second_half, "elastic", (16, 24), replace_members)
    assert not grow.json(topic, "--status")["groups"][0]["open"]
    assert catch_up(kafka, traffic, topic) == CLEAN
    assert grow.json(topic, "--status")["groups"][0]["open"]


def test_elastic_keeps_order_with_grow_killed_at_each_step_and_a_broker_restart(
    kafka, traffic, grow, tmp_path
):
    topic, _ = start_group(kafka, traffic, {})
    until = grow.time_in(16)
    options = OPTIONS["elastic"] | {"hold": f"12@{until}"}
    producers = traffic.produce_in_both(topic, range(RECORDS), 24, "elastic", options, UNPIPELINED)
    flags = ["--to", 16, "--partitioner", "elastic", "--execute", "--yes"]

    def killed_at_a_message(*more, after=""):
        """Each step ends with a message, and a limit on the size of files makes that fatal."""
        limits = ["prlimit", "--core=0", f"--fsize={len(after)}"]
        with (tmp_path / "messages").open("w") as messages:
            command = [*limits, KEYWAY, *grow.words(topic, *flags, *more)]
            done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=messages)
        assert done.returncode == -signal.SIGXFSZ
        return grow.phase(topic)

    first = ["--hold-until", until, *WAITS, "--delivery-timeout", "10m", "--sample", 20_000]
    assert killed_at_a_message(*first) == ("pending", 12)
    assert killed_at_a_message() == ("adding", 12)
    killed_at_a_message(after="keyway: grow: adding partitions 12 to 15\n")
    wait_until(lambda: grow.phase(topic) == ("adding", 16))
    assert killed_at_a_message() == ("added", 16)
    wait_until(lambda: all(member.numbers() for member in traffic.members))
    waiting = grow.start(topic, *flags)
    assert "change over" in waiting.stderr.readline()
    time.sleep(1.5)
    kafka.stop()
    kafka.start()
    finish(producers)
    assert waiting.poll() is None
    waiting.kill()
    waiting.communicate()
    assert killed_at_a_message("--delivery-timeout", 0) == ("sealed", 16)
    assert grow.json(topic, *flags)["problems"] == []
    assert catch_up(kafka, traffic, topic) == CLEAN

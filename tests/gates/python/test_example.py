"""The file that users copy: that it is current, and how it stores offsets."""

import ast
import importlib
import subprocess
import sys
import time

import pytest
from confluent_kafka import TopicPartition
from gates.test_gates import Cases, end_in_markers
from partitioners.python.traffic_command import PACKAGE
from support import ROOT
from support.broker import wait_until

EXAMPLE = ROOT / "examples" / "python-gate" / "growth_gate.py"


@pytest.fixture
def growth_gate(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLE.parent)
    return importlib.import_module("growth_gate")


@pytest.fixture
def subscribe(kafka, grow, growth_gate):
    """Starts a member of the group that has the topic's name."""
    sources = []

    def start(topic, config=None):
        usual = {"bootstrap.servers": kafka.bootstrap, "group.id": topic, "fetch.wait.max.ms": 10}
        usual |= {"auto.offset.reset": "earliest", "auto.commit.interval.ms": 50}
        sources.append(growth_gate.GatedConsumer(usual | (config or {}), grow.state_topic))
        sources[-1].subscribe([topic])
        return sources[-1]

    yield start
    for each in sources:
        each.close()


def next_record(source):
    return wait_until(lambda: [each for each in [source.poll(0.1)] if each is not None])[0]


def test_is_what_the_package_generates():
    generator = PACKAGE / "example" / "generate.py"
    generated = subprocess.check_output([sys.executable, generator], text=True)
    assert EXAMPLE.read_text() == generated, "run scripts/python.sh example"


def test_needs_only_confluent_kafka_and_defines_no_name_twice():
    imported, defined = set(), []
    for node in ast.parse(EXAMPLE.read_text()).body:
        if isinstance(node, ast.Import):
            imported |= {each.name for each in node.names}
        elif isinstance(node, ast.ImportFrom):
            imported.add(node.module)
        elif isinstance(node, ast.Assign):
            defined += [each.id for each in ast.walk(node.targets[0]) if isinstance(each, ast.Name)]
        elif isinstance(node, ast.ClassDef | ast.FunctionDef):
            defined.append(node.name)
    packages = {each.partition(".")[0] for each in imported}
    assert packages - sys.stdlib_module_names == {"confluent_kafka"}
    assert len(defined) == len(set(defined))


def test_another_member_waits_while_the_last_old_record_is_processed(kafka, grow, subscribe):
    topic = kafka.create_topic(2)
    config = {"partition.assignment.strategy": "range", "heartbeat.interval.ms": 100}
    grow.record(topic, "v=1 follows=-1 phase=sealed from=1 to=2 barrier=1")
    members = [subscribe(topic, config) for _ in range(2)]

    def has_one_each():
        assert [each.poll(0.05) for each in members] == [None, None]
        return all(len(each.consumer.assignment()) == 1 for each in members)

    wait_until(has_one_each)
    old, new = sorted(members, key=lambda each: each.consumer.assignment()[0].partition)
    kafka.write(topic, ["old", {"value": "new", "partition": 1}])
    assert next_record(old).value() == b"old"
    # The program is at work on that record for forty automatic commits, and four looks of the gate.
    deadline = time.monotonic() + 2
    while time.monotonic() < deadline:
        assert new.poll(0.1) is None
    assert old.poll(0) is None
    assert next_record(new).value() == b"new"


def test_a_programs_own_commit_has_the_record_in_hand(kafka, subscribe):
    topic = kafka.create_topic(1)
    kafka.write(topic, ["1"] * 9)
    source = subscribe(topic, {"auto.commit.interval.ms": 600_000})
    next_record(source)
    source.consumer.commit(asynchronous=False)
    assert kafka.committed(topic, topic) == [1]
    second, _ = next_record(source), next_record(source)
    source.consumer.commit(second, asynchronous=False)
    assert kafka.committed(topic, topic) == [2]
    assert len(source.consumer.consume(2, 30)) == 2
    source.close()
    assert kafka.committed(topic, topic) == [5]


def test_a_program_that_stores_offsets_itself_is_left_to_it(kafka, subscribe):
    topic = kafka.create_topic(1)
    kafka.write(topic, ["1"] * 3)
    source = subscribe(topic, {"enable.auto.offset.store": False})
    first, _, _ = (next_record(source) for _ in range(3))
    source.consumer.store_offsets(first)
    source.close()
    assert kafka.committed(topic, topic) == [1]


def test_automatic_commits_pass_markers_and_follow_a_seek(kafka, subscribe):
    topic = kafka.create_topic(1)
    end_in_markers(kafka, topic)
    source = subscribe(topic)
    next_record(source)
    wait_until(lambda: source.poll(0.1) is None and kafka.committed(topic, topic) == [4])
    kafka.write(topic, ["1"])
    next_record(source)
    source.consumer.seek(TopicPartition(topic, 0, 4))
    source.close()
    assert kafka.committed(topic, topic) == [4]


@pytest.mark.parametrize("protocol", ["consumer", "CONSUMER"])
def test_takes_the_group_protocol_in_either_case(kafka, subscribe, protocol):
    topic = kafka.create_topic(1)
    kafka.write(topic, ["1"])
    assert next_record(subscribe(topic, {"group.protocol": protocol})).value() == b"1"


def test_commits_nothing_that_a_seek_made_due_again(kafka, grow, subscribe):
    topic = Cases(kafka, grow).add(0, "phase=sealed barrier=20,0")
    kafka.write(topic, ["1"] * 20)
    source = subscribe(topic, {"enable.auto.commit": False})
    wait_until(lambda: (message := source.poll(0.1)) is not None and message.offset() == 19)
    assert [source.poll(0.1) for _ in range(5)] == [None] * 5
    source.consumer.seek(TopicPartition(topic, 0, 0))
    for _ in range(4):
        source.consumer.commit(next_record(source), asynchronous=False)
        time.sleep(0.3)
    assert kafka.committed(topic, topic)[0] == 4 and source.gated == {(topic, 2)}

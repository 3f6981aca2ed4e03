"""What only the kafkajs gate needs. Every consumer here subscribes with a regular expression."""

import json
import re
import subprocess
import time

import pytest
from confluent_kafka import OFFSET_INVALID as NONE
from gates.node.consumer_command import PROGRAMS
from gates.node.puppet import Puppet
from gates.test_gates import Cases, end_in_markers
from partitioners.node.driver import node, run
from support import ROOT
from support.broker import wait_until

# This is enough for two of the gate's looks, and for many fetches.
A_WHILE = 1.2
BOTH_HANDLERS = pytest.mark.parametrize("handler", ["message", "batch"])
# The long run shows that kafkajs has the fault that the gate mends.
WITH_AND_WITHOUT = pytest.mark.parametrize(
    "is_gated", [True, pytest.param(False, marks=pytest.mark.long)]
)


@pytest.fixture
def cases(kafka, grow):
    return Cases(kafka, grow)


@pytest.fixture
def start(kafka, grow, tmp_path):
    """Starts a member of the group that has the topic's name."""
    puppets = []

    def start_one(topic, config=None, **setup):
        usual = {"broker": kafka.bootstrap, "stateTopic": grow.state_topic, "isGated": True}
        usual |= {"pattern": f"^{topic}$", "fromBeginning": True, "handler": "message", "first": []}
        quick = {"groupId": topic, "maxWaitTimeInMs": 50, "heartbeatInterval": 200}
        usual |= {"config": quick | (config or {})}
        puppets.append(Puppet(usual | setup, tmp_path / str(len(puppets))))
        return puppets[-1]

    yield start_one
    for each in puppets:
        each.close()


def on(partition, *values):
    return [{"value": value, "partition": partition} for value in values]


def test_passes_the_conformance_cases():
    text = (ROOT / "partitioners" / "conformance" / "gate-cases.txt").read_text()
    expected = dict(re.findall(r"^case (.*)\n(?:.*\n)*?expect (.*)", text, re.MULTILINE))
    assert json.loads(run(node(PROGRAMS / "decide.js"), input=text)) == expected
    assert len(expected) > 80


def test_refuses_what_it_cannot_gate():
    errors = json.loads(run(node(PROGRAMS / "refuse.js")))
    remedies = {
        "no group": "give the consumer a groupId",
        "no assigner": "give an assigner",
        "misnamed option": "does not take topic",
        "misplaced option": "does not take keyway.gate.topic",
        "bad state topic": "give the --state-topic",
        "bad callback": "onStatus is not a function",
        "other cluster": "lacks cluster.brokerPool.createBroker: use kafkajs 2.2.4",
        "other connections": "lacks broker.connectionPool.send: use kafkajs 2.2.4",
    }
    for name, remedy in remedies.items():
        assert errors[name].startswith("ConfigError: ") and remedy in errors[name]


@pytest.mark.parametrize("which", [{"partitions": [2]}, {}], ids=["partition", "topic"])
def test_the_programs_pauses_and_the_gates_are_apart(kafka, cases, start, which):
    topic = cases.add(0, "phase=pending")
    selection = [{"topic": topic, **which}]
    puppet = start(topic)
    puppet.await_cause("unsealed")
    assert puppet.call("paused") == []
    puppet.call("resume", selection)
    kafka.write(topic, ["old"])
    puppet.await_records("old")

    puppet.call("pause", selection)
    cases.record(0, "phase=sealed barrier=1,0", 0)
    puppet.await_cause("none")
    time.sleep(0.5)
    assert puppet.records() == ["old"]
    paused = {"topic": topic, "partitions": [0, 1, 2]} | which
    assert puppet.call("paused") == [paused]
    puppet.call("resume", selection)
    puppet.await_records("old", "0")


@pytest.mark.long
def test_a_topics_pause_outlives_a_rebalance_and_covers_new_partitions(kafka, start):
    topic = kafka.create_topic(1)
    kafka.write(topic, ["old"])
    puppet = start(topic, {"metadataMaxAge": 100}, first=[["pause", [{"topic": topic}]]])
    puppet.await_cause("none")
    kafka.add_partitions(topic, 2)
    kafka.write(topic, on(1, "new"))
    puppet.wait_until(lambda: {topic: [0, 1]} in puppet.events("join"))
    time.sleep(0.5)
    assert puppet.records() == []
    puppet.call("resume", [{"topic": topic, "partitions": [1]}])
    puppet.await_records("new")
    assert puppet.call("paused") == [{"topic": topic, "partitions": [0]}]


@BOTH_HANDLERS
def test_a_handlers_pause_skips_nothing_and_keeps_the_gate_shut(kafka, cases, start, handler):
    topic = cases.add(0, "phase=sealed barrier=3,0")
    kafka.write(topic, ["first", "pause", "last"])
    puppet = start(topic, handler=handler, run={"partitionsConsumedConcurrently": 3})
    puppet.await_records("first", "pause")
    time.sleep(A_WHILE)
    assert kafka.committed(topic, topic) == [2, NONE, NONE]
    assert puppet.call("paused") == [{"topic": topic, "partitions": [0]}]
    puppet.call("goOn")
    puppet.wait_until(lambda: puppet.records() == ["first", "pause", "last", "0"])


def test_a_seek_on_a_shut_partition_waits_for_the_opening(kafka, cases, start):
    topic = cases.add(0, "phase=pending")
    kafka.write(topic, on(2, "sought"))
    seek = {"topic": topic, "partition": 2, "offset": "1"}
    puppet = start(topic, fromBeginning=False, first=[["seek", seek]])
    puppet.await_cause("unsealed")
    assert "must not be a negative" in puppet.call("seek", seek | {"offset": "-3"})
    time.sleep(0.5)
    assert (puppet.records(), kafka.committed(topic, topic)[2]) == ([], NONE)
    cases.record(0, "phase=released", 0)
    puppet.await_records("sought")
    puppet.call("seek", seek | {"offset": "0"})
    puppet.await_records("sought", "0", "sought")


@pytest.mark.long
def test_a_seek_to_the_end_does_not_rewind_an_added_partition(kafka, cases, start):
    topic = cases.add(0, "phase=released")
    puppet = start(topic, fromBeginning=False)
    puppet.wait_until(lambda: kafka.committed(topic, topic)[2] == 1)
    puppet.call("seek", {"topic": topic, "partition": 2, "offset": "-1"})
    puppet.wait_until(lambda: kafka.write(topic, on(2, "later")) or len(puppet.records()) > 1)
    assert puppet.records()[:2] == ["0", "later"]


def test_the_gate_stays_shut_through_a_crash_and_its_restart(kafka, cases, start):
    topic = cases.add(0, "phase=sealed barrier=1,0")
    kafka.write(topic, ["throw"])
    puppet = start(topic, {"retry": {"retries": 0}})
    puppet.wait_until(lambda: len(puppet.events("join")) >= 3)
    assert puppet.records() == []
    assert "Restarting the consumer" in puppet.errors.read_text()
    puppet.call("goOn")
    puppet.wait_until(lambda: puppet.records() == ["throw", "0"])


@WITH_AND_WITHOUT
@pytest.mark.long
def test_a_crash_ends_the_programs_pauses(kafka, start, is_gated):
    topic = kafka.create_topic(2)
    kafka.write(topic, on(0, "throw") + on(1, "paused"))
    pause = ["pause", [{"topic": topic, "partitions": [1]}]]
    puppet = start(topic, {"retry": {"retries": 0}}, isGated=is_gated, first=[pause])
    puppet.wait_until(lambda: "paused" in puppet.records())
    assert len(puppet.events("join")) > 1


@WITH_AND_WITHOUT
def test_a_batch_that_is_left_at_a_stop_is_not_committed_whole(kafka, start, is_gated):
    topic = kafka.create_topic(1)
    kafka.write(topic, ["wait", "unprocessed"])
    puppet = start(topic, handler="batch", isGated=is_gated)
    puppet.wait_until(lambda: puppet.events("waiting"))
    puppet.call("stopAndGoOn")
    assert puppet.records() == ["wait"]
    assert kafka.committed(topic, topic) == [1 if is_gated else 2]


@WITH_AND_WITHOUT
@pytest.mark.long
def test_another_partitions_batch_does_not_commit_a_record_in_hand(kafka, start, is_gated):
    topic = kafka.create_topic(2)
    # The second partition's batch takes long enough to end after the first one's has begun.
    kafka.write(topic, on(0, "wait") + on(1, *["other"] * 50))
    concurrent = {"partitionsConsumedConcurrently": 2}
    puppet = start(topic, handler="resolvesFirst", run=concurrent, isGated=is_gated)
    puppet.wait_until(lambda: kafka.committed(topic, topic)[1] == 50)
    assert kafka.committed(topic, topic)[0] == (NONE if is_gated else 1)
    puppet.call("goOn")
    puppet.wait_until(lambda: kafka.committed(topic, topic) == [1, 50])


@pytest.mark.long
@BOTH_HANDLERS
@WITH_AND_WITHOUT
@pytest.mark.long
def test_a_batch_ends_when_new_partitions_take_its_partition_away(
    cluster, start, handler, is_gated
):
    # One broker's fetcher rejoins the group while another's batch is in the handler.
    topic = cluster.create_topic(1)
    cluster.write(topic, ["wait", "revoked"])
    setup = {"broker": cluster.bootstrap.split(",")[0], "takesOnlyLast": True}
    puppet = start(topic, {"metadataMaxAge": 100}, handler=handler, isGated=is_gated, **setup)
    puppet.wait_until(lambda: puppet.events("waiting"))
    cluster.add_partitions(topic, 2)
    puppet.wait_until(lambda: {topic: [1]} in puppet.events("join"))
    puppet.call("goOn")
    cluster.write(topic, on(1, "new"))
    puppet.await_records("wait", "new", *([] if is_gated else ["revoked"]))
    assert cluster.committed(topic, topic)[0] == (NONE if is_gated else 2)


def test_the_gate_commits_past_markers_only_after_the_programs_commit(kafka, cases, start):
    topic = cases.add(0, "phase=sealed barrier=4,0")
    end_in_markers(kafka, topic)
    # The end of the partition is its reset position, but not where this consumer is.
    seek = {"topic": topic, "partition": 0, "offset": "0"}
    puppet = start(topic, fromBeginning=False, run={"autoCommit": False}, first=[["seek", seek]])
    puppet.await_records("100")
    time.sleep(A_WHILE)
    assert (puppet.records(), kafka.committed(topic, topic)) == (["100"], [NONE] * 3)
    puppet.call("commit", [seek | {"offset": "1"}])
    puppet.await_records("100", "0")
    assert kafka.committed(topic, topic) == [4, NONE, NONE]


def test_an_offset_is_exact_beyond_the_range_of_a_double(cases, start):
    barrier = 2**53 + 1
    topic = cases.add(0, f"phase=sealed barrier={barrier},0")
    puppet = start(topic, first=[["pause", [{"topic": topic, "partitions": [0]}]]])
    puppet.await_cause("past-end")
    puppet.call("commit", [{"topic": topic, "partition": 0, "offset": str(barrier - 1)}])
    time.sleep(A_WHILE)
    assert puppet.records() == []
    puppet.call("commit", [{"topic": topic, "partition": 0, "offset": str(barrier)}])
    puppet.await_records("0")


@pytest.mark.long
def test_latest_applies_to_a_partition_that_was_shut_only_by_doubt(kafka, grow, start):
    topic = kafka.create_topic(1)
    grow.record("another-topic", "note")
    puppet = start(topic, {"metadataMaxAge": 100}, fromBeginning=False)
    puppet.await_cause("none")
    kafka.admin.delete_topics([grow.state_topic])[grow.state_topic].result(30)
    wait_until(lambda: grow.state_topic not in kafka.topics())
    kafka.add_partitions(topic, 2)
    kafka.write(topic, on(1, "skipped"))
    puppet.wait_until(lambda: puppet.events("status")[-1]["waiting"] == [1])
    assert "has lost records" in puppet.await_cause("unreadable")["reason"]
    kafka.write(kafka.create_topic(1, grow.state_topic), ["note"], kafka.producer())
    puppet.wait_until(lambda: kafka.write(topic, on(1, "later")) or puppet.records())
    assert set(puppet.records()) == {"later"}


def test_the_callback_hears_each_change_and_may_throw(kafka, cases, start):
    topic = cases.add(0, "phase=pending")
    kafka.write(topic, on(1, "a", "b"))
    puppet = start(topic, run={"autoCommit": False})
    growth = "the growth from 2 partitions"
    assert puppet.await_cause("unsealed") == {
        "topic": topic,
        "waiting": [2],
        "cause": "unsealed",
        "reason": f"{growth} is not sealed yet",
    }
    cases.record(0, "phase=sealed barrier=0,2", 0)
    assert puppet.await_cause("behind")["reason"] == (
        f"the group has yet to commit 2 offsets to reach the barrier of {growth}. "
        "It is furthest behind on partition 1"
    )
    puppet.call("commit", [{"topic": topic, "partition": 1, "offset": "2"}])
    assert puppet.await_cause("none")["waiting"] == []
    puppet.await_records("a", "b", "0")
    assert len(puppet.events("status")) == 3
    assert "callback failed: the callback's own error" in puppet.errors.read_text()


@pytest.mark.long
def test_an_assignment_does_not_cost_a_whole_fetch_wait(kafka, start):
    topic = kafka.create_topic(1)
    kafka.write(topic, ["a"])
    puppet = start(topic, {"maxWaitTimeInMs": 20_000, "heartbeatInterval": 3000})
    puppet.wait_until(lambda: puppet.events("join"))
    assert wait_until(puppet.records, 10) == ["a"]


@pytest.mark.long
def test_the_process_ends_after_a_disconnect_while_the_gate_is_shut(cases, start):
    topic = cases.add(0, "phase=sealed barrier=9,9")
    puppet = start(topic)
    puppet.await_cause("past-end")
    puppet.call("disconnect")
    assert puppet.await_cause("none")["waiting"] == []
    seek = {"topic": topic, "partition": 2, "offset": "0"}
    assert "consumer#run must be called first" in puppet.call("seek", seek)
    puppet.process.stdin.close()
    assert puppet.process.wait(10) == 0


def test_the_manuals_snippet_keeps_order(kafka, grow, cases, tmp_path, request):
    topic = cases.add(0, "phase=pending")
    kafka.write(topic, ["old"])
    page = (ROOT / "docs" / "gates-node.md").read_text()
    code = re.search(r"^```js\n(.*?)^```$", page, re.DOTALL | re.MULTILINE)[1]
    own = {"orders": topic, "billing": topic, "localhost:9092": kafka.bootstrap}
    own["_keyway-growth"] = grow.state_topic
    script, output = tmp_path / "main.js", tmp_path / "output"
    script.write_text(re.sub("|".join(own), lambda match: own[match[0]], code))
    with output.open("w") as file:
        process = subprocess.Popen(node(script), stdout=file, stderr=file)
    request.addfinalizer(process.wait)
    request.addfinalizer(process.kill)

    def printed():
        return re.findall(r"^partition \d: .*", output.read_text(), re.MULTILINE)

    wait_until(lambda: printed() and "1 waiting (unsealed)" in output.read_text())
    assert printed() == ["partition 0: old"]
    cases.record(0, "phase=sealed barrier=1,0", 0)
    wait_until(lambda: printed() == ["partition 0: old", "partition 2: 0"])

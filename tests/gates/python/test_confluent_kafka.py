"""What a program can do with the confluent-kafka gate that it can do with a plain Consumer."""

import contextlib
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from confluent_kafka import (
    OFFSET_END,
    Consumer,
    KafkaError,
    KafkaException,
    TopicPartition,
    libversion,
)
from gates.test_gates import end_in_markers
from keyway_kafka import ConfigError
from keyway_kafka.confluent_kafka import GatedConsumer, GateStatus
from support.broker import wait_until

long = pytest.mark.long
PROTOCOLS = [
    pytest.param({}, id="eager"),
    pytest.param({"partition.assignment.strategy": "cooperative-sticky"}, id="sticky", marks=long),
]
if libversion()[1] >= 0x020C0000:
    PROTOCOLS.append(pytest.param({"group.protocol": "consumer"}, id="kip-848", marks=long))


@pytest.fixture
def connect(kafka, grow):
    consumers = []

    def start(group, config=None, **options):
        usual = {"bootstrap.servers": kafka.bootstrap, "group.id": group, "fetch.wait.max.ms": 10}
        usual |= {"auto.offset.reset": "earliest", "auto.commit.interval.ms": 50}
        options["state_topic"] = grow.state_topic
        consumers.append(GatedConsumer(usual | (config or {}), **options))
        return consumers[-1]

    yield start
    for each in consumers:
        each.close()


def value_of_next(consumer):
    return consumer.poll(60).value()


def poll_until(consumer, condition):
    """No record may arrive meanwhile."""

    def is_met():
        assert consumer.poll(0.05) is None
        return condition()

    wait_until(is_met)


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_a_programs_resume_does_not_open_and_its_pause_and_seek_outlast_the_gate(
    growth, connect, protocol
):
    growth.write(0, "old")
    growth.write(1, "skipped", "new")
    statuses, (old, new) = [], (TopicPartition(growth.topic, at) for at in (0, 1))
    consumer = connect(growth.topic, protocol, on_status=statuses.append)
    consumer.subscribe([f"^{growth.topic}$"], on_assign=lambda own, given: own.resume(given))
    assert value_of_next(consumer) == b"old"
    consumer.resume([new])
    consumer.seek(TopicPartition(growth.topic, 1, 1))
    assert consumer.consume(10, 0.7) == [] and consumer.gated == {(growth.topic, 1)}

    consumer.pause([old, new])
    growth.write(0, "last")
    growth.seal(2)
    poll_until(consumer, lambda: "yet to commit 1 offsets" in statuses[-1].reason)
    consumer.resume([old])
    assert value_of_next(consumer) == b"last"
    poll_until(consumer, lambda: not consumer.gated)
    assert consumer.poll(0.5) is None
    consumer.resume([new])
    assert value_of_next(consumer) == b"new"
    unsealed = "the growth from 1 partitions is not sealed yet"
    assert GateStatus(growth.topic, (1,), "unsealed", unsealed) in statuses
    assert [each.cause for each in statuses[-2:]] == ["behind", "none"]
    assert statuses[-1] == GateStatus(growth.topic)


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_callbacks_may_assign_offsets_and_see_what_was_processed(growth, connect, protocol):
    growth.write(0, "skipped", "old")
    growth.write(1, "skipped", "new")
    consumer, revoked = connect(growth.topic, protocol | {"auto.offset.reset": "latest"}), []

    def on_assign(own, partitions):
        for each in partitions:
            each.offset = 1
        (own.incremental_assign if protocol else own.assign)(partitions)

    consumer.subscribe(
        [growth.topic], on_assign, lambda own, lost: revoked.append((own, len(lost)))
    )
    assert value_of_next(consumer) == b"old"
    assert consumer.poll(0.5) is None
    growth.seal(2)
    assert value_of_next(consumer) == b"new"
    consumer.unsubscribe()
    poll_until(consumer, lambda: revoked and growth.committed() == [2, 2])
    assert revoked == [(consumer, 2)]


def test_callbacks_that_raise_leave_the_gate_shut(growth, connect, caplog):
    def fail(*_):
        raise ZeroDivisionError

    growth.write(1, "new")
    consumer = connect(growth.topic, on_status=fail)
    consumer.subscribe([growth.topic], on_assign=fail)
    with pytest.raises((ZeroDivisionError, SystemError)):
        consumer.poll(60)
    assert consumer.poll(0.7) is None and "on_status callback failed" in caplog.text
    growth.seal(0)
    assert value_of_next(consumer) == b"new"


@pytest.mark.parametrize("policy", ["latest", "error"])
def test_only_an_added_partition_overrides_the_reset_policy(growth, connect, policy):
    growth.write(0, "old")
    growth.write(1, "new")
    growth.seal(0)
    consumer = connect(growth.topic, {"auto.offset.reset": policy})
    consumer.assign([TopicPartition(growth.topic, at) for at in (0, 1)])
    seen = [consumer.poll(60) for _ in range(1 + (policy == "error"))]
    assert consumer.poll(0.7) is None
    outcomes = {each.partition(): each.error() or each.value() for each in seen}
    assert outcomes.pop(1) == b"new"
    assert [each.code() for each in outcomes.values()] == (
        [KafkaError._AUTO_OFFSET_RESET] if policy == "error" else []
    )


@pytest.mark.parametrize(
    "config", [{}, pytest.param({"enable.auto.offset.store": True}, marks=long)]
)
def test_a_batch_is_committed_only_when_the_program_asks_for_more(growth, connect, config):
    growth.write(0, "1", "2", "3")
    consumer = connect(growth.topic, config)
    consumer.assign([TopicPartition(growth.topic, 0)])
    assert len(consumer.consume(3, 60)) == 3
    time.sleep(0.5)
    assert growth.committed() == [-1, -1]
    assert consumer.consume(3, 0) == []
    wait_until(lambda: growth.committed() == [3, -1])


@pytest.mark.parametrize("read", ["poll", "consume"])
def test_commits_past_markers_only_after_the_programs_own_commit(kafka, growth, connect, read):
    def records(seconds):
        if read == "consume":
            return consumer.consume(10, seconds)
        return [each for each in [consumer.poll(seconds)] if each is not None]

    end_in_markers(kafka, growth.topic)
    growth.write(1, "new")
    growth.seal(4)
    consumer = connect(growth.topic, {"enable.auto.commit": False})
    consumer.subscribe([growth.topic])
    (old,) = records(60)
    assert records(1.2) == [] and growth.committed() == [-1, -1]
    consumer.commit(old, asynchronous=False)
    assert [each.value() for each in records(60)] == [b"new"]
    assert growth.committed() == [4, -1]


@long
@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_a_rebalance_inside_a_batch_loses_no_record(growth, connect, protocol):
    def on_revoke(consumer, _):
        with contextlib.suppress(KafkaException):
            consumer.commit(asynchronous=False)
        assert sum(max(each, 0) for each in growth.committed()) <= len(values)

    def write_steadily():
        for number in range(300):
            growth.write(number % 2, str(number))
            time.sleep(0.02)

    def has_read_all(consumers):
        for each in consumers:
            values.update(record.value() for record in each.consume(1000, 0.5))
        return len(values) == 300

    growth.seal(0)
    config, values = protocol | {"enable.auto.commit": False}, set()
    if "group.protocol" not in config:
        config["heartbeat.interval.ms"] = 100
    first, second = (connect(growth.topic, config) for _ in range(2))
    first.subscribe([growth.topic], on_revoke=on_revoke)
    with ThreadPoolExecutor() as pool:
        writing = pool.submit(write_steadily)
        wait_until(lambda: has_read_all([first]) or values)
        second.subscribe([growth.topic], on_revoke=on_revoke)
        wait_until(lambda: has_read_all([first, second]) & bool(second.assignment()))
        writing.result()


def test_a_seek_to_the_end_does_not_hold_the_gate(growth, connect):
    growth.write(0, "read", "skipped")
    growth.write(1, "new")
    growth.seal(2)
    consumer = connect(growth.topic)
    consumer.subscribe([growth.topic])
    assert value_of_next(consumer) == b"read"
    consumer.seek(TopicPartition(growth.topic, 0, OFFSET_END))
    assert value_of_next(consumer) == b"new"


def test_closing_commits_the_last_record_unless_its_processing_failed(growth, connect):
    growth.write(0, "old")
    with pytest.raises(ZeroDivisionError), connect(growth.topic) as consumer:
        consumer.subscribe([growth.topic])
        assert value_of_next(consumer) == b"old"
        raise ZeroDivisionError
    assert growth.committed() == [-1, -1]
    statuses = []
    with connect(growth.topic, on_status=statuses.append) as consumer:
        consumer.subscribe([growth.topic])
        assert value_of_next(consumer) == b"old"
    assert growth.committed() == [1, -1]
    assert [each.waiting for each in statuses[-2:]] == [(1,), ()]
    with pytest.raises(RuntimeError, match="closed"):
        consumer.poll(0)


def test_shows_a_partitions_end_if_asked_and_waits_out_a_timeout(growth, connect):
    consumer = connect(growth.topic, {"enable.partition.eof": True})
    consumer.assign([TopicPartition(growth.topic, 0)])
    assert consumer.poll(60).error().code() == KafkaError._PARTITION_EOF
    start = time.monotonic()
    assert consumer.poll(0.35) is None and time.monotonic() - start > 0.34
    assert isinstance(consumer, Consumer)


def test_refuses_a_consumer_without_a_group(kafka):
    with pytest.raises(ConfigError, match="group.id is not set"):
        GatedConsumer({"bootstrap.servers": kafka.bootstrap})

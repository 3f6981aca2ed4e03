"""What a program can do with the aiokafka gate that it can do with a plain AIOKafkaConsumer."""

import asyncio
import functools
import time

import pytest
from aiokafka import ConsumerRebalanceListener, TopicPartition
from aiokafka.consumer.group_coordinator import GroupCoordinator
from aiokafka.errors import NoOffsetForPartitionError
from gates.test_gates import end_in_markers
from keyway_kafka import ConfigError
from keyway_kafka.aiokafka import GatedConsumer, GateStatus


def in_a_loop(test):
    @functools.wraps(test)
    def run(**fixtures):
        asyncio.run(asyncio.wait_for(test(**fixtures), 90))

    return run


def consumer_of(growth, *topics, **options):
    usual = {"bootstrap_servers": growth.kafka.bootstrap, "group_id": growth.topic}
    usual |= {"auto_offset_reset": "earliest", "auto_commit_interval_ms": 50}
    usual |= {"fetch_max_wait_ms": 10, "heartbeat_interval_ms": 100}
    return GatedConsumer(*topics, state_topic=growth.state_topic, **usual | options)


def partitions_of(growth):
    return [TopicPartition(growth.topic, at) for at in (0, 1)]


async def value_of_next(consumer, *partitions):
    return (await consumer.getone(*partitions)).value


async def poll_until(consumer, condition):
    """No record may arrive meanwhile."""
    while not condition():
        assert await consumer.getmany(timeout_ms=50) == {}


class Listener(ConsumerRebalanceListener):
    def __init__(self, on_assigned):
        self.on_assigned = on_assigned

    def on_partitions_revoked(self, revoked):
        pass

    async def on_partitions_assigned(self, assigned):
        await self.on_assigned(assigned)


@in_a_loop
async def test_a_programs_resume_does_not_open_and_its_pause_and_seek_outlast_the_gate(growth):
    async def resume(assigned):
        consumer.resume(*assigned)

    growth.write(0, "old")
    growth.write(1, "skipped", "new")
    statuses, (old, new) = [], partitions_of(growth)
    consumer = consumer_of(growth, on_status=statuses.append)
    consumer.subscribe(pattern=f"^{growth.topic}$", listener=Listener(resume))
    async with consumer:
        assert await value_of_next(consumer) == b"old"
        consumer.resume(new)
        consumer.seek(new, 1)
        assert await consumer.getmany(new, timeout_ms=700) == {}
        assert (consumer.gated, consumer.paused()) == ({new}, set())

        consumer.pause(old, new)
        growth.write(0, "last")
        growth.seal(2)
        await poll_until(consumer, lambda: "yet to commit 1 offsets" in statuses[-1].reason)
        consumer.resume(old)
        assert await value_of_next(consumer) == b"last"
        await poll_until(consumer, lambda: not consumer.gated)
        assert await consumer.getmany(timeout_ms=500) == {} and consumer.paused() == {new}
        consumer.resume(new)
        assert (await anext(aiter(consumer))).value == b"new"
    unsealed = "the growth from 1 partitions is not sealed yet"
    assert GateStatus(growth.topic, (1,), "unsealed", unsealed) in statuses
    assert [each.cause for each in statuses[-2:]] == ["behind", "none"]
    assert statuses[-1] == GateStatus(growth.topic)


@in_a_loop
async def test_no_commit_or_position_has_where_latest_put_a_shut_partition(growth):
    async def note_positions(assigned):
        positions.set_result([await consumer.position(each) for each in sorted(assigned)])

    growth.write(0, "skipped")
    growth.write(1, "new")
    consumer, positions = consumer_of(growth, auto_offset_reset="latest"), asyncio.Future()
    consumer.subscribe([growth.topic], listener=Listener(note_positions))
    async with consumer:
        assert await positions == [1, 0]
        assert await consumer.getmany(timeout_ms=300) == {}
        await consumer.commit()
    assert growth.committed() == [1, -1]


@pytest.mark.parametrize("policy", ["latest", "none"])
@in_a_loop
async def test_only_an_added_partition_overrides_the_reset_policy(growth, policy):
    growth.write(0, "old")
    growth.write(1, "new")
    consumer, (old, new) = consumer_of(growth, auto_offset_reset=policy), partitions_of(growth)
    consumer.assign([old, new])
    async with consumer:
        if policy == "none":
            with pytest.raises(NoOffsetForPartitionError, match="partition=0"):
                await consumer.getone()
            await consumer.seek_to_end(old)
        assert await consumer.getmany(timeout_ms=500) == {}
        growth.seal(1)
        assert await value_of_next(consumer) == b"new"


@pytest.mark.parametrize("read", ["getone", "getmany"])
@in_a_loop
async def test_another_member_waits_while_the_last_old_record_is_processed(growth, read):
    growth.seal(1)
    old, new = partitions_of(growth)
    async with consumer_of(growth, growth.topic) as one, consumer_of(growth, growth.topic) as two:
        await poll_until(one, lambda: len(one.assignment()) == len(two.assignment()) == 1)
        first, second = (one, two) if old in one.assignment() else (two, one)
        growth.write(0, "old")
        growth.write(1, "new")
        assert await (first.getone() if read == "getone" else first.getmany(timeout_ms=60_000))
        # The program is at work on that record for thirty automatic commits.
        assert await second.getmany(timeout_ms=1500) == {} and second.gated == {new}
        assert await first.getmany() == {}
        assert await value_of_next(second) == b"new"


@in_a_loop
async def test_a_call_for_one_partition_does_not_commit_anothers_record(growth):
    growth.seal(0)
    growth.write(0, "slow")
    growth.write(1, "quick")
    slow, quick = partitions_of(growth)
    async with consumer_of(growth, growth.topic) as consumer:
        assert await value_of_next(consumer, slow) == b"slow"
        assert await value_of_next(consumer, quick) == b"quick"
        while growth.committed()[1] != 1:
            assert await consumer.getmany(quick, timeout_ms=50) == {}
        assert growth.committed() == [0, 1]
        await consumer.commit()
        await asyncio.sleep(0.3)
        assert growth.committed() == [1, 1]


@in_a_loop
async def test_commits_past_markers_only_after_the_programs_own_commit(kafka, growth):
    end_in_markers(kafka, growth.topic)
    growth.write(1, "new")
    growth.seal(4)
    options = {"enable_auto_commit": False, "isolation_level": "read_committed"}
    async with consumer_of(growth, growth.topic, **options) as consumer:
        assert await value_of_next(consumer) == b"100"
        assert await consumer.getmany(timeout_ms=1200) == {} and growth.committed() == [-1, -1]
        await consumer.commit({partitions_of(growth)[0]: 1})
        assert await value_of_next(consumer) == b"new"
    assert growth.committed() == [4, -1]


@in_a_loop
async def test_stopping_commits_the_last_record_only_if_it_is_known_to_be_processed(growth):
    growth.write(0, "old")
    tasks = asyncio.all_tasks()
    with pytest.raises(ZeroDivisionError):
        async with consumer_of(growth, growth.topic) as consumer:
            assert await value_of_next(consumer) == b"old"
            raise ZeroDivisionError
    async with consumer_of(growth, growth.topic) as consumer:
        assert await asyncio.create_task(value_of_next(consumer)) == b"old"
    assert growth.committed() == [0, -1]
    async with consumer_of(growth, growth.topic) as consumer:
        assert await value_of_next(consumer) == b"old"
        start = time.monotonic()
    assert time.monotonic() - start < 4 and growth.committed() == [1, -1]
    await asyncio.sleep(0.1)
    assert not [each for each in asyncio.all_tasks() - tasks if "Gated" in repr(each)]


@in_a_loop
async def test_reads_a_state_that_takes_several_fetches(growth):
    growth.grow.record("another-topic", *["x" * 400_000] * 6)
    growth.write(1, "new")
    growth.seal(0)
    async with consumer_of(growth, growth.topic) as consumer:
        assert await value_of_next(consumer) == b"new"


@in_a_loop
async def test_refuses_what_it_cannot_gate(growth, monkeypatch):
    with pytest.raises(ConfigError, match="group_id is not set"):
        consumer_of(growth, group_id=None)
    with pytest.raises(ConfigError, match="plain function"):
        consumer_of(growth, on_status=value_of_next)
    monkeypatch.setattr(GroupCoordinator, "_maybe_do_autocommit", lambda *_: None)
    with pytest.raises(ConfigError, match="does not use all_consumed_offsets"):
        consumer_of(growth)

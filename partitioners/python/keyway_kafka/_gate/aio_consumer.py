"""The gate for aiokafka."""

from __future__ import annotations

import asyncio
import contextlib
import inspect
import sys
from collections.abc import Callable, Mapping
from typing import Any

from aiokafka import (  # type: ignore[import-untyped]
    AIOKafkaConsumer,
    ConsumerRecord,
    TopicPartition,
)

from keyway_kafka._config_error import ConfigError
from keyway_kafka._gate.aio_brokers import AioBrokers
from keyway_kafka._gate.aio_member import AioMember, check_client
from keyway_kafka._gate.aio_progress import current_coroutine
from keyway_kafka._gate.keeper import Keeper, Place
from keyway_kafka._gate.report import GateStatus, log
from keyway_kafka._gate.state import STATE_TOPIC


class GatedConsumer(AIOKafkaConsumer):  # type: ignore[misc]
    """An AIOKafkaConsumer that keeps a growth's new partitions paused until the group is ready.

    The other arguments are aiokafka's. `on_status` is called from the gate's own task, whenever a
    topic's GateStatus changes.
    """

    def __init__(
        self,
        *topics: str,
        state_topic: str = STATE_TOPIC,
        on_status: Callable[[GateStatus], object] | None = None,
        **config: Any,
    ) -> None:
        if not config.get("group_id"):
            raise ConfigError("group_id is not set, and a gate waits for a group's commits: set it")
        if inspect.iscoroutinefunction(on_status):
            raise ConfigError("on_status is never awaited: give a plain function")
        check_client()
        super().__init__(*topics, **config)
        self.__brokers = AioBrokers(self._client, state_topic)
        self.__member = AioMember(self, self.__brokers, self.__on_assigned)
        self.__keeper = Keeper(self.__member, self.__brokers, state_topic, on_status)
        self.__progress = self.__member.progress
        self.__keeping: asyncio.Task[None] | None = None
        self.__look_is_due, self.__has_looked = asyncio.Event(), asyncio.Event()

    @property
    def gated(self) -> set[TopicPartition]:
        """The partitions that the gate is keeping paused."""
        return {each for each in self.assignment() if self.__member.is_shut(each)}

    async def start(self) -> None:
        await super().start()
        self.__keeping = asyncio.create_task(self.__keep())

    async def stop(self) -> None:
        # An exception may have interrupted the work on the last records, and another task may
        # still be doing that work.
        if sys.exc_info()[1] is None and self.__progress.reader is current_coroutine():
            self.__progress.finish()
        keeping, self.__keeping = self.__keeping, None
        try:
            # Before Python 3.12, wait_for() can swallow a cancellation.
            while keeping is not None and keeping.cancel():
                await asyncio.wait([keeping], timeout=0.1)
        finally:
            self.__has_looked.set()
            self.__brokers.close()
            self.__keeper.close()
            await super().stop()

    async def getone(self, *partitions: TopicPartition) -> ConsumerRecord:
        progress = self.__progress
        if partitions or progress.in_hand:
            progress.finish(partitions)
            record = await AIOKafkaConsumer.getone(self, *partitions)
        else:
            progress.holds_latest = False
            record = await AIOKafkaConsumer.getone(self)
        latest = progress.latest
        if (
            latest is None
            or latest.partition != record.partition
            or latest.offset > record.offset
            or latest.topic != record.topic
        ):
            progress.settle()
        progress.latest, progress.holds_latest = record, True
        # Only the current task's coroutine is running, and this is quicker than asking asyncio.
        if not getattr(progress.reader, "cr_running", False):
            progress.reader = current_coroutine()
        return record

    async def getmany(
        self, *partitions: TopicPartition, timeout_ms: float = 0, max_records: int | None = None
    ) -> dict[TopicPartition, list[ConsumerRecord]]:
        self.__progress.finish(partitions)
        batches: dict[TopicPartition, list[ConsumerRecord]] = await super().getmany(
            *partitions, timeout_ms=timeout_ms, max_records=max_records
        )
        for place, records in batches.items():
            self.__progress.hand_over(place, records[0].offset, records[-1].offset)
        return batches

    async def commit(self, offsets: Mapping[TopicPartition, Any] | None = None) -> None:
        if offsets is None and self.__member.is_assigned:
            offsets = self.__member.positions()
            if not offsets:
                return
        await super().commit(offsets)
        for place, committed in (offsets or {}).items():
            offset = committed if isinstance(committed, int) else committed[0]
            self.__progress.note_commit(place, offset)

    async def position(self, partition: TopicPartition) -> int:
        if self.__member.is_unplaced(partition):
            await self.__has_looked.wait()
        # The program might commit this answer, so it must not be where `latest` has put it.
        may_rewind = self.__member.is_unplaced(partition) and self.__keeper.may_be_added(partition)
        if may_rewind and await self.committed(partition) is None:
            return int((await self.beginning_offsets([partition]))[partition])
        return int(await super().position(partition))

    def pause(self, *partitions: TopicPartition) -> None:
        for partition in partitions:
            super().pause(partition)
            self.__member.paused_by_program.add(partition)

    def resume(self, *partitions: TopicPartition) -> None:
        for partition in partitions:
            if not self.__member.is_shut(partition):
                super().resume(partition)
            self.__member.paused_by_program.discard(partition)

    def paused(self) -> set[TopicPartition]:
        """Returns the partitions that the program has paused. `gated` has the gate's."""
        return set(super().paused()) & self.__member.paused_by_program

    def seek(self, partition: TopicPartition, offset: int) -> None:
        super().seek(partition, offset)
        self.__member.placed_by_program.add(partition)

    async def seek_to_beginning(self, *partitions: TopicPartition) -> Any:
        self.__note_seeks(partitions)
        return await super().seek_to_beginning(*partitions)

    async def seek_to_end(self, *partitions: TopicPartition) -> Any:
        self.__note_seeks(partitions)
        return await super().seek_to_end(*partitions)

    def __note_seeks(self, partitions: tuple[TopicPartition, ...]) -> None:
        # aiokafka seeks in none of the partitions unless all of them are assigned.
        if all(each in self.assignment() for each in partitions):
            self.__member.placed_by_program.update(partitions or self.assignment())

    def __on_assigned(self, places: list[Place]) -> None:
        self.__keeper.remove(list(self.__keeper.assigned))
        self.__keeper.add(places)
        self.__has_looked.clear()
        self.__look_is_due.set()

    async def __keep(self) -> None:
        while True:
            self.__look_is_due.clear()
            if not self.__member.is_assigned:
                self.__keeper.remove(list(self.__keeper.assigned))
            try:
                pause = await self.__keeper.look()
            except Exception:
                log.exception("the gate cannot decide, so its partitions stay paused")
                pause = 5
            if not self.__look_is_due.is_set():
                self.__has_looked.set()
            with contextlib.suppress(asyncio.TimeoutError):
                await asyncio.wait_for(self.__look_is_due.wait(), pause)

"""The gate for confluent-kafka."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Coroutine, Iterator, Mapping
from functools import partial
from time import monotonic
from typing import Any

from confluent_kafka import Consumer, KafkaError, Message, TopicPartition, libversion

from keyway_kafka._config_error import ConfigError
from keyway_kafka._gate.confluent_brokers import ConfluentBrokers
from keyway_kafka._gate.confluent_member import ConfluentMember, places_of
from keyway_kafka._gate.confluent_progress import Progress
from keyway_kafka._gate.keeper import Keeper, Place
from keyway_kafka._gate.report import GateStatus
from keyway_kafka._gate.state import STATE_TOPIC

__all__ = ["GateStatus", "GatedConsumer"]

RebalanceCallback = Callable[[Any, list[TopicPartition]], object]
CHORE_INTERVAL = 0.1  # A poll stores offsets, and sees if a look is due, after this many seconds.
LONGEST_BATCH_WAIT = 0.5  # consume() returns a partial batch after this many seconds.
# Before version 2.13.2, librdkafka's batches count an end-of-partition event as a record. The next
# record could then be committed, or skipped by a pause, without ever being delivered.
BATCHES_MISCOUNT = libversion()[1] < 0x020D0200
plain_poll = Consumer.poll  # Looking this up for each record would cost more than the gate's work.


class GatedConsumer(Consumer):
    """A Consumer that keeps a growth's new partitions paused until the group reaches the barrier.

    `on_status` is called from a poll, whenever a topic's GateStatus changes. Only one thread may
    poll, and change the assignment.
    """

    def __init__(
        self,
        config: Mapping[str, Any] | None = None,
        *,
        state_topic: str = STATE_TOPIC,
        on_status: Callable[[GateStatus], object] | None = None,
        **more_config: Any,
    ) -> None:
        settings = {**(config or {}), **more_config}

        def setting(name: str, default: str = "") -> str:
            value = settings.get(name)
            return default if value is None else str(value).strip().lower()

        def is_on(name: str, default: str) -> bool:
            return setting(name, default) in ("true", "t", "1")

        if not setting("group.id"):
            raise ConfigError("group.id is not set, and a gate waits for a group's commits: set it")
        stores_late = is_on("enable.auto.offset.store", "1")
        own = {"enable.auto.offset.store": False} if stores_late else {}
        super().__init__({**settings, **own, "enable.partition.eof": True})
        self.__wants_ends = is_on("enable.partition.eof", "0")
        self.__is_incremental = (
            "cooperative-sticky" in setting("partition.assignment.strategy")
            or setting("group.protocol") == "consumer"
        )
        self.__progress = Progress(self, stores_late, is_on("enable.auto.commit", "1"))
        self.__last_records = self.__progress.last_records
        self.__collected: list[Message] = []  # These were polled for a batch that is not full yet.
        never_resets = setting("auto.offset.reset") == "error"
        self.__member = ConfluentMember(self, self.__progress, never_resets)
        self.__brokers = ConfluentBrokers(settings, state_topic)
        self.__keeper = Keeper(self.__member, self.__brokers, state_topic, on_status)
        self.__next_chores = self.__next_look = 0.0
        self.__has_assigned = self.__has_unprocessed = False

    @property
    def gated(self) -> set[Place]:
        """The topics and partitions that the gate is keeping paused."""
        return set(self.__keeper.gated)

    def subscribe(
        self,
        topics: list[str],
        on_assign: RebalanceCallback | None = None,
        on_revoke: RebalanceCallback | None = None,
        on_lost: RebalanceCallback | None = None,
    ) -> None:
        if not all(each is None or callable(each) for each in (on_assign, on_revoke, on_lost)):
            raise TypeError("on_assign, on_revoke and on_lost each expect a callable")
        super().subscribe(
            topics,
            on_assign=partial(self.__on_assign, on_assign),
            on_revoke=partial(self.__on_revoke, on_revoke),
            on_lost=partial(self.__on_revoke, on_lost or on_revoke),
        )

    def poll(self, timeout: float = -1) -> Message | None:
        # A busy consumer takes this path for nearly every record, so it calls no other method.
        if monotonic() < self.__next_chores and (message := plain_poll(self, 0.0)) is not None:
            if message.error() is None:
                if self.__last_records is not None:
                    self.__last_records[message.topic(), message.partition()] = message
                return message
            if self.__is_for_program(message):
                return message
        for wait in self.__waits(timeout, CHORE_INTERVAL):
            while (message := plain_poll(self, wait)) is not None:
                if self.__is_for_program(message):
                    return message
                wait = 0
        return None

    def consume(self, num_messages: int = 1, timeout: float = -1) -> list[Message]:
        for wait in self.__waits(timeout, LONGEST_BATCH_WAIT):
            while messages := self.__batch(num_messages, wait):
                if any(map(Message.error, messages)):
                    messages = [each for each in messages if self.__is_for_program(each)]
                elif self.__last_records is not None:
                    places = zip(map(Message.topic, messages), map(Message.partition, messages))
                    self.__last_records.update(zip(places, messages))
                if messages:
                    return messages
                wait = 0
            if num_messages == 0:
                break
        return []

    def assign(self, partitions: list[TopicPartition]) -> None:
        self.__take(Consumer.assign, partitions, replaced=list(self.__keeper.assigned))

    def incremental_assign(self, partitions: list[TopicPartition]) -> None:
        self.__take(Consumer.incremental_assign, partitions, replaced=[])

    def unassign(self) -> None:
        self.__store()
        super().unassign()
        self.__forget(list(self.__keeper.assigned))
        self.__has_assigned = True

    def incremental_unassign(self, partitions: list[TopicPartition]) -> None:
        self.__store(places_of(partitions))
        super().incremental_unassign(partitions)
        self.__forget(places_of(partitions))

    def pause(self, partitions: list[TopicPartition]) -> None:
        self.__member.pause(partitions)

    def resume(self, partitions: list[TopicPartition]) -> None:
        self.__member.resume(partitions)

    def seek(self, partition: TopicPartition) -> None:
        self.__member.seek(partition)

    def commit(self, *arguments: Any, **options: Any) -> Any:
        if not arguments and options.get("message") is None and options.get("offsets") is None:
            self.__store()
        return super().commit(*arguments, **options)

    def set_sasl_credentials(self, username: str, password: str) -> None:
        super().set_sasl_credentials(username, password)
        self.__brokers.set_credentials(username, password)

    def close(self) -> None:
        # An exception may have interrupted the program's work on the last records.
        self.__has_unprocessed = sys.exc_info()[1] is not None
        try:
            self.__store()
            super().close()
        finally:
            self.__brokers.close()
            self.__keeper.close()

    def __enter__(self) -> GatedConsumer:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __waits(self, timeout: float, longest: float) -> Iterator[float]:
        """Cuts a timeout into shorter waits, and does the gate's chores between them."""
        deadline = monotonic() + timeout if timeout >= 0 else math.inf
        while True:
            if monotonic() >= self.__next_chores:
                self.__do_chores()
            yield min(max(deadline - monotonic(), 0), longest)
            # librdkafka does not wait for less than a millisecond.
            if deadline - monotonic() < 0.001:
                return

    def __do_chores(self) -> None:
        self.__store()
        if monotonic() >= self.__next_look:
            pause = run_blocking(self.__keeper.look())
            self.__next_look = monotonic() + pause
        self.__next_chores = monotonic() + CHORE_INTERVAL

    def __batch(self, size: int, wait: float) -> list[Message]:
        if not BATCHES_MISCOUNT or not 0 < size <= 1_000_000:
            return super().consume(size, wait)
        collected: list[Message] = []
        self.__collected, deadline = collected, monotonic() + wait
        try:
            while len(collected) < size:
                if (message := plain_poll(self, max(deadline - monotonic(), 0))) is None:
                    break
                collected.append(message)
        except BaseException:
            self.__put_back()
            raise
        self.__collected = []
        return collected

    def __put_back(self) -> None:
        """Makes the records of an unfinished batch due again, so that no commit can cover them."""
        records = [each for each in reversed(self.__collected) if each.error() is None]
        self.__collected.clear()
        firsts = {(each.topic() or "", each.partition() or 0): each.offset() for each in records}
        for place, offset in firsts.items():
            self.__progress.seek(TopicPartition(*place, offset or 0))

    def __is_for_program(self, message: Message) -> bool:
        """Takes note of a record or of a partition's end, which the program may not want to see."""
        error = message.error()
        if error is None and self.__last_records is not None:
            self.__last_records[message.topic(), message.partition()] = message
        elif error is not None and error.code() == KafkaError._PARTITION_EOF:
            place = (message.topic() or "", message.partition() or 0)
            self.__progress.note_end(place, message.offset() or 0)
            return self.__wants_ends
        return True

    def __store(self, places: list[Place] | None = None) -> None:
        if not self.__has_unprocessed:
            opened = self.__keeper.assigned - self.__keeper.gated
            self.__progress.store(opened if places is None else opened.intersection(places))

    def __take(
        self,
        assign: Callable[[Consumer, list[TopicPartition]], None],
        partitions: list[TopicPartition],
        replaced: list[Place],
    ) -> None:
        self.__store(replaced)
        self.__member.assign_shut(assign, partitions)
        places = places_of(partitions)
        self.__forget(list(set(replaced).difference(places)))
        self.__keeper.add(places)
        self.__has_assigned = True

    def __forget(self, places: list[Place]) -> None:
        self.__member.forget(places)
        self.__keeper.remove(places)
        self.__next_chores = self.__next_look = 0.0

    def __on_assign(
        self, callback: RebalanceCallback | None, _: Consumer, partitions: list[TopicPartition]
    ) -> None:
        self.__put_back()
        self.__has_assigned = False
        untouched = [TopicPartition(*each) for each in places_of(partitions)]
        try:
            if callback is not None:
                callback(self, partitions)
        finally:
            # Otherwise confluent-kafka would assign the partitions, and would not pause them.
            if not self.__has_assigned:
                (self.incremental_assign if self.__is_incremental else self.assign)(untouched)

    def __on_revoke(
        self, callback: RebalanceCallback | None, _: Consumer, partitions: list[TopicPartition]
    ) -> None:
        places = places_of(partitions)
        self.__put_back()
        self.__store()
        try:
            if callback is not None:
                callback(self, partitions)
        finally:
            self.__forget(places)


def run_blocking(look: Coroutine[Any, Any, float]) -> float:
    """Runs a coroutine whose requests block, and which therefore needs no event loop."""
    try:
        look.send(None)
    except StopIteration as finished:
        return float(finished.value)
    raise RuntimeError("the gate's look was suspended")

"""When a gate reads the state topic, and which answers it trusts.

The gate's shared code is written as coroutines, so that blocking and asyncio clients can both use
it. A blocking client's coroutines never suspend.
"""

from __future__ import annotations

import contextlib
import time
from collections.abc import Iterable, Mapping
from typing import Protocol

from keyway_kafka._gate.decision import History

STATE_TOPIC = "_keyway-growth"
PATIENCE = 5.0  # Each request to a broker times out after this many seconds.
LOG_END, LOG_START = -1, -2  # ListOffsets takes these in place of a timestamp.
StateRecord = tuple[int, bytes, bytes]  # These are a record's offset, key and value.


class RequestError(Exception):
    """The gate did not get an answer that it can use."""


class OutOfDateError(RequestError):
    """The answer may be the fault of an out-of-date broker, so another broker is worth asking."""


class Brokers(Protocol):
    """The gate's own connections. Any request may raise one of `errors`."""

    errors: tuple[type[Exception], ...]

    async def ask_another(self, topics: Iterable[str]) -> tuple[dict[str, int], bool]:
        """Asks one broker, on a new connection, about these topics and the state topic.

        Returns the topics' partition counts, and whether the cluster has other brokers to ask.
        """

    async def go_to_leader(self) -> bool:
        """Turns to the state topic's leader as that broker named it. False means no such topic."""

    async def has_state_topic(self) -> bool:
        """Asks about the state topic again, on the present connection."""

    async def state_offset(self, which: int) -> int:
        """Returns the state topic's LOG_START or LOG_END, from ListOffsets."""

    async def state_records(self, end: int) -> list[StateRecord]:
        """Returns the records that have a key and a value, at least up to `end`."""

    async def offsets(self, topic: str, count: int, which: int) -> dict[int, int]:
        """Returns the offsets of the first `count` partitions, omitting any that do not answer."""

    async def partition_count(self, topic: str) -> int: ...

    async def topic_id(self, topic: str) -> str:
        """Returns the topic's id, or "" if it cannot be learned."""


class StateTopic:
    """Reads the growths from the state topic.

    A fenced broker keeps answering with what it last knew, which could open a gate too early.
    docs/gates.md explains how `_read_afresh` avoids such answers.
    """

    def __init__(self, brokers: Brokers, name: str) -> None:
        self._brokers, self.name = brokers, name
        self._start = self._end = 0
        self._sought: Mapping[str, int] = {}
        self._retry_after = self.connected_at = 0.0
        self.histories: dict[str, History] = {}
        # The histories include every growth up to these partition counts.
        self.known: dict[str, int] = {}
        self.failure = ""

    async def read(self, needed: Mapping[str, int], is_waiting: bool) -> None:
        age = time.monotonic() - self.connected_at
        if covers(self.known, needed):
            # Reconnect at intervals, because a broker that has been fenced never shows the seal.
            is_due = age > (20 if is_waiting else 300)
        else:
            is_due = not covers(self._sought, needed) or age > self._retry_after
        if not is_due:
            if not self.known:
                return
            with contextlib.suppress(*self._brokers.errors):
                await self._catch_up(await self._brokers.has_state_topic())
                return
        try:
            self.known = await self._read_afresh(needed)
            self.failure = "the brokers that the gate asked do not list the assigned partitions"
        except self._brokers.errors as failure:
            self.known, self.failure = {}, words_of(failure)
        self._sought, self.connected_at = needed, time.monotonic()
        longer = min(max(2 * self._retry_after, 0.25), 5)
        self._retry_after = 0 if covers(self.known, needed) else longer

    async def _read_afresh(self, needed: Mapping[str, int]) -> dict[str, int]:
        for brokers_left in (2, 1, 0):
            counts, has_others = await self._brokers.ask_another(needed)
            is_last = not brokers_left or not has_others
            if not is_last and not covers(counts, needed):
                continue
            try:
                await self._catch_up(await self._brokers.go_to_leader())
                break
            except OutOfDateError:
                if is_last:
                    raise
        return counts

    async def _catch_up(self, exists: bool) -> None:
        end = await self._brokers.state_offset(LOG_END) if exists else 0
        if end == self._end:
            return
        # Neither an out-of-date broker nor a deletion of records may open a gate.
        lost = OutOfDateError(f"{self.name} has lost records that were read from it earlier")
        if end < self._end:
            raise lost
        histories: dict[str, History] = {}
        for offset, key, value in await self._brokers.state_records(end):
            history = histories.setdefault(key.decode(errors="replace"), History())
            history.apply(offset, value.decode(errors="replace"))
        start = await self._brokers.state_offset(LOG_START)
        if self._end > 0 and start > self._start:
            raise lost
        self.histories, self._start, self._end = histories, start, end


def covers(counts: Mapping[str, int], needed: Mapping[str, int]) -> bool:
    return all(counts.get(topic, 0) >= count for topic, count in needed.items())


def words_of(failure: Exception) -> str:
    """A timeout has no message, so its type stands in."""
    return str(failure) or type(failure).__name__

"""What an aiokafka program has been given, and which of that it may still be processing."""

from __future__ import annotations

import asyncio
from collections.abc import Iterable
from typing import Any

from keyway_kafka._gate.keeper import Place

Record = Any  # This is a ConsumerRecord, which has no types.


class AioProgress:
    """Most records follow one from the same partition, so the latest is kept out of the dicts.

    getone() then only replaces `latest` and sets `holds_latest`, which costs far less.
    """

    def __init__(self) -> None:
        self.latest: Record = None
        self.holds_latest = False
        # This has the first offset of the other records that the program may still be processing.
        # It outlasts the assignment, because aiokafka rebalances in the background.
        self.in_hand: dict[Place, int] = {}
        # This is the coroutine of the task that received the latest records.
        self.reader: Any = None
        self._given: dict[Place, int] = {}

    def settle(self) -> None:
        """Moves the latest record into the dicts."""
        if (record := self.latest) is not None:
            place = (record.topic, record.partition)
            self._given[place] = max(record.offset, self._given.get(place, -1))
            if self.holds_latest:
                self.in_hand[place] = record.offset
        self.latest, self.holds_latest = None, False

    def hand_over(self, place: Place, first: int, last: int) -> None:
        self.settle()
        self.in_hand[place] = first
        self._given[place] = max(last, self._given.get(place, -1))
        self.reader = current_coroutine()

    def finish(self, places: Iterable[Place] = ()) -> None:
        """Counts the records from `places` as processed. No places means all of them."""
        self.settle()
        for place in places or list(self.in_hand):
            self.in_hand.pop(place, None)

    def note_commit(self, place: Place, offset: int) -> None:
        """An automatic commit must not take back what the program itself has committed."""
        self.settle()
        if place in self.in_hand:
            self.in_hand[place] = max(self.in_hand[place], offset)

    def start_assignment(self) -> None:
        self.settle()
        self._given.clear()

    def processed_up_to(self, place: Place, position: int) -> int:
        self.settle()
        return min(position, self.in_hand.get(place, position))

    def is_all_committed(self, place: Place, committed: int) -> bool:
        self.settle()
        has_more = place in self._given and self._given[place] >= committed
        return not has_more and place not in self.in_hand


def current_coroutine() -> Any:
    task = asyncio.current_task()
    return task and task.get_coro()

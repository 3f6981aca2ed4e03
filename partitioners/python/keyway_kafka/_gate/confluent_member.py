"""Shuts and opens a confluent-kafka consumer's partitions, beside the program's own pauses."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Sequence

from confluent_kafka import (
    OFFSET_BEGINNING,
    OFFSET_INVALID,
    OFFSET_STORED,
    Consumer,
    KafkaError,
    KafkaException,
    TopicPartition,
)

from keyway_kafka._gate.confluent_progress import Progress
from keyway_kafka._gate.keeper import Place
from keyway_kafka._gate.state import PATIENCE


class ConfluentMember:
    """Calls the methods of Consumer itself, because the gated consumer overrides them."""

    def __init__(self, consumer: Consumer, progress: Progress, never_resets: bool) -> None:
        self._consumer, self._progress, self._never_resets = consumer, progress, never_resets
        # Another thread may pause, resume or seek while a poll shuts or opens a partition.
        self._lock = threading.RLock()
        self._shut: set[Place] = set()
        # As in librdkafka, a program's pause outlasts the assignment.
        self._paused_by_program: set[Place] = set()
        self._placed_by_program: set[Place] = set()
        # With auto.offset.reset=error, librdkafka stops a partition that has no commit, and then
        # refuses to seek in it. So these are assigned at their beginning until the gate opens.
        self._placed_for_now: set[Place] = set()

    def assign_shut(
        self,
        assign: Callable[[Consumer, list[TopicPartition]], None],
        partitions: list[TopicPartition],
    ) -> None:
        unplaced = [each for each in partitions if each.offset in (OFFSET_INVALID, OFFSET_STORED)]
        for_now = self._without_commits(unplaced) if self._never_resets else set()
        starts = [
            TopicPartition(*place, OFFSET_BEGINNING) if place in for_now else each
            for place, each in zip(places_of(partitions), partitions)
        ]
        places = set(places_of(partitions))
        with self._lock:
            assign(self._consumer, starts)
            Consumer.pause(self._consumer, partitions)
            self.forget(places)
            self._shut |= places
            self._placed_by_program |= places.difference(places_of(unplaced))
            self._placed_for_now |= for_now

    def forget(self, places: Iterable[Place]) -> None:
        with self._lock:
            for place in places:
                for each in (self._shut, self._placed_by_program, self._placed_for_now):
                    each.discard(place)
                self._progress.forget(place)

    def pause(self, partitions: list[TopicPartition]) -> None:
        with self._lock:
            Consumer.pause(self._consumer, partitions)
            self._paused_by_program.update(places_of(partitions))

    def resume(self, partitions: list[TopicPartition]) -> None:
        with self._lock:
            places = places_of(partitions)
            opened = [TopicPartition(*each) for each in places if each not in self._shut]
            Consumer.resume(self._consumer, opened)
            self._paused_by_program.difference_update(places)

    def seek(self, target: TopicPartition) -> None:
        with self._lock:
            self._progress.seek(target)
            self._placed_by_program.add((target.topic, target.partition))

    def open(self, place: Place, rewinds: bool) -> bool:
        with self._lock:
            if place not in self._placed_by_program and (rewinds or place in self._placed_for_now):
                # A seek to the invalid offset applies auto.offset.reset.
                start = TopicPartition(*place, OFFSET_BEGINNING if rewinds else OFFSET_INVALID)
                try:
                    Consumer.seek(self._consumer, start)
                except KafkaException as failure:
                    # librdkafka refuses a seek until it has looked up the committed offset.
                    if failure.args[0].code() == KafkaError._STATE:
                        return False
                    raise
            if place not in self._paused_by_program:
                Consumer.resume(self._consumer, [TopicPartition(*place)])
            self._shut.discard(place)
            return True

    async def commits(self, topic: str, partitions: Sequence[int]) -> dict[int, int]:
        answers = self._committed([TopicPartition(topic, at) for at in partitions])
        return {each.partition: each.offset for each in answers if each.offset >= 0}

    async def commit_if_idle(self, place: Place, committed: int) -> None:
        if (end := self._progress.idle_end(place, committed)) is not None:
            Consumer.commit(self._consumer, offsets=[TopicPartition(*place, end)])

    def _without_commits(self, partitions: list[TopicPartition]) -> set[Place]:
        try:
            return set(places_of(each for each in self._committed(partitions) if each.offset < 0))
        except KafkaException:
            # The assignment must go ahead. librdkafka reports any partition that has no commit.
            return set()

    def _committed(self, partitions: list[TopicPartition]) -> list[TopicPartition]:
        answers = self._consumer.committed(partitions, PATIENCE) if partitions else []
        for each in answers:
            if each.error:
                raise KafkaException(each.error)
        return answers


def places_of(partitions: Iterable[TopicPartition]) -> list[Place]:
    return [(each.topic, each.partition) for each in partitions]

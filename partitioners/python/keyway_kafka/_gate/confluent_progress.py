"""What a confluent-kafka program has been given, and how much of that may be committed."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable

from confluent_kafka import OFFSET_END, Consumer, KafkaException, Message, TopicPartition

from keyway_kafka._gate.keeper import Place


class Progress:
    """If `stores_late`, this stores the offsets to commit in librdkafka's place.

    librdkafka stores an offset as soon as it returns the record. An automatic commit could then
    open another member's gate while the record is still being processed.
    """

    def __init__(self, consumer: Consumer, stores_late: bool, commits_by_itself: bool) -> None:
        self._consumer, self._stores_late = consumer, stores_late
        # The caller puts each partition's latest record here. It is None if the commits follow the
        # position, because the position already passes transaction markers.
        self.last_records: dict[tuple[str | None, int | None], Message] | None = (
            None if stores_late and commits_by_itself else {}
        )
        # A seek erases the position. These keep how far the program had come, and what to store.
        self._given_before_seek: dict[Place, int] = {}
        self._done_before_seek: dict[Place, int] = {}
        # This has each partition's last end-of-partition offset, and `_given` at that moment.
        self._ends: dict[Place, tuple[int, int]] = {}

    def store(self, places: Iterable[Place]) -> None:
        """Call this only when the program has processed all that it was given from `places`."""
        if not self._stores_late or not (request := [TopicPartition(*each) for each in places]):
            return
        offsets = []
        for position in self._consumer.position(request):
            done = self._done_before_seek.pop((position.topic, position.partition), -1)
            if position.offset >= 0:
                offsets.append(position)
            elif done >= 0:
                offsets.append(TopicPartition(position.topic, position.partition, done))
        if offsets:
            # This call fails if the partitions have been revoked, and then there is nothing to do.
            with contextlib.suppress(KafkaException):
                self._consumer.store_offsets(offsets=offsets)

    def seek(self, target: TopicPartition) -> None:
        place = (target.topic, target.partition)
        given = self._given(place)
        Consumer.seek(self._consumer, target)
        self._ends.pop(place, None)
        self._given_before_seek[place] = max(given, self._given_before_seek.get(place, -1))
        done = given if given >= 0 else self._done_before_seek.get(place, -1)
        # A record that the seek makes due again is not done.
        is_forward = target.offset == OFFSET_END
        self._done_before_seek[place] = done if is_forward else min(done, target.offset)

    def note_end(self, place: Place, end: int) -> None:
        self._ends[place] = (end, self._given(place))

    def idle_end(self, place: Place, committed: int) -> int | None:
        """Returns the partition's end, if the program was given no record past `committed`."""
        end, given_then = self._ends.get(place, (-1, -1))
        given = max(given_then, self._given_before_seek.get(place, -1))
        return end if end > committed >= given and self._given(place) == given_then else None

    def forget(self, place: Place) -> None:
        if self.last_records is not None:
            self.last_records.pop(place, None)
        self._given_before_seek.pop(place, None)
        self._done_before_seek.pop(place, None)
        self._ends.pop(place, None)

    def _given(self, place: Place) -> int:
        """Returns the offset after the latest record that the program was given, or -1."""
        if self.last_records is None:
            return max(self._consumer.position([TopicPartition(*place)])[0].offset, -1)
        record = self.last_records.get(place)
        return -1 if record is None else (record.offset() or 0) + 1

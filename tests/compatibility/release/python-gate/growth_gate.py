"""A gate for confluent-kafka consumers: copy this file into your project.

It keeps the partitions that `keyway grow` adds paused until the group has committed all that came
before them. docs/gates.md has the guide, and docs/growth-protocol.md the rules that it follows.
"""

import logging
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from confluent_kafka import (
    OFFSET_BEGINNING,
    OFFSET_END,
    Consumer,
    KafkaError,
    KafkaException,
    Message,
    TopicPartition,
)

log = logging.getLogger("keyway.gate")
PATIENCE = 5.0
Place = tuple[str, int]


@dataclass
class Growth:
    start: int  # the first new partition
    phase: str
    barrier: list[int]
    reachable: list[int] | None = None


@dataclass
class History:
    """One topic's records in the state topic, folded."""

    growths: list[Growth] = field(default_factory=list)
    head: int = -1
    fault: str = ""

    def apply(self, offset: int, record: str) -> None:
        if not record.startswith("v=") or self.fault:
            return
        fields = dict(each.partition("=")[::2] for each in record.split(" "))
        try:
            if fields["v"] != "1":
                raise ValueError("it is of a later version")
            barrier = [int(each) for each in fields.get("barrier", "").split(",") if each]
            growth = Growth(int(fields["from"]), fields["phase"], barrier)
            if growth.phase == "sealed" and len(barrier) != growth.start:
                raise ValueError("its barrier is damaged")
            if self.head >= 0 and int(fields["follows"]) != self.head:
                return
        except (KeyError, ValueError) as failure:
            self.fault = f"the record at offset {offset} is not understood: {failure}"
            return
        self.head = offset
        self.growths = [each for each in self.growths if each.start < growth.start]
        self.growths += [] if growth.phase == "aborted" else [growth]
        for each in self.growths if growth.phase == "released" else []:
            each.phase = "open"


class GatedConsumer:
    """Subscribe and poll through this, and commit through `consumer`."""

    def __init__(self, config: dict[str, Any], state_topic: str = "_keyway-growth") -> None:
        self.consumer = Consumer({**config, "enable.partition.eof": True})
        # It has the group's name, to ask for commits, but never joins the group.
        side = {"enable.auto.commit": False, "isolation.level": "read_uncommitted"}
        side |= {"enable.partition.eof": True, "allow.auto.create.topics": False}
        self._side = Consumer({**config, **side, "auto.offset.reset": "earliest"})
        self._is_incremental = (
            config.get("partition.assignment.strategy") == "cooperative-sticky"
            or config.get("group.protocol") == "consumer"
        )
        self._state_topic, self._state_start, self._state_end = state_topic, 0, 0
        self._histories: dict[str, History] = {}
        self._open_below: dict[str, int] = {}
        self._delivered: dict[Place, int] = {}  # past the last record, for each assigned partition
        self._ends: dict[Place, int] = {}  # where it last ran out of records
        self._said_at: dict[str, float] = {}
        self._next_look = 0.0
        self.gated: set[Place] = set()

    def subscribe(self, topics: list[str]) -> None:
        self.consumer.subscribe(topics, on_assign=self._shut, on_revoke=self._forget)

    def poll(self, timeout: float) -> Message | None:
        """As the consumer's, but it may return None early."""
        if time.monotonic() >= self._next_look:
            self._look()
        message = self.consumer.poll(0.5 if timeout < 0 else min(timeout, 0.5))
        if message is None:
            return None
        error, offset = message.error(), message.offset() or 0
        place = (message.topic() or "", message.partition() or 0)
        if error is None:
            # After a seek back, records are due again although the end had been reached.
            self._delivered[place] = max(offset + 1, self._delivered.get(place, -1))
            self._ends.pop(place, None)
        elif error.code() == KafkaError._PARTITION_EOF:
            self._ends[place] = offset
            return None
        return message

    def close(self) -> None:
        self.consumer.close()
        self._side.close()

    def _shut(self, consumer: Consumer, partitions: list[TopicPartition]) -> None:
        (consumer.incremental_assign if self._is_incremental else consumer.assign)(partitions)
        consumer.pause(partitions)
        for each in partitions:
            self.gated.add((each.topic, each.partition))
            self._delivered[each.topic, each.partition] = -1
        self._next_look = 0

    def _forget(self, _: Consumer, partitions: list[TopicPartition]) -> None:
        for place in ((each.topic, each.partition) for each in partitions):
            self.gated.discard(place)
            self._delivered.pop(place, None)
            self._ends.pop(place, None)

    def _look(self) -> None:
        self._side.poll(0)  # which serves token callbacks
        is_busy = False
        for topic in {topic for topic, _ in self._delivered}:
            reason = ""
            for step in (self._judge, self._open):
                try:
                    reason = step(topic) or reason
                except (KafkaException, ValueError) as failure:
                    reason = f"the state of growths is unknown: {failure}"
            is_busy = is_busy or bool(reason)
            if all(own != topic for own, _ in self.gated):
                self._said_at.pop(topic, None)
            elif time.monotonic() - self._said_at.get(topic, float("-inf")) > 30:
                self._said_at[topic] = time.monotonic()
                log.warning("topic %s: some partitions wait, as %s", topic, reason)
        self._next_look = time.monotonic() + (0.5 if is_busy or self.gated else 10)

    def _judge(self, topic: str) -> str:
        """Returns why some partitions are shut, if any are."""
        self._read_state()
        history = self._histories.setdefault(topic, History())
        if history.fault:
            raise ValueError(history.fault)
        for growth in (each for each in history.growths if each.phase != "open"):
            self._open_below[topic] = growth.start
            if growth.phase != "sealed":
                return f"the growth from {growth.start} partitions is not sealed yet"
            if behind := self._behind(topic, growth):
                return f"the group has yet to commit up to the barrier on partitions {behind}"
            growth.phase = "open"
        owned = [partition + 1 for own, partition in self._delivered if own == topic]
        self._open_below[topic] = max(self._open_below.get(topic, 0), *owned)
        return ""

    def _behind(self, topic: str, growth: Growth) -> list[int]:
        old = range(min(growth.start, self._count(topic) or growth.start))
        if growth.reachable is None:
            growth.reachable = list(map(min, growth.barrier, self._offsets(topic, old, OFFSET_END)))
        starts, commits = self._offsets(topic, old, OFFSET_BEGINNING), self._commits(topic, old)
        behind = [at for at in old if max(starts[at], commits[at]) < growth.reachable[at]]
        # A program that commits after its records never commits past the markers that follow them.
        for at in behind:
            end = self._ends.get((topic, at), -1)
            if end > commits[at] >= self._delivered.get((topic, at), end):
                self.consumer.commit(offsets=[TopicPartition(topic, at, end)])
        return behind

    def _open(self, topic: str) -> str:
        ready = [at for own, at in self.gated if own == topic and at < self._open_below.get(own, 0)]
        for at, committed in zip(ready, self._commits(topic, ready), strict=True):
            if committed < 0 and any(each.start <= at for each in self._histories[topic].growths):
                self.consumer.seek(TopicPartition(topic, at, OFFSET_BEGINNING))
            self.consumer.resume([TopicPartition(topic, at)])
            self.gated.remove((topic, at))
        return ""

    def _read_state(self) -> None:
        name = self._state_topic
        end = self._offsets(name, [0], OFFSET_END)[0] if self._count(name) else 0
        if end == self._state_end:
            return
        # A late broker's answer must not open a gate, and neither must a deletion.
        if end < self._state_end:
            raise ValueError(f"{name} has lost records that were read")
        histories: dict[str, History] = {}
        self._side.assign([TopicPartition(name, 0, OFFSET_BEGINNING)])
        position = 0
        while position < end:
            message = self._side.poll(PATIENCE)
            error = message.error() if message is not None else KafkaError(KafkaError._TIMED_OUT)
            if message is None or (error and error.code() != KafkaError._PARTITION_EOF):
                raise KafkaException(error)
            key, value, offset = message.key(), message.value(), message.offset() or 0
            if key and value and not error:
                history = histories.setdefault(key.decode(errors="replace"), History())
                history.apply(offset, value.decode(errors="replace"))
            position = offset if error else offset + 1
        self._side.unassign()
        start = self._offsets(name, [0], OFFSET_BEGINNING)[0]
        if self._state_end > 0 and start > self._state_start:
            raise ValueError(f"{name} has lost records that were read")
        self._histories, self._state_start, self._state_end = histories, start, end

    def _count(self, topic: str) -> int:
        described = self._side.list_topics(topic, PATIENCE).topics[topic]
        if described.error and described.error.code() != KafkaError.UNKNOWN_TOPIC_OR_PART:
            raise KafkaException(described.error)
        return len(described.partitions)

    def _offsets(self, topic: str, partitions: Iterable[int], which: int) -> list[int]:
        asked = [TopicPartition(topic, at, which) for at in partitions]
        offsets = checked(self._side.offsets_for_times(asked, PATIENCE))
        if min(offsets) < 0:
            raise ValueError(f"a partition of {topic} has no leader")
        return offsets

    def _commits(self, topic: str, partitions: Iterable[int]) -> list[int]:
        asked = [TopicPartition(topic, at) for at in partitions]
        return checked(self._side.committed(asked, PATIENCE)) if asked else []


def checked(answers: list[TopicPartition]) -> list[int]:
    """Their offsets, with -1 for none."""
    for each in answers:
        if each.error:
            raise KafkaException(each.error)
    return [max(each.offset, -1) for each in answers]

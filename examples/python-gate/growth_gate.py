"""A gate for confluent-kafka consumers. Copy this file into your project.

When `keyway grow` adds partitions, the gate keeps them paused until the group has committed up to
the barrier, which is the offset at which the old records end on each old partition. The gate reads
the barrier from keyway's state topic.

Your program needs only GatedConsumer, at the end of this file. docs/gates.md is the guide, and
partitioners/conformance has the rules that every gate follows.
"""

# `scripts/python.sh example` generates this file from the package keyway_kafka.
# It runs on Python 3.9, whose zip() has no `strict`.
# ruff: noqa: B905

from __future__ import annotations

import contextlib
import logging
import math
import re
import sys
import threading
import time
from collections.abc import Callable, Container, Coroutine, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from time import monotonic
from typing import Any, Protocol

import confluent_kafka
from confluent_kafka import (
    OFFSET_BEGINNING,
    OFFSET_END,
    OFFSET_INVALID,
    OFFSET_STORED,
    Consumer,
    KafkaError,
    KafkaException,
    Message,
    TopicPartition,
    libversion,
)
from confluent_kafka.admin import AdminClient

# Which partitions a gate opens. partitioners/conformance/gates.md defines this decision.

NO_PARTITION = 2**31 - 1
PHASES = ("pending", "adding", "added", "sealed", "aborted", "released")


@dataclass
class Growth:
    """One partition increase, as its latest record in the state topic describes it."""

    offset: int  # This is the record's offset in the state topic.
    phase: str
    start: int  # This is the first new partition, which equals the old partition count.
    barrier: list[int]
    topic_id: str

    def is_of_another(self, topic_id: str) -> bool:
        """Returns True if the topic was recreated: both ids are known, and they differ."""
        return is_id(self.topic_id) and is_id(topic_id) and self.topic_id != topic_id


def is_id(text: str) -> bool:
    return bool(re.fullmatch("[A-Za-z0-9_-]{22}", text)) and text != "A" * 22


def number_in(text: str, bits: int) -> int:
    if re.fullmatch("-?[0-9]+", text) and -(2 ** (bits - 1)) <= int(text) < 2 ** (bits - 1):
        return int(text)
    raise ValueError("is damaged")


def parse_record(offset: int, record: str) -> tuple[int, Growth]:
    """Returns the offset of the record that this record follows, and the growth."""
    fields = dict(each.partition("=")[::2] for each in reversed(record.split(" ")))
    if fields["v"] != "1":
        raise ValueError("was written by a later version of keyway: upgrade keyway")
    start, to = (number_in(fields.get(name, ""), 32) for name in ("from", "to"))
    phase, listed = fields.get("phase", ""), fields.get("barrier", "")
    barrier = [number_in(each, 64) for each in listed.removesuffix(",").split(",") if listed]
    if phase not in PHASES or not 0 < start < to or (phase == "sealed" and len(barrier) != start):
        raise ValueError("is damaged")
    growth = Growth(offset, phase, start, barrier, fields.get("id", ""))
    return number_in(fields.get("follows", ""), 64), growth


@dataclass
class History:
    """One topic's growths, built from its records up to the first that cannot be parsed."""

    growths: list[Growth] = field(default_factory=list)
    head: int = -1
    fault: str = ""

    def apply(self, offset: int, record: str) -> None:
        if not record.startswith("v=") or self.fault:
            return
        try:
            follows, growth = parse_record(offset, record)
        except ValueError as failure:
            self.fault = f"the record at offset {offset} {failure}"
            return
        # If two writers saw the same state, only the first writer's record counts.
        if self.head >= 0 and follows != self.head:
            return
        self.head = offset
        self.growths = [each for each in self.growths if each.start < growth.start]
        self.growths += [] if growth.phase == "aborted" else [growth]
        for each in self.growths if growth.phase == "released" else []:
            each.phase = "released"


@dataclass
class Facts:
    """What the gate knows about one topic. The dicts omit offsets that are unknown."""

    # The history includes every growth up to this partition count. It is 0 if the state topic is
    # unreadable.
    count: int = 0
    commits: dict[int, int] = field(default_factory=dict)
    starts: dict[int, int] = field(default_factory=dict)
    ends: dict[int, int] = field(default_factory=dict)
    topic_id: str = ""
    was_open: int = 0  # This was `open_below` when the state topic was last readable.
    passed: int = -1  # This is `passed` from the previous decision.


@dataclass
class Decision:
    open_below: int  # The partitions below this number may be read.
    # From this partition up, a partition with no committed offset starts at its beginning.
    rewind_from: int
    # This is the state topic offset of the last growth whose barrier the group has reached.
    passed: int
    cause: str = "none"
    awaited: Growth | None = None
    to_go: list[int] = field(default_factory=list)


def decide(history: History, facts: Facts) -> Decision:
    """Decides which partitions may be read. It sends no requests."""
    first_added = min((each.start for each in history.growths), default=NO_PARTITION)
    decision = Decision(facts.count, first_added, facts.passed)
    for growth in [] if history.fault else history.growths:
        if growth.phase == "released":
            continue
        if growth.phase != "sealed":
            decision.cause = "unsealed"
        elif growth.offset > facts.passed:
            decision.cause, decision.to_go = distance_to(growth, facts)
        if decision.cause != "none":
            decision.awaited = growth
            break
        decision.passed = max(decision.passed, growth.offset)
    if history.fault or facts.count == 0:
        # If the group has read from a partition, a gate opened it. Every lower partition was then
        # open too.
        read = [at + 1 for at, start in facts.starts.items() if facts.commits.get(at, -1) > start]
        decision.cause, decision.open_below = "unreadable", max(1, facts.was_open, *read)
        decision.rewind_from = min(first_added, max(1, facts.was_open))
    if decision.awaited:
        decision.open_below = min(decision.open_below, decision.awaited.start)
    return decision


def distance_to(sealed: Growth, facts: Facts) -> tuple[str, list[int]]:
    """Returns why the gate must wait, and the offsets left to commit on each old partition."""
    to_go, cause = [], "behind"
    for at, barrier in enumerate(sealed.barrier):
        end = facts.ends.get(at, barrier)
        if sealed.is_of_another(facts.topic_id):
            barrier = min(barrier, end)
        to_go.append(max(barrier - max(facts.commits.get(at, 0), facts.starts.get(at, 0)), 0))
        if to_go[at] and end < barrier:
            cause = "past-end"
    return (cause, to_go) if any(to_go) else ("none", [])


# Tells the log and the program's callback which partitions wait, and why.

log = logging.getLogger("keyway.gate")


@dataclass(frozen=True)
class GateStatus:
    """What one consumer's gate is doing about one topic."""

    topic: str
    waiting: tuple[int, ...] = ()  # The gate is keeping these assigned partitions paused.
    cause: str = "none"  # This is none, unsealed, behind, past-end or unreadable.
    reason: str = ""  # This is the cause in words, as the log has it.


class Reporter:
    def __init__(self, on_status: Callable[[GateStatus], object] | None) -> None:
        self._on_status = on_status
        self._statuses: dict[str, GateStatus] = {}
        # For each topic, this has the kind of reason that was last logged, and the time.
        self._logged: dict[str, tuple[str, float]] = {}

    def report(self, status: GateStatus) -> None:
        self._log(status)
        self._call_back(status)

    def keep_only(self, topics: Container[str]) -> None:
        """Reports that nothing waits in the topics that are no longer assigned."""
        for topic in [each for each in self._statuses if each not in topics]:
            self._call_back(GateStatus(topic))
            del self._statuses[topic]
            self._logged.pop(topic, None)

    def _log(self, status: GateStatus) -> None:
        kind = re.split("[0-9]", status.reason)[0]
        logged_kind, logged_at = self._logged.get(status.topic, ("", 0))
        if status.cause == "none":
            if not status.waiting and status.topic in self._logged:
                del self._logged[status.topic]
                log.info("topic %s: the gate is open", status.topic)
        elif kind != logged_kind or time.monotonic() - logged_at > 30:
            self._logged[status.topic] = (kind, time.monotonic())
            effect = "a new partition would stay paused"
            if status.waiting:
                effect = f"partitions from {status.waiting[0]} up stay paused"
            log.warning("topic %s: %s, because %s", status.topic, effect, status.reason)

    def _call_back(self, status: GateStatus) -> None:
        is_news = self._statuses.get(status.topic) != status
        self._statuses[status.topic] = status
        if is_news and self._on_status is not None:
            try:
                self._on_status(status)
            except Exception:
                log.exception("the gate's on_status callback failed")


def reason_to_wait(decision: Decision) -> str:
    """Explains a decision that was made on a readable state."""
    if decision.awaited is None:
        return "they have just been assigned"
    growth = f"the growth from {decision.awaited.start} partitions"
    if decision.cause == "unsealed":
        return f"{growth} is not sealed yet"
    if decision.cause == "past-end":
        return (
            f"the barrier of {growth} is past a partition's log end offset. If the topic was "
            "deleted and recreated, run `keyway grow --release`"
        )
    return (
        f"the group has yet to commit {sum(decision.to_go)} offsets to reach the barrier of "
        f"{growth}. It is furthest behind on partition "
        f"{decision.to_go.index(max(decision.to_go))}"
    )


# When a gate reads the state topic, and which answers it trusts.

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


# Gathers the facts for the decision, and acts on it. It knows no Kafka client.

Place = tuple[str, int]  # A place is a topic and a partition.
# These are the seconds between two looks, during a growth and at other times.
WAITING_INTERVAL, IDLE_INTERVAL = 0.5, 10.0


class Member(Protocol):
    """What the keeper asks of the program's consumer."""

    async def commits(self, topic: str, partitions: Sequence[int]) -> dict[int, int]:
        """Returns the group's committed offsets, omitting the partitions that have none."""

    async def commit_if_idle(self, place: Place, committed: int) -> None:
        """Commits past the offsets that the program never receives, such as transaction markers.

        It does so only if `committed`, which is -1 for none, covers all that the program was given.
        """

    def open(self, place: Place, rewinds: bool) -> bool:
        """Lets a partition be read. Returns False if it cannot be moved to its beginning yet."""


class Keeper:
    def __init__(
        self,
        member: Member,
        brokers: Brokers,
        state_topic: str,
        on_status: Callable[[GateStatus], object] | None,
    ) -> None:
        self._member, self._brokers = member, brokers
        self._state = StateTopic(brokers, state_topic)
        self._reporter = Reporter(on_status)
        self._facts: dict[str, Facts] = {}
        self._rewind_from: dict[str, int] = {}
        # For each topic, this has the growth record and the connection for which the end offsets
        # were fetched.
        self._ends_asked: dict[str, tuple[int, float]] = {}
        self._assignment_changes = 0
        self._is_waiting = False
        self.assigned: set[Place] = set()
        self.gated: set[Place] = set()  # The gate is keeping these partitions paused.

    def add(self, places: Sequence[Place]) -> None:
        """Takes charge of newly assigned partitions, which the caller has paused."""
        self.assigned.update(places)
        self.gated.update(places)
        self._assignment_changes += 1

    def remove(self, places: Sequence[Place]) -> None:
        self.assigned.difference_update(places)
        self.gated.difference_update(places)
        self._assignment_changes += 1

    def may_be_added(self, place: Place) -> bool:
        """Returns False only if the last look showed that no growth added the partition."""
        return place[1] >= self._rewind_from.get(place[0], 1)

    def close(self) -> None:
        self.remove(list(self.assigned))
        self._reporter.keep_only(())

    async def look(self) -> float:
        """Opens the partitions that may be read. Returns the seconds until the next look."""
        counts = {topic: partition + 1 for topic, partition in sorted(self.assigned)}
        self._reporter.keep_only(counts)
        if counts:
            await self._state.read(counts, self._is_waiting)
        self._is_waiting = False
        for topic, count in counts.items():
            self._reporter.report(await self._look_at(topic, count))
        self._is_waiting = self._is_waiting or bool(self.gated)
        return WAITING_INTERVAL if self._is_waiting else IDLE_INTERVAL

    async def _look_at(self, topic: str, assigned: int) -> GateStatus:
        history = self._state.histories.get(topic, History())
        facts = self._facts.setdefault(topic, Facts())
        count = self._state.known.get(topic, 0)
        facts.count = count if count >= assigned else 0
        facts.commits, facts.starts = {}, {}
        failure = ""
        try:
            await self._ask_offsets(topic, history, assigned)
        except self._brokers.errors as error:
            # Offsets can only open more partitions, so a decision without them is still safe.
            failure = words_of(error)
        decision = decide(history, facts)
        self._remember(topic, decision)
        try:
            await self._open(topic, decision)
            if not failure:
                await self._commit_idle(topic, decision)
        except self._brokers.errors as error:
            failure = words_of(error)
        self._is_waiting = self._is_waiting or bool(failure)
        waiting = tuple(self._gated_in(topic))
        if decision.cause == "unreadable":
            cause = history.fault or self._state.failure
            reason = f"the gate cannot read the state topic {self._state.name}: {cause}"
        elif failure:
            reason = f"the gate cannot check the group's progress: {failure}"
        elif waiting:
            return GateStatus(topic, waiting, decision.cause, reason_to_wait(decision))
        else:
            return GateStatus(topic)
        return GateStatus(topic, waiting, "unreadable", reason)

    async def _ask_offsets(self, topic: str, history: History, assigned: int) -> None:
        """Adds to the facts only those offsets that the decision needs, which is usually none."""
        facts = self._facts[topic]
        decision = decide(history, facts)
        is_unreadable = decision.cause == "unreadable"
        count = max(each.start for each in history.growths) if decision.to_go else 0
        if is_unreadable and decision.open_below < assigned:
            # A commit on another member's partition can open this member's partitions.
            count = max(count, assigned, await self._brokers.partition_count(topic))
        if not count:
            return
        facts.commits = await self._member.commits(topic, range(count))
        facts.starts = await self._brokers.offsets(topic, count, LOG_START)
        decision = decide(history, facts)
        if decision.awaited and decision.to_go and not is_unreadable:
            await self._ask_ends(topic, decision.awaited)

    async def _ask_ends(self, topic: str, sealed: Growth) -> None:
        facts = self._facts[topic]
        record, connected_at = self._ends_asked.get(topic, (-1, 0))
        # End offsets that lower a barrier are never refreshed, or the group might never catch up.
        are_kept = sealed.is_of_another(facts.topic_id) and len(facts.ends) == sealed.start
        if record == sealed.offset and (are_kept or connected_at == self._state.connected_at):
            return
        ends = await self._brokers.offsets(topic, sealed.start, LOG_END)
        is_short = any(ends.get(at, -1) < each for at, each in enumerate(sealed.barrier))
        needs_id = is_short and is_id(sealed.topic_id)
        facts.ends, facts.topic_id = ends, await self._brokers.topic_id(topic) if needs_id else ""
        self._ends_asked[topic] = (sealed.offset, self._state.connected_at)

    def _remember(self, topic: str, decision: Decision) -> None:
        facts = self._facts[topic]
        facts.passed, self._rewind_from[topic] = decision.passed, decision.rewind_from
        if decision.cause != "unreadable":
            facts.was_open = decision.open_below
        if decision.awaited and decision.awaited.start <= facts.count:
            self._is_waiting = True

    async def _open(self, topic: str, decision: Decision) -> None:
        ready = [at for at in self._gated_in(topic) if at < decision.open_below]
        self._open_each(topic, (at for at in ready if at < decision.rewind_from), rewinds=False)
        if added := [at for at in ready if at >= decision.rewind_from]:
            changes = self._assignment_changes
            commits = await self._member.commits(topic, added)
            # After a rebalance, another member may have committed since that answer.
            if changes == self._assignment_changes:
                self._open_each(topic, (at for at in added if at in commits), rewinds=False)
                self._open_each(topic, (at for at in added if at not in commits), rewinds=True)

    def _open_each(self, topic: str, partitions: Iterable[int], rewinds: bool) -> None:
        for at in partitions:
            if self._member.open((topic, at), rewinds):
                self.gated.discard((topic, at))

    async def _commit_idle(self, topic: str, decision: Decision) -> None:
        for at, offsets in enumerate(decision.to_go):
            if offsets and (topic, at) in self.assigned and (topic, at) not in self.gated:
                committed = self._facts[topic].commits.get(at, -1)
                await self._member.commit_if_idle((topic, at), committed)

    def _gated_in(self, topic: str) -> list[int]:
        return sorted(at for own, at in self.gated if own == topic)


# The error that the partitioners and the gates raise when they refuse a set-up.


class ConfigError(ValueError):
    """The set-up is refused. The message names the property, the cause and the remedy."""


# The requests that the confluent-kafka gate sends through a second client.

Metadata = Any  # list_topics() returns this type, which confluent-kafka does not export.


class ConfluentBrokers:
    errors: tuple[type[Exception], ...] = (KafkaException, RequestError)

    def __init__(self, config: Mapping[str, Any], state_topic: str) -> None:
        own: dict[str, Any] = {"enable.auto.commit": False, "isolation.level": "read_uncommitted"}
        own |= {"enable.partition.eof": True, "allow.auto.create.topics": False}
        own |= {"enable.sparse.connections": True, "auto.offset.reset": "earliest"}
        own |= {"statistics.interval.ms": 0, "fetch.min.bytes": 1, "fetch.wait.max.ms": 10}
        # The member's own client reports the same errors, and closing this client can cause
        # harmless errors. So this client reports none.
        own |= {"error_cb": lambda _: None, "log_level": 2}
        self._config, self._state_topic = {**config, **own}, state_topic
        self._open_client: Consumer | None = None
        self._servers = self._next_servers = ""
        self._views: list[Metadata] = []

    def set_credentials(self, username: str, password: str) -> None:
        """The next connection logs in with these."""
        self._config |= {"sasl.username": username, "sasl.password": password}

    def close(self) -> None:
        if self._open_client is not None:
            self._open_client.close()
        self._open_client = None

    async def ask_another(self, topics: Iterable[str]) -> tuple[dict[str, int], bool]:
        self._connect_to(self._next_servers)
        self._next_servers = ""
        answers = {topic: self._ask_one_broker(topic) for topic in topics}
        self._views = [view for _, view in answers.values()]
        brokers, asked = self._views[0].brokers, self._views[0].orig_broker_id
        self._next_servers = ",".join(address_of(brokers[at]) for at in brokers if at != asked)
        return {topic: count for topic, (count, _) in answers.items()}, bool(self._next_servers)

    async def go_to_leader(self) -> bool:
        leaders = {self._leader_in(view) for view in self._views}
        leader = leaders.pop()
        if leader:
            # An old librdkafka trusts the latest metadata from any broker, so connect only to the
            # leader. A newer librdkafka may ask other brokers, but never returns to an earlier
            # leader epoch.
            self._connect_to(leader)
            leaders |= {self._leader_in(self._describe(self._state_topic))} - {leader}
        if leaders:
            raise RequestError(f"brokers disagree on the leader of {self._state_topic}")
        return leader != ""

    async def has_state_topic(self) -> bool:
        self._client().poll(0)  # This serves OAUTHBEARER token callbacks.
        return self._leader_in(self._describe(self._state_topic)) != ""

    async def state_offset(self, which: int) -> int:
        request = [TopicPartition(self._state_topic, 0, which)]
        (answer,) = self._client().offsets_for_times(request, PATIENCE)
        if answer.error or answer.offset < 0:
            raise RequestError(f"cannot get the offsets of {self._state_topic}: {answer.error}")
        return answer.offset

    async def state_records(self, end: int) -> list[StateRecord]:
        client, records, position = self._client(), [], 0
        client.assign([TopicPartition(self._state_topic, 0, OFFSET_BEGINNING)])
        while position < end:
            message = client.poll(PATIENCE)
            error = message.error() if message is not None else KafkaError(KafkaError._TIMED_OUT)
            if message is None or (error and error.code() != KafkaError._PARTITION_EOF):
                raise KafkaException(error)
            key, value, offset = message.key(), message.value(), message.offset() or 0
            if key and value and not error:
                records.append((offset, key, value))
            position = offset if error else offset + 1
        client.unassign()
        return records

    async def offsets(self, topic: str, count: int, which: int) -> dict[int, int]:
        request = [TopicPartition(topic, at, which) for at in range(count)]
        try:
            answers = self._client().offsets_for_times(request, PATIENCE)
        except KafkaException:
            return {}
        return {at.partition: at.offset for at in answers if at.offset >= 0 and not at.error}

    async def partition_count(self, topic: str) -> int:
        return len(self._describe(topic).topics[topic].partitions)

    async def topic_id(self, topic: str) -> str:
        # confluent-kafka has had this request since version 2.3.
        if not hasattr(AdminClient, "describe_topics"):
            return ""
        # An admin client refuses this callback.
        config = dict(self._settings())
        config.pop("on_commit", None)
        with contextlib.suppress(KafkaException):
            admin = AdminClient(config)
            admin.poll(0)
            names = confluent_kafka.TopicCollection([topic])
            described = admin.describe_topics(names, request_timeout=PATIENCE)[topic].result()
            # librdkafka prints standard base64, but Kafka uses the URL-safe alphabet.
            return str(described.topic_id).replace("+", "-").replace("/", "_")
        return ""

    def _client(self) -> Consumer:
        if self._open_client is None:
            # Every Consumer needs a group.id, but this client never joins the group.
            self._open_client = Consumer(self._settings())
            self._open_client.poll(0)
        return self._open_client

    def _settings(self) -> dict[str, Any]:
        if not self._servers:
            return self._config
        return self._config | dict.fromkeys(
            ("bootstrap.servers", "metadata.broker.list"), self._servers
        )

    def _connect_to(self, servers: str) -> None:
        self.close()
        self._servers = servers

    def _ask_one_broker(self, topic: str) -> tuple[int, Metadata]:
        """Returns the topic's partition count, and the same broker's view of the state topic."""
        for _ in range(10):
            first, second = self._describe(topic), self._describe(self._state_topic)
            if first.orig_broker_name == second.orig_broker_name:
                return len(first.topics[topic].partitions), second
        raise RequestError("the same broker never answered two metadata requests in a row")

    def _describe(self, topic: str) -> Metadata:
        return self._client().list_topics(topic, PATIENCE)

    def _leader_in(self, view: Metadata) -> str:
        """Returns the address of the state topic's leader, or "" if the topic does not exist."""
        described = view.topics[self._state_topic]
        if described.error:
            if described.error.code() == KafkaError.UNKNOWN_TOPIC_OR_PART:
                return ""
            raise KafkaException(described.error)
        if not described.partitions or described.partitions[0].leader not in view.brokers:
            raise RequestError(f"{self._state_topic} has no leader")
        return address_of(view.brokers[described.partitions[0].leader])


def address_of(broker: Any) -> str:
    host = str(broker.host)
    return f"[{host}]:{broker.port}" if ":" in host else f"{host}:{broker.port}"


# What a confluent-kafka program has been given, and how much of that may be committed.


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


# Shuts and opens a confluent-kafka consumer's partitions, beside the program's own pauses.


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


# The gate for confluent-kafka.

RebalanceCallback = Callable[[Any, list[TopicPartition]], object]
CHORE_INTERVAL = 0.1  # A poll stores offsets, and sees if a look is due, after this many seconds.
LONGEST_BATCH_WAIT = 0.5  # consume() returns a partial batch after this many seconds.
# Before version 2.13.2, librdkafka's batches count an end-of-partition event as a record. The next
# record could then be committed, or skipped by a pause, without ever being delivered.
BATCHES_MISCOUNT = libversion()[1] < 0x020D0200
plain_poll = Consumer.poll  # Looking this up for each record would cost more than the gate's work.


class DropInConsumer(Consumer):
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

    def __enter__(self) -> DropInConsumer:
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


class GatedConsumer:
    """A consumer with a gate. Subscribe and poll on this object, and commit on `consumer`."""

    def __init__(self, config: dict[str, Any], state_topic: str = STATE_TOPIC) -> None:
        without_ends = {**config, "enable.partition.eof": False}
        self.consumer = DropInConsumer(without_ends, state_topic=state_topic)

    @property
    def gated(self) -> set[Place]:
        """The topics and partitions that the gate is keeping paused."""
        return self.consumer.gated

    def subscribe(self, topics: list[str]) -> None:
        self.consumer.subscribe(topics)

    def poll(self, timeout: float) -> Message | None:
        """Works like Consumer.poll(), but may return None before the timeout."""
        return self.consumer.poll(0.5 if timeout < 0 else min(timeout, 0.5))

    def close(self) -> None:
        self.consumer.close()

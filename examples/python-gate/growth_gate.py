"""A gate for confluent-kafka consumers. Copy this file into your project.

When `keyway grow` adds partitions, the gate keeps them paused until the group has committed up to
the barrier, which is the offset at which the old records end on each old partition. The gate reads
the barrier from keyway's state topic.

Your program needs only GatedConsumer. docs/gates.md is the guide, and partitioners/conformance has
the rules that every gate follows.
"""

import contextlib
import logging
import re
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import confluent_kafka
from confluent_kafka import (
    OFFSET_BEGINNING,
    OFFSET_END,
    Consumer,
    KafkaError,
    KafkaException,
    Message,
    TopicPartition,
)
from confluent_kafka.admin import AdminClient

log = logging.getLogger("keyway.gate")
PATIENCE = 5.0  # Each request to a broker times out after this many seconds.
NO_PARTITION = 2**31 - 1
PHASES = ("pending", "adding", "added", "sealed", "aborted", "released")
Place = tuple[str, int]  # A place is a topic and a partition.
Metadata = Any  # list_topics() returns this type, which confluent-kafka does not export.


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


class UnreadableError(Exception):
    pass


class LostRecordsError(UnreadableError):
    pass


class StateTopic:
    """Reads the growths from the state topic.

    A fenced broker keeps answering with what it last knew, which could open a gate too early.
    docs/gates.md explains how `_read_afresh` avoids such answers.
    """

    def __init__(self, config: Mapping[str, Any], name: str) -> None:
        own: dict[str, Any] = {"enable.auto.commit": False, "isolation.level": "read_uncommitted"}
        own |= {"enable.partition.eof": True, "allow.auto.create.topics": False}
        own |= {"enable.sparse.connections": True, "auto.offset.reset": "earliest"}
        own |= {"statistics.interval.ms": 0, "fetch.min.bytes": 1, "fetch.wait.max.ms": 10}
        # The member's own client reports the same errors, and closing this client can cause
        # harmless errors. So this client reports none.
        own |= {"error_cb": lambda _: None, "log_level": 2}
        self._config, self.name = {**config, **own}, name
        self._client: Consumer | None = None
        self._servers = self._next_servers = ""
        self._start = self._end = 0
        self._sought: Mapping[str, int] = {}
        self._retry_after = self.connected_at = 0.0
        self.histories: dict[str, History] = {}
        # The histories include every growth up to these partition counts.
        self.known: dict[str, int] = {}
        self.failure = ""

    def read(self, needed: Mapping[str, int], is_waiting: bool) -> None:
        age = time.monotonic() - self.connected_at
        if covers(self.known, needed):
            # Reconnect at intervals, because a broker that has been fenced never shows the seal.
            is_due = age > (20 if is_waiting else 300)
        else:
            is_due = not covers(self._sought, needed) or age > self._retry_after
        if not is_due:
            if not self.known:
                return
            with contextlib.suppress(KafkaException, UnreadableError):
                self.client.poll(0)  # This serves OAUTHBEARER token callbacks.
                self._catch_up(self._leader_in(self._describe(self.name)) != "")
                return
        try:
            self.known = self._read_afresh(needed)
            self.failure = "the brokers that the gate asked do not list the assigned partitions"
        except (KafkaException, UnreadableError) as failure:
            self.known, self.failure = {}, str(failure)
        self._sought, self.connected_at = needed, time.monotonic()
        longer = min(max(2 * self._retry_after, 0.25), 5)
        self._retry_after = 0 if covers(self.known, needed) else longer

    def topic_id(self, topic: str) -> str:
        """Returns the topic's id, or "" if the request fails or confluent-kafka is before 2.3."""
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

    @property
    def client(self) -> Consumer:
        if self._client is None:
            # Every Consumer needs a group.id, but this client never joins the group.
            self._client = Consumer(self._settings())
            self._client.poll(0)
        return self._client

    def close(self) -> None:
        if self._client is not None:
            self._client.close()
        self._client = None

    def _settings(self) -> dict[str, Any]:
        if not self._servers:
            return self._config
        return self._config | dict.fromkeys(
            ("bootstrap.servers", "metadata.broker.list"), self._servers
        )

    def _connect_to(self, servers: str) -> None:
        self.close()
        self._servers = servers

    def _read_afresh(self, needed: Mapping[str, int]) -> dict[str, int]:
        for brokers_left in (2, 1, 0):
            self._connect_to(self._next_servers)
            self._next_servers = ""
            answers = {topic: self._ask_one_broker(topic) for topic in needed}
            counts = {topic: count for topic, (count, _) in answers.items()}
            views = [view for _, view in answers.values()]
            others = views[0].brokers.items()
            self._next_servers = ",".join(
                address_of(broker) for node, broker in others if node != views[0].orig_broker_id
            )
            is_last = not brokers_left or not self._next_servers
            if not is_last and not covers(counts, needed):
                continue
            try:
                self._read_from({self._leader_in(view) for view in views})
                break
            except LostRecordsError:
                # The records may only seem lost because that broker is out of date.
                if is_last:
                    raise
        return counts

    def _ask_one_broker(self, topic: str) -> tuple[int, Metadata]:
        """Returns the topic's partition count, and the same broker's view of the state topic."""
        for _ in range(10):
            first, second = self._describe(topic), self._describe(self.name)
            if first.orig_broker_name == second.orig_broker_name:
                return len(first.topics[topic].partitions), second
        raise UnreadableError("the same broker never answered two metadata requests in a row")

    def _read_from(self, leaders: set[str]) -> None:
        leader = leaders.pop()
        if leader:
            # An old librdkafka trusts the latest metadata from any broker, so connect only to the
            # leader. A newer librdkafka may ask other brokers, but never returns to an earlier
            # leader epoch.
            self._connect_to(leader)
            leaders |= {self._leader_in(self._describe(self.name))} - {leader}
        if leaders:
            raise UnreadableError(f"brokers disagree on the leader of {self.name}")
        self._catch_up(leader != "")

    def _describe(self, topic: str) -> Metadata:
        return self.client.list_topics(topic, PATIENCE)

    def _leader_in(self, view: Metadata) -> str:
        """Returns the address of the state topic's leader, or "" if the topic does not exist."""
        described = view.topics[self.name]
        if described.error:
            if described.error.code() == KafkaError.UNKNOWN_TOPIC_OR_PART:
                return ""
            raise KafkaException(described.error)
        if not described.partitions or described.partitions[0].leader not in view.brokers:
            raise UnreadableError(f"{self.name} has no leader")
        return address_of(view.brokers[described.partitions[0].leader])

    def _catch_up(self, exists: bool) -> None:
        end = self._offset(OFFSET_END) if exists else 0
        if end == self._end:
            return
        # Neither an out-of-date broker nor a deletion of records may open a gate.
        if end < self._end:
            raise LostRecordsError(f"{self.name} has lost records that were read from it earlier")
        histories: dict[str, History] = {}
        self.client.assign([TopicPartition(self.name, 0, OFFSET_BEGINNING)])
        position = 0
        while position < end:
            message = self.client.poll(PATIENCE)
            error = message.error() if message is not None else KafkaError(KafkaError._TIMED_OUT)
            if message is None or (error and error.code() != KafkaError._PARTITION_EOF):
                raise KafkaException(error)
            key, value, offset = message.key(), message.value(), message.offset() or 0
            if key and value and not error:
                history = histories.setdefault(key.decode(errors="replace"), History())
                history.apply(offset, value.decode(errors="replace"))
            position = offset if error else offset + 1
        self.client.unassign()
        start = self._offset(OFFSET_BEGINNING)
        if self._end > 0 and start > self._start:
            raise LostRecordsError(f"{self.name} has lost records that were read from it earlier")
        self.histories, self._start, self._end = histories, start, end

    def _offset(self, which: int) -> int:
        (answer,) = self.client.offsets_for_times([TopicPartition(self.name, 0, which)], PATIENCE)
        if answer.error or answer.offset < 0:
            raise UnreadableError(f"cannot get the offsets of {self.name}: {answer.error}")
        return answer.offset


class LateStoringConsumer(Consumer):
    """Stores a record's offset at the next poll, commit or close, after it has been processed.

    librdkafka stores the offset as soon as it returns the record. An automatic commit could then
    open another member's gate while the record is still being processed.
    """

    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__({**config, "enable.auto.offset.store": False})
        self._unstored: set[Place] = set()

    def poll(self, *arguments: Any, **options: Any) -> Message | None:
        self._store()
        message = super().poll(*arguments, **options)
        self._note([] if message is None else [message])
        return message

    def consume(self, *arguments: Any, **options: Any) -> list[Message]:
        self._store()
        messages = super().consume(*arguments, **options)
        self._note(messages)
        return messages

    def commit(self, *arguments: Any, **options: Any) -> Any:
        if not arguments and options.get("message") is None and options.get("offsets") is None:
            self._store()
        return super().commit(*arguments, **options)

    def close(self) -> None:
        self._store()
        super().close()

    def _note(self, messages: list[Message]) -> None:
        # An end-of-partition event counts too, because the position has then passed any trailing
        # transaction markers.
        for each in messages:
            topic, partition = each.topic(), each.partition()
            if topic and partition is not None:
                self._unstored.add((topic, partition))

    def _store(self) -> None:
        if not self._unstored:
            return
        places, self._unstored = self._unstored, set()
        positions = self.position([TopicPartition(*each) for each in places])
        if known := [each for each in positions if each.offset >= 0]:
            # This call fails if the partitions have been revoked, and then there is nothing to do.
            with contextlib.suppress(KafkaException):
                self.store_offsets(offsets=known)


class GatedConsumer:
    """A consumer with a gate. Subscribe and poll on this object, and commit on `consumer`."""

    def __init__(self, config: dict[str, Any], state_topic: str = "_keyway-growth") -> None:
        def setting(name: str, default: str = "") -> str:
            return str(config.get(name, default)).strip().lower()

        commits_by_itself = setting("enable.auto.commit", "true") in ("true", "t", "1")
        stores_late = commits_by_itself and "enable.auto.offset.store" not in config
        kind = LateStoringConsumer if stores_late else Consumer
        self.consumer: Consumer = kind({**config, "enable.partition.eof": True})
        self._is_incremental = (
            setting("partition.assignment.strategy") == "cooperative-sticky"
            or setting("group.protocol") == "consumer"
        )
        self._state = StateTopic(config, state_topic)
        self._facts: dict[str, Facts] = {}
        # For each topic, this has the growth record and the connection for which the end offsets
        # were fetched.
        self._ends_asked: dict[str, tuple[int, float]] = {}
        # For each assigned partition, this has the offset after the last delivered record.
        self._delivered: dict[Place, int] = {}
        # This has the offset of each partition's last end-of-partition event.
        self._ends: dict[Place, int] = {}
        # For each topic, this has the kind of reason that was last logged, and the time.
        self._said: dict[str, tuple[str, float]] = {}
        self._next_look, self._is_waiting = 0.0, False
        self.gated: set[Place] = set()  # The gate is keeping these partitions paused.

    def subscribe(self, topics: list[str]) -> None:
        self.consumer.subscribe(topics, on_assign=self._shut, on_revoke=self._forget)

    def poll(self, timeout: float) -> Message | None:
        """Works like Consumer.poll(), but may return None before the timeout."""
        if time.monotonic() >= self._next_look:
            self._look()
        message = self.consumer.poll(0.5 if timeout < 0 else min(timeout, 0.5))
        if message is None:
            return None
        error, offset = message.error(), message.offset() or 0
        place = (message.topic() or "", message.partition() or 0)
        if error is None:
            # After a backward seek, records arrive again and the partition is not at its end.
            self._delivered[place] = max(offset + 1, self._delivered.get(place, -1))
            self._ends.pop(place, None)
        elif error.code() == KafkaError._PARTITION_EOF:
            self._ends[place] = offset
            return None
        return message

    def close(self) -> None:
        self.consumer.close()
        self._state.close()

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
        assigned = {topic: partition + 1 for topic, partition in sorted(self._delivered)}
        if assigned:
            self._state.read(assigned, self._is_waiting)
        self._is_waiting = False
        for topic, count in assigned.items():
            try:
                decision = self._judge(topic, count)
                self._commit_idle(topic, decision)
                self._open(topic, decision)
                self._tell(topic, self._reason_for(topic, decision), decision.cause == "unreadable")
            except KafkaException as failure:
                self._is_waiting = True
                self._tell(topic, f"the gate cannot check the group's progress: {failure}", True)
        self._is_waiting = self._is_waiting or bool(self.gated)
        self._next_look = time.monotonic() + (0.5 if self._is_waiting else 10)

    def _judge(self, topic: str, assigned: int) -> Decision:
        history = self._state.histories.get(topic, History())
        facts = self._facts.setdefault(topic, Facts())
        count = self._state.known.get(topic, 0)
        facts.count = count if count >= assigned else 0
        facts.commits, facts.starts = {}, {}
        # Most decisions need no offsets. Fetching them can only open more partitions.
        decision = decide(history, facts)
        is_unreadable = decision.cause == "unreadable"
        count_to_ask = 0
        if decision.to_go:
            count_to_ask = max((each.start for each in history.growths), default=0)
        if is_unreadable and decision.open_below < assigned:
            # A commit on another member's partition can open this member's partitions.
            listed = self._state.client.list_topics(topic, PATIENCE).topics[topic].partitions
            count_to_ask = max(count_to_ask, assigned, len(listed))
        if count_to_ask:
            facts.commits = self._commits(topic, range(count_to_ask))
            # Use the second client, because the member's requests would wait behind its fetches.
            facts.starts = known_offsets(self._state.client, topic, count_to_ask, OFFSET_BEGINNING)
            decision = decide(history, facts)
            if decision.awaited and decision.to_go and not is_unreadable:
                self._ask_ends(topic, decision.awaited)
                decision = decide(history, facts)
        facts.passed = decision.passed
        if not is_unreadable:
            facts.was_open = decision.open_below
        if decision.awaited and decision.awaited.start <= facts.count:
            self._is_waiting = True
        return decision

    def _ask_ends(self, topic: str, sealed: Growth) -> None:
        facts = self._facts[topic]
        record, connected_at = self._ends_asked.get(topic, (-1, 0))
        # End offsets that lower a barrier are never refreshed, or the group might never catch up.
        are_kept = sealed.is_of_another(facts.topic_id) and len(facts.ends) == sealed.start
        if record == sealed.offset and (are_kept or connected_at == self._state.connected_at):
            return
        facts.ends = known_offsets(self._state.client, topic, sealed.start, OFFSET_END)
        is_short = any(facts.ends.get(at, -1) < each for at, each in enumerate(sealed.barrier))
        facts.topic_id = self._state.topic_id(topic) if is_short and is_id(sealed.topic_id) else ""
        self._ends_asked[topic] = (sealed.offset, self._state.connected_at)

    def _commit_idle(self, topic: str, decision: Decision) -> None:
        """Commits past trailing transaction markers, which the program itself never receives."""
        for at in (at for at, offsets in enumerate(decision.to_go) if offsets):
            end, committed = self._ends.get((topic, at), -1), self._facts[topic].commits.get(at, -1)
            if end > committed >= self._delivered.get((topic, at), end):
                self.consumer.commit(offsets=[TopicPartition(topic, at, end)])

    def _open(self, topic: str, decision: Decision) -> None:
        ready = [at for own, at in self.gated if own == topic and at < decision.open_below]
        commits = self._commits(topic, (at for at in ready if at >= decision.rewind_from))
        for at in ready:
            if at >= decision.rewind_from and at not in commits:
                self.consumer.seek(TopicPartition(topic, at, OFFSET_BEGINNING))
            self.consumer.resume([TopicPartition(topic, at)])
            self.gated.remove((topic, at))

    def _commits(self, topic: str, partitions: Iterable[int]) -> dict[int, int]:
        request = [TopicPartition(topic, at) for at in partitions]
        answers = self.consumer.committed(request, PATIENCE) if request else []
        for each in answers:
            if each.error:
                raise KafkaException(each.error)
        return {each.partition: each.offset for each in answers if each.offset >= 0}

    def _reason_for(self, topic: str, decision: Decision) -> str:
        if decision.cause == "unreadable":
            cause = self._state.histories.get(topic, History()).fault or self._state.failure
            return f"the gate cannot read the state topic {self._state.name}: {cause}"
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

    def _tell(self, topic: str, reason: str, is_failure: bool) -> None:
        paused = [at for own, at in self.gated if own == topic]
        kind = re.split("[0-9]", reason)[0]
        said_kind, said_at = self._said.get(topic, ("", 0))
        if not paused and not is_failure:
            if self._said.pop(topic, None):
                log.info("topic %s: the gate is open", topic)
        elif kind != said_kind or time.monotonic() - said_at > 30:
            self._said[topic] = (kind, time.monotonic())
            effect = "a new partition would stay paused"
            if paused:
                effect = f"partitions from {min(paused)} up stay paused"
            log.warning("topic %s: %s, because %s", topic, effect, reason)


def covers(counts: Mapping[str, int], needed: Mapping[str, int]) -> bool:
    return all(counts.get(topic, 0) >= count for topic, count in needed.items())


def address_of(broker: Any) -> str:
    host = str(broker.host)
    return f"[{host}]:{broker.port}" if ":" in host else f"{host}:{broker.port}"


def known_offsets(client: Consumer, topic: str, count: int, which: int) -> dict[int, int]:
    """Returns the offsets of the first `count` partitions, omitting any that do not answer."""
    request = [TopicPartition(topic, at, which) for at in range(count)]
    try:
        answers = client.offsets_for_times(request, PATIENCE)
    except KafkaException:
        return {}
    return {each.partition: each.offset for each in answers if each.offset >= 0 and not each.error}

"""Gathers the facts for the decision, and acts on it. It knows no Kafka client."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Protocol

from keyway_kafka._gate.decision import Decision, Facts, Growth, History, decide, is_id
from keyway_kafka._gate.report import GateStatus, Reporter, reason_to_wait
from keyway_kafka._gate.state import LOG_END, LOG_START, Brokers, StateTopic, words_of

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

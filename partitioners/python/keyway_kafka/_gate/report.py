"""Tells the log and the program's callback which partitions wait, and why."""

from __future__ import annotations

import logging
import re
import time
from collections.abc import Callable, Container
from dataclasses import dataclass

from keyway_kafka._gate.decision import Decision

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

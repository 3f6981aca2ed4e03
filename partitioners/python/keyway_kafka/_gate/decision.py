"""Which partitions a gate opens. partitioners/conformance/gates.md defines this decision."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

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

"""The `steps` option, which records the slots that each balanced growth moved."""

import re
import zlib
from bisect import bisect_right
from dataclasses import dataclass
from typing import NoReturn

from keyway_kafka._jump import split_mix
from keyway_kafka._numbers import MAX_COUNT, number_in

_SLOT_BITS = 16


@dataclass(frozen=True)
class Step:
    """One growth. Its moves are parallel lists, sorted by position: a source and then a slot."""

    old_count: int
    new_count: int
    first_positions: list[int]
    last_positions: list[int]
    targets: list[int]

    def target_of(self, word: int, source: int) -> int:
        slot = split_mix(self.old_count << 32 | word) >> 64 - _SLOT_BITS
        position = source << _SLOT_BITS | slot
        move = bisect_right(self.first_positions, position) - 1
        return self.targets[move] if move >= 0 and position <= self.last_positions[move] else source


@dataclass(frozen=True)
class Steps:
    function: str
    base: int
    steps: tuple[Step, ...]


def parse_steps(text: str) -> Steps:
    if len(text) > 65_536:
        _refuse("it has over 65536 characters")
    if not text.startswith("v1."):
        _refuse("it does not start with v1, so it is damaged or needs a later keyway")
    body, _, checksum = text.rpartition("_")
    if not body.isascii() or checksum != f"{zlib.crc32(body.encode()):08x}":
        _refuse("its checksum does not match, so it is damaged or was cut short")
    heading, *parts = body.removeprefix("v1.").split("_")
    if not 1 <= len(parts) <= 64:
        _refuse("it must have from 1 to 64 steps")
    function, _, base_text = heading.partition(".")
    base = _number(base_text)
    steps: list[Step] = []
    for part in parts:
        steps.append(_parse_step(part, steps[-1].new_count if steps else base))
    return Steps(function, base, tuple(steps))


def _parse_step(text: str, reached: int) -> Step:
    counts, *moves = text.split(".")
    old_count, _, new_count = counts.partition("-")
    step = Step(_number(old_count), _number(new_count), [], [], [])
    if not reached <= step.old_count < step.new_count:
        _refuse("its steps do not rise from its base")
    for move in moves:
        match = re.fullmatch("([0-9]+)s([0-9]+)(?:-([0-9]+))?p([0-9]+)", move)
        if not match:
            _refuse("a step in it is damaged")
        source, first, last, target = map(_number, match.groups(default=match[2]))
        if target < step.old_count:
            _refuse("it would move keys between old partitions")
        if source >= step.old_count or target >= step.new_count:
            _refuse("a step in it names a partition outside that step")
        start = source << _SLOT_BITS
        taken = step.last_positions[-1] if step.last_positions else -1
        if not first <= last < 1 << _SLOT_BITS or start + first <= taken:
            _refuse("its slots overlap, or are out of range or out of order")
        step.first_positions.append(start + first)
        step.last_positions.append(start + last)
        step.targets.append(target)
    return step


def _number(text: str) -> int:
    number = number_in(text, 0, MAX_COUNT)
    if number is None:
        _refuse("a number in it is damaged")
    return number


def _refuse(cause: str) -> NoReturn:
    raise ValueError(f"{cause}: copy the whole value again from keyway plan or grow")

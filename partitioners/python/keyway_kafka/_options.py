"""The options of the core profile, and how the text of each is read."""

from __future__ import annotations

import difflib
import re
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import unquote_to_bytes

from keyway_kafka._hold import Hold
from keyway_kafka._numbers import MAX_COUNT, number_in
from keyway_kafka._steps import Steps, parse_steps
from keyway_kafka._words import FUNCTIONS

_MAX_OFFSET = 1 << 30


@dataclass(frozen=True)
class Options:
    """A topic's options. A field has its option's name, with `_` for `-`."""

    function: str = "murmur2"
    base: int | None = None
    steps: Steps | None = None
    hold: Hold | None = None
    range: slice | None = None
    delimiter: bytes | None = None
    empty_keys: str = "hashed"


def parse_option(name: str, text: str) -> object:
    """Raises ValueError with the cause and the remedy."""
    if name in _PARSERS:
        return _PARSERS[name](text)
    nearest = difflib.get_close_matches(name, _PARSERS, n=1, cutoff=0.75)
    remedy = f"did you mean {nearest[0]}?" if nearest else f"it has {', '.join(_PARSERS)}"
    raise ValueError(f"the Python package has no option called {name!r}: {remedy}")


def _one_of(*choices: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if text not in choices:
            raise ValueError(f"the Python package lacks that value: use {' or '.join(choices)}")
        return text

    return parse


def _parse_base(text: str) -> int:
    base = number_in(text, 1, MAX_COUNT)
    if base is None:
        raise ValueError(f"give the partition count before the first growth, from 1 to {MAX_COUNT}")
    return base


def _parse_range(text: str) -> slice:
    start_text, dots, end_text = text.partition("..")
    start, end = number_in(start_text, 0, _MAX_OFFSET), number_in(end_text, 0, _MAX_OFFSET)
    dropped = number_in(end_text[1:], 1, _MAX_OFFSET) if end_text.startswith("-") else None
    if start is not None and dropped is not None:
        return slice(start, -dropped)
    if not dots or start is None or (end_text and end is None):
        raise ValueError(
            f"write START..END or START.., as in 0..8 or 0..-8, with offsets up to {_MAX_OFFSET}"
        )
    if end is not None and end <= start:
        raise ValueError("the range is empty: END is exclusive, so make it greater than START")
    return slice(start, end)


def _parse_delimiter(text: str) -> bytes:
    if not text:
        raise ValueError("the delimiter is empty: give one, or remove the property")
    if re.search("%(?![0-9A-Fa-f]{2})", text):
        raise ValueError("'%' starts an escape of two hex digits: write %25 for a '%'")
    return unquote_to_bytes(text)


_PARSERS: dict[str, Callable[[str], object]] = {
    "function": _one_of(*FUNCTIONS),
    "base": _parse_base,
    "steps": parse_steps,
    "hold": Hold,
    "range": _parse_range,
    "delimiter": _parse_delimiter,
    "empty-keys": _one_of("hashed", "as-null"),
}

"""Reads the numbers in options, more strictly than int() does."""

from __future__ import annotations

import re

MAX_COUNT = 2_000_000


def number_in(text: str, lowest: int, highest: int) -> int | None:
    """The number that ASCII digits spell, or None if the text is no number in that range."""
    match = re.fullmatch("0*([0-9]{1,10})", text)
    return int(match[1]) if match and lowest <= int(match[1]) <= highest else None

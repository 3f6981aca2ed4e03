"""The `hold` option, which keeps a producer on the old partition count until a set time."""

import contextlib
import logging
import re
import time
from datetime import date

from keyway_kafka._numbers import MAX_COUNT, number_in

_TIME = re.compile(
    r"(\d{4})-(\d\d)-(\d\d)T([01]\d|2[0-3]):([0-5]\d)(?::([0-5]\d)(?:\.(\d{1,9}))?)?"
    r"(?:Z|([+-])([01]\d|2[0-3]):([0-5]\d))",
    re.ASCII,
)
_DAYS_IN_400_YEARS = 146_097


class Hold:
    """Threads may share a hold without a lock. At worst, two of them give the same warning."""

    def __init__(self, text: str) -> None:
        count_text, mark, time_text = text.partition("@")
        count = number_in(count_text, 1, MAX_COUNT)
        if not mark or count is None:
            raise ValueError(
                "write COUNT@TIME, as in 12@2027-01-15T03:00:00Z, with a count from 1 to 2000000"
            )
        self._count = count
        self._end_ns = _parse_time(time_text) * 1_000_000
        self._is_over = False
        self._released_topics: set[str] = set()

    def apply(self, topic: str, count: int) -> int:
        if not self._is_over:
            if time.time_ns() < self._end_ns:
                return min(count, self._count)
            self._is_over = True
        if topic not in self._released_topics:
            self._released_topics.add(topic)
            if count <= self._count:
                logging.getLogger("keyway_kafka").warning(
                    "topic %s: the hold has ended, but this producer sees no new partitions, so it "
                    "keeps using the old partition count. If the growth was cancelled, remove the "
                    "hold",
                    topic,
                )
        return count


def _parse_time(text: str) -> int:
    """Returns milliseconds since 1970."""
    if match := _TIME.fullmatch(text):
        *fields, fraction, sign, zone_hours, zone_minutes = match.groups(default="0")
        year, month, day, hour, minute, second = map(int, fields)
        zone = (60 * int(zone_hours) + int(zone_minutes)) * (-1 if sign == "-" else 1)
        with contextlib.suppress(ValueError):
            minutes = (_days_since_1970(year, month, day) * 24 + hour) * 60 + minute - zone
            return (minutes * 60 + second) * 1000 + int(fraction.ljust(3, "0")[:3])
    raise ValueError(
        "give a time with its zone, as in 2027-01-15T03:00:00Z or 2027-01-15T04:00:00+01:00"
    )


def _days_since_1970(year: int, month: int, day: int) -> int:
    # Python has no year 0, but the calendar repeats every 400 years.
    cycles, year_in_cycle = divmod(year - 2000, 400)
    days = (date(2000 + year_in_cycle, month, day) - date(1970, 1, 1)).days
    return days + cycles * _DAYS_IN_400_YEARS

"""What the benchmarks share: paths, timing and tables."""

import os
import re
import subprocess
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median, quantiles
from typing import TypeVar

BUILD = Path(__file__).resolve().parents[1] / "build"
KEYWAY = BUILD / "bin" / "keyway"

SCRIPTS = BUILD.parent / "scripts"

Command = Sequence[str | Path]
T = TypeVar("T")


@dataclass(frozen=True)
class Comparison:
    """How many times as fast as `peer` keyway was, with one ratio for each case measured."""

    work: str
    peer: str
    ratios: Sequence[float]


@dataclass(frozen=True)
class Result:
    tables: Sequence[str]
    comparisons: Sequence[Comparison] = ()


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_mib: float
    output: str


def timed(command: Command, stdin: int | None = None) -> Run:
    """Measures wall time and the peak resident set, which includes more than the heap."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdin=stdin, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"{command[0]} failed")
    return Run(time.perf_counter() - start, usage.ru_maxrss / 1024, output)


def balanced_steps(function: str, base: int, count: int) -> str:
    """The `steps` that keyway fits to skewed keys for one growth."""
    keys = "gen:zipf:keys=1e5,records=5e5,s=0.9"
    today = f"--partitions {base} --from-partitioner hash:function={function}"
    plan = timed([KEYWAY, "plan", keys, *f"{today} --to {count} --balance --json".split()]).output
    return str(re.findall(rf"v1\.{function}\.[\w.-]+", plan)[0])


def in_turns(measures: Sequence[Callable[[], T]], rounds: int) -> list[list[T]]:
    """Returns each measure's results. The measures take turns, and rotate which goes first, so that
    other load affects them all equally.
    """
    results: list[list[T]] = [[] for _ in measures]
    for turn in range(rounds):
        for at in range(turn, turn + len(measures)):
            results[at % len(measures)].append(measures[at % len(measures)]())
    return results


def all_runs(commands: Sequence[Command], rounds: int) -> list[list[Run]]:
    return in_turns([partial(timed, command) for command in commands], rounds)


def median_run(runs: list[Run]) -> Run:
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]


def median_runs(commands: Sequence[Command], rounds: int = 5) -> list[Run]:
    return [median_run(own) for own in all_runs(commands, rounds)]


def median_ratio(above: Sequence[float], below: Sequence[float]) -> float:
    """Takes the ratio within each round, which cancels changes in the machine's speed."""
    return median(one / other for one, other in zip(above, below, strict=True))


def with_spread(figures: Sequence[float], form: str) -> str:
    """The median, and half the distance between the quartiles."""
    low, middle, high = quantiles(figures, n=4, method="inclusive")
    return f"{middle:{form}} ±{(high - low) / 2 / middle:.0%}"


def table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    rule = ["---", *["--:"] * (len(heading) - 1)]
    return "".join("| " + " | ".join(row) + " |\n" for row in (heading, rule, *rows))

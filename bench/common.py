"""What the benchmarks share: paths, timing and tables."""

import os
import subprocess
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

BUILD = Path(__file__).resolve().parents[1] / "build"
KEYWAY = BUILD / "bin" / "keyway"

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_mib: float
    output: str


def timed(command: Command, stdin: int | None = None) -> Run:
    """Wall time, and the peak resident set, which is more than the heap."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdin=stdin, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"{command[0]} failed")
    return Run(time.perf_counter() - start, usage.ru_maxrss / 1024, output)


def median_runs(commands: Sequence[Command], rounds: int = 5) -> list[Run]:
    """Each command's median run. They take turns, so that other load falls on all alike."""
    runs = [[timed(command) for command in commands] for _ in range(rounds)]
    by_command = zip(*runs, strict=True)
    return [sorted(own, key=lambda run: run.seconds)[rounds // 2] for own in by_command]


def print_table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    rule = ["---", *["--:"] * (len(heading) - 1)]
    for row in (heading, rule, *rows):
        print("| " + " | ".join(row) + " |", flush=True)
    print()

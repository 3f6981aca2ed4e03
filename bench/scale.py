"""How `keyway plan` scales, each time against itself: more records, more keys, more counts."""

import json
import subprocess
import tempfile
from pathlib import Path

from common import Result, Run, median_runs, table, timed
from plan import RECORDS, SHAPES, plan_command, write_keys


def piped(path: Path, copies: int) -> Run:
    runs = []
    for _ in range(3):
        with subprocess.Popen(["cat", *[path] * copies], stdout=subprocess.PIPE) as cat:
            assert cat.stdout is not None
            runs.append(timed(plan_command("-"), stdin=cat.stdout.fileno()))
    if json.loads(runs[0].output)["records"] != copies * RECORDS:
        raise SystemExit("records were lost on the pipe")
    return sorted(runs, key=lambda run: run.seconds)[1]


def row(name: str, run: Run, remark: str = "") -> list[str]:
    return [name, f"{run.seconds:.2f} s", f"{run.peak_mib:,.0f} MiB", remark]


def many_keys(memory: str) -> list[str]:
    keys = 100_000_000
    run = timed([*plan_command(f"gen:uuid:records={keys}"), "--memory", memory])
    plan = json.loads(run.output)
    error = plan["estimated"]["distinct_keys_error"]
    remark = f"counted {plan['distinct_keys']:,} ± {error:,}"
    return row(f"{keys:,} distinct UUIDs, --memory {memory}", run, remark)


def run() -> Result:
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory) / "keys.txt"
        write_keys(path, SHAPES["even ids, 12 B"])
        short, long = piped(path, 1), piped(path, 10)
        one, sweep = median_runs([plan_command(path), plan_command(path, to="13..62")])
    text = table(
        ["plan", "time", "peak memory", ""],
        [
            row(f"{RECORDS:,} records from a pipe", short),
            row(
                "ten times as many, same keys",
                long,
                f"{long.seconds / short.seconds:.1f}× the time",
            ),
            row("one count", one),
            row("a sweep of 50 counts", sweep, f"{sweep.seconds / one.seconds:.2f}× the time"),
            many_keys("2GiB"),
            many_keys("256MiB"),
        ],
    )
    return Result([text])

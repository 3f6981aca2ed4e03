"""How `plan` and `audit` scale, each time against itself: more records, more keys, more counts."""

import json
import subprocess
import tempfile
from functools import partial
from pathlib import Path

from common import (
    Command,
    Result,
    Run,
    in_turns,
    median_ratio,
    median_run,
    median_runs,
    table,
    timed,
)
from exports import CSV, JSON, LIST, Export, audit_command, plan_command


def piped(command: Command, path: Path, copies: int, records: int) -> Run:
    with subprocess.Popen(["cat", *[path] * copies], stdout=subprocess.PIPE) as cat:
        assert cat.stdout is not None
        run = timed(command, stdin=cat.stdout.fileno())
    if json.loads(run.output)["records"] != copies * records:
        raise SystemExit("records were lost on the pipe")
    return run


def tenfold(command: Command, export: Export, path: Path) -> list[str]:
    measures = [partial(piped, command, path, copies, export.records) for copies in (1, 10)]
    short, long = in_turns(measures, 3)
    ratio = median_ratio(*([run.seconds for run in runs] for runs in (long, short)))
    name = f"`{command[1]}`, {export.name}, {10 * export.records:,} records from a pipe"
    return row(name, median_run(long), f"{ratio:.1f}× the time of a tenth")


def row(name: str, run: Run, remark: str = "") -> list[str]:
    return [name, f"{run.seconds:.2f} s", f"{run.peak_mib:,.0f} MiB", remark]


def many_keys(memory: str) -> list[str]:
    keys = 100_000_000
    run = timed([*plan_command(f"gen:uuid:records={keys}"), "--memory", memory])
    plan = json.loads(run.output)
    error = plan["estimated"]["distinct_keys_error"]
    remark = f"counted {plan['distinct_keys']:,} ± {error:,}"
    return row(f"`plan`, {keys:,} distinct UUIDs, --memory {memory}", run, remark)


def run() -> Result:
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory) / "export"
        rows = []
        for export in (JSON, CSV, LIST):
            export.write(path)
            rows.append(tenfold(plan_command("-"), export, path))
            if export is JSON:
                rows.append(tenfold(audit_command("-"), export, path))
        one, sweep = median_runs([plan_command(path), plan_command(path, to="13..62")])
    rows += [
        row(f"`plan`, {LIST.records:,} records, one count", one),
        row("the same, for 50 counts", sweep, f"{sweep.seconds / one.seconds:.2f}× the time"),
        many_keys("2GiB"),
        many_keys("256MiB"),
    ]
    return Result([table(["work", "time", "peak memory", ""], rows)])

"""`keyway plan` beside DuckDB's group-by of the same file, both on all cores."""

import json
import tempfile
from pathlib import Path

from common import (
    BUILD,
    KEYWAY,
    Command,
    Comparison,
    Result,
    all_runs,
    median_ratio,
    median_run,
    table,
    timed,
    with_spread,
)

DUCKDB = BUILD / "tools" / "duckdb" / "bin" / "duckdb"
RECORDS = 30_000_000

# Each gives about 1.5 million distinct keys, in random order.
SHAPES = {
    "even ids, 12 B": "'user-' || (1000000 + hash(i) % 1500000)",
    "skewed ids, 6–12 B": "'user-' || floor(pow(1700000, hash(i) / pow(2, 64)))::BIGINT",
    "even UUIDs, 36 B": "md5((hash(i) % 1500000)::VARCHAR)::UUID",
}


def write_keys(path: Path, key: str) -> None:
    timed([DUCKDB, "-c", f"COPY (SELECT {key} FROM range({RECORDS}) t(i)) TO '{path}' (HEADER 0)"])


def plan_command(path: Path | str, to: str = "16") -> Command:
    return [KEYWAY, "plan", path, "--partitions", "12", "--to", to, "--json"]


def compare(shape: str, path: Path) -> tuple[list[str], float]:
    write_keys(path, SHAPES[shape])
    # The format is spelled out, so that DuckDB spends no time on detecting it.
    rows = f"read_csv('{path}', columns={{'k': 'VARCHAR'}}, auto_detect=false, header=false)"
    query = f"SELECT count(*), sum(n), max(n) FROM (SELECT count(*) n FROM {rows} GROUP BY k)"
    runs = all_runs([plan_command(path), [DUCKDB, "-csv", "-noheader", "-c", query]], rounds=5)
    ours, theirs = map(median_run, runs)
    plan = json.loads(ours.output)
    figures = [plan["distinct_keys"], plan["records"], plan["hottest_keys"][0]["records"]]
    if figures != [int(number) for number in theirs.output.split(",")]:
        raise SystemExit(f"{shape}: keyway counted {figures}, and DuckDB {theirs.output}")
    cells = [
        f"{with_spread([run.seconds for run in own], '.2f')}, {median_run(own).peak_mib:.0f} MiB"
        for own in runs
    ]
    ratio = median_ratio(*([run.seconds for run in own] for own in reversed(runs)))
    return [shape, f"{plan['distinct_keys']:,}", *cells, f"{ratio:.1f}×"], ratio


def run() -> Result:
    duckdb = "DuckDB " + timed([DUCKDB, "--version"]).output.split()[0]
    with tempfile.TemporaryDirectory() as directory:
        compared = [compare(shape, Path(directory) / "keys.txt") for shape in SHAPES]
    heading = [
        f"seconds for {RECORDS:,} keys",
        "distinct keys",
        "keyway plan",
        duckdb,
        "times as fast",
    ]
    speed = Comparison("`plan`, 30 million keys", "DuckDB", [ratio for _, ratio in compared])
    return Result([table(heading, [row for row, _ in compared])], [speed])

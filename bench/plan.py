"""`keyway plan` beside DuckDB's group-by of the same file, both on all cores."""

import json
import tempfile
from pathlib import Path

from common import BUILD, KEYWAY, Command, median_runs, print_table, timed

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


def compare(shape: str, path: Path) -> list[str]:
    write_keys(path, SHAPES[shape])
    # With the format spelled out, so that DuckDB spends nothing on guessing it.
    rows = f"read_csv('{path}', columns={{'k': 'VARCHAR'}}, auto_detect=false, header=false)"
    query = f"SELECT count(*), sum(n), max(n) FROM (SELECT count(*) n FROM {rows} GROUP BY k)"
    ours, theirs = median_runs([plan_command(path), [DUCKDB, "-csv", "-noheader", "-c", query]])
    plan = json.loads(ours.output)
    figures = [plan["distinct_keys"], plan["records"], plan["hottest_keys"][0]["records"]]
    if figures != [int(number) for number in theirs.output.split(",")]:
        raise SystemExit(f"{shape}: keyway counted {figures}, and DuckDB {theirs.output}")
    return [
        shape,
        f"{plan['distinct_keys']:,}",
        f"{ours.seconds:.2f} s, {ours.peak_mib:.0f} MiB",
        f"{theirs.seconds:.2f} s, {theirs.peak_mib:.0f} MiB",
        f"{theirs.seconds / ours.seconds:.1f}×",
    ]


def run() -> None:
    duckdb = "DuckDB " + timed([DUCKDB, "--version"]).output.split()[0]
    with tempfile.TemporaryDirectory() as directory:
        print_table(
            [f"{RECORDS:,} keys", "distinct", "keyway plan", duckdb, "keyway is faster by"],
            [compare(shape, Path(directory) / "keys.txt") for shape in SHAPES],
        )

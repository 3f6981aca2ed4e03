"""`keyway plan` beside DuckDB's and Polars's group-by of the same file, all on all cores."""

import json
import tempfile
from pathlib import Path

from common import (
    Comparison,
    Result,
    Run,
    all_runs,
    median_ratio,
    median_run,
    table,
    with_spread,
)
from exports import (
    ADDRESS_LIST,
    CSV,
    JSON,
    LIST,
    PEERS,
    SKEWED_LIST,
    UUID_LIST,
    Export,
    audit_command,
    plan_command,
)

ROUNDS = 7
NAMES = {"duckdb": "DuckDB", "polars": "Polars"}


def cell(seconds: list[float], runs: list[Run]) -> str:
    return f"{with_spread(seconds, '.2f')}, {median_run(runs).peak_mib:.0f} MiB"


def compare(export: Export, path: Path, versions: dict[str, str]) -> tuple[list[str], float]:
    export.write(path)
    peers = [[*PEERS, peer, export.form, path] for peer in NAMES]
    ours, *theirs = all_runs([plan_command(path), *peers], ROUNDS)
    plan = json.loads(ours[0].output)
    figures = [plan["distinct_keys"], plan["records"], plan["hottest_keys"][0]["records"]]
    seconds = [run.seconds for run in ours]
    cells, ratios = [cell(seconds, ours)], []
    for name, runs in zip(NAMES.values(), theirs, strict=True):
        versions[name], _, *counted = runs[0].output.split()
        if figures != [int(number) for number in counted]:
            raise SystemExit(f"{export.name}: keyway counted {figures}, and {name} {counted}")
        own = [float(run.output.split()[1]) for run in runs]
        cells.append(cell(own, runs))
        ratios.append(median_ratio(own, seconds))
    counts = [f"{export.records:,}", f"{plan['distinct_keys']:,}"]
    return [export.name, *counts, *cells, f"{min(ratios):.1f}×"], min(ratios)


def audit_table(path: Path) -> str:
    audits, plans = all_runs([audit_command(path), plan_command(path)], ROUNDS)
    if [each["partitioner"] for each in json.loads(audits[0].output)["writers"]] != ["murmur2"]:
        raise SystemExit("the audit did not find the one writer")
    audit, plan = ([run.seconds for run in runs] for runs in (audits, plans))
    ratio = f"{median_ratio(audit, plan):.1f}×"
    return table(
        ["seconds", "keyway audit", "keyway plan", "audit's time over plan's"],
        [[JSON.name, cell(audit, audits), cell(plan, plans), ratio]],
    )


def run() -> Result:
    versions: dict[str, str] = {}
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory) / "export"
        exports = (LIST, SKEWED_LIST, UUID_LIST, ADDRESS_LIST, CSV, JSON)
        rows, ratios = zip(*(compare(each, path, versions) for each in exports), strict=True)
        audit = audit_table(path)
    peers = [f"{name} {version}" for name, version in versions.items()]
    heading = ["seconds", "records", "distinct keys", "keyway plan", *peers, "times as fast"]
    peer = "the faster of DuckDB and Polars"
    return Result(
        [table(heading, rows), audit],
        [
            Comparison("`plan`, a list of 30 million keys", peer, ratios[:4]),
            Comparison("`plan`, 10 million CSV rows", peer, ratios[4:5]),
            Comparison("`plan`, 5 million `kcat -J` lines", peer, ratios[5:]),
        ],
    )

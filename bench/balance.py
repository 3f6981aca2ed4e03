"""What a balanced fit adds to the time of `keyway plan`."""

import json
import tempfile
from pathlib import Path

from common import KEYWAY, Command, Result, all_runs, median_ratio, table, with_spread
from exports import LIST, RECORDS, SKEWED_LIST, UUID_LIST, Export, plan_command


def compare(export: Export, path: Path) -> list[str]:
    export.write(path)
    # With --to, a plan of skewed keys would make a fit even without --balance.
    no_fit: Command = [KEYWAY, "plan", path, "--partitions", "12", "--json"]
    runs = all_runs([no_fit, [*plan_command(path), "--balance"]], rounds=7)
    fit = json.loads(runs[1][0].output)["results"][-1]
    if fit["holdout_busiest_over_mean"] is None:
        raise SystemExit(f"{export.name}: the plan did not test its fit")
    without, with_fit = ([run.seconds for run in own] for own in runs)
    ratio = median_ratio(with_fit, without)
    return [export.name, with_spread(without, ".2f"), with_spread(with_fit, ".2f"), f"{ratio:.2f}×"]


def run() -> Result:
    with tempfile.TemporaryDirectory() as directory:
        rows = [
            compare(each, Path(directory) / "keys.txt") for each in (LIST, SKEWED_LIST, UUID_LIST)
        ]
    heading = [f"seconds for {RECORDS:,} keys", "no growth", "--to 16 --balance", "time"]
    return Result([table(heading, rows)])

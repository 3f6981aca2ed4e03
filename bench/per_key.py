"""Each partitioner's cost, and its ratio to librdkafka's own function in the same run."""

import json

from common import BUILD, print_table, timed


def run() -> None:
    output = timed(
        [
            BUILD / "bench" / "partitioners_bench",
            "--benchmark_format=json",
            "--benchmark_min_time=0.05",
            "--benchmark_repetitions=9",
            "--benchmark_enable_random_interleaving=true",
        ]
    ).output
    cost: dict[str, dict[str, float]] = {}
    for row in sorted(json.loads(output)["benchmarks"], key=lambda row: row["family_index"]):
        if row.get("aggregate_name") == "median":
            name, length = row["run_name"].rsplit("/", 1)
            cost.setdefault(name, {})[length] = row["cpu_time"]
    lengths = sorted(cost["plugin/murmur2"], key=lambda length: (length == "0", int(length)))

    def cell(name: str, length: str) -> str:
        peer = cost.get(name.replace("plugin/", "builtin/")) if "plugin/" in name else None
        ratio = f" ({cost[name][length] / peer[length]:.2f}×)" if peer else ""
        return f"{cost[name][length]:.1f}{ratio}"

    def label(name: str) -> str:
        return name.replace("builtin/", "librdkafka's ").replace("plugin/", "").replace("_", " ")

    print_table(
        ["ns per key", *("1–40 B" if length == "0" else f"{length} B" for length in lengths)],
        ([label(name), *(cell(name, length) for length in lengths)] for name in cost),
    )

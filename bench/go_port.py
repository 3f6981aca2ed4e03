"""The Go adapters beside each client's own partitioner, called as the client calls them."""

import json
import subprocess
from typing import Any

from common import (
    BUILD,
    SCRIPTS,
    Comparison,
    Result,
    balanced_steps,
    median_ratio,
    table,
    timed,
    with_spread,
)

BASE = 12
# Each case is a count, and whether the growth has steps. Without steps, JumpBackHash is quickest at
# a power of two and slowest just above one.
CASES = [(16, False), (17, False), (24, False), (16, True), (24, True)]
ROUNDS = 41
# Each client's own partitioner, and the function with which elastic takes over from it.
# kafka-go's default ignores keys, so both of its usual balancers for keys stand in for it.
PEERS = [
    ("franz-go", "default", "murmur2"),
    ("sarama", "default", "fnv1a"),
    ("kafka-go", "Murmur2Balancer", "murmur2"),
    ("kafka-go", "Hash", "fnv1a"),
]


def measure(function: str, count: int, has_steps: bool) -> dict[str, Any]:
    options = {"function": function, "base": str(BASE)}
    if has_steps:
        options["steps"] = balanced_steps(function, BASE, count)
    properties = [f"keyway.topic.orders.{name}={value}" for name, value in options.items()]
    output = timed([BUILD / "go" / "bench", str(ROUNDS), str(count), *properties]).output
    return {subject["Name"]: subject for subject in json.loads(output)}


def run() -> Result:
    subprocess.run([SCRIPTS / "go.sh", "bench"], check=True)
    runs = {
        function: [measure(function, *case) for case in CASES] for function in ("murmur2", "fnv1a")
    }
    rows, comparisons = [], []
    for client, peer, function in PEERS:
        ours = [each[client]["Nanoseconds"] for each in runs[function]]
        theirs = [each[f"{client} {peer}"]["Nanoseconds"] for each in runs[function]]
        ratios = list(map(median_ratio, ours, theirs))
        allocations = max(each[client]["Allocations"] for each in runs[function])
        own = with_spread([cost for costs in theirs for cost in costs], ".1f")
        cells = [
            f"{with_spread(costs, '.1f')} ({ratio:.2f}×)"
            for costs, ratio in zip(ours, ratios, strict=True)
        ]
        rows.append([f"{client}'s {peer}, {function}", own, *cells, f"{allocations:.2f}"])
        speeds = [1 / ratio for ratio in ratios]
        comparisons.append(Comparison("Go elastic", f"{client}'s {peer}", speeds))
    labels = [f"{BASE} to {count}{', steps' * has_steps}" for count, has_steps in CASES]
    heading = ["ns per 36-byte key", "its own", *labels, "allocations"]
    return Result([table(heading, rows)], comparisons)

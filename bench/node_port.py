"""The Node package beside kafkajs's own partitioners, called as kafkajs calls them."""

import json
import shutil
import subprocess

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

TOOLS = BUILD / "tools" / "node"
PROGRAM = BUILD.parent / "partitioners" / "node" / "bench" / "placing.js"
BASE, COUNT = 12, 16
KEY_TYPES = {"buffer": "Buffer", "string": "string"}
PEERS = ("DefaultPartitioner", "LegacyPartitioner")
ROUNDS = 15


def run() -> Result:
    subprocess.run([SCRIPTS / "node.sh", "build"], check=True)
    elastic = {"keyway.topic.orders.base": str(BASE), "keyway.topic.orders.function": "murmur2"}
    own = {
        "elastic": elastic,
        "elastic with steps": elastic
        | {"keyway.topic.orders.steps": balanced_steps("murmur2", BASE, COUNT)},
        "elastic during a hold": elastic | {"keyway.hold": f"{BASE}@2200-01-01T00:00Z"},
    }
    # Inside the package's folder, the program finds the compiled package by its name.
    node = ["node", shutil.copy(PROGRAM, TOOLS / "keyway-kafka")]
    arguments = [str(COUNT), str(ROUNDS), json.dumps([*PEERS, *own.values()])]
    names = [*PEERS, *own]
    cases: list[dict[str, list[float]]] = [
        dict(zip(names, json.loads(timed([*node, key_type, *arguments]).output), strict=True))
        for key_type in KEY_TYPES
    ]
    heading = ["ns per key", *(f"36-byte {label}" for label in KEY_TYPES.values())]
    rows = [[name, *(with_spread(costs[name], ".0f") for costs in cases)] for name in names]
    comparisons = [
        Comparison(
            f"Node {name}",
            f"kafkajs's {peer}",
            [median_ratio(costs[peer], costs[name]) for costs in cases],
        )
        for name in own
        for peer in PEERS
    ]
    return Result([table(heading, rows)], comparisons)

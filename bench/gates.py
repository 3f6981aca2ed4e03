"""Each gated consumer beside the same client with no gate, while no growth is under way."""

from statistics import median

import gates_go
import gates_java
import gates_node
import gates_python
from cluster import real_cluster
from common import Result, table, with_spread

RECORDS = 3_000_000
STATE_TOPIC = "_keyway-growth"
LANGUAGES = (gates_java, gates_go, gates_python, gates_node)


def run() -> Result:
    rows = []
    with real_cluster() as cluster:
        cluster.fill("orders", RECORDS, 100, "--partitions", "12")
        # A gate has more to ask when the state topic exists.
        cluster.fill(STATE_TOPIC, 1, 1)
        for language in LANGUAGES:
            for client, (plain, gated) in language.measure(cluster.near, "orders", RECORDS).items():
                ratios = [ours / theirs for ours, theirs in zip(gated, plain, strict=True)]
                rates = [f"{median(each) / 1000:,.0f}" for each in (plain, gated)]
                rows.append([client, *rates, with_spread(ratios, ".3f"), str(len(ratios))])
    heading = ["thousand records a second", "plain", "gated", "gated / plain", "rounds"]
    return Result([table(heading, rows)])

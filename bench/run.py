"""Runs the named benchmarks, or all, and writes their tables into docs/performance.md."""

import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import balance
import gates
import go_port
import jmh
import node_port
import page
import pausing
import per_key
import plan
import producing
import python_port
import repartition
import scale
import scan
import survey

IN_SUMMARY = {
    "partitioners": per_key.run,
    "producer": producing.run,
    "plan": plan.run,
}
BENCHMARKS = IN_SUMMARY | {
    "java": jmh.run,
    "go": go_port.run,
    "node": node_port.run,
    "python": python_port.run,
    "balance": balance.run,
    "scale": scale.run,
    "scan": scan.run,
    "survey": survey.run,
    "repartition": repartition.run,
    "pausing": pausing.run,
    "gates": gates.run,
}

if __name__ == "__main__":
    names = sys.argv[1:] or list(BENCHMARKS)
    if unknown := [name for name in names if name not in BENCHMARKS]:
        sys.exit(f"there is no benchmark {unknown[0]}: choose from {', '.join(BENCHMARKS)}")
    results = {}
    for name in names:
        # Each benchmark gets its own process, because a command inherits its parent's peak memory.
        with ProcessPoolExecutor(1, get_context("spawn")) as apart:
            results[name] = apart.submit(BENCHMARKS[name]).result()
        text = "\n".join(results[name].tables)
        print(text, flush=True)
        page.write_section(name, text)
    comparisons = [
        each for name in IN_SUMMARY if name in results for each in results[name].comparisons
    ]
    # The summary must come from a single run, so a partial run leaves it unchanged.
    if results.keys() >= IN_SUMMARY.keys():
        print(page.write_summary(comparisons))
    elif comparisons:
        print(page.summary_table(comparisons))

"""Runs the named benchmarks, or all, and prints the tables of docs/benchmarks.md."""

import sys

import pausing
import per_key
import plan
import scale
import scan

BENCHMARKS = {
    "partitioners": per_key.run,
    "plan": plan.run,
    "scale": scale.run,
    "scan": scan.run,
    "pausing": pausing.run,
}

if __name__ == "__main__":
    names = sys.argv[1:] or list(BENCHMARKS)
    if unknown := [name for name in names if name not in BENCHMARKS]:
        sys.exit(f"there is no benchmark {unknown[0]}: choose from {', '.join(BENCHMARKS)}")
    for name in names:
        BENCHMARKS[name]()

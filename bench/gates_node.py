"""A gated kafkajs consumer beside a plain one, with eachMessage and kafkajs's default settings."""

import json
import shutil
import subprocess

from common import BUILD, SCRIPTS

PROGRAM = BUILD.parent / "partitioners" / "node" / "bench" / "consuming.js"
ROUNDS = 7
# The gate looks at the state topic every ten seconds, so each round includes a look.
ROUND_SECONDS = 10.5
WARM_UP_SECONDS = 2.0


def measure(brokers: str, topic: str, records: int) -> dict[str, tuple[list[float], list[float]]]:
    subprocess.run([SCRIPTS / "node.sh", "build"], check=True)
    # Inside the package's folder, the program finds the compiled package by its name.
    program = shutil.copy(PROGRAM, BUILD / "tools" / "node" / "keyway-kafka")

    def rate_of(kind: str, seconds: float) -> float:
        """Each round has its own process, so that the two kinds share no compiled code."""
        command = ["node", program, kind, brokers, topic, str(records), str(seconds)]
        done = subprocess.run(command, check=True, stdout=subprocess.PIPE, timeout=300)
        return float(json.loads(done.stdout)["rate"])

    rates: dict[str, list[float]] = {"plain": [], "gated": []}
    for kind in rates:
        rate_of(kind, WARM_UP_SECONDS)
    for number in range(ROUNDS):
        for kind in sorted(rates, reverse=number % 2 == 0):
            rates[kind].append(rate_of(kind, ROUND_SECONDS))
    return {"kafkajs": (rates["plain"], rates["gated"])}

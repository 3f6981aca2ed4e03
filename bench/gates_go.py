"""The records a second of franz-go and sarama in a group, with and without their gates."""

import subprocess
import time

from common import BUILD, SCRIPTS

CLIENTS = ("franz-go", "sarama")
SECONDS_A_CLIENT = 120
WARM_UP_ROUNDS = 2
FEWEST_ROUNDS = 11


def rate_of(client: str, kind: str, brokers: str, topic: str, records: int) -> float:
    """Each reading has a process of its own, so that none inherits another's heap."""
    command = [str(BUILD / "go" / "gatebench"), client, kind, brokers, topic, str(records)]
    done = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, timeout=300)
    return float(done.stdout.split()[0])


def measure(brokers: str, topic: str, records: int) -> dict[str, tuple[list[float], list[float]]]:
    subprocess.run([SCRIPTS / "go.sh", "bench"], check=True)
    results = {}
    for client in CLIENTS:
        rates: dict[str, list[float]] = {"plain": [], "gated": []}
        deadline, rounds = time.monotonic() + SECONDS_A_CLIENT, 0
        while time.monotonic() < deadline or rounds < WARM_UP_ROUNDS + FEWEST_ROUNDS:
            for kind in sorted(rates, reverse=rounds % 2 == 0):
                rates[kind].append(rate_of(client, kind, brokers, topic, records))
            rounds += 1
        results[client] = rates["plain"][WARM_UP_ROUNDS:], rates["gated"][WARM_UP_ROUNDS:]
    return results

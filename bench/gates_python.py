"""The Python gates beside the plain consumers. Each client is measured in a process of its own."""

import asyncio
import json
import subprocess
import sys
import time
import uuid
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

from common import BUILD, in_turns

PACKAGE = BUILD.parent / "partitioners" / "python"
# A round is shorter than the ten seconds between a gate's checks. So that every round pays for
# some, the gate checks this often instead.
CHECK_INTERVAL = 0.5


def confluent_rate(
    config: dict[str, Any], kind: Any, brokers: str, topic: str, records: int
) -> float:
    usual = {"bootstrap.servers": brokers, "group.id": uuid.uuid4().hex}
    consumer = kind({**usual, "auto.offset.reset": "earliest", **config})
    consumer.subscribe([topic])

    def read(count: int) -> None:
        while count:
            message = consumer.poll(1.0)
            if message is not None:
                if message.error():
                    raise SystemExit(str(message.error()))
                count -= 1

    read(1)
    start = time.perf_counter()
    read(records - 1)
    seconds = time.perf_counter() - start
    consumer.close()
    return (records - 1) / seconds


def aiokafka_rate(kind: Any, brokers: str, topic: str, records: int) -> float:
    async def read() -> float:
        config = {"group_id": uuid.uuid4().hex, "auto_offset_reset": "earliest"}
        async with kind(topic, bootstrap_servers=brokers, **config) as consumer:
            await consumer.getone()
            start, left = time.perf_counter(), records - 1
            async for _ in consumer:
                left -= 1
                if not left:
                    break
            return (records - 1) / (time.perf_counter() - start)

    return asyncio.run(read())


# Each case has the client's module and class, the measure, the records of a round, and the rounds.
# By default librdkafka stops fetching for a second whenever its queue is full, which hides the cost
# of a poll. The second case shortens that pause, so that the poll loop is what limits the rate.
Case = tuple[str, str, Callable[[Any, str, str, int], float], int, int]
CASES: dict[str, Case] = {
    "confluent-kafka": ("confluent_kafka", "Consumer", partial(confluent_rate, {}), 600_000, 11),
    "confluent-kafka, fetch.queue.backoff.ms=10": (
        "confluent_kafka",
        "Consumer",
        partial(confluent_rate, {"fetch.queue.backoff.ms": 10}),
        1_500_000,
        11,
    ),
    "aiokafka": ("aiokafka", "AIOKafkaConsumer", aiokafka_rate, 500_000, 21),
}


def rates_of(case: str, brokers: str, topic: str, records: int) -> list[list[float]]:
    module, plain, rate, most_records, rounds = CASES[case]
    vars(import_module("keyway_kafka._gate.keeper"))["IDLE_INTERVAL"] = CHECK_INTERVAL
    gated = import_module(f"keyway_kafka.{module}").GatedConsumer
    kinds = [getattr(import_module(module), plain), gated]
    measures = [partial(rate, kind, brokers, topic, min(records, most_records)) for kind in kinds]
    in_turns(measures, 1)
    return in_turns(measures, rounds)


def measure(brokers: str, topic: str, records: int) -> dict[str, tuple[list[float], list[float]]]:
    """Returns the records a second of each plain consumer and of its gated one, by round."""
    python = ["env", f"PYTHONPATH={PACKAGE}", sys.executable, __file__]
    rates = {}
    for case in CASES:
        output = subprocess.check_output([*python, case, brokers, topic, str(records)])
        plain, gated = json.loads(output)
        rates[case] = (plain, gated)
    return rates


if __name__ == "__main__":
    print(json.dumps(rates_of(sys.argv[1], sys.argv[2], sys.argv[3], int(sys.argv[4]))))

"""The Python package beside each client's own partitioner, as the client's `send` calls both."""

import asyncio
import json
import sys
import time
import uuid
import zlib
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from random import Random
from typing import Any

from cluster import real_cluster
from common import (
    BUILD,
    SCRIPTS,
    Comparison,
    Result,
    in_turns,
    median_ratio,
    table,
    timed,
    with_spread,
)

TOPIC, BASE, COUNT = "orders", 12, 16
ROUNDS = 41
KEYS = [str(uuid.UUID(bytes=Random(seed).randbytes(16))).encode() for seed in range(2000)]


def balanced_steps() -> str:
    """One growth, in which each old partition gives a quarter of its slots away in 16 ranges."""
    moves = (
        f".{source}s{part * 4096}-{part * 4096 + 1023}p{BASE + part % (COUNT - BASE)}"
        for source in range(BASE)
        for part in range(16)
    )
    text = f"v1.murmur2.{BASE}_{BASE}-{COUNT}{''.join(moves)}"
    return f"{text}_{zlib.crc32(text.encode()):08x}"


ELASTIC = {"keyway.function": "murmur2", f"keyway.topic.{TOPIC}.base": str(BASE)}
CASES = [ELASTIC, ELASTIC | {f"keyway.topic.{TOPIC}.steps": balanced_steps()}]


def costs_of(loops: Sequence[Callable[[], list[int]]]) -> list[list[float]]:
    """Each loop's nanoseconds per key, by round. The clients' other threads are not counted."""

    def cost(loop: Callable[[], list[int]]) -> float:
        start = time.thread_time_ns()
        partitions = loop()
        elapsed = time.thread_time_ns() - start
        if set(partitions) != set(range(COUNT)):
            raise SystemExit("a partitioner did not use exactly the topic's partitions")
        return elapsed / len(KEYS)

    return in_turns([partial(cost, loop) for loop in loops], ROUNDS)


def place_as_send_does(producer: Any) -> list[int]:
    return [producer._partition(TOPIC, None, key, None, key, None) for key in KEYS]


def in_kafka_python(bootstrap: str) -> list[list[float]]:
    ours = import_module("keyway_kafka.kafka_python").KeywayProducer
    makers = [import_module("kafka").KafkaProducer, *(partial(ours, each) for each in CASES)]
    producers = [make(bootstrap_servers=bootstrap) for make in makers]
    for producer in producers:
        producer.partitions_for(TOPIC)
    costs = costs_of([partial(place_as_send_does, each) for each in producers])
    for producer in producers:
        producer.close()
    return costs


async def in_aiokafka(bootstrap: str) -> list[list[float]]:
    ours = import_module("keyway_kafka.aiokafka").KeywayProducer
    makers = [import_module("aiokafka").AIOKafkaProducer, *(partial(ours, each) for each in CASES)]
    producers = [make(bootstrap_servers=bootstrap) for make in makers]
    for producer in producers:
        await producer.start()
        await producer.partitions_for(TOPIC)
    costs = costs_of([partial(place_as_send_does, each) for each in producers])
    for producer in producers:
        await producer.stop()
    return costs


def without_a_producer() -> list[list[float]]:
    """Placement beside aiokafka's bare hook, so that neither pays for reading the metadata."""
    hook, partitions = import_module("aiokafka.partitioner").DefaultPartitioner(), [*range(COUNT)]

    def place_all(placement: Any) -> list[int]:
        return [placement.partition(TOPIC, key, COUNT) for key in KEYS]

    ours = [partial(place_all, import_module("keyway_kafka").Placement(each)) for each in CASES]
    return costs_of([lambda: [hook(key, partitions, partitions) for key in KEYS], *ours])


def run() -> Result:
    version_2 = timed([SCRIPTS / "python.sh", "client", "kafka-python==2.3.3"]).output.strip()
    package = str(BUILD.parent / "partitioners" / "python")
    subjects = {
        "kafka-python 3": ("kafka-python", package),
        "kafka-python 2": ("kafka-python", f"{package}:{version_2}"),
        "aiokafka": ("aiokafka", package),
        "aiokafka's bare hook": ("bare", package),
    }
    rows, comparisons = [], []
    with real_cluster() as cluster:
        cluster.fill(TOPIC, COUNT, 1, "--partitions", str(COUNT))
        for name, (client, path) in subjects.items():
            # Two versions of a client cannot share a process.
            command = ["env", f"PYTHONPATH={path}", sys.executable, __file__, client, cluster.near]
            theirs, *ours = json.loads(timed(command).output)
            ratios = [median_ratio(each, theirs) for each in ours]
            figures = [with_spread(each, ",.0f") for each in (theirs, *ours)]
            rows.append([name, *figures, *(f"{each:.2f}×" for each in ratios)])
            comparisons.append(Comparison("Python elastic", name, [1 / each for each in ratios]))
    heading = ["ns per 36-byte key", "its own", "elastic", "with steps", "time", "time with steps"]
    return Result([table(heading, rows)], comparisons)


if __name__ == "__main__":
    measures: dict[str, Callable[[], list[list[float]]]] = {
        "kafka-python": lambda: in_kafka_python(sys.argv[2]),
        "aiokafka": lambda: asyncio.run(in_aiokafka(sys.argv[2])),
        "bare": without_a_producer,
    }
    json.dump(measures[sys.argv[1]](), sys.stdout)

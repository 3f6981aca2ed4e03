"""`keyway survey` of a whole cluster, beside `plan -b` and `audit` on each of its topics."""

import json
import time

from cluster import real_cluster
from common import KEYWAY, Command, Result, Run, median_runs, table, timed
from confluent_kafka import ConsumerGroupTopicPartitions, Producer, TopicPartition
from confluent_kafka.admin import AdminClient, NewTopic

TOPICS = [f"topic-{number:03}" for number in range(500)]
PARTITIONS = 6
GROUPS = 200
TARGET = 20


def records_of(number: int) -> int:
    """Every tenth topic is larger than a sample."""
    return 30_000 if number % 10 == 0 else 2_000


def fill(brokers: str) -> None:
    admin = AdminClient({"bootstrap.servers": brokers})
    for created in admin.create_topics([NewTopic(name, PARTITIONS) for name in TOPICS]).values():
        created.result(300)
    producer = Producer({"bootstrap.servers": brokers, "partitioner": "murmur2_random"})
    for number, topic in enumerate(TOPICS):
        producer.list_topics(topic, 60)
        for record in range(records_of(number)):
            producer.produce(topic, b"x" * 100, f"customer-{record * 7919 % 5000}")
        if producer.flush(120):
            raise SystemExit(f"{topic} was not filled")
    for number in range(GROUPS):
        first = number * len(TOPICS) // GROUPS
        read = TOPICS[first : first + 3]
        commits = [TopicPartition(topic, at, 100) for topic in read for at in range(PARTITIONS)]
        request = ConsumerGroupTopicPartitions(f"group-{number}", commits)
        for committed in admin.alter_consumer_group_offsets([request]).values():
            committed.result(120)


def one_by_one(brokers: str, limit: float) -> tuple[int, float]:
    """Returns how many topics were done, and the time. It stops once the limit has passed."""
    start = time.perf_counter()
    for done, topic in enumerate(TOPICS):
        if time.perf_counter() - start > limit:
            return done, time.perf_counter() - start
        for command in ("plan", "audit"):
            timed([KEYWAY, command, "-b", brokers, "-t", topic, "--json"])
    return len(TOPICS), time.perf_counter() - start


def growth_row(name: str, whole: Run, tenth: Run) -> list[str]:
    shown = f"{whole.seconds:.1f} s, {whole.peak_mib:.0f} MiB"
    return [name, shown, f"{tenth.seconds:.2f} s", f"{whole.seconds / tenth.seconds:.1f}×"]


def run() -> Result:
    with real_cluster() as cluster:
        fill(cluster.near)
        usual: Command = [KEYWAY, "survey", "-b", cluster.near, "--json"]
        tenth: Command = [*usual, "--topics", "topic-0[0-4]."]
        unlimited: Command = ["--rate", "10GiB", "--watch", "1ms"]
        runs = median_runs([usual, tenth, [*usual, *unlimited], [*tenth, *unlimited]], 3)
        for each, count in zip(runs, (500, 50, 500, 50), strict=True):
            statuses = [topic["status"] for topic in json.loads(each.output)["topics"]]
            if statuses != ["healthy"] * count:
                raise SystemExit(f"the survey did not find {count} healthy topics")
        done, seconds = one_by_one(cluster.near, TARGET * runs[0].seconds)

    rows = [growth_row("the defaults", *runs[:2]), growth_row("no watch or rate limit", *runs[2:])]
    whole = seconds * len(TOPICS) / done
    peer = [str(done), f"{seconds:.0f} s", f"{whole:,.0f} s", f"{whole / runs[0].seconds:.0f}×"]
    return Result(
        [
            table(["`keyway survey` with", "500 topics", "50 topics", "500 / 50"], rows),
            table(
                ["", "topics done", "time", "projected for 500", "survey is faster by"],
                [["`plan -b` and `audit` on each", *peer]],
            ),
        ]
    )

"""A copy on three brokers, killed three times and with a broker restarted under it."""

import json
import signal
import time

import pytest
from confluent_kafka import IsolationLevel, TopicPartition
from confluent_kafka.admin import OffsetSpec
from support.broker import wait_until
from support.copying import UNCOMMITTED, Copy, odd_records, write_in_transactions

RECORDS = 40_000
LONG = pytest.mark.long


def stop_inside_a_transaction(cluster, topic, running):
    """Pauses the process just as the topic's logs grow, until a transaction stays open."""
    logs = list(cluster.directory.glob(f"*/data/{topic}-*/*.log"))
    partitions = [TopicPartition(topic, at) for at in range(cluster.topics()[topic])]

    def is_open():
        size = sum(log.stat().st_size for log in logs)
        running.send_signal(signal.SIGCONT)
        while sum(log.stat().st_size for log in logs) < size + 2000:
            assert running.poll() is None
            time.sleep(0.001)
        running.send_signal(signal.SIGSTOP)
        time.sleep(0.7)
        asked = {each: OffsetSpec.latest() for each in partitions}
        stable = cluster.admin.list_offsets(asked, isolation_level=IsolationLevel.READ_COMMITTED)
        return sum(each.result(30).offset for each in stable.values()) < sum(cluster.ends(topic))

    wait_until(is_open)


@pytest.mark.parametrize(
    ("count", "hashed_by", "fetcher"),
    [
        (16, "murmur2_random", "direct"),
        pytest.param(4, "murmur2_random", "direct", marks=LONG),
        pytest.param(12, "consistent", "direct", marks=LONG),
        pytest.param(16, "murmur2_random", "librdkafka", marks=LONG),
    ],
    ids=["12 to 16", "12 to 4", "crc32 to murmur2", "through librdkafka"],
)
def test_each_record_is_copied_once_and_in_order(
    cluster, keyway, request, count, hashed_by, fetcher
):
    copy = Copy(cluster, keyway)
    request.addfinalizer(copy.close)
    topic = cluster.create_topic(12, config={"min.insync.replicas": "2"})
    write_in_transactions(cluster, topic, odd_records(RECORDS), 9000, partitioner=hashed_by)
    flags = ["--partitioner", "murmur2", "--fetcher", fetcher, "--rate", "400KiB"]

    for kills in range(3):
        before = copy.offsets_written(topic)
        running = copy.start(topic, count, *flags)
        wait_until(lambda before=before: copy.offsets_written(topic) > before + 1000)
        if kills == 1:
            stop_inside_a_transaction(cluster, f"{topic}-copy", running)
        running.kill()
        assert running.wait() == -9

    before = copy.offsets_written(topic)
    running = copy.start(topic, count, *flags)
    wait_until(lambda: copy.offsets_written(topic) > before + 1000)
    assert running.poll() is None
    cluster.kill(2)
    cluster.start(2)
    output, errors = running.communicate(timeout=180)
    assert running.returncode == 0, errors
    done = json.loads(output)

    assert len(copy.require_same_histories(topic, count)) == done["records"] == RECORDS
    extra = len(cluster.read(f"{topic}-copy", **UNCOMMITTED)) - RECORDS
    assert done["aborted_records"] == extra > 0
    assert {len(each.replicas) for each in cluster.partitions(f"{topic}-copy")} == {3}

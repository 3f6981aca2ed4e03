"""keyway::reader in real groups, on Debian's librdkafka and on conda-forge's newest."""

import random
import subprocess
import threading
import time

import pytest
from support import BUILD
from support.broker import wait_until
from support.tools import newest_librdkafka

MODE = "return.prefetched.data.for.paused"
STRATEGY = "partition.assignment.strategy"
QUICK = {"heartbeat.interval.ms": 100, "session.timeout.ms": 3000}


class Member:
    def __init__(self, kafka, topic, config, newest=False):
        config = {
            "bootstrap.servers": kafka.bootstrap,
            "group.id": topic,
            "auto.offset.reset": "earliest",
            "fetch.wait.max.ms": 10,
            **({} if "group.protocol" in config else QUICK),
            **config,
        }
        self.process = subprocess.Popen(
            [BUILD / "tests" / "reader_driver", topic, *(f"{k}={v}" for k, v in config.items())],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=newest_librdkafka() if newest else None,
        )
        self.seen = []

    def ask(self, *words):
        print(*words, file=self.process.stdin, flush=True)
        answer = self.process.stdout.readline()
        assert answer and not answer.startswith("error"), answer
        return answer.split()

    def poll(self, most=10**6):
        records = [tuple(map(int, each.split(":"))) for each in self.ask("poll", most)]
        self.seen += records
        return records

    def poll_until(self, condition, most=10**6):
        wait_until(lambda: (self.poll(most), condition())[1])

    def assignment(self):
        return list(map(int, self.ask("assignment")))

    def end(self):
        self.process.communicate(timeout=60)
        assert self.process.returncode == 0


def filled(kafka, partitions, each):
    topic = kafka.create_topic(partitions)
    kafka.write(
        topic, [{"value": "x" * 200, "partition": n % partitions} for n in range(partitions * each)]
    )
    return topic


@pytest.mark.parametrize(
    ("config", "newest"),
    [
        ({STRATEGY: "range", MODE: "false"}, False),
        ({STRATEGY: "range", MODE: "true"}, True),
        ({STRATEGY: "cooperative-sticky", MODE: "true"}, False),
        ({STRATEGY: "cooperative-sticky", MODE: "false"}, True),
        ({"group.protocol": "consumer", MODE: "false"}, True),
    ],
)
def test_pauses_and_rebalances_lose_repeat_and_reorder_nothing(kafka, config, newest):
    each = 6000
    topic = filled(kafka, 4, each)
    config = {**config, "keyway.prefetch.max.bytes": 1 << 20}
    draws = random.Random(1)
    delivered = []

    def work(member):
        for partition in member.assignment():
            member.ask(draws.choice(["pause", "resume"]), partition)
        delivered.extend(member.poll(draws.randrange(1, 40)))

    first = Member(kafka, topic, config, newest)
    wait_until(lambda: work(first) or len(delivered) > 100)
    second = Member(kafka, topic, config, newest)
    wait_until(lambda: work(first) or work(second) or len(second.seen) > 100)
    first.ask("close")
    first.end()
    assert len(delivered) < 4 * each

    def drain():
        for partition in second.assignment():
            second.ask("resume", partition)
        delivered.extend(second.poll())
        return len(delivered) >= 4 * each

    wait_until(drain)
    second.ask("close")
    second.end()
    for partition in range(4):
        assert [offset for home, offset in delivered if home == partition] == list(range(each))
    assert kafka.committed(topic, topic) == [each] * 4


@pytest.mark.parametrize("newest", [False, True])
@pytest.mark.parametrize("mode", ["false", "true"])
def test_a_commit_passes_markers_and_aborted_records_but_no_undelivered_one(kafka, mode, newest):
    topic = kafka.create_topic(1)
    producer = kafka.producer(transactional_id=topic, retry_backoff_ms=5)
    producer.init_transactions(60)
    # Offsets 0-2 commit, 4-6 abort, 8-10 commit, 12-14 abort; each has a marker after it.
    for end in [producer.commit_transaction, producer.abort_transaction] * 2:
        producer.begin_transaction()
        kafka.write(topic, ["v"] * 3, producer)
        end(60)
    member = Member(kafka, topic, {MODE: mode, "enable.auto.commit": "false"}, newest)

    def commit_after(records):
        member.poll_until(lambda: len(member.seen) == records, 1)
        member.ask("commit")
        return kafka.committed(topic, topic)

    assert commit_after(2) == [2]
    member.ask("pause", 0)
    member.ask("commit")
    assert kafka.committed(topic, topic) == [2]
    member.ask("resume", 0)
    assert commit_after(3) == [8]
    assert commit_after(6)[0] >= 11
    wait_until(lambda: commit_after(6) == [16], 10)
    member.ask("seek", 0, 1)
    member.ask("commit")
    assert kafka.committed(topic, topic) == [1]
    member.poll_until(lambda: len(member.seen) == 11)
    assert [offset for _, offset in member.seen] == [0, 1, 2, 8, 9, 10, 1, 2, 8, 9, 10]
    member.end()


@pytest.mark.parametrize("newest", [False, True])
def test_a_long_pause_with_full_buffers_keeps_the_member_in_its_group(kafka, newest):
    topic = filled(kafka, 2, 10_000)
    limits = {"session.timeout.ms": 1500, "max.poll.interval.ms": 1500}
    member = Member(kafka, topic, {**limits, "keyway.prefetch.max.bytes": 1 << 20}, newest)
    member.poll_until(lambda: member.seen, 1)

    def member_ids():
        described = kafka.admin.describe_consumer_groups([topic])[topic].result(30)
        return [each.member_id for each in described.members]

    before = member_ids()
    for partition in (0, 1):
        member.ask("pause", partition)
    deadline = time.monotonic() + 3.5
    while time.monotonic() < deadline:
        assert member.poll() == []
    assert member_ids() == before != []
    for partition in (0, 1):
        member.ask("resume", partition)
    member.poll_until(lambda: len(member.seen) >= 20_000)
    assert sorted(member.seen) == [(home, offset) for home in (0, 1) for offset in range(10_000)]
    member.end()


def test_a_pause_outlasts_an_eager_rebalance_and_only_close_commits(kafka):
    topic = filled(kafka, 2, 50)
    config = {STRATEGY: "range", "auto.commit.interval.ms": 600_000}
    first = Member(kafka, topic, config)
    first.poll_until(lambda: first.seen, 1)
    for partition in (0, 1):
        first.ask("pause", partition)
    second = Member(kafka, topic, config)
    wait_until(lambda: (first.poll(), second.poll(), len(second.seen) >= 49)[2])
    first.poll_until(lambda: len(first.assignment()) == 1)
    assert first.poll() == [] and len(first.seen) == 1
    committed = kafka.committed(topic, topic)
    ending = threading.Thread(target=second.end)
    ending.start()
    first.poll_until(lambda: not ending.is_alive(), 0)
    assert kafka.committed(topic, topic) == committed and max(committed) == 1
    first.end()


def test_the_unit_tests_pass_on_the_newest_librdkafka():
    command = [BUILD / "tests" / "producer_tests", "--gtest_filter=BothModes/Reader.*"]
    done = subprocess.run(command, env=newest_librdkafka(), capture_output=True, text=True)
    assert done.returncode == 0 and "[  PASSED  ] 0 " not in done.stdout, done.stdout


@pytest.mark.parametrize("newest", [False, True])
def test_a_damaged_batch_halts_its_partition_until_a_seek(kafka, newest):
    topic = kafka.damaged_topic()
    member = Member(kafka, topic, {"check.crcs": "true", STRATEGY: "range"}, newest)
    member.poll_until(lambda: len(member.seen) == 2, 1)
    with pytest.raises(AssertionError, match="CRC"):
        member.poll_until(lambda: False)
    assert [member.poll() for _ in range(10)] == [[]] * 10
    member.ask("commit")
    assert kafka.committed(topic, topic) == [2]
    member.ask("seek", 0, 4)
    member.poll_until(lambda: len(member.seen) == 4)
    assert [offset for _, offset in member.seen] == [0, 1, 4, 5]
    member.end()

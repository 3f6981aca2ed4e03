"""Every gate, while a broker is fenced and while the state topic's broker is stopped."""

import time
import uuid
from collections import Counter

import pytest
from confluent_kafka.admin import NewPartitions
from support.broker import wait_until
from support.consumers import FIRST_GATES, JVM_GATES, ON_THE_JVM, PACKAGE_GATES, each_set_of_gates
from support.growing import KEPT_FOR_EVER
from support.tools import newest_librdkafka
from support.traffic import Traffic

FENCED = 3
NEW_RECORD = 2
# These cannot subscribe to a topic with a leaderless partition, even without a gate.
NEED_EVERY_LEADER = ("sarama", "kafkajs")


@pytest.fixture
def traffic(cluster, tmp_path):
    # Members that look for their group on a fenced broker would test nothing of the gate.
    cluster.commit("any", cluster.create_topic(1), [0])
    cluster.move_leaders("__consumer_offsets", 1)
    running = Traffic(cluster, tmp_path, None)
    yield running
    running.close()


def unique_name():
    return f"test-{uuid.uuid4().hex[:12]}"


def start_gate(traffic, language, topics, state_topic, group=None, config=None, major=4):
    usual = {"keyway.gate.topic": state_topic, "auto.offset.reset": "earliest"}
    usual |= {"session.timeout.ms": 20_000, "heartbeat.interval.ms": 500}
    if language in ON_THE_JVM:
        # Or the member itself may ask the fenced broker for ever, and never be given the partition.
        usual |= {"metadata.max.age.ms": 2500, "connections.max.idle.ms": 1500}
    member = traffic.consume(
        language, topics, group or unique_name(), usual | (config or {}), major=major
    )
    member.language = language
    return member


class Growth:
    """A topic of two partitions, to be grown to three. The new one gets NEW_RECORD."""

    def __init__(self, cluster, name, old_leader, state_replicas):
        self.cluster, self.name = cluster, name
        replicas = [[old_leader, *({1, 2, 3} - {old_leader})], [2, 1, 3]]
        self.topic, self.state_topic = cluster.create_topic(2, replicas=replicas), unique_name()
        cluster.write(self.topic, ["0"])
        self.head = -1
        if state_replicas:
            self.create_state_topic(state_replicas)

    def create_state_topic(self, replicas):
        self.cluster.create_topic(1, self.state_topic, KEPT_FOR_EVER, [replicas])

    def record(self, fields):
        value = f"v=1 follows={self.head} from=2 to=3 {fields}"
        self.cluster.write(self.state_topic, [{"key": self.topic, "value": value}])
        self.head += 1

    def add_partition(self):
        self.record("phase=pending")
        more = NewPartitions(self.topic, 3, replica_assignment=[[1, 2, FENCED]])
        self.cluster.admin.create_partitions([more])[self.topic].result(30)
        wait_until(lambda: self.cluster.leaders(self.topic)[2:] == [1])
        self.cluster.write(self.topic, [{"value": str(NEW_RECORD), "partition": 2}])


def is_waiting(member):
    said = member.errors.read_text()
    return "is not sealed yet" in said or "has yet to commit" in said or "--release" in said


def opened_early(started):
    """Once each has either been given the new partition and shut it, or read it."""
    members = [member for _, member in started]
    wait_until(lambda: all(is_waiting(m) or NEW_RECORD in m.numbers() for m in members), 120)
    time.sleep(1.5)
    return [(growth.name, m.language) for growth, m in started if NEW_RECORD in m.numbers()]


@each_set_of_gates([FIRST_GATES], long=[JVM_GATES, PACKAGE_GATES])
@pytest.mark.parametrize("rounds", [1, pytest.param(12, marks=pytest.mark.long)])
def test_a_fenced_broker_neither_opens_a_gate_nor_keeps_it_shut(
    cluster, traffic, gates, rounds, monkeypatch
):
    def start_gates(growths, **options):
        return [
            (growth, start_gate(traffic, language, growth.topic, growth.state_topic, **options))
            for growth in growths
            for language in gates
        ]

    new = Growth(cluster, "new state topic", 1, None)
    led = Growth(cluster, "state topic that it led", 1, [FENCED, 1, 2])
    sealed = Growth(cluster, "old partition that it led", FENCED, [1, 2, FENCED])
    begun = Growth(cluster, "added before it was fenced", 1, [FENCED, 1, 2])
    begun.add_partition()
    # These have connections to the broker before it is fenced.
    running = start_gates([led, begun])
    wait_until(lambda: all(member.numbers() for _, member in running), 120)
    cluster.fence(FENCED)

    new.create_state_topic([1, 2])
    for growth in (new, led, sealed):
        growth.add_partition()
    # No group can pass the barrier while this transaction is open.
    holder = cluster.producer(
        bootstrap_servers=cluster.serving,
        transactional_id=sealed.topic,
        transaction_timeout_ms=900_000,
    )
    holder.init_transactions(60)
    holder.begin_transaction()
    cluster.write(sealed.topic, ["1"], holder)
    sealed.record("phase=sealed barrier=2,0")

    early, fresh = [], []
    for number in range(rounds):
        for _, member in fresh:
            member.kill()
        if number == 6:
            monkeypatch.setenv("LD_LIBRARY_PATH", newest_librdkafka()["LD_LIBRARY_PATH"])
        fresh = start_gates([new, led, sealed], major=4 - number % 2)
        early += opened_early(fresh)
    early += opened_early(running)
    assert not early, str(Counter(early))

    for growth in (new, led, begun):
        growth.record("phase=sealed barrier=1,0")
    holder.commit_transaction(60)
    wait_until(lambda: all(NEW_RECORD in member.numbers() for _, member in fresh + running), 120)


def seconds_between_records(member):
    """From its first to its last."""
    return (member.log[2 * member.log[0]] - member.log[2]) / 1e9


@each_set_of_gates(
    [FIRST_GATES],
    long=[JVM_GATES, [g for g in PACKAGE_GATES if g not in NEED_EVERY_LEADER], NEED_EVERY_LEADER],
)
def test_a_group_goes_on_while_the_state_topic_is_down(cluster, traffic, gates):
    state_topic = cluster.create_topic(1, config=KEPT_FOR_EVER, replicas=[[3]])
    growing, unread = (cluster.create_topic(n, replicas=[[1, 2]] * n) for n in (4, 2))
    # A partition that goes down with the state must not hold up the others.
    fails_over = gates[0] in NEED_EVERY_LEADER
    replicas = [[1, 2], [3, 1], [2, 1], [1, 2]] if fails_over else [[1], [3], [2], [1]]
    plain = cluster.create_topic(4, replicas=replicas)
    # Each record's number is its topic's ten, and then its partition.
    numbers = {plain: range(10, 14), growing: range(20, 24), unread: range(30, 32)}

    def write_to_all(hundreds):
        for topic, own in numbers.items():
            cluster.write(topic, [{"value": str(hundreds + n), "partition": n % 10} for n in own])

    write_to_all(0)
    pending = "v=1 follows=-1 phase=added from=2 to=4"
    cluster.write(state_topic, [{"key": growing, "value": pending}])
    groups = {language: unique_name() for language in gates}
    quick = {"session.timeout.ms": 3000, "heartbeat.interval.ms": 200}
    first = [
        start_gate(traffic, language, f"{plain},{growing}", state_topic, group, quick)
        for language, group in groups.items()
    ]
    for group in groups.values():
        wait_until(lambda group=group: cluster.committed(group, plain) == [1] * 4, 120)
        wait_until(lambda group=group: cluster.committed(group, growing)[:2] == [1, 1])
    for member in first:
        member.kill()
    assert [sorted(member.numbers()) for member in first] == [[10, 11, 12, 13, 20, 21]] * len(gates)

    write_to_all(100)
    cluster.stop(3)
    restarted = [
        start_gate(traffic, language, ",".join(numbers), state_topic, group)
        for language, group in groups.items()
    ]
    by_the_rule = [30, 110, *([111] if fails_over else []), 112, 113, 120, 121, 130]
    wait_until(lambda: all(len(member.numbers()) >= len(by_the_rule) for member in restarted), 120)
    # A request that timed out would put five seconds between partition 0 and the others.
    assert max(seconds_between_records(member) for member in restarted) < 5
    time.sleep(1.5)
    assert [sorted(member.numbers()) for member in restarted] == [by_the_rule] * len(gates)
    assert all("the gate cannot" in member.errors.read_text() for member in restarted)

    cluster.start(3)
    wait_until(lambda: all({111, 131} <= set(member.numbers()) for member in restarted))
    in_the_end = sorted({*by_the_rule, 111, 31, 131})
    assert [sorted(member.numbers()) for member in restarted] == [in_the_end] * len(gates)

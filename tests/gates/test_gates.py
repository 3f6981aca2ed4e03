"""Every gate, on records of format version 1 as they are written out here."""

import contextlib
import time

import pytest
from confluent_kafka import TopicCollection
from support.broker import wait_until
from support.consumers import FIRST_GATES, JVM_GATES, PACKAGE_GATES, each_gate, each_set_of_gates
from support.tools import newest_librdkafka
from support.traffic import Traffic

# Each has a consumer's config, and the major version of its Java client.
VARIANTS = {
    "": ({}, 4),
    "newest": ({}, 4),
    "cooperative": ({"partition.assignment.strategy": "cooperative-sticky"}, 4),
    "3": ({}, 3),
    "kip-848": ({"group.protocol": "consumer"}, 4),
    "newest-kip-848": ({"group.protocol": "consumer"}, "4.4.0"),
}
# This one runs on Debian's librdkafka.
CANNOT_ASK_FOR_IDS = ("c++/cooperative",)
FIRST_VARIANTS = ("c++/cooperative", "python/cooperative", "java/3", "java/kip-848")


@pytest.fixture
def traffic(kafka, grow, tmp_path):
    with contextlib.closing(Traffic(kafka, tmp_path, grow.state_topic)) as running:
        yield running


def variant_of(gate):
    language, _, variant = gate.partition("/")
    return language, *VARIANTS[variant]


class Cases:
    """Each is a topic grown from two partitions to three, whose new one has the case's number."""

    def __init__(self, kafka, grow):
        self.kafka, self.grow, self.topics, self.offset = kafka, grow, {}, 0

    def add(self, number, *phases):
        topic = self.topics[number] = self.kafka.create_topic(3)
        self.kafka.write(topic, [{"value": str(number), "partition": 2}])
        follows = -1
        for phase in phases:
            follows = self.record(number, phase, follows)
        return topic

    def record(self, number, phase, follows):
        text = phase if phase.startswith("v=") else f"v=1 follows={follows} from=2 to=3 {phase}"
        self.grow.record(self.topics[number], text)
        self.offset += 1
        return self.offset - 1


def end_in_markers(kafka, topic):
    """Offset 0 commits and offset 2 aborts, each with its marker."""
    producer = kafka.producer(transactional_id=topic, retry_backoff_ms=5)
    producer.init_transactions(60)
    for end in (producer.commit_transaction, producer.abort_transaction):
        producer.begin_transaction()
        kafka.write(topic, ["100"], producer)
        end(60)


@each_gate(
    [*FIRST_VARIANTS, "java-wrapper/kip-848", "java-agent/3", *PACKAGE_GATES],
    long=[
        *("java-wrapper", "java-wrapper/3", "java-agent/newest-kip-848", "spring", "spring/3"),
        *("confluent-kafka/cooperative", "confluent-kafka/kip-848", "franz-go/cooperative"),
    ],
)
def test_a_gate_opens_when_it_should_and_only_then(kafka, grow, traffic, gate):
    language, config, major = variant_of(gate)
    cases, group = Cases(kafka, grow), grow.state_topic
    cases.add(0, "phase=pending")
    cases.add(1, "phase=pending later=field", "phase=sealed barrier=0,0")  # empty
    end_in_markers(kafka, cases.add(2, "phase=sealed barrier=4,0"))
    beheaded = cases.add(3, "phase=sealed barrier=5,0")
    kafka.write(beheaded, ["101"] * 5)
    kafka.delete_before(beheaded, 5)
    cases.add(4, "phase=added", "phase=released")
    cases.add(5, "phase=sealed barrier=900,900")  # an end alone does not lower it
    # Nothing is committed on an old partition, and `latest` has skipped its record.
    kafka.write(cases.add(6, "phase=sealed barrier=1,0"), ["102"])
    cases.add(7, "phase=pending", "phase=aborted")  # an ordinary partition, which `latest` skips
    cases.add(8, "phase=pending", "v=1 follows=-1 from=2 to=3 phase=released")  # lost a race
    cases.add(9, "phase=open")  # damaged
    cases.add(10, "v=1 follows=-1 from=2 phase=released")  # damaged
    for number in (2, 3):
        kafka.commit(group, cases.topics[number], [0])

    # The first owner of a gated partition dies, after it has had time to commit what it liked.
    quick = {"session.timeout.ms": 1500} if "group.protocol" not in config else {}
    first = traffic.consume(language, cases.topics[0], group, config | quick, major=major)
    wait_until(lambda: "is not sealed yet" in first.errors.read_text())
    time.sleep(1)
    first.kill()
    assert first.numbers() == []

    manual = config | {"enable.auto.commit": "false"}
    second = traffic.consume(language, ",".join(cases.topics.values()), group, manual, major=major)
    wait_until(lambda: len(second.numbers()) >= 6)
    time.sleep(0.6)
    assert sorted(second.numbers()) == [1, 2, 3, 4, 6, 100]
    assert second.numbers().index(100) < second.numbers().index(2)
    cases.record(0, "phase=sealed barrier=0,0", 0)
    wait_until(lambda: len(second.numbers()) > 6)
    assert second.numbers()[6:] == [0]


@each_gate(FIRST_GATES, long=[*JVM_GATES, *PACKAGE_GATES])
def test_a_gate_stays_shut_on_a_state_that_it_cannot_read(kafka, grow, traffic, gate):
    cases = Cases(kafka, grow)
    topic = cases.add(0, "v=2 all=new")
    member = traffic.consume(gate, topic, topic, {"auto.offset.reset": "earliest"})
    wait_until(lambda: "later version" in member.errors.read_text())
    time.sleep(0.6)
    assert member.numbers() == []
    kafka.admin.delete_topics([grow.state_topic])[grow.state_topic].result(30)
    time.sleep(1.5)
    assert member.numbers() == []
    # For a member that starts now, no state topic means no growth.
    member.kill()
    member = traffic.consume(gate, topic, f"{topic}-later", {"auto.offset.reset": "earliest"})
    assert wait_until(member.numbers) == [0]
    assert grow.state_topic not in kafka.topics()


def id_of(kafka, topic):
    described = kafka.admin.describe_topics(TopicCollection([topic]))[topic].result(30)
    return str(described.topic_id).replace("+", "-").replace("/", "_")


@each_gate([*FIRST_VARIANTS, "c++/newest"], long=[*JVM_GATES, *PACKAGE_GATES])
def test_only_another_id_lowers_a_barrier(kafka, grow, traffic, gate, monkeypatch):
    language, config, major = variant_of(gate)
    if gate == "c++/newest":
        monkeypatch.setenv("LD_LIBRARY_PATH", newest_librdkafka()["LD_LIBRARY_PATH"])
    cases, sealed = Cases(kafka, grow), "phase=sealed barrier=900,900"
    cases.add(0, f"{sealed} id={id_of(kafka, grow.state_topic)}")
    cases.add(1, sealed)
    # Half of all ids differ between the two alphabets of base64.
    while (own_id := id_of(kafka, cases.add(2))).isalnum():
        pass
    cases.record(2, f"{sealed} id={own_id}", -1)
    member = traffic.consume(
        language, ",".join(cases.topics.values()), grow.state_topic, config, major=major
    )
    opened = [] if gate in CANNOT_ASK_FOR_IDS else [0]
    wait_until(lambda: member.errors.read_text().count("grow --release") >= 3 - len(opened))
    wait_until(lambda: member.numbers() == opened)
    time.sleep(1)
    assert member.numbers() == opened
    cases.record(1, "phase=released", 1)
    wait_until(lambda: member.numbers() == [*opened, 1])


@each_set_of_gates([FIRST_GATES, PACKAGE_GATES], long=[JVM_GATES])
def test_gates_stay_shut_when_the_state_loses_its_head(kafka, grow, traffic, gates):
    topic = Cases(kafka, grow).add(0, "phase=pending")
    members = [traffic.consume(each, topic, topic + each) for each in gates]
    wait_until(lambda: all("is not sealed yet" in each.errors.read_text() for each in members))
    kafka.delete_before(grow.state_topic, 1)
    grow.record("another-topic", "v=1 follows=-1 from=2 to=3 phase=pending")
    time.sleep(2)
    assert [each.numbers() for each in members] == [[]] * len(gates)
    wait_until(lambda: all(each.has_said("has lost records") for each in members))


@each_gate(["java"], long=["java-wrapper"])
def test_a_java_gate_keeps_latest_and_seeks_through_a_time_of_doubt(kafka, grow, traffic, gate):
    known, later = kafka.create_topic(2), f"{grow.state_topic}-later"
    kafka.write(known, ["1"])
    grow.record("another-topic", "note")
    config = {"enable.auto.commit": "false", "allow.auto.create.topics": "false"}
    latest = traffic.consume(gate, f"{known},{later}", known, config)
    seeking = traffic.consume(gate, f"{known},{later}", later, config | {"seeks": "true"})

    def write_until_read(topic, partition, number):
        def is_read():
            kafka.write(topic, [{"value": str(number), "partition": partition}])
            return number in latest.numbers() and number in seeking.numbers()

        wait_until(is_read)

    write_until_read(known, 1, 2)
    # The new topic has every partition assigned again while the state is unknown.
    kafka.admin.delete_topics([grow.state_topic])[grow.state_topic].result(30)
    wait_until(lambda: grow.state_topic not in kafka.topics())
    kafka.write(kafka.create_topic(2, later), [{"value": "3", "partition": 1}])
    waiting = f"topic {later}: partitions from 1 up stay paused"
    wait_until(lambda: all(waiting in each.errors.read_text() for each in (latest, seeking)))
    kafka.write(kafka.create_topic(1, grow.state_topic), ["note"], kafka.producer())
    write_until_read(later, 1, 4)
    assert (set(latest.numbers()), set(seeking.numbers())) == ({2, 4}, {1, 2, 3, 4})

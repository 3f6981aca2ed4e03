"""The released gates, which stay deployed for years, against today's `grow`."""

import contextlib
import time

import pytest
from support import PLUGINS
from support.broker import wait_until
from support.cases import long
from support.growing import ELASTIC
from support.traffic import KEYS

from compatibility.released_gates import CONSUMERS, ReleasedTraffic

RECORDS = 300_000
WAITS = ["--metadata-refresh", "1500ms", "--clock-skew", "100ms", "--delivery-timeout", "5s"]


@pytest.fixture(scope="module", params=["python", *long("c++", "java")])
def gate(request, tmp_path_factory):
    """A language, and the command of a consumer with that language's released gate."""
    return request.param, CONSUMERS[request.param](tmp_path_factory.mktemp("release"))


@pytest.fixture
def traffic(gate, kafka, grow, tmp_path):
    with contextlib.closing(ReleasedTraffic(gate, kafka, tmp_path, grow.state_topic)) as running:
        yield running


def shares_of(kafka, group):
    """The number of partitions that each member owns."""
    members = kafka.admin.describe_consumer_groups([group])[group].result(30).members
    return [len(member.assignment.topic_partitions) for member in members]


def test_it_holds_new_partitions_until_the_barrier_and_keeps_order(kafka, grow, traffic):
    topic = kafka.create_topic(12)
    kafka.commit(topic, topic, [0] * 12)
    slow, fast = traffic.join(topic, is_slow=True), traffic.join(topic)
    # The gate must also read past a growth that was aborted.
    grow(topic, *ELASTIC, "--execute", "--hold-until", grow.time_in(3600), status=1)
    grow(topic, "--abort")
    wait_until(lambda: shares_of(kafka, topic) == [6, 6])

    until = grow.time_in(9)
    options = {"base": 12, "function": "murmur2", "hold": f"12@{until}"}
    config = {"plugin.library.paths": PLUGINS / "elastic.so", "log_level": 0}
    config |= {f"keyway.topic.{topic}.{name}": value for name, value in options.items()}
    config |= {"topic.metadata.refresh.interval.ms": 400}
    producers = [traffic.produce("c++", topic, range(n, RECORDS), 12, config) for n in (0, 1)]
    grow(topic, *ELASTIC, "--execute", "--yes", "--hold-until", until, *WAITS, "--sample", 20_000)
    assert [each.wait(120) for each in producers] == [0, 0]

    # The fast member has finished its six old partitions, and owns two new ones with records.
    # Only its gate keeps it from those, for as long as the slow member is behind.
    ends = kafka.ends(topic)
    wait_until(lambda: shares_of(kafka, topic) == [8, 8])
    wait_until(lambda: sum(map(int.__eq__, kafka.committed(topic, topic), ends)) >= 6)
    on_new = {int(record.value) for record in kafka.read(topic) if record.partition >= 12}
    time.sleep(2)
    delivered = {*fast.numbers(), *slow.numbers()}
    assert min(ends) > 0 and not on_new & delivered
    would_overtake = [n for n in on_new if n - KEYS not in on_new and n - KEYS not in delivered]
    assert len(would_overtake) > 1000

    slow.hurry()
    wait_until(lambda: kafka.committed(topic, topic) == ends, 180)
    assert on_new & set(fast.numbers())
    assert traffic.judge(RECORDS) == {"lost": 0, "out_of_order": 0}


def test_it_opens_when_the_growth_is_released(kafka, grow, traffic):
    topic = kafka.create_topic(12)
    kafka.commit(topic, topic, [0] * 12)
    grow.start(topic, *ELASTIC, "--execute", "--yes", "--hold-until", grow.time_in(3600))
    wait_until(lambda: grow.phase(topic) == ("added", 16))
    grow.close()
    kafka.write(topic, [{"value": "1", "partition": 15}, {"value": "0", "partition": 0}])
    member = traffic.join(topic)
    wait_until(member.numbers)
    time.sleep(2)
    assert member.numbers() == [0]
    grow(topic, "--release")
    wait_until(lambda: member.numbers() == [0, 1])

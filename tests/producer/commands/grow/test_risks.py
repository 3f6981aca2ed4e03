"""What stops a growth: compaction, Kafka Streams, and groups of every kind."""

import subprocess
import time
from hashlib import sha256

import pytest
from support import BUILD
from support.broker import Broker, wait_until
from support.consumers import java_command
from support.growing import ELASTIC, Grow, await_message, executing, keyed, risks_of
from support.traffic import Traffic

LIBS = BUILD / "tools" / "kafka" / "libs"
DRAINED = ["--to", 16, "--partitioner", "murmur2", "--drain"]
# With a rack, only librdkafka connects.
THROUGH_LIBRDKAFKA = ["-X", "client.rack=a"]


def stopping(plan):
    return [risk["kind"] for risk in plan["risks"] if risk["stops"]]


@pytest.mark.parametrize("policy", ["compact", "compact,delete"])
def test_compaction_stops_a_growth_unless_it_is_forced(kafka, grow, topic, policy):
    kafka.configure("topic", topic, {"cleanup.policy": policy})
    wait_until(lambda: "compacted" in risks_of(grow.json(topic, *ELASTIC)))
    for flags in ([*ELASTIC, *executing(grow, 8)], [*DRAINED, "--execute"]):
        assert "deleted keys would come back" in grow(topic, *flags, "--yes", status=1).stderr
    assert grow.phase(topic) == (None, 12)

    # Force is recorded, so a second run needs none.
    grow(topic, *DRAINED, "--execute", "--force", status=1)
    assert grow.json(topic, *DRAINED, "--execute", "--yes")["forced"] == ["compacted"]
    assert grow.phase(topic) == ("sealed", 16)


def test_a_risk_that_comes_while_the_operator_deploys_stops_it_though_another_was_forced(
    kafka, grow, topic
):
    flags = ["--to", 16, "--partitioner", "murmur2", *executing(grow, 600)]
    growing = grow.start(topic, *flags, "--force", stdin=subprocess.PIPE)
    await_message(growing, "type yes")
    kafka.configure("topic", topic, {"cleanup.policy": "compact"})
    errors = growing.communicate("yes\n", timeout=60)[1]
    assert growing.returncode == 1 and "is compacted" in errors and "--abort" in errors
    assert "is compacted" in grow(topic, *flags, "--yes", status=1).stderr
    assert grow.phase(topic) == ("pending", 12)


def test_a_growth_that_is_carried_on_looks_at_the_writers_again(kafka, grow, topic):
    flags = [*ELASTIC, *executing(grow, 600)]
    assert "not confirmed" in grow(topic, *flags, status=1).stderr
    kafka.write(topic, keyed(1000), kafka.producer(partitioner="consistent_random"))
    assert "placed by crc32" in grow(topic, *flags, "--yes", status=1).stderr
    assert grow.phase(topic) == ("pending", 12)


def test_a_producer_on_an_old_count_stops_a_growth_but_not_a_drain(kafka, grow):
    topic = kafka.create_topic(6)
    stale = kafka.producer(partitioner="murmur2_random")
    kafka.write(topic, keyed(1), stale)
    kafka.add_partitions(topic, 10)
    kafka.write(topic, keyed(1000), stale)
    assert kafka.ends(topic)[6:] == [0] * 4
    refusal = grow(topic, *ELASTIC, *executing(grow, 8), "--yes", status=1).stderr
    assert "murmur2 on 6 partitions, though the topic has 10" in refusal
    assert stopping(grow.json(topic, *DRAINED)) == []


def test_elastic_is_no_way_out_where_the_writer_is_unknown(kafka, grow):
    topic = kafka.create_topic(12)
    placed = [
        each | {"partition": sha256(each["key"].encode()).digest()[0] % 12} for each in keyed(1000)
    ]
    kafka.write(topic, placed)
    risks = risks_of(grow.json(topic, "--to", 16, "--partitioner", "murmur2"))
    assert risks["unexplained"]["stops"]
    assert all(way not in risks["order"]["text"] for way in ("elastic", "--to 24"))


def test_a_plan_says_what_it_found_and_no_more(kafka, grow, topic):
    clean = " ".join(grow(topic, *ELASTIC).stdout.split())
    assert "No risk was found" in clean and "!!" not in clean and "MirrorMaker" in clean
    assert not any(risk["observed"] for risk in grow.json(topic, *ELASTIC)["risks"])
    stopped = " ".join(grow(topic, "--to", 16, "--partitioner", "murmur2").stdout.split())
    assert "!! From 12 to 16" in stopped and "would refuse" in stopped and "To grow" not in stopped
    empty = " ".join(grow(kafka.create_topic(12), *ELASTIC).stdout.split())
    assert "cannot check that the producers use this partitioner" in empty


def test_streams_stops_a_growth_running_or_stopped(kafka, grow, traffic, topic, tmp_path):
    name = f"{topic}-app"
    application = traffic.start_streams("CountByKey", name, topic, tmp_path)
    wait_until(lambda: sum(kafka.committed(name, topic)) == 1000, 120)
    for flags in ([*ELASTIC, *executing(grow, 8)], [*DRAINED, "--execute"]):
        refusal = grow(topic, *flags, "--yes", status=1).stderr
        assert f"{name}-counts-changelog" in refusal and f"--ignore-group {name}" in refusal
    order = risks_of(grow.json(topic, "--to", 16, "--partitioner", "murmur2"))["order"]
    assert "--to 24" in order["text"] and "elastic" not in order["text"]
    application.terminate()
    application.wait()
    assert stopping(grow.json(topic, *DRAINED)) == ["streams"]
    assert "streams" in stopping(grow.json(f"{name}-counts-changelog", *DRAINED))

    # A plain group is not taken for the application because its name starts alike.
    other = kafka.create_topic(12)
    kafka.commit(topic, other, [0] * 12)
    assert stopping(grow.json(other, *DRAINED)) == []

    assert grow.phase(topic) == (None, 12)
    grow(topic, *DRAINED, "--execute", "--yes", "--ignore-group", name)
    assert grow.phase(topic) == ("sealed", 16)


def test_the_lines_for_internal_topics_make_joins_hit_under_elastic(
    kafka, keyway, grow, traffic, tmp_path
):
    events, table, joined = (kafka.create_topic(count) for count in (12, 12, 1))
    words = [events, table, joined, tmp_path]
    name = f"{table}-app"
    internal = f"{name}-by-value-repartition"

    def joins_that_hit(config):
        """After a reset, which deletes the application's internal topics and its group."""
        own = [each for each in kafka.topics() if each.startswith(f"{name}-")]
        for deleted in kafka.admin.delete_topics(own).values():
            deleted.result(30)
        wait_until(lambda: not kafka.admin.delete_consumer_groups([name])[name].exception(30))
        before = kafka.ends(joined)[0]
        application = traffic.start_streams("JoinByValue", name, *words, config=config)
        wait_until(lambda: kafka.ends(joined)[0] == before + 1000, 120)
        application.terminate()
        application.wait()
        return sum(each.value == b"hit" for each in kafka.read(joined)[before:])

    application = traffic.start_streams("JoinByValue", name, *words)
    wait_until(lambda: internal in kafka.topics(), 120)
    flags = [*ELASTIC, "--drain"]
    plan = wait_until(lambda: (plan := grow.json(table, *flags))["streams_config"] and plan)
    assert "Do not use elastic" in risks_of(plan)["streams"]["text"]
    forced = grow(table, *flags, "--execute", "--force", status=1).stdout
    assert all(f"  {line}\n" in forced for line in plan["streams_config"])
    application.terminate()
    application.wait()

    for topic in (events, table):
        kafka.add_partitions(topic, 16)
    keys = "".join(f"key-{number}\n" for number in range(1000))
    place = ["-b", kafka.bootstrap, "-t", table, "--partitioner", "elastic:base=12"]
    keyway("produce", "-", *place, input=keys)
    later = int(1000 * time.time()) + 1000
    kafka.write(events, [{"key": "k", "value": key, "timestamp": later} for key in keys.split()])
    assert joins_that_hit({}) < 500
    assert joins_that_hit(dict(line.split("=", 1) for line in plan["streams_config"])) == 1000


@pytest.fixture(scope="module")
def newer_groups(tmp_path_factory):
    """A broker with share groups and the streams protocol, which Kafka 4.1 has as previews."""
    directory = tmp_path_factory.mktemp("newer-groups")
    (directory / "extra.properties").write_text(
        "group.coordinator.rebalance.protocols=classic,consumer,share,streams\n"
        "unstable.api.versions.enable=true\nunstable.feature.versions.enable=true\n"
    )
    broker = Broker(directory)
    yield broker
    broker.kill()


def test_a_share_group_stops_a_growth_running_or_stopped(newer_groups, keyway, tmp_path):
    kafka, grow = newer_groups, Grow(newer_groups, keyway)
    topic, other = kafka.create_topic(12), kafka.create_topic(12)
    tool = [
        *java_command()[:-1],
        f"{LIBS}/*",
        "org.apache.kafka.tools.consumer.ConsoleShareConsumer",
    ]
    flags = ["--bootstrap-server", kafka.bootstrap, "--topic", topic, "--group", "jobs"]
    with (tmp_path / "read").open("w") as read:
        member = subprocess.Popen([*tool, *flags], stdout=read)
    try:
        wait_until(lambda: kafka.write(topic, ["job"]) or "job" in (tmp_path / "read").read_text())
        refusal = grow(topic, *DRAINED, "--execute", "--yes", status=1)
        assert "share group jobs" in refusal.stderr and "No group" not in refusal.stdout
    finally:
        member.terminate()
        member.wait()
    assert stopping(grow.json(topic, *DRAINED)) == ["share_groups"]
    assert stopping(grow.json(other, *DRAINED)) == []
    plan = keyway.json("plan", "-b", kafka.bootstrap, "-t", topic, "--to", 24, "--watch", "100ms")
    assert (plan["recommendation"], stopping(plan)) == (None, ["share_groups"])
    unchecked = risks_of(grow.json(topic, *DRAINED, *THROUGH_LIBRDKAFKA))["unchecked"]
    assert unchecked["stops"] and "jobs" in unchecked["text"]
    status = grow.json(topic, *DRAINED, "--execute", "--yes", "--ignore-group", "jobs")
    assert (status["partitions"], status["share_groups"]) == (16, ["jobs"])


def test_the_streams_protocol_stops_a_growth(newer_groups, keyway, tmp_path, java_programs):
    kafka, grow = newer_groups, Grow(newer_groups, keyway)
    topic, traffic = kafka.create_topic(12), Traffic(kafka, tmp_path, grow.state_topic)
    config = {"group.protocol": "streams"}
    traffic.start_streams("CountByKey", "counter", topic, tmp_path, config=config)
    try:
        # The topic is empty, so only the group's topology tells.
        risks = wait_until(lambda: (r := risks_of(grow.json(topic, *DRAINED))).get("streams") and r)
        assert risks["streams"]["stops"] and "counter-counts-changelog" in risks["streams"]["text"]
        kafka.write(topic, keyed(10))
        flags = [*DRAINED, *THROUGH_LIBRDKAFKA]
        wait_until(lambda: "streams" in stopping(grow.json(topic, *flags)), 120)
    finally:
        traffic.close()

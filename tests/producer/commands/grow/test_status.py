"""`grow --status` and the end of a growth report what groups did."""

import re
import shlex
import subprocess

from confluent_kafka import Consumer
from support import BUILD
from support.broker import wait_until
from support.consumers import java_command
from support.growing import ELASTIC, await_message, executing


def write_under_elastic(keyway, kafka, topic, numbers):
    keys = "".join(f"key-{number}\n" for number in numbers)
    flags = ["-b", kafka.bootstrap, "-t", topic, "--partitioner", "elastic:base=12"]
    keyway("produce", "-", *flags, input=keys)


def keys_on_old_and_new(kafka, topic):
    records = kafka.read(topic)
    old = {each.key for each in records if each.partition < 12}
    return len(old & {each.key for each in records if each.partition >= 12})


def follow_remedy(kafka, problem):
    flags = shlex.split(re.search(r"kafka-consumer-groups.sh with (.* --execute)", problem)[1])
    tool = "org.apache.kafka.tools.consumer.group.ConsumerGroupCommand"
    command = [*java_command()[:-1], f"{BUILD}/tools/kafka/libs/*", tool]
    subprocess.run([*command, "--bootstrap-server", kafka.bootstrap, *flags], check=True)


def by_name(status):
    return {each["name"]: each for each in status["groups"]}


def test_a_group_that_reads_past_the_gate_is_named(kafka, keyway, grow, topic):
    gated, ungated = f"{topic}-gated", f"{topic} un,gated"
    grow(topic, *ELASTIC, *executing(grow, 8), "--yes")
    write_under_elastic(keyway, kafka, topic, range(500, 2000))
    ends = kafka.ends(topic)
    kafka.commit(gated, topic, [10] * 12 + [0] * 4)
    kafka.commit(ungated, topic, [10] * 12 + ends[12:])

    status = grow.json(topic, "--status", status=1)
    at_risk = keys_on_old_and_new(kafka, topic)
    assert 100 < at_risk < 150 and by_name(status)[ungated]["keys_at_risk"] == at_risk
    assert not by_name(status)[gated]["read_early"]
    [problem] = status["problems"]
    assert ungated in problem and f"{at_risk} keys may have been reordered" in problem
    rows = grow(topic, "--status", status=1).stdout.splitlines()
    assert [ungated in row for row in rows if "read the new partitions too early" in row] == [True]
    grow(topic, "--status", "--ignore-group", ungated)

    kafka.commit(gated, topic, ends)
    assert not by_name(grow.json(topic, "--status", status=1))[gated]["read_early"]


def test_a_group_that_read_before_the_seal_stays_named_once_it_has_caught_up(
    kafka, keyway, grow, topic
):
    group = f"{topic} a=b,c%"
    # Its last word is the --delivery-timeout.
    growing = grow.start(topic, *ELASTIC, *executing(grow, 8)[:-1], "1h", "--yes")
    await_message(growing, "sealing at")
    growing.kill()
    growing.communicate()
    write_under_elastic(keyway, kafka, topic, range(1000))
    kafka.commit(group, topic, kafka.ends(topic))
    assert by_name(grow.json(topic, "--status", status=1))[group]["read_early"]
    grow(topic, *ELASTIC, "--execute", "--delivery-timeout", 0, status=1)
    status = grow.json(topic, "--status", status=1)
    assert (status["phase"], by_name(status)[group]["distance"]) == ("sealed", 0)
    assert by_name(status)[group]["keys_at_risk"] == keys_on_old_and_new(kafka, topic)


def test_partitions_with_records_and_no_owner_are_a_problem(kafka, keyway, grow, topic):
    config = {"auto.offset.reset": "earliest", "auto.commit.interval.ms": 100}
    consumer = Consumer({"bootstrap.servers": kafka.bootstrap, "group.id": topic, **config})
    consumer.subscribe([topic])
    ends = kafka.ends(topic)
    wait_until(lambda: not consumer.consume(1000, 0.05) and kafka.committed(topic, topic) == ends)
    # It refreshes its metadata every five minutes. With no record there, nothing is missed yet.
    grow(topic, *ELASTIC, *executing(grow, 8), "--yes")
    kafka.write(topic, [{"value": "v", "partition": each} for each in (12, 15)])
    status = grow.json(topic, "--status", status=1)
    assert status["groups"][0]["unowned_partitions"] == [12, 15]
    assert "no member of group" in status["problems"][0]
    consumer.close()
    assert "has no commit on 4 new partitions" in grow(topic, "--status").stdout
    follow_remedy(kafka, status["problems"][0])
    assert [kafka.committed(topic, topic)[each] for each in (12, 15)] == [0, 0]


def test_a_stopped_group_that_would_skip_records_after_a_drain_is_a_problem(kafka, grow, topic):
    kafka.commit(topic, topic, kafka.ends(topic))
    ended = grow(topic, "--to", 16, "--partitioner", "murmur2", "--drain", "--execute", "--yes")
    assert "advice below for the stopped groups" in " ".join(ended.stdout.split())
    kafka.write(topic, [{"value": "v", "partition": 13}])
    [problem] = grow.json(topic, "--status", status=1)["problems"]
    follow_remedy(kafka, problem)
    assert kafka.committed(topic, topic)[12:] == [0] * 4
    assert "Start the producers" in " ".join(grow(topic, "--status").stdout.split())


def test_compaction_that_comes_during_or_after_a_growth_is_a_problem(kafka, grow, topic):
    flags = [*ELASTIC, "--drain", "--execute"]

    def problems_under(policy):
        kafka.configure("topic", topic, {"cleanup.policy": policy})
        status = grow.json(topic, "--status", status=int(policy == "compact"))
        return status["problems"]

    grow(topic, *flags, status=1)
    assert "stops the growth" in problems_under("compact")[0]
    assert problems_under("delete") == []
    grow(topic, *flags, "--yes")
    assert "stale values" in problems_under("compact")[0]


def test_a_status_says_when_it_has_not_checked_the_producers(grow, topic):
    assert "were not checked" not in grow(topic, *ELASTIC, *executing(grow, 8), "--yes").stdout
    assert "Producers were not checked" in grow(topic, "--status").stdout


def test_a_recreated_topic_is_noticed_though_it_has_the_same_count(kafka, grow, topic):
    flags = [*ELASTIC, *executing(grow, 600)]
    grow(topic, *flags, status=1)
    kafka.admin.delete_topics([topic])[topic].result(30)
    wait_until(lambda: topic not in kafka.topics())
    kafka.create_topic(12, topic)
    assert "deleted and recreated" in grow.json(topic, "--status", status=1)["problems"][0]
    assert "--abort" in grow(topic, *flags, "--yes", status=1).stderr
    grow(topic, "--abort")
    grow(topic, *ELASTIC, *executing(grow, 8), "--yes")


def test_a_barrier_that_no_group_can_reach_is_a_problem(kafka, grow):
    topic = kafka.create_topic(3)
    grow.record(topic, "v=1 follows=-1 phase=sealed from=2 to=3 barrier=50,50 hold=1000")
    kafka.commit(topic, topic, [0] * 3)
    status = grow.json(topic, "--status", status=1)
    assert "--release" in status["problems"][0] and not status["groups"][0]["open"]
    grow(topic, "--release")
    assert grow.json(topic, "--status")["groups"][0]["open"]

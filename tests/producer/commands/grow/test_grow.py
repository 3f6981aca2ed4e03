"""`keyway grow` as an operator meets it."""

import signal
import subprocess
import time
from datetime import UTC, datetime

import pytest
from confluent_kafka import Consumer, TopicPartition
from support import BUILD
from support.broker import wait_until
from support.growing import ELASTIC, await_message, executing, keyed, risks_of


def test_a_plan_changes_nothing(kafka, keyway, topic):
    kafka.commit(topic, topic, [10] * 12)

    def snapshot():
        groups = {each.group_id for each in kafka.admin.list_consumer_groups().result(30).valid}
        return kafka.topics(), kafka.committed(topic, topic), len(kafka.read(topic)), groups

    before = snapshot()
    words = ["grow", "-b", kafka.bootstrap, "-t", topic, *ELASTIC, "--watch", "100ms"]
    plan = keyway.json(*words)
    assert "Nothing was changed" in keyway(*words).stdout
    after = snapshot()
    assert after[:3] == before[:3] and after[3] <= before[3]
    assert (plan["partitioner"], plan["can_keep_order"]) == (
        "elastic:base=12,function=murmur2",
        True,
    )
    assert 200 < plan["moved_keys"] < 300 and plan["moved_keys_between_old"] == 0
    groups = [(each["name"], each["lag"], each["seconds_to_drain"]) for each in plan["groups"]]
    assert groups == [(topic, 880, None)]
    assert set(risks_of(plan)) == {"latest_consumers", "other_producers", "managed_topic"}
    assert f"keyway.topic.{topic}.hold=12@" in plan["config"]["java"][-1]


def test_refusals_give_the_cause(grow, topic):
    for name, flags, cause in [
        ("absent", ELASTIC, "there is no topic absent"),
        (topic, ["--to", 8, "--partitioner", "elastic"], "has 12 partitions"),
        (topic, ["--to", 16], "--partitioner is required"),
        (topic, [*ELASTIC, "--execute"], "--hold-until TIME, or --drain"),
        (topic, [*ELASTIC, "--execute", "--hold-until", "2100-01-01T00:00"], "with its zone"),
        (topic, [*ELASTIC, "--execute", "--hold-until", grow.time_in(300)], "too late"),
        (topic, ["--status", "--abort"], "only one of"),
    ]:
        assert cause in grow(name, *flags, status=2).stderr
    assert "no growth" in grow(topic, "--abort", status=1).stderr
    assert grow.phase(topic) == (None, 12)


def test_it_asks_the_plugin_whether_a_gate_can_keep_order(kafka, grow):
    empty = kafka.create_topic(12)
    undeclared = BUILD / "tests" / "plugins" / "first-byte.so"
    for spec, count, can in [
        ("murmur2", 16, False),
        ("murmur2", 24, True),
        ("crc32", 36, True),
        ("hash:map=jump", 13, True),
        ("hash:map=jumpback", 13, True),
        ("elastic:base=6", 13, True),
        ("elastic:base=14", 16, False),
        (undeclared, 16, False),
        (undeclared, 24, True),
    ]:
        assert grow.json(empty, "--to", count, "--partitioner", spec)["can_keep_order"] == can, spec


def test_it_refuses_to_break_order_unless_forced(grow, topic):
    flags = ["--to", 16, "--partitioner", "murmur2", "--yes"]
    refusal = grow(topic, *flags, *executing(grow, 60), status=1).stderr
    assert all(way in refusal for way in ["elastic:base=12", "--to 24", "--drain", "--force"])
    other = ["--to", 24, "--partitioner", "crc32", "--yes", *executing(grow, 60)]
    assert "placed by murmur2 on 12" in grow(topic, *other, status=1).stderr
    assert grow.phase(topic) == (None, 12)
    grow(topic, *flags, *executing(grow, 6), "--force")
    assert grow.phase(topic) == ("sealed", 16)


@pytest.mark.parametrize("keys", [3, 200])
def test_another_hash_stops_it_though_its_keys_are_few_or_old(kafka, grow, keys):
    topic, long_ago = kafka.create_topic(12), int(1000 * time.time()) - 7_200_000
    kafka.write(topic, [each | {"timestamp": long_ago} for each in keyed(keys)] + ["no key"])
    risk = risks_of(grow.json(topic, *ELASTIC))["mixed_partitioners"]
    assert risk["stops"] and (keys == 3 or "elastic:function=crc32" in risk["text"])
    fitting = grow.json(topic, "--to", 16, "--partitioner", "elastic:function=crc32")
    assert not any(risk["stops"] for risk in fitting["risks"])


def test_a_pending_growth_waits_for_confirmation_and_can_be_aborted(kafka, grow, topic):
    flags = [*ELASTIC, *executing(grow, 600)]
    asked = grow(topic, *flags, status=1)
    assert f"keyway.topic.{topic}.hold=12@" in asked.stdout and "not confirmed" in asked.stderr
    assert grow.phase(topic) == ("pending", 12)
    for other in (["--to", 24, *flags[2:]], [*ELASTIC, *executing(grow, 900)]):
        assert "Finish that growth first" in grow(topic, *other, "--yes", status=1).stderr
    assert "can only add" in grow(topic, "--to", 12, *flags[2:], status=2).stderr
    assert "use --abort" in grow(topic, "--release", status=1).stderr
    asking = grow.start(topic, *flags, stdin=subprocess.PIPE)
    await_message(asking, "type yes")
    asking.send_signal(signal.SIGINT)
    assert "run it again" in asking.communicate(timeout=30)[1]
    assert (asking.returncode, grow.phase(topic)) == (-signal.SIGINT, ("pending", 12))
    grow(topic, "--abort")
    assert grow.phase(topic) == ("aborted", 12)

    # The time runs out while the operator deploys, and a new one is needed.
    grow(topic, *ELASTIC, *executing(grow, 6), status=1)
    time.sleep(6)
    assert "a later --hold-until" in grow.json(topic, "--status", status=1)["problems"][0]
    assert "too late" in grow(topic, *ELASTIC, "--execute", "--yes", status=2).stderr
    grow(topic, *ELASTIC, *executing(grow, 6), input="yes\n")
    assert grow.phase(topic) == ("sealed", 16)


def test_two_at_once_make_one_growth_and_status_follows_the_groups(kafka, keyway, grow, topic):
    kafka.admin.delete_topics([grow.state_topic])[grow.state_topic].result(30)
    grow.state_topic += "-fresh"
    kafka.commit(topic, topic, [10] * 12)
    flags = [*ELASTIC, *executing(grow, 6), "--yes"]
    for each in [grow.start(topic, *flags) for _ in range(3)]:
        errors = each.communicate(timeout=60)[1]
        assert each.returncode == 0, errors
    status = grow.json(topic, "--status")
    on_each = [0] * 12
    for record in kafka.read(topic):
        on_each[record.partition] += 1
    assert (status["phase"], status["partitions"], status["barrier"]) == ("sealed", 16, on_each)
    assert [(each["distance"], each["open"]) for each in status["groups"]] == [(880, False)]
    grow(topic, "--to", 24, "--partitioner", "elastic", *executing(grow, 600), status=1)
    assert grow.json(topic, "--abort")["groups"] == status["groups"]
    kafka.commit(topic, topic, on_each)
    assert [
        (each["distance"], each["open"]) for each in grow.json(topic, "--status")["groups"]
    ] == [(0, True)]
    # With nothing written since, only the record tells that the base is not 16.
    assert "base=12" in grow.json(topic, "--to", 24, "--partitioner", "elastic")["partitioner"]


def test_the_barrier_is_past_every_record_and_before_the_last_markers(kafka, keyway, grow):
    topic = kafka.create_topic(4)
    producer = kafka.producer(transactional_id=topic, retry_backoff_ms=5)
    producer.init_transactions(60)
    for partition, end in [(1, producer.commit_transaction), (2, producer.abort_transaction)]:
        producer.begin_transaction()
        kafka.write(topic, [{"value": "v", "partition": partition}], producer)
        end(60)
    producer.begin_transaction()
    kafka.write(topic, ["v"] * 3, producer)
    wait_until(lambda: kafka.ends(topic)[1:] == [2, 2, 0])
    assert grow.json(topic, *ELASTIC, *executing(grow, 6), "--yes")["barrier"] == [3, 1, 1, 0]
    producer.commit_transaction(60)
    # An audit ends although the last offset is a marker.
    audit = ["audit", "-b", kafka.bootstrap, "-t", topic, "--json"]
    wait_until(lambda: '"records":4' in keyway(*audit, status=None).stdout, 10)


def test_a_producer_on_the_old_count_is_reported(kafka, grow, topic):
    stale = kafka.producer(partitioner="murmur2_random")
    kafka.write(topic, keyed(1), stale)
    growing = grow.start(topic, *ELASTIC, *executing(grow, 6), "--yes", "--watch", "1500ms")
    await_message(growing, "sealed")
    kafka.write(topic, keyed(1000), stale)
    await_message(growing, "still on the old count of 12")
    growing.communicate()
    assert growing.returncode == 1
    found = grow.json(topic, "--status", "--partitioner", "elastic", status=1)["stragglers"]
    assert found["checked_records"] == 1000 and 200 < found["records_on_old_count"] < 300


def test_a_producer_without_the_hold_is_reported_and_release_opens_the_gates(kafka, grow, topic):
    growing = grow.start(topic, *ELASTIC, *executing(grow, 600), "--yes")
    await_message(growing, "added")
    kafka.write(topic, [{"key": "k", "value": "v", "partition": 15}])
    await_message(growing, "a producer without the hold")
    assert "cannot remove" in grow(topic, "--abort", status=1).stderr
    grow(topic, "--release")
    assert grow.phase(topic) == ("released", 16)
    assert "is released" in growing.communicate(timeout=30)[0]


def test_another_tool_can_add_the_partitions(kafka, grow, topic):
    growing = grow.start(topic, *ELASTIC, *executing(grow, 6), "--yes", "--external")
    await_message(growing, "your own tool")
    growing.kill()
    growing.communicate()
    growing = grow.start(topic, *ELASTIC, "--execute")
    await_message(growing, "your own tool")
    assert kafka.topics()[topic] == 12
    kafka.add_partitions(topic, 16)
    growing.communicate(timeout=60)
    assert growing.returncode == 0 and grow.phase(topic) == ("sealed", 16)


def record_growth(grow, topic, terms):
    name = "partitioner=elastic:base=12,function=murmur2"
    grow.record(topic, f"v=1 follows=-1 from=12 to=16 base=12 {terms} {name}")


@pytest.mark.parametrize("field", ["external=1", "request=1000"])
def test_partitions_that_come_late_delay_the_barrier(kafka, grow, topic, field):
    until = int(1000 * time.time())
    record_growth(grow, topic, f"phase=adding hold={until} refresh=1500 skew=0 delivery=0 {field}")
    kafka.add_partitions(topic, 16)
    status = grow.json(topic, *ELASTIC, "--execute", status=1)
    assert "too late" in status["problems"][0] and status["seal_at"] >= until + 1500


def test_a_changed_wait_holds_for_every_run(kafka, grow, topic):
    until = int(1000 * time.time())
    kafka.add_partitions(topic, 16)
    record_growth(grow, topic, f"phase=added added=1 hold={until} refresh=0 skew=0 delivery=600000")
    first = grow.start(topic, *ELASTIC, "--execute")
    await_message(first, "sealing at")
    second = grow.start(topic, *ELASTIC, "--execute", "--delivery-timeout", "30m")
    await_message(second, "sealing at")
    second.kill()
    second.communicate()
    assert grow.json(topic, "--status")["seal_at"] == until + 1_800_000
    await_message(first, datetime.fromtimestamp(until // 1000 + 1800, UTC).strftime("%H:%M:%S"))
    grow(topic, *ELASTIC, "--execute", "--delivery-timeout", 0)
    first.communicate(timeout=30)
    assert first.returncode == 0


def test_a_mistyped_time_can_be_corrected_once_the_partitions_are_there(grow, topic):
    mistyped = grow.start(topic, *ELASTIC, *executing(grow, 365 * 86400), "--yes")
    await_message(mistyped, "sealing at")
    meant = [*ELASTIC, *executing(grow, 1)]
    assert "add --force" in grow(topic, *meant, status=1).stderr
    assert grow.json(topic, *meant, "--force")["phase"] == "sealed"
    mistyped.communicate(timeout=30)
    note = grow.json(topic, "--status", "--partitioner", "murmur2")["notes"][0]
    assert "elastic:base=12,function=murmur2" in note


def test_a_count_that_another_tool_changes_is_reported(kafka, grow, topic):
    added = "phase=added added=1 hold=1000 refresh=0 skew=0 delivery=0"
    record_growth(grow, topic, added)
    assert "deleted and recreated" in grow.json(topic, "--status", status=1)["problems"][0]
    assert "end this growth with --abort" in grow(topic, *ELASTIC, "--execute", status=1).stderr
    grow(topic, "--abort")
    assert grow.phase(topic) == ("aborted", 12)

    early, larger, other = (kafka.create_topic(count) for count in (14, 20, 20))
    record_growth(grow, early, "phase=pending hold=1000")
    assert "with --to 14" in grow.json(early, "--status", status=1)["problems"][0]
    record_growth(grow, larger, added)
    status = grow.json(larger, *ELASTIC, "--execute", status=1)
    assert status["phase"] == "sealed" and "Another tool has added" in status["problems"][0]
    record_growth(grow, other, added)
    status = grow.json(other, "--to", 20, "--partitioner", "elastic", "--execute", status=1)
    assert (status["phase"], status["to"]) == ("sealed", 20) and "too late" in status["problems"][0]


def test_a_drain_waits_for_producers_and_for_each_group(kafka, grow, topic):
    kafka.commit(f"{topic}-given-up", topic, [0] * 12)
    kafka.commit(topic, topic, [0] * 12)
    flags = ["--to", 16, "--partitioner", "murmur2", "--execute", "--drain", "--yes"]
    growing = grow.start(topic, *flags, "--ignore-group", f"{topic}-given-up")
    await_message(growing, f"waiting for {topic} to commit")
    kafka.write(topic, keyed(1))
    await_message(growing, "records are still arriving")
    assert kafka.topics()[topic] == 12
    config = {"auto.commit.interval.ms": 100, "topic.metadata.refresh.interval.ms": 1500}
    consumer = Consumer({"bootstrap.servers": kafka.bootstrap, "group.id": topic, **config})
    consumer.subscribe([topic])
    records = []
    wait_until(lambda: records.extend(consumer.consume(2000, 0.05)) or growing.poll() is not None)
    assert (len(records), len(consumer.assignment())) == (1001, 16)
    consumer.close()
    assert "Start the producers" in " ".join(growing.communicate()[0].split())
    assert growing.returncode == 0


@pytest.mark.parametrize("is_seen", [True, False])
def test_a_drain_waits_for_a_kip_848_group_that_skipped_records(kafka, grow, topic, is_seen):
    config = {"group.id": topic, "group.protocol": "consumer", "auto.commit.interval.ms": 100}
    consumer = Consumer({"bootstrap.servers": kafka.bootstrap, **config})
    consumer.subscribe([topic])

    def has_read_a_new_record():
        kafka.write(topic, ["new"])
        return consumer.consume(100, 0.2)

    wait_until(has_read_a_new_record)
    ends = kafka.ends(topic)
    wait_until(lambda: consumer.poll(0.05) is None and kafka.committed(topic, topic)[0] == ends[0])
    # With a rack, only librdkafka connects, and Debian's cannot describe such a group.
    flags = ["--to", 16, "--partitioner", "murmur2", "--drain", "--metadata-refresh", "3s"]
    flags += [] if is_seen else ["-X", "client.rack=a"]
    group = grow.json(topic, *flags)["groups"][0]
    assert (group["lag"], group["uncommitted"]) == (0, sum(ends[1:]))
    assert group["members"] == (1 if is_seen else None)

    growing = grow.start(topic, *flags, "--execute", "--yes")
    await_message(growing, f"--to-latest --topic {topic}:1,2,3,4,5,6,7,8,9,10,11 ")
    skipped = [TopicPartition(topic, *each) for each in enumerate(ends)]
    consumer.commit(offsets=skipped, asynchronous=False)
    wait_until(lambda: consumer.poll(0.05) or growing.poll() is not None)
    errors = growing.communicate()[1]
    assert growing.returncode == 0 and "no member" not in errors
    assert ("--metadata-refresh to pass" in errors) != is_seen
    wait_until(
        lambda: consumer.poll(0.05) or len(consumer.assignment()) == 16, 0.5 if is_seen else 60
    )
    assert grow.json(topic, "--status")["groups"][0]["members"] == 1
    consumer.close()


def test_a_state_topic_that_forgets_is_refused(kafka, grow, topic):
    grow.state_topic = kafka.create_topic(1)
    done = grow(topic, *ELASTIC, *executing(grow, 60), "--yes", status=1)
    assert "retention.ms" in done.stderr and kafka.topics()[topic] == 12


def test_a_live_rehearsal_shows_the_harm_and_the_cure(kafka, keyway):
    before = kafka.topics()
    words = ["rehearse", "gen:zipf:keys=1e3,records=2e4", "--partitions", 12, "--to", 16, "--live"]
    bare, protected = keyway.json(*words, "--partitioner", "elastic", "-b", kafka.bootstrap)["runs"]
    assert not bare["protected"] and bare["out_of_order"] + bare["lost"] > 0
    assert (protected["records"], protected["lost"], protected["out_of_order"]) == (40_000, 0, 0)
    wait_until(lambda: not any("rehearsal" in name for name in kafka.topics().keys() - before))
    assert "give -b" in keyway(*words, status=2).stderr

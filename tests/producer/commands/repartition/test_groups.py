"""A group's offsets on the copy."""

import pytest
from confluent_kafka import Consumer
from support.broker import wait_until
from support.cases import long
from support.copying import COMMITTED, numbered_records, write_in_transactions
from support.growing import await_message

RECORDS = 20_000


def unread(kafka, group, topic):
    commits = kafka.committed(group, topic)
    return {r.value for r in kafka.read(topic, **COMMITTED) if r.offset >= commits[r.partition]}


def judge(kafka, group, topic):
    """Returns how many records the group would skip on the copy, and how many it would repeat."""
    before, after = unread(kafka, group, topic), unread(kafka, group, f"{topic}-copy")
    assert min(kafka.committed(group, f"{topic}-copy")) >= 0
    return len(before - after), len(after - before)


def running_member(kafka, group, topic):
    config = {"bootstrap.servers": kafka.bootstrap, "group.id": group, "log_level": 0}
    member = Consumer(config | {"auto.offset.reset": "earliest"})
    member.subscribe([topic])
    wait_until(lambda: member.poll(0.1))
    member.commit(asynchronous=False)
    return member


@pytest.mark.parametrize("times", ["rising", *long("equal", "by partition")])
@pytest.mark.parametrize("is_named_at_first", [True, False])
def test_a_group_that_is_behind_skips_nothing_and_repeats_little(
    kafka, copy, times, is_named_at_first
):
    records = numbered_records(RECORDS, keys=2000)
    if times == "equal":
        records = [each | {"timestamp": records[0]["timestamp"]} for each in records]
    if times == "by partition":
        records = [
            each | {"key": None, "partition": 12 * n // RECORDS} for n, each in enumerate(records)
        ]
    topic = copy.topic(12, records)
    kafka.commit(topic, topic, [end - end // 100 for end in kafka.ends(topic)])
    if not is_named_at_first:
        copy.execute(topic, 16)
    (group,) = copy.execute(topic, 16, "--group", topic)["groups"]
    assert judge(kafka, topic, topic) == (0, group["repeats"])
    assert group["unread"] == len(unread(kafka, topic, topic))
    if is_named_at_first:
        assert group["repeats"] == 0
    elif times != "by partition":
        assert group["repeats"] <= 0.05 * RECORDS


def test_a_drained_group_repeats_nothing_where_the_source_ends_in_markers(kafka, copy):
    topic = kafka.create_topic(12)
    write_in_transactions(kafka, topic, numbered_records(3000), 1000)
    last = {each.partition: each.offset for each in kafka.read(topic, **COMMITTED)}
    commits = {
        f"{topic}-exact": [last[at] + 1 for at in range(12)],
        f"{topic}-at the end": kafka.ends(topic),
        f"{topic}-uneven": [0, 5, 100, 100, 200],
    }
    for group, offsets in commits.items():
        kafka.commit(group, topic, offsets)
    done = copy.execute(topic, 4, *(word for group in commits for word in ("--group", group)))
    reported = {each["name"]: (0, each["repeats"]) for each in done["groups"]}
    assert {group: judge(kafka, group, topic) for group in commits} == reported
    for group in list(commits)[:2]:
        assert reported[group] == (0, 0)
        assert kafka.committed(group, f"{topic}-copy") == kafka.ends(f"{topic}-copy")


def test_a_running_group_stops_the_copy_unless_it_follows(kafka, copy):
    topic = copy.topic(3, numbered_records(300))
    assert "has no committed offset" in copy.refusal(topic, 5, "--group", "mistyped")
    member = running_member(kafka, topic, topic)
    assert "is running" in copy.refusal(topic, 5, "--group", topic)
    assert f"{topic}-copy" not in kafka.topics()
    assert "is running" in copy.refusal(topic, 5, "--group", topic, "--follow", "--timeout", "1s")

    following = copy.start(topic, 5, "--group", topic, "--follow")
    await_message(following, "to stop")
    member.close()
    assert following.wait(60) == 0 and judge(kafka, topic, topic)[0] == 0

    # The same command must not take a group back once it has gone on.
    ends = kafka.ends(f"{topic}-copy")
    kafka.commit(topic, f"{topic}-copy", ends)
    assert copy.execute(topic, 5, "--group", topic)["groups"][0]["repeats"] is None
    assert kafka.committed(topic, f"{topic}-copy") == ends

    kafka.commit(f"{topic}-lost", topic, [1000] * 3)
    assert "past the end" in copy.refusal(topic, 5, "--group", f"{topic}-lost")


def test_a_group_that_was_rewound_is_moved_again_unless_it_has_gone_on(kafka, copy):
    topic = copy.topic(3, numbered_records(2000))
    for offsets in (kafka.ends(topic), [300] * 3):
        kafka.commit(topic, topic, offsets)
        (group,) = copy.execute(topic, 2, "--group", topic)["groups"]
        assert judge(kafka, topic, topic) == (0, group["repeats"])
    kafka.commit(topic, f"{topic}-copy", kafka.ends(f"{topic}-copy"))
    kafka.commit(topic, topic, [100] * 3)
    assert "have now gone back" in copy.refusal(topic, 2, "--group", topic)

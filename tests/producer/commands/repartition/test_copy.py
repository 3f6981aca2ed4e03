"""What a copy keeps: records, settings and compression, also when it follows or is stopped."""

import json
import re
import signal
import time
from collections import Counter

import pytest
from confluent_kafka.admin import ConfigResource
from support.broker import wait_until
from support.copying import (
    COMMITTED,
    UNCOMMITTED,
    java_home,
    librdkafka_home,
    numbered_records,
    odd_records,
    write_in_transactions,
)
from support.growing import await_message

FETCHERS = ["direct", "librdkafka"]


def settings_of(kafka, topic):
    resource = ConfigResource("topic", topic)
    entries = kafka.admin.describe_configs([resource])[resource].result(30)
    return {name: (entry.value, entry.is_default) for name, entry in entries.items()}


def stored_bytes(kafka, topic):
    return sum(log.stat().st_size for log in kafka.directory.glob(f"data/{topic}-[0-9]*/*.log"))


def test_a_plan_predicts_the_copy_and_changes_nothing(kafka, copy):
    topic = copy.topic(12, numbered_records(3000, size=100), partitioner="consistent")
    kafka.commit(topic, topic, [10] * 12)
    before = kafka.topics()
    plan = json.loads(copy(topic, 5, "--json", "--rate", "1KiB").stdout)
    text = " ".join(copy(topic, 5, "--group", topic).stdout.split())
    assert kafka.topics() == before

    records = kafka.read(topic)
    loads = Counter(librdkafka_home(each.key, 5) for each in records)
    assert (plan["partitioner"], plan["records"]) == ("crc32", 3000)
    assert plan["after"]["records_per_partition"] == [loads[at] for at in range(5)]
    assert plan["bytes"] == pytest.approx(sum(len(r.key + r.value) for r in records), abs=1)
    assert plan["seconds"] == pytest.approx(1.25 * plan["bytes"] / 1024, rel=0.01)
    assert plan["groups"] == [{"name": topic, "members": 0, "lag": 2880, "is_moved": False}]
    assert any("--group does not name" in each for each in plan["cautions"])
    assert "--group does not name" not in text
    assert "cannot keep offsets" in text and "Nothing was changed" in text


@pytest.mark.parametrize("fetcher", FETCHERS)
def test_keeps_every_byte_and_ends_with_the_sources_settings(kafka, copy, fetcher):
    config = {"retention.ms": "7200000", "message.timestamp.before.max.ms": "4000000"}
    topic = kafka.create_topic(12, config=config | {"segment.ms": "987654"})
    keyless = [{"value": str(n), "partition": 7} for n in range(50)]
    empty = [{"key": b"", "value": b"", "partition": 3}] * 3
    write_in_transactions(kafka, topic, odd_records(4000) + keyless + empty, 900)
    # The source would now refuse its own records, as a topic with old records does.
    kafka.configure("topic", topic, {"message.timestamp.before.max.ms": "1000"})
    ends = kafka.ends(topic)

    done = copy.execute(topic, 16, "--fetcher", fetcher)
    copied = copy.require_same_histories(topic, 16)
    assert (done["records"], done["aborted_records"], done["split_keys"]) == (4053, 0, 0)
    assert len(kafka.read(f"{topic}-copy", **UNCOMMITTED)) == len(copied)
    assert settings_of(kafka, f"{topic}-copy") == settings_of(kafka, topic)
    assert kafka.ends(topic) == ends
    again = copy.execute(topic, 16, "--fetcher", fetcher)
    assert (again["records"], again["earlier_records"]) == (4053, 4053)
    assert len(kafka.read(f"{topic}-copy", **UNCOMMITTED)) == 4053


def test_keeps_append_times_and_an_empty_topic_is_a_copy_too(kafka, copy):
    config = {"message.timestamp.type": "LogAppendTime"}
    topic = copy.topic(3, numbered_records(100), config)
    time.sleep(0.1)
    assert any("CreateTime" in each for each in copy.execute(topic, 2)["cautions"])
    copy.require_same_histories(topic, 2)
    assert settings_of(kafka, f"{topic}-copy")["message.timestamp.type"][0] == "LogAppendTime"
    assert copy.execute(empty := copy.topic(2), 3)["records"] == 0
    assert settings_of(kafka, f"{empty}-copy") == settings_of(kafka, empty)


@pytest.mark.parametrize("codec", ["gzip", "snappy", "lz4", "zstd"])
def test_compresses_as_the_source_does(kafka, copy, codec):
    records = numbered_records(2000, size=500) + numbered_records(1, size=3_000_000)
    topic = copy.topic(2, records, compression_type=codec, message_max_bytes=4_000_000)
    copy.execute(topic, 3)
    copy.require_same_histories(topic, 3)
    assert stored_bytes(kafka, f"{topic}-copy") < 1.5 * stored_bytes(kafka, topic) < 500_000


def test_keeps_to_its_rate_and_ctrl_c_leaves_no_aborted_record(kafka, copy):
    topic = copy.topic(4, numbered_records(3000, size=1000))
    start = time.monotonic()
    running = copy.start(topic, 6, "--rate", "1MiB")
    wait_until(lambda: copy.offsets_written(topic) > 1500)
    assert time.monotonic() - start > 1
    running.send_signal(signal.SIGINT)
    assert running.wait(30) == -signal.SIGINT and "run it again" in running.stderr.read()
    done = copy.execute(topic, 6)
    assert 1500 <= done["earlier_records"] < 3000 and done["aborted_records"] == 0
    copy.require_same_histories(topic, 6)


@pytest.mark.parametrize("fetcher", ["direct", pytest.param("librdkafka", marks=pytest.mark.long)])
def test_a_second_run_fences_the_first(copy, fetcher):
    topic = copy.topic(4, numbered_records(4000, size=100))
    first = copy.start(topic, 6, "--rate", "20KiB", "--fetcher", fetcher)
    wait_until(lambda: copy.offsets_written(topic) > 200)
    # A run with other flags must leave the first run alone.
    assert "is a copy with the partitioner murmur2" in copy.refusal(
        topic, 6, "--partitioner", "xxh3"
    )
    assert first.poll() is None
    assert copy.execute(topic, 6, "--fetcher", fetcher)["records"] == 4000
    assert first.wait(60) == 1 and "has been fenced" in first.stderr.read()
    copy.require_same_histories(topic, 6)


def test_follows_a_live_topic_and_waits_for_an_open_transaction(kafka, copy):
    topic = copy.topic(4, numbered_records(2000))
    running = copy.start(topic, 7, "--follow", "--watch", "2s")
    await_message(running, "caught up")
    for first in range(2000, 2500, 100):
        copy.write(topic, numbered_records(100, first=first))
        wait_until(lambda first=first: copy.offsets_written(topic) >= first + 100)
    slow = kafka.producer(transactional_id=topic, partitioner="murmur2_random")
    slow.init_transactions(60)
    slow.begin_transaction()
    kafka.write(topic, numbered_records(10, first=2500), slow)
    await_message(running, "an open transaction")
    slow.commit_transaction(60)
    assert json.loads(running.communicate(timeout=60)[0])["records"] == 2510
    copy.require_same_histories(topic, 7)


def test_a_finished_copy_takes_later_records_until_it_is_in_use(kafka, copy):
    topic = copy.topic(3, numbered_records(100), {"cleanup.policy": "compact"})
    copy.execute(topic, 5)
    copy.write(topic, numbered_records(100, first=100))
    assert copy.execute(topic, 5)["records"] == 200
    copy.require_same_histories(topic, 5)
    assert settings_of(kafka, f"{topic}-copy") == settings_of(kafka, topic)

    copy.write(f"{topic}-copy", numbered_records(1, first=200))
    assert copy.execute(topic, 5)["records"] == 200
    copy.write(topic, numbered_records(1, first=201, age_ms=9_000_000))
    kafka.commit(topic, topic, [0] * 3)
    done = copy.execute(topic, 5, "--group", topic, status=1)
    assert done["records_left_behind"] == 1 and kafka.committed(topic, f"{topic}-copy") == [0] * 5
    printed = copy.keyway(*done["problems"][0].partition(": keyway ")[2].split()).stdout
    assert json.loads(printed)["value"] == "201"
    assert len(kafka.read(f"{topic}-copy", **COMMITTED)) == 201


def test_a_deleted_copy_begins_again_with_other_flags(kafka, copy):
    topic = copy.topic(3, numbered_records(300))
    copy.execute(topic, 5, "--partitioner", "crc32")
    kafka.admin.delete_topics([f"{topic}-copy"])[f"{topic}-copy"].result(30)
    wait_until(lambda: f"{topic}-copy" not in kafka.topics())
    assert copy.execute(topic, 8)["earlier_records"] == 0
    copy.require_same_histories(topic, 8, java_home)


def test_the_target_keeps_whatever_the_source_keeps(kafka, copy):
    topic = copy.topic(4, numbered_records(400, size=1000), {"retention.ms": "-1"})
    own = {"cleanup.policy": "compact", "retention.ms": "1000", "segment.ms": "123456"}
    kafka.create_topic(2, f"{topic}-copy", own)
    assert any("segment.ms" in each for each in copy.execute(topic, 2)["cautions"])
    settings = settings_of(kafka, f"{topic}-copy")
    assert [settings[name][0] for name in own] == ["delete", "-1", "123456"]

    kafka.configure("topic", topic, {"retention.bytes": "150000"})
    flags = ["--into", f"{topic}-narrow"]
    needed = re.search(r"Raise it to (\d+)", copy.refusal(topic, 1, *flags))[1]
    kafka.configure("topic", topic, {"retention.bytes": needed})
    copy.execute(topic, 1, *flags)
    assert 150_000 < stored_bytes(kafka, f"{topic}-narrow") < int(needed)

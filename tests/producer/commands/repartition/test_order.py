"""Keys that lie on several partitions, and compacted topics."""

import time
from collections import defaultdict

import pytest
from support.broker import wait_until
from support.copying import COMMITTED, java_home, numbered_records

CLEANING = {"cleanup.policy": "compact", "segment.ms": "100", "min.cleanable.dirty.ratio": "0.0"}


def is_in_order(records):
    by_key = defaultdict(list)
    for each in records:
        by_key[each.key].append(int(each.value))
    return all(numbers == sorted(set(numbers)) for numbers in by_key.values())


def split_keys(records):
    places = {(each.key, each.partition) for each in records}
    return len(places) - len({key for key, _ in places})


def table_of(records):
    """This is what a plain reader ends with, whichever partition it reads first."""
    tables = []
    for direction in (1, -1):
        in_turn = sorted(records, key=lambda each: direction * each.partition)
        last = {each.key: each.value for each in in_turn}
        tables.append({key: value for key, value in last.items() if value and key[:3] == b"key"})
    return tables[0] if tables[0] == tables[1] else None


def compact(kafka, topic, is_done):
    """The cleaner works only on segments that have been rolled."""
    rolling = [{"key": "roll", "value": "0", "partition": p} for p in range(kafka.topics()[topic])]

    def is_compacted():
        kafka.write(topic, rolling)
        time.sleep(0.2)
        return is_done([each for each in kafka.read(topic) if each.key != b"roll"])

    wait_until(is_compacted, 120)


def test_mixed_writers_are_ordered_by_timestamp_however_their_batches_came(kafka, copy):
    records = numbered_records(6000, keys=499)
    topic = copy.topic(12, records[::2])
    copy.write(topic, records[1::2], partitioner="consistent")
    done = copy.execute(topic, 12, "--partitioner", "murmur2")
    source, copied = kafka.read(topic), kafka.read(f"{topic}-copy")
    assert done["split_keys"] == done["keys_ordered_by_timestamp"] == split_keys(source) > 400
    assert len(copied) == 6000 and split_keys(copied) == 0
    # Two records from one partition stay as they were, whatever their timestamps.
    apart = {each.key for each in source if java_home(each.key, 12) != each.partition}
    assert is_in_order([each for each in copied if each.key in apart])

    # In small transactions, a key's later records cannot wait for its earlier ones.
    slow = copy(topic, 12, "--execute", "--rate", "64KiB", "--into", f"{topic}-slow", status=1)
    assert "too far from the order of time" in slow.stderr and "Start the" not in slow.stdout
    assert not is_in_order([each for each in kafka.read(f"{topic}-slow") if each.key in apart])


def test_a_barrier_gives_the_order_even_against_the_timestamps(kafka, copy, grow):
    topic = copy.topic(12, numbered_records(3000))
    grow(topic, "--to", 16, "--partitioner", "murmur2", "--drain", "--execute", "--yes")
    copy.write(topic, numbered_records(3000, first=3000, age_ms=7_200_000))
    flags = ["--state-topic", grow.state_topic, "--partitioner", "murmur2"]
    first = copy.start(topic, 4, *flags, "--rate", "8KiB")
    wait_until(lambda: copy.offsets_written(topic) > 700)
    first.kill()
    done = copy.execute(topic, 4, *flags)
    assert done["split_keys"] == split_keys(kafka.read(topic)) > 300
    assert done["keys_ordered_by_timestamp"] == 0 < done["earlier_records"]
    copied = kafka.read(f"{topic}-copy", **COMMITTED)
    assert len(copied) == 6000 and is_in_order(copied)

    grow.record(other := copy.topic(2), "v=1 follows=-1 phase=pending from=2 to=4")
    assert "a growth of topic" in copy.refusal(other, 4, *flags)


def grown_in_place(kafka, copy):
    """Of 600 keys, a third are changed after the growth, and a third are deleted."""
    topic = copy.topic(4, numbered_records(1200, keys=600), {"cleanup.policy": "compact"})
    kafka.add_partitions(topic, 6)
    later = numbered_records(400, keys=600, first=1200)
    copy.write(topic, later[:200] + [each | {"value": None} for each in later[200:]])
    kept = {n: 1200 + n for n in range(200)} | {n: 600 + n for n in range(400, 600)}
    return topic, {f"key-{n}".encode(): str(value).encode() for n, value in kept.items()}


def moved_among(numbers):
    keys = (f"key-{n}".encode() for n in numbers)
    return sum(java_home(key, 4) != java_home(key, 6) for key in keys)


def test_repairs_a_compacted_topic_that_was_grown_in_place(kafka, copy):
    topic, truth = grown_in_place(kafka, copy)
    assert table_of(kafka.read(topic)) != truth
    kafka.configure("topic", topic, CLEANING)
    done = copy.execute(topic, 8)
    assert done["keys_only_on_former_partition"] == moved_among(range(400, 600))
    assert table_of(kafka.read(f"{topic}-copy")) == truth
    compact(kafka, f"{topic}-copy", lambda records: len(records) <= 600)
    assert table_of(kafka.read(f"{topic}-copy")) == truth


def test_counts_the_keys_whose_tombstones_may_be_gone(kafka, copy):
    topic, _ = grown_in_place(kafka, copy)
    kafka.configure("topic", topic, CLEANING | {"delete.retention.ms": "1"})
    compact(kafka, topic, lambda records: all(each.value for each in records))
    kafka.configure("topic", topic, {"delete.retention.ms": None})
    done = copy.execute(topic, 8, "--from-partitioner", "murmur2")
    assert done["keys_only_on_former_partition"] == moved_among(range(200, 600))
    assert any("may have been deleted" in each for each in done["notes"])


def test_stops_if_compaction_may_have_hidden_a_tombstone(kafka, copy):
    config = CLEANING | {"delete.retention.ms": "1"}
    topic = copy.topic(1, numbered_records(2000, keys=2000, size=100), config)
    first = copy.start(topic, 2, "--rate", "8KiB")
    wait_until(lambda: copy.offsets_written(topic) > 100)
    first.kill()
    copy.write(topic, [{"key": "key-0", "value": None}])
    compact(kafka, topic, lambda records: b"key-0" not in {each.key for each in records})
    for _ in range(2):
        assert "compaction has overtaken the copy" in copy.refusal(topic, 2)


@pytest.mark.long
def test_a_streams_join_over_two_copies_misses_nothing(kafka, copy, traffic, tmp_path):
    table = copy.topic(12, numbered_records(1000, keys=1000), partitioner="consistent")
    later = int(1000 * time.time())
    lookups = [{"key": f"e-{n}", "value": f"key-{n}", "timestamp": later} for n in range(1000)]
    events = copy.topic(6, [each | {"partition": -1} for each in lookups])
    for topic in (events, table):
        copy.execute(topic, 16, "--partitioner", "murmur2")
    joined = kafka.create_topic(1)
    words = [f"{events}-copy", f"{table}-copy", joined, tmp_path]
    traffic.start_streams("JoinByValue", f"{table}-app", *words)
    wait_until(lambda: kafka.ends(joined) == [1000], 120)
    assert {each.value for each in kafka.read(joined)} == {b"hit"}

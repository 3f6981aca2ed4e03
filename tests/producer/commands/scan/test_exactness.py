"""A scan beside one plain consumer, on every kind of partition."""

import json
import random
import signal
import time

import pytest
from support.broker import wait_until
from support.cases import long

FETCHERS = ["direct", "librdkafka"]
# Many fetches for each slice, most of which start inside a batch.
SMALL_FETCHES = ["-X", "max.partition.fetch.bytes=4000"]


def as_printed(record):
    def text(data):
        return None if data is None else data.decode()

    place = {name: getattr(record, name) for name in ("partition", "offset", "timestamp")}
    return {**place, "key": text(record.key), "value": text(record.value)}


def numbered(count, start=0, size=20):
    return [
        {"key": f"k{n}", "value": f"{n} " + "x" * (n % size)} for n in range(start, start + count)
    ]


def plain(kafka, codec="none"):
    topic = kafka.create_topic(3)
    odd = [{"key": None, "value": ""}, {"key": "", "value": None}, {"value": 'é\n\x1b"😀' * 40_000}]
    records = [{**record, "partition": n % 2} for n, record in enumerate(numbered(3000) + odd)]
    kafka.write(topic, records, kafka.producer(compression_type=codec, batch_num_messages=170))
    return topic


def compacted(kafka):
    eager = {"min.cleanable.dirty.ratio": "0.001", "segment.ms": "100", "delete.retention.ms": "1"}
    topic = kafka.create_topic(1, config={"cleanup.policy": "compact", **eager})
    keys = [n if n % 700 < 5 else "often" for n in range(5000)]
    records = [{"key": str(key), "value": "v"} for key in keys]
    kafka.write(topic, records, kafka.producer(compression_type="lz4", batch_num_messages=100))

    def is_compacted():
        kafka.write(topic, [{"key": "often", "value": "later"}])
        time.sleep(0.2)
        return len(kafka.read(topic)) < 200

    wait_until(is_compacted)
    return topic


def transactional(kafka, leaves_open=False):
    """Two producers interleave commits and aborts. The last offset is an abort's marker."""
    topic = kafka.create_topic(1)
    producers = [kafka.producer(transactional_id=f"{topic}-{n}", retry_backoff_ms=5) for n in "ab"]
    draws = random.Random(5)
    for producer in producers:
        producer.init_transactions(60)
    for turn in range(6):
        for producer in producers:
            producer.begin_transaction()
        for producer in producers * 2:
            kafka.write(topic, numbered(draws.randrange(1, 300), turn), producer)
        for at, producer in enumerate(producers):
            aborts = turn == 5 or (turn + at) % 3 == 0
            (producer.abort_transaction if aborts else producer.commit_transaction)(60)
    if leaves_open:
        producers[0].begin_transaction()
        kafka.write(topic, numbered(7), producers[0])
        kafka.write(topic, numbered(3))
    return topic


def beheaded(kafka, kept=1766):
    topic = kafka.create_topic(1)
    kafka.write(topic, numbered(3000))
    kafka.delete_before(topic, 3000 - kept)
    return topic


def tiny(kafka):
    topic = kafka.create_topic(1, config={"message.timestamp.type": "LogAppendTime"})
    kafka.write(topic, [{"value": "a", "timestamp": 5}, {"value": "b", "timestamp": 9}])
    return topic


KINDS = {
    **{
        codec: lambda k, c=codec: plain(k, c) for codec in ("none", "gzip", "snappy", "lz4", "zstd")
    },
    "compacted": compacted,
    "transactional": transactional,
    "open-transaction": lambda kafka: transactional(kafka, leaves_open=True),
    "head-deleted": beheaded,
    "all-deleted": lambda kafka: beheaded(kafka, kept=0),
    "empty": lambda kafka: kafka.create_topic(2),
    "two-records": tiny,
}


def in_order(matches):
    return sorted(matches, key=lambda match: (match["partition"], match["offset"]))


@pytest.mark.parametrize("kind", KINDS)
def test_every_slicing_gives_what_one_consumer_gets(kafka, scan, kind):
    topic = KINDS[kind](kafka)
    consumed = in_order(map(as_printed, kafka.read(topic)))
    assert bool(consumed) == (kind not in ("empty", "all-deleted"))
    for fetcher in FETCHERS:
        for slices in (1, 3, 10, 64):
            flags = ["--fetcher", fetcher, "--slices", slices, *SMALL_FETCHES * (slices == 3)]
            found = (
                scan(topic, *flags, "--ordered") if slices == 10 else in_order(scan(topic, *flags))
            )
            # The cleaner may still be at work.
            assert found == consumed or found == in_order(map(as_printed, kafka.read(topic))), flags


def test_an_open_transaction_is_noted_and_can_be_read(kafka, scan):
    topic = transactional(kafka, leaves_open=True)
    assert "a transaction is still open" in scan.run(topic, "--count").stderr
    everything = kafka.read(topic, **{"isolation.level": "read_uncommitted"})
    found = scan(topic, "--ordered", "-X", "isolation.level=read_uncommitted")
    assert found == list(map(as_printed, everything))


LARGE = 40_000


def large_topic(kafka):
    """About 20 MB, which is several fetches for each slice."""
    topic = kafka.create_topic(1)
    kafka.write(topic, numbered(LARGE, size=1000))
    return topic


@pytest.fixture(scope="module")
def large(kafka):
    return large_topic(kafka)


def finish(process, start=b""):
    output, errors = process.communicate(timeout=120)
    lines = (start + output).splitlines()
    return [json.loads(line)["offset"] for line in lines], errors.decode()


@pytest.mark.parametrize("slices", [[3], *long([1, 10, 64])], ids=str)
def test_a_restart_of_the_broker_loses_nothing_and_later_records_are_left(kafka, scan, slices):
    topic = large_topic(kafka)
    choices = [["--fetcher", f, "--slices", k, *SMALL_FETCHES] for f in FETCHERS for k in slices]
    running = [scan.start(topic, *flags) for flags in choices]
    starts = [process.stdout.read(1) for process in running]
    kafka.write(topic, numbered(10))
    kafka.stop()
    starts = [
        start + each.stdout.read(1 << 20) for start, each in zip(starts, running, strict=True)
    ]
    assert all(process.poll() is None for process in running)
    kafka.start()
    for process, start in zip(running, starts, strict=True):
        offsets, errors = finish(process, start)
        assert process.returncode == 0, errors
        assert sorted(offsets) == list(range(LARGE))


@pytest.mark.parametrize("fetcher", FETCHERS)
def test_what_retention_takes_is_reported_and_the_rest_is_read(kafka, scan, fetcher):
    topic = large_topic(kafka)
    process = scan.start(topic, "--slices", 1, "--fetcher", fetcher)
    start = process.stdout.read(1)
    kafka.delete_before(topic, 35_000)
    offsets, errors = finish(process, start)
    gap = offsets.index(35_000)
    assert offsets == [*range(gap), *range(35_000, LARGE)]
    assert process.returncode == 1
    assert f"partition 0, offsets {gap} to 34999: deleted before it was read" in errors
    assert f"{len(offsets):,} records read" in errors.splitlines()[-1]
    assert "1 range not read" in errors.splitlines()[-1]


@pytest.mark.parametrize("fetcher", FETCHERS)
def test_a_deleted_topic_ends_the_scan_as_incomplete(kafka, scan, fetcher):
    topic = large_topic(kafka)
    process = scan.start(topic, "--slices", 1, "--timeout", "2s", "--fetcher", fetcher)
    start = process.stdout.read(1)
    kafka.admin.delete_topics([topic])[topic].result(30)
    wait_until(lambda: topic not in kafka.topics())
    offsets, errors = finish(process, start)
    assert process.returncode == 1
    assert f"offsets {len(offsets)} to {LARGE - 1}" in errors


@pytest.mark.parametrize("order", [[], ["--ordered"]])
def test_a_killed_scan_resumes_with_no_match_lost(scan, large, tmp_path, order):
    path = tmp_path / "progress.json"
    flags = ["--checkpoint", path, "--slices", 4, *order]
    process = scan.start(large, *flags)
    output = b""
    while not (path.exists() and json.loads(path.read_text())["matched"] > 0):
        output += process.stdout.read(1 << 16)
        time.sleep(0.02)
    process.kill()
    output += process.communicate()[0]
    before = [json.loads(line)["offset"] for line in output.split(b"\n")[:-1]]
    done = scan.run(large, *flags)
    after = [json.loads(line)["offset"] for line in done.stdout.splitlines()]
    assert 0 < len(after) < LARGE
    assert set(before) | set(after) == set(range(LARGE))
    assert f"{LARGE:,} records read" in done.stderr
    assert scan(large, *flags) == []


def test_ctrl_c_leaves_a_checkpoint_that_repeats_nothing(scan, large, tmp_path):
    flags = ["--checkpoint", tmp_path / "progress.json", "--ordered"]
    process = scan.start(large, *flags)
    output = process.stdout.read(1)
    process.send_signal(signal.SIGINT)
    for _ in range(20):
        output += process.stdout.read(1 << 16)
        time.sleep(0.02)
    before, errors = finish(process, output)
    assert process.returncode == -signal.SIGINT
    assert "incomplete" in errors.splitlines()[-1]
    assert before + scan.offsets(large, *flags[:2]) == list(range(LARGE))


def test_a_checkpoint_is_refused_and_kept_if_it_is_not_this_scans(scan, kafka, large, tmp_path):
    path = tmp_path / "progress.json"
    assert scan.run(large, "--checkpoint", path, "--count").stdout == f"{LARGE}\n"
    saved = path.read_text()
    assert scan.run(large, "--checkpoint", path, "--count").stdout == f"{LARGE}\n"
    for text, topic, flags, cause in [
        (saved, large, ["--contains", "7"], "another search"),
        (saved, kafka.create_topic(1), [], f"belongs to topic {large}"),
        (saved.replace('"version":1', '"version":2'), large, [], "Use a newer keyway"),
        (saved[:40], large, [], "cut short"),
        (saved.replace('"unread":[]', '"unread":[[0,9,3]]'), large, [], "damaged"),
    ]:
        path.write_text(text)
        assert cause in scan.run(topic, "--checkpoint", path, "--count", *flags, status=2).stderr
        assert path.read_text() == text


def test_shards_divide_a_topic_even_if_they_saw_other_bounds(scan, large):
    bounds = [[], ["--from", 777], ["--until", 39_001]]
    shards = [scan.offsets(large, "--shard", f"{n + 1}/3", *bounds[n]) for n in range(3)]
    common = sorted(offset for shard in shards for offset in shard if 777 <= offset < 39_001)
    assert common == list(range(777, 39_001))
    assert all(0.3 < len(shard) / LARGE < 0.36 for shard in shards)


def test_a_closed_pipe_ends_it_quietly(scan, large):
    process = scan.start(large)
    process.stdout.read(1)
    process.stdout.close()
    assert process.wait(30) == -signal.SIGPIPE
    assert process.stderr.read() == b""


def test_it_joins_no_group_and_commits_nothing(kafka, scan, large):
    def groups():
        return {each.group_id for each in kafka.admin.list_consumer_groups().result(30).valid}

    before = groups()
    for fetcher in FETCHERS:
        scan.run(large, "--count", "--fetcher", fetcher, "-X", "group.id=not-to-be-joined")
    assert groups() <= before


@pytest.mark.parametrize("fetcher", FETCHERS)
def test_a_batch_damaged_on_disk_is_reported_and_the_rest_is_read(kafka, scan, fetcher):
    topic = kafka.damaged_topic()
    done = scan.run(topic, "--fetcher", fetcher, "--slices", 1, status=1)
    assert [json.loads(line)["offset"] for line in done.stdout.splitlines()] == [0, 1, 4, 5]
    assert "partition 0, offsets 2 to 3: " in done.stderr
    assert scan.offsets(topic, "--fetcher", fetcher, "--first", "--from", 2, status=1) == [4]

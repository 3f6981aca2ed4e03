"""A topic that is deleted, recreated and refilled while it is being read."""

import contextlib
import json
import signal
import subprocess
import time

import pytest
from confluent_kafka import TopicCollection
from support.broker import wait_until
from support.reading import WAYS

# More than librdkafka fetches ahead.
RECORDS = 20_000
WRITTEN = int(time.time() * 1000)


def fill(kafka, topic, word, count=RECORDS):
    """With the same timestamps each time, as a replay has, so that only contents differ."""
    values = (f"{word} {n} " + "x" * 1000 for n in range(count))
    kafka.write(topic, [{"value": value, "timestamp": WRITTEN} for value in values])


def recreate(kafka, topic, count=RECORDS, partitions=1):
    kafka.admin.delete_topics([topic])[topic].result(30)
    wait_until(lambda: topic not in kafka.topics())
    kafka.create_topic(partitions, topic)
    # The usual writer would go on with the deleted topic's sequence numbers.
    kafka._connect(kafka.bootstrap)
    fill(kafka, topic, "new", count)


@pytest.fixture
def topic(kafka):
    name = kafka.create_topic(1)
    fill(kafka, name, "old")
    return name


def interrupt(scan, topic, *flags):
    """Leaves a checkpoint partway, and returns the offsets that were printed."""
    process = scan.start(topic, "--ordered", *flags)
    output = process.stdout.read(1)
    process.send_signal(signal.SIGINT)
    for _ in range(20):
        output += process.stdout.read(1 << 16)
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(0.02)
    output += process.communicate(timeout=60)[0]
    assert process.returncode == -signal.SIGINT
    return [json.loads(line)["offset"] for line in output.splitlines()]


def without_identity(path):
    """Version 1 of the format does not require the id."""
    stored = json.loads(path.read_text())
    path.write_text(json.dumps({k: v for k, v in stored.items() if k != "topic_id"}))


@pytest.mark.parametrize("refill", [RECORDS, 10])
def test_during_a_scan(kafka, scan, topic, refill):
    small = ["--slices", 1, "--timeout", "10s"]
    running = {way: scan.start(topic, *small, *flags) for way, flags in WAYS.items()}
    for process in running.values():
        process.stdout.read(1)
    recreate(kafka, topic, refill)
    for way, process in running.items():
        output, errors = process.communicate(timeout=120)
        assert process.returncode == 1, way
        assert b"recreated" in errors, way
        assert b"incomplete" in errors.splitlines()[-1]
        assert way != "direct" or b'"new ' not in output


def test_between_a_checkpoint_and_its_resume(kafka, scan, topic, tmp_path):
    runs = [["--checkpoint", tmp_path / way, *flags] for way, flags in WAYS.items()]
    for flags in runs:
        interrupt(scan, topic, *flags)
    recreate(kafka, topic)
    for flags in runs:
        saved = flags[1].read_text()
        done = scan.run(topic, *flags, status=1)
        assert "deleted and recreated" in done.stderr and done.stdout == ""
        assert flags[1].read_text() == saved


@pytest.mark.parametrize("way", WAYS)
def test_the_same_topic_raises_no_alarm_though_it_has_grown(kafka, scan, topic, tmp_path, way):
    flags = ["--checkpoint", tmp_path / "progress", *WAYS[way]]
    before = interrupt(scan, topic, *flags)
    kafka.add_partitions(topic, 2)
    fill(kafka, topic, "later", 10)
    done = scan.run(topic, "--ordered", *flags)
    after = [json.loads(line)["offset"] for line in done.stdout.splitlines()]
    assert before + after == list(range(RECORDS))
    assert "recreated" not in done.stderr


def test_the_id_is_the_one_that_kafka_gives(kafka, scan, topic, tmp_path):
    scan.run(topic, "--count", "--checkpoint", tmp_path / "progress")
    described = kafka.admin.describe_topics(TopicCollection([topic]))[topic].result(30)
    expected = str(described.topic_id).translate(str.maketrans("+/", "-_"))
    assert json.loads((tmp_path / "progress").read_text())["topic_id"] == expected


def test_a_checkpoint_with_no_id_opens_and_says_what_is_not_checked(kafka, scan, topic, tmp_path):
    path = tmp_path / "progress"
    before = interrupt(scan, topic, "--checkpoint", path)
    without_identity(path)
    saved = path.read_text()
    done = scan.run(topic, "--ordered", "--checkpoint", path)
    assert len(before) + len(done.stdout.splitlines()) == RECORDS
    assert "cannot check that the topic was not recreated" in done.stderr

    path.write_text(saved)
    recreate(kafka, topic, 10)
    assert "now ends at 10" in scan.run(topic, "--checkpoint", path, status=1).stderr


def test_a_landmark_that_retention_took_is_no_alarm(kafka, scan, topic, tmp_path):
    flags = ["--count", "--checkpoint", tmp_path / "progress", *WAYS["librdkafka-alone"]]
    scan.run(topic, *flags)
    kafka.delete_before(topic, RECORDS)
    done = scan.run(topic, *flags)
    assert done.stdout == f"{RECORDS}\n"
    assert "cannot check that the topic was not recreated" in done.stderr

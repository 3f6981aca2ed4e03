"""produce and rehearse, mostly on real Kafka."""

import json
import os
import pty
import re
import signal
import socket
import subprocess
import time
from collections import Counter

import pytest
from confluent_kafka import Consumer, KafkaException, TopicPartition
from support import KEYWAY
from support.broker import wait_until

GROW = ["--partitions", "3", "--to", "5"]


def start_rehearsal(kafka, *arguments):
    """Returns once its scratch topic has records."""
    command = [KEYWAY, "rehearse", *arguments, *GROW, "-b", kafka.bootstrap, "--json"]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    topic = re.search(r"keyway-rehearsal-\w+", process.stderr.readline())[0]
    wait_until(lambda: topic in kafka.topics())
    wait_until(lambda: stored(kafka, topic) > 0)
    return process, topic


def placements(result):
    before, after = result["results"]
    moves = [after[field] for field in ("moved_keys", "moved_records", "moved_keys_between_old")]
    return before["records_per_partition"], after["records_per_partition"], moves


def stored(kafka, topic):
    consumer = Consumer(
        {"bootstrap.servers": kafka.bootstrap, "group.id": "unused", "log_level": 0}
    )
    try:
        return consumer.get_watermark_offsets(TopicPartition(topic, 0), timeout=30)[1]
    except KafkaException:  # a new topic has no leader at first
        return 0
    finally:
        consumer.close()


def test_produce_reports_what_another_client_reads(keyway, kafka, key_file):
    topic = kafka.create_topic(5)
    keys = key_file("".join(f"key-{number % 40}\n" for number in range(1000)) + "\n")
    config = key_file(
        f"bootstrap.servers={kafka.bootstrap}\r\nlinger.ms=1\r\n", "client.properties"
    )
    result = keyway.json(
        "produce", keys, "-t", topic, "-F", config, "--blank-lines", "null", "--partitioner", "xxh3"
    )
    records = kafka.read(topic)
    landed = Counter(record.partition for record in records)
    row = result["results"][0]
    assert row["records_per_partition"] == [landed[partition] for partition in range(5)]
    assert (result["records"], result["null_keys"]) == (1001, 1)
    assert sorted(int(record.value) for record in records) == list(range(1001))
    assert [record.key for record in records].count(None) == 1
    assert 0 < row["latency_ms"]["p50"] <= row["latency_ms"]["p99"] <= row["latency_ms"]["max"]


def test_produce_creates_a_topic_only_when_told_to(keyway, kafka):
    command = ["produce", "gen:uuid:records=10", "-b", kafka.bootstrap, "-t", "made-by-produce"]
    keyway("produce", "/dev/null", *command[2:], "--partitions", 9, status=2)
    assert "does not exist" in keyway(*command, status=1).stderr
    keyway(*command, "--partitions", 4)
    assert kafka.topics()["made-by-produce"] == 4
    assert "has 4 partitions, not 5" in keyway(*command, "--partitions", 5, status=2).stderr
    assert "needs base" in keyway(*command, "--partitioner", "elastic", status=2).stderr
    assert len(kafka.read("made-by-produce")) == 10


def test_records_that_the_broker_refuses_exit_1_with_the_count(keyway, kafka):
    topic = kafka.create_topic(1, config={"max.message.bytes": "500"})
    flags = ["-b", kafka.bootstrap, "-t", topic, "--value-size", 1000]
    done = keyway("produce", "gen:uuid:records=7", *flags, status=1)
    assert "7 of 7 records failed delivery" in done.stderr and "too large" in done.stderr


def test_an_unreachable_broker_exits_1_within_15_seconds():
    with socket.socket() as refusing, socket.create_server(("127.0.0.1", 0)) as silent:
        refusing.bind(("127.0.0.1", 0))
        start = time.monotonic()
        processes = [
            subprocess.Popen(
                [KEYWAY, *command, "gen:uuid:records=5", "-b", f"127.0.0.1:{end.getsockname()[1]}"],
                stderr=subprocess.PIPE,
                text=True,
            )
            for end in (refusing, silent)
            for command in (["produce", "-t", "orders"], ["rehearse", *GROW])
        ]
        for process in processes:
            assert "cannot reach a broker" in process.communicate(timeout=60)[1]
            assert process.returncode == 1
        assert time.monotonic() - start < 15


def test_rehearse_deletes_its_topic_and_no_other(keyway, kafka):
    kafka.create_topic(1, name="keyway-rehearsal-0000000000000000")
    before = kafka.topics()
    keyway("rehearse", "gen:uuid:records=100", *GROW, "--bootstrap-server", kafka.bootstrap)
    # A new cluster creates its offsets topic when the first consumer looks for a coordinator.
    wait_until(lambda: kafka.topics().keys() <= {*before, "__consumer_offsets"})
    assert "keyway-rehearsal-0000000000000000" in kafka.topics()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_rehearse_deletes_its_topic_when_interrupted(kafka, number):
    process, topic = start_rehearsal(kafka, "gen:sequence:keys=100,records=5e6")
    process.send_signal(number)
    assert process.communicate(timeout=60)[0] == ""
    assert process.returncode == -number
    wait_until(lambda: topic not in kafka.topics())


def test_rehearse_loses_and_moves_nothing_when_the_broker_is_killed(keyway, kafka):
    keys = ["gen:zipf:keys=1e4,records=1e6", "--partitioner", "elastic"]
    # Small batches keep several in flight, and make the run long enough to interrupt.
    process, _ = start_rehearsal(
        kafka, *keys, "-X", "batch.num.messages=500", "-X", "reconnect.backoff.max.ms=500"
    )
    process.send_signal(signal.SIGSTOP)
    kafka.kill()
    process.send_signal(signal.SIGCONT)
    kafka.start()
    output, errors = process.communicate(timeout=170)
    assert process.returncode == 0, errors
    measured, planned = json.loads(output), keyway.json("plan", *keys, *GROW)
    assert measured["read_back"][0]["acknowledged"] == 2_000_000
    # A restart takes seconds, which shows that records were waiting for it.
    assert max(row["latency_ms"]["max"] for row in measured["results"]) > 1000
    assert placements(measured) == placements(planned)


def test_rehearse_shows_sticky_beside_librdkafkas_burst(keyway):
    specs = ["--partitioner", "sticky", "--partitioner", "builtin"]
    slow_switch = ["-X", "sticky.partitioning.linger.ms=60000"]
    rows = keyway.json("rehearse", "gen:null:records=5000", *GROW, *specs, *slow_switch)["results"]
    assert rows[0]["busiest_over_mean"] < 1.1
    assert max(rows[2]["records_per_partition"]) == 5000


def test_a_builtin_partitioner_lands_where_its_emulation_plans(keyway):
    keys = ["gen:uuid:records=2000", *GROW]
    measured = keyway.json("rehearse", *keys, "-X", "partitioner=fnv1a")
    assert measured["results"][0]["partitioner"] == "builtin:partitioner=fnv1a"
    assert placements(measured) == placements(keyway.json("plan", *keys, "--partitioner", "sarama"))


def test_rehearse_takes_a_pipe_with_the_largest_keys(keyway):
    keys = "".join(letter * 2**20 + "\n" for letter in "aaaaaaab")
    assert keyway.json("rehearse", "-", *GROW, input=keys)["read_back"][0]["acknowledged"] == 16


def test_progress_is_drawn_on_a_terminal_only(keyway):
    command = ["produce", "gen:uuid:records=5e5", "-t", "orders"]
    assert keyway(*command).stderr == ""
    terminal, other_end = pty.openpty()
    subprocess.run([KEYWAY, *command], stdout=subprocess.DEVNULL, stderr=other_end, check=True)
    os.set_blocking(terminal, False)
    assert "%  producing" in os.read(terminal, 4096).decode(errors="replace")

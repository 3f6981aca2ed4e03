"""What a survey chooses, compares and spends, and what it makes of trouble."""

import json
import os
import pty
import shlex
import subprocess
import time

import pytest
from confluent_kafka import Consumer
from producer.commands.survey.estate import HOUR_MS, home_of, numbered, records_of
from support import KEYWAY
from support.broker import wait_until
from support.copying import numbered_records

FETCHERS = ["direct", "librdkafka"]


def kinds(row):
    return [(each["kind"], each["severity"]) for each in row["findings"]]


def test_prints_the_worst_first_and_commands_that_run(survey):
    survey.topic("calm", 3, numbered(900))
    survey.topic("hot", 6, ["acme"] * 500 + numbered(500))
    survey.topic("void", 2)
    lines = survey().stdout.splitlines()
    assert [line.split()[0] for line in lines[1:4]] == ["WARNING", "ok", "empty"]
    assert "murmur2" in lines[1] and "acme 50.0%" in lines[1]
    assert lines[-1].startswith("Read 1,900 records from 2 of 3 topics, ")
    (command,) = (shlex.split(line)[2:] for line in lines if line.startswith("    $ keyway"))
    assert "is hot" in survey.keyway(*command, "--watch", "50ms").stdout


def test_fail_on_counts_what_was_not_read(survey):
    survey.topic("calm", 3, numbered(900))
    survey.topic("void", 2)
    survey("--fail-on", "warning")
    assert "1 finding under" in survey("-t", "typo", "--fail-on", "error", status=1).stderr
    survey("--topics", "nothing-like-it", "--fail-on", "error", status=1)
    survey.topic("hot", 6, ["acme"] * 500 + numbered(500))
    survey("--fail-on", "error")
    survey("--fail-on", "warning", status=1)


def test_leaves_out_internal_topics_unless_asked(kafka, survey):
    store = survey.topic("my-app-counts-changelog", 1, ["a"])
    survey.topic("audit-changelog", 1, ["a"])
    kafka.commit(f"{survey.prefix}my-app", store, [0])
    either = ["--topics", f"{survey.prefix}.*|__consumer_offsets"]
    assert set(survey.rows(*either)) == {"audit-changelog"}
    assert set(survey.rows("-t", store)) == {"audit-changelog", "my-app-counts-changelog"}
    assert len(survey.rows(*either, "--internal", "--sample", 100)) == 3


def test_compares_the_topics_that_join_names(survey):
    keys, others = numbered(1500), numbered(1500, "other")
    orders = survey.topic("orders", 6, keys)
    partners = {
        "wider": survey.topic("wider", 8, keys),
        "later": survey.topic("later", 6, others, "consistent_random"),
        "alike": survey.topic("alike", 6, keys),
        "disjoint": survey.topic("disjoint", 6, others),
        "void": survey.topic("void", 6),
    }
    rows = survey.rows(
        *(word for each in partners.values() for word in ("--join", f"{orders},{each}"))
    )
    assert {name: kinds(rows[name]) for name in partners} == {
        "wider": [("not_copartitioned", "error")],
        "later": [("not_copartitioned", "error")],
        "alike": [],
        "disjoint": [("not_read", "warning")],
        "void": [("not_read", "warning"), ("not_read", "info")],
    }
    missed = sum(home_of(key, 6) != home_of(key, 8) for key in keys) / len(keys)
    assert rows["wider"]["findings"][0]["missed_share"] == round(missed, 3)
    # Two unrelated hashes agree on one key in six, and 0.03 is three standard deviations.
    assert rows["later"]["findings"][0]["missed_share"] == pytest.approx(5 / 6, abs=0.03)


def test_a_consumer_that_commits_seldom_is_stuck_only_once_its_backlog_is_old(
    kafka, survey, request
):
    now = int(1000 * time.time())
    topics = [
        survey.topic(name, 1, numbered(9), timestamp=at)
        for name, at in (("new", now), ("old", now - HOUR_MS))
    ]
    for topic in topics:
        kafka.commit(topic, topic, [3])
        config = {"bootstrap.servers": kafka.bootstrap, "group.id": topic}
        member = Consumer(config | {"enable.auto.commit": False})
        request.addfinalizer(member.close)
        member.subscribe([topic])
        wait_until(lambda member=member: member.poll(0.1) is not None)
    rows = survey.rows()
    assert kinds(rows["new"]) == [("stuck_consumer", "info")]
    assert kinds(rows["old"]) == [("stuck_consumer", "warning")]
    assert rows["old"]["groups"] == [
        {"name": topics[1], "members": 1, "lag": 6, "is_lag_a_lower_bound": False}
    ]


@pytest.mark.parametrize("fetcher", FETCHERS)
def test_a_topic_that_goes_or_is_damaged_is_one_row(kafka, survey, fetcher):
    doomed, reborn, _ = (
        survey.topic(name, 2, numbered(99)) for name in ("doomed", "reborn", "calm")
    )
    damaged = kafka.damaged_topic()
    words = survey.words("-t", damaged, "--watch", "4s", "--fetcher", fetcher, "--json")
    terminal, its_end = pty.openpty()
    running = subprocess.Popen([KEYWAY, *words], stdout=subprocess.PIPE, stderr=its_end)
    wait_until(lambda: b"watching rates" in os.read(terminal, 4096))
    for done in kafka.admin.delete_topics([doomed, reborn]).values():
        done.result(30)
    wait_until(lambda: reborn not in kafka.topics())
    # Only keyway's own requests show a topic's id, so librdkafka needs a smaller count to notice.
    kafka.create_topic(2 if fetcher == "direct" else 1, reborn)
    rows = {row["topic"]: row for row in json.loads(running.communicate(timeout=120)[0])["topics"]}
    assert running.returncode == 0 and rows[survey.prefix + "calm"]["status"] == "healthy"
    for topic, words in ((doomed, "deleted"), (reborn, "deleted"), (damaged, "cannot be read")):
        assert rows[topic]["status"] == "not_read" and words in rows[topic]["findings"][0]["text"]


def test_keeps_to_its_sample_its_budget_and_its_rate(survey):
    for name in "abc":
        survey.topic(name, 2, numbered(4000), value="v" * 1000)
    survey.topic("small", 2, numbered(150))
    sizes = {name: row["sampled_records"] for name, row in survey.rows("--sample", 500).items()}
    assert sizes == {"a": 500, "b": 500, "c": 500, "small": 150}

    start = time.monotonic()
    slow = survey.json("--rate", "4MiB")
    # The last round of fetches is not waited for, and a batch of a megabyte can end each round.
    assert time.monotonic() - start > (slow["read"]["bytes"] - (2 << 20)) / (4 << 20) > 2

    short = survey.json("--max-bytes", "10MiB")
    assert short["read"]["bytes"] < 11 << 20 < slow["read"]["bytes"]
    assert any("--max-bytes shortened the sample of 3" in f["text"] for f in short["findings"])
    starved = survey.rows("--max-bytes", "1MiB")
    assert (
        "--max-bytes" in starved["c"]["findings"][0]["text"]
        and starved["c"]["status"] == "not_read"
    )


@pytest.mark.parametrize(
    ("flags", "remedy"),
    [
        (["--topics", "*.events"], "give a regular expression"),
        (["--join", "orders"], "from 2 to 100 different topics"),
        (["--join", "a,b c"], "commas between"),
        (["--fail-on", "info"], "warning"),
        (["--rate", "0"], "--rate"),
        (["--partitioner", "murmur3000"], "murmur3000"),
        (["--html", "same", "--prometheus", "same"], "give each its own"),
    ],
)
def test_refuses_a_bad_flag_before_it_connects(keyway, tmp_path, flags, remedy):
    assert remedy in keyway("survey", "-b", "127.0.0.1:1", *flags, status=2, cwd=tmp_path).stderr


def test_a_timestamp_from_the_future_makes_no_partition_look_busy(kafka, keyway, survey):
    records = numbered_records(12_000, keys=4000)
    records[3000]["timestamp"] += 5_000_000
    topic = survey.topic("ahead", 6)
    kafka.write(topic, records, kafka.producer(partitioner="murmur2_random"))
    row = survey.rows("--sample", 3000)["ahead"]
    flags = ["-b", kafka.bootstrap, "-t", topic, "--sample", 3000, "--watch", "50ms"]
    assert row["status"] == "healthy" and row["busiest_over_mean"] < 1.15
    assert keyway.json("plan", *flags)["results"][0]["busiest_over_mean"] < 1.15


def test_old_harm_and_doubtful_skew_are_never_passed_over(kafka, keyway, survey):
    long_ago = int(1000 * time.time()) - 5 * 3_600_000
    for name in ("grown", "table"):
        topic = survey.topic(name, 4, numbered(1000), timestamp=long_ago)
        kafka.add_partitions(topic, 6)
        kafka.write(topic, records_of(numbered(1000)), kafka.producer(partitioner="murmur2_random"))
    kafka.configure("topic", topic, {"cleanup.policy": "compact"})
    kafka.write(survey.topic("piled", 6), ["keyless"] * 500)
    kafka.delete_before(survey.topic("cut", 2, numbered(4000)), 1800)
    rows = survey.rows()
    found = {name: [(f["kind"], f["severity"]) for f in r["findings"]] for name, r in rows.items()}
    assert found == {
        "table": [("split_keys", "warning")],
        "grown": [("split_keys", "info")],
        "piled": [("skew", "info")],
        "cut": [("skew", "info")],
    }
    plan = keyway.json("plan", "-b", kafka.bootstrap, "-t", topic, "--watch", "50ms")
    assert plan["conclusion"]["kind"] == "stale_values"
    assert "keys are on several" in keyway(*rows["table"]["findings"][0]["next"].split()[1:]).stdout

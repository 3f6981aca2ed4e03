"""Reading under a fetch quota. Each run has a quota of its own, so they wait side by side."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.reading import WAYS, under_quota

KIB = 1024


def topic_of(kafka, records, batch_size=16 * KIB):
    """Each record has about a kibibyte."""
    topic = kafka.create_topic(1)
    producer = kafka.producer(batch_size=batch_size, linger_ms=200)
    producer.list_topics(topic, 30)
    kafka.write(topic, [{"key": f"k{n}", "value": "x" * 1000} for n in range(records)], producer)
    return topic


def run_together(keyway, kafka, commands):
    def run(command):
        return keyway(*command, "-b", kafka.bootstrap, status=None, timeout=600)

    with ThreadPoolExecutor(len(commands)) as pool:
        return dict(zip(commands, pool.map(run, commands.values()), strict=True))


@pytest.fixture(scope="module")
def runs(keyway, kafka):
    """A broker sends ten seconds' worth at once, and then nothing for longer than the timeout."""
    limits = {name: under_quota(kafka, 256 * KIB) for name in [*WAYS, "audit", "plan"]}
    starving = {way: under_quota(kafka, 4 * KIB) for way in ("direct", "librdkafka-fetches")}
    flags = ["-t", topic_of(kafka, 3000), "--slices", 8, "--timeout", "3s"]
    commands = {way: ["scan", "--count", *flags, *WAYS[way], *limits[way]] for way in WAYS}
    commands["audit"] = ["audit", "--json", *flags, *limits["audit"]]
    commands["plan"] = ["plan", "--json", "--watch", "100ms", *flags, *limits["plan"]]
    commands["unlimited"] = ["scan", "--count", *flags]
    flags = ["-t", topic_of(kafka, 50, batch_size=100 * KIB), "--slices", 1, "--timeout", "1s"]
    for way, limit in starving.items():
        commands["starved", way] = ["scan", *flags, *WAYS[way], *limit]
    return run_together(keyway, kafka, commands)


@pytest.mark.parametrize("way", WAYS)
def test_a_scan_finishes_and_says_once_that_it_is_throttled(runs, way):
    done = runs[way]
    assert (done.returncode, done.stdout) == (0, "3000\n"), done.stderr
    assert done.stderr.count("throttled") == 1


@pytest.mark.parametrize("command", ["audit", "plan"])
def test_other_commands_do_too(runs, command):
    done = runs[command]
    assert "throttled" in done.stderr
    assert json.loads(done.stdout)["records"] == 3000


def test_without_a_quota_nothing_is_said(runs):
    assert runs["unlimited"].stdout == "3000\n"
    assert "throttled" not in runs["unlimited"].stderr


@pytest.mark.parametrize("way", ["direct", "librdkafka-fetches"])
def test_a_batch_that_the_quota_never_lets_through_ends_the_scan(runs, way):
    done = runs["starved", way]
    assert done.returncode == 1
    assert "raise consumer_byte_rate" in done.stderr


@pytest.mark.long
@pytest.mark.parametrize(("rate", "slices"), [(256 * KIB, 8), (1024 * KIB, 32)])
def test_a_scan_of_over_a_minute_finishes(keyway, kafka, rate, slices):
    limits = {way: under_quota(kafka, rate) for way in WAYS}
    records = 90 * rate // KIB
    flags = ["scan", "--count", "-t", topic_of(kafka, records), "--slices", slices]
    commands = {way: [*flags, *WAYS[way], *limits[way]] for way in WAYS}
    for done in run_together(keyway, kafka, commands).values():
        assert (done.returncode, done.stdout) == (0, f"{records}\n"), done.stderr

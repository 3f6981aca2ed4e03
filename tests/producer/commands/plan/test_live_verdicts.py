"""`plan -b` judges where a real topic's records are, and agrees with `grow`."""

import csv
import hashlib
import random
import shlex
import time
import zlib
from collections import Counter

import pytest
from kafka import KafkaConsumer
from kafka.partitioner.default import murmur2
from support.broker import wait_until

KEYS = [f"user-{n}" for n in range(2000)]


def java(key, count):
    return (murmur2(key.encode()) & 0x7FFFFFFF) % count


def librdkafka(key, count):
    return zlib.crc32(key.encode()) % count


def unheard_of(key, count):
    return int.from_bytes(hashlib.sha256(key.encode()).digest()[:4]) % count


def placed(place, count, keys=KEYS):
    return [(key, place(key, count)) for key in keys]


def interleaved(*streams):
    rows = [row for stream in streams for row in stream]
    random.Random(1).shuffle(rows)
    return rows


@pytest.fixture
def topic_of(kafka):
    """One record every 100 ms, up to `idle` seconds ago."""

    def make(count, rows, value="v", idle=0, **options):
        topic = kafka.create_topic(count, **options)
        start = int(1000 * (time.time() - idle)) - 100 * len(rows)
        records = [
            {"key": key, "value": value, "partition": home, "timestamp": start + 100 * at}
            for at, (key, home) in enumerate(rows)
        ]
        kafka.write(topic, records)
        return topic

    return make


@pytest.fixture
def on(kafka):
    return lambda command, topic: [command, "-b", kafka.bootstrap, "-t", topic, "--watch", "100ms"]


def causes(result):
    return [each["cause"] for each in result["live"]["findings"]]


def stops(result):
    return [risk["kind"] for risk in result["risks"] if risk["stops"]]


def run_next_step(keyway, result):
    words = shlex.split(result["conclusion"]["command"])
    assert words[:2] == ["keyway", "grow"]
    return keyway.json(*words[1:], "--watch", "100ms")


@pytest.mark.parametrize(
    ("count", "rows", "cause"),
    [
        (10, [(key, 0) for key in KEYS], "named_partitions"),
        (4, [(None, 0)] * 2000, "keyless_pileup"),
        (12, [(key, at % 3) for at, key in enumerate(KEYS)], "named_partitions"),
        (12, [(key, 4 * unheard_of(key, 3)) for key in KEYS], "named_partitions"),
        (10, placed(java, 6), "stale_count"),
    ],
    ids=["one partition", "keyless", "three in turn", "three by key", "stale count"],
)
def test_skew_is_judged_where_records_are(keyway, on, topic_of, tmp_path, count, rows, cause):
    arguments = [*on("plan", topic_of(count, rows)), "--max-skew", 1.5]
    result = keyway.json(*arguments, "--html", tmp_path / "plan.html", status=1)
    sizes = Counter(home for _, home in rows)
    real = [sizes[partition] for partition in range(count)]
    assert result["results"][0]["records_per_partition"] == real
    assert result["verdict"]["busiest_over_mean"] == pytest.approx(max(real) * count / len(rows))
    assert (causes(result), result["conclusion"]["kind"]) == ([cause], "finding")
    page = (tmp_path / "plan.html").read_text()
    assert f"<title>partition 0: {real[0]:,}</title>" in page
    text = keyway(*arguments, status=1).stdout
    assert " ".join(text.split()).startswith("Conclusion: " + result["conclusion"]["text"])
    for comfort in ("nothing is wrong", "within what chance would give", "Nothing needs"):
        assert comfort not in text + page


def test_a_limit_is_not_met_by_naming_a_partitioner_or_a_growth(keyway, on, topic_of):
    arguments = [*on("plan", topic_of(10, [(key, 0) for key in KEYS])), "--max-skew", 1.5]
    for flags in (["--from-partitioner", "murmur2"], ["--to", 20]):
        assert "is 10.000" in keyway(*arguments, *flags, status=1).stderr


def test_a_long_pile_of_keyless_records_needs_no_limit_to_be_found(keyway, on, topic_of):
    topic = topic_of(4, [(None, 2)] * 2000, value="v" * 500)
    (finding,) = keyway.json(*on("plan", topic))["live"]["findings"]
    assert (finding["cause"], finding["partitions"]) == ("keyless_pileup", [2])


def test_moves_from_an_unknown_partitioner_are_counted_from_the_real_places(
    keyway, on, topic_of, tmp_path
):
    arguments = [*on("plan", topic_of(12, placed(unheard_of, 12) * 2)), "--to", 16]
    keyway(*arguments, "--partitioner", "elastic", "--max-moved", "30%", status=1)
    result = keyway.json(*arguments, "--moved-keys", tmp_path / "moved.csv")
    steps = {key: (unheard_of(key, 12), java(key, 16)) for key in KEYS}
    moved = {key: step for key, step in steps.items() if step[0] != step[1]}
    row = result["results"][1]
    assert (row["moved_keys"], row["moved_records"]) == (len(moved), 2 * len(moved))
    assert row["moved_keys_between_old"] == sum(to < 12 for _, to in moved.values())
    listed = csv.DictReader((tmp_path / "moved.csv").read_text().splitlines())
    assert {r["key"]: (int(r["old_partition"]), int(r["new_partition"])) for r in listed} == moved

    assert (causes(result), result["recommendation"]) == (["unknown_partitioner"], None)
    assert not any(row.get("can_keep_order") for row in result["results"] + result["alternatives"])
    text = " ".join(keyway(*arguments).stdout.split())
    assert "order can be kept" not in text and "moves no key" not in text
    assert "--drain" in result["conclusion"]["command"]
    assert stops(run_next_step(keyway, result)) == []


def test_split_keys_are_a_finding_and_move_from_each_of_their_places(keyway, on, topic_of):
    rows = interleaved(placed(java, 12), placed(librdkafka, 12, KEYS[:900]))
    result = keyway.json(*on("plan", topic_of(12, rows)), "--to", 24)
    assert (result["live"]["cause"], result["recommendation"]) == ("mixed_partitioners", None)
    split = sum(java(key, 12) != librdkafka(key, 12) for key in KEYS[:900])
    assert f"{split} of 2,000 keys are on several partitions" in result["live"]["text"]
    leaving = [key for key, home in rows if home != java(key, 24)]
    row = result["results"][1]
    assert (row["moved_keys"], row["moved_records"]) == (len(set(leaving)), len(leaving))


def test_partitions_that_a_running_group_does_not_own(keyway, kafka, on, topic_of):
    topic = topic_of(4, placed(java, 4))
    consumer = KafkaConsumer(topic, bootstrap_servers=kafka.bootstrap, group_id=topic)
    try:
        # If it joins before it has the topic's metadata, it assigns itself nothing.
        wait_until(lambda: consumer.partitions_for_topic(topic))
        wait_until(lambda: consumer.poll(1000) or consumer.assignment())
        # It rebalances only in a poll, so it stays a member and misses the new partitions.
        kafka.add_partitions(topic, 6)
        later = [{"key": key, "partition": home} for key, home in placed(java, 6)]
        kafka.write(topic, later, kafka.producer())
        result = keyway.json(*on("plan", topic))
        assert len(consumer.assignment()) == 4
    finally:
        consumer.close()
    first = result["live"]["findings"][0]
    assert (first["cause"], first["partitions"]) == ("unowned_partitions", [4, 5])
    assert "no member owns partitions 4 and 5" in result["conclusion"]["text"]


def test_a_switch_of_partitioner_is_planned_from_the_new_one(keyway, on, topic_of):
    topic = topic_of(12, placed(librdkafka, 12) + placed(java, 12, KEYS[:500]))
    result = keyway.json(*on("plan", topic), "--to", 24)
    assert (result["current_partitioner"], causes(result)) == ("murmur2", ["switched_partitioner"])
    assert result["recommendation"]["can_keep_order"]


@pytest.mark.parametrize(
    ("count", "rows"),
    [
        (12, placed(java, 12, KEYS[:3]) * 200),
        (12, placed(librdkafka, 12, KEYS[:2] + KEYS[:1])),
        (12, placed(java, 12, KEYS[:20]) * 50),
        (24, placed(java, 12) * 3 + placed(java, 24)),
    ],
    ids=["few keys", "few records", "twenty keys", "grown"],
)
def test_a_healthy_topic_raises_no_alarm(keyway, on, topic_of, count, rows):
    limit = ["--max-skew", 1.5] if count == 24 else []
    result = keyway.json(*on("plan", topic_of(count, rows)), *limit)
    assert (causes(result), stops(result), result["conclusion"]["kind"]) == ([], [], "well")
    assert result["verdict"]["cause"] in ("chance", "few_keys")


def test_an_idle_topic_raises_no_alarm_even_if_it_grew_since(keyway, on, topic_of):
    for count, kind in [(6, "well"), (10, "inconclusive")]:
        arguments = on("plan", topic_of(count, placed(java, 6), idle=86_400))
        result = keyway.json(*arguments)
        assert (causes(result), result["conclusion"]["kind"]) == ([], kind)
    assert keyway.json(*arguments, "--to", 20)["recommendation"] is None
    assert causes(keyway.json(*arguments, "--max-skew", 1.5, status=1)) == ["stale_count"]


def test_a_real_sticky_producer_raises_no_alarm(keyway, kafka, on):
    topic, producer = kafka.create_topic(4), kafka.producer()
    for _ in range(10):
        kafka.write(topic, [{"value": "v" * 100, "partition": -1}] * 1000, producer)
    result = keyway.json(*on("plan", topic))
    assert causes(result) == [] and result["conclusion"]["kind"] in ("well", "inconclusive")
    assert result["results"][0]["records_per_partition"] == kafka.ends(topic)


def test_an_empty_topic_is_called_empty(keyway, kafka):
    topic = kafka.create_topic(4)
    for command in ("plan", "audit"):
        done = keyway(command, "-b", kafka.bootstrap, "-t", topic, status=2)
        assert f"topic {topic} is empty" in done.stderr and "--since" not in done.stderr
        assert (done.stdout, done.stderr.count("\n")) == ("", 1)


def test_a_sample_that_does_not_fit_in_memory_is_shortened(keyway, on, topic_of):
    topic = topic_of(4, placed(java, 4, [f"key-{n}" for n in range(10_000)]))
    result = keyway.json(*on("plan", topic), "--all", "--memory", "2M")
    assert 1000 < result["records"] < 10_000 and not result["live"]["sample_is_whole"]
    assert f"its newest {result['records']:,} records" in result["notes"][0]


@pytest.mark.parametrize(
    ("rows", "flags", "spec", "drains"),
    [
        (placed(java, 12), ["--to", 16], "elastic", False),
        (placed(librdkafka, 12), ["--to", 24, "--state-topic", "elsewhere"], "crc32", False),
        (
            placed(java, 12),
            ["--to", 16, "--partitioner", "murmur2:pin=x@1"],
            "elastic:pin=x@1",
            False,
        ),
        ([(None, at % 12) for at in range(19_200)], ["--to", 16], "elastic", False),
        (
            [(key, at % 12) for at, key in enumerate(KEYS * 3)],
            ["--to", 16, "--partitioner", "round-robin"],
            "round-robin",
            False,
        ),
    ],
    ids=["elastic", "a multiple", "options", "no keys", "round robin"],
)
def test_grow_accepts_what_plan_recommends(keyway, on, topic_of, rows, flags, spec, drains):
    result = keyway.json(*on("plan", topic_of(12, rows)), *flags)
    best = result["recommendation"]
    assert (best["partitioner"], best["can_keep_order"]) == (spec, not drains)
    assert ("--drain" in result["conclusion"]["command"]) == drains
    grown = run_next_step(keyway, result)
    assert (stops(grown), grown["can_keep_order"]) == ([], best["can_keep_order"])
    assert drains or grown["risks"] == result["risks"]


@pytest.mark.parametrize("kind", ["compacted", "streams"])
def test_nothing_is_recommended_that_grow_refuses(keyway, kafka, on, topic_of, tmp_path, kind):
    config = {"cleanup.policy": "compact"} if kind == "compacted" else {}
    topic = topic_of(12, placed(java, 12), config=config)
    if kind == "streams":
        kafka.commit(f"{topic}-app", topic, kafka.ends(topic))
        kafka.create_topic(12, name=f"{topic}-app-counts-changelog")
    result = keyway.json(*on("plan", topic), "--to", 16, "--html", tmp_path / "plan.html")
    assert result["recommendation"] is None
    assert (result["conclusion"]["kind"], stops(result)) == ("blocked", [kind, "order"])
    grown = keyway.json(*on("grow", topic), "--to", 16, "--partitioner", "murmur2", status=None)
    assert grown["risks"] == result["risks"]
    text = keyway(*on("plan", topic), "--to", "13..24").stdout
    page = (tmp_path / "plan.html").read_text()
    assert "!!" in text and "This risk stops the change" in page
    assert "Recommended" not in text + page and "◀" not in text + page
    assert kind == "compacted" or "elastic" not in text + page
    assert stops(keyway.json(*on("plan", topic))) == [kind]


def test_a_printed_command_has_no_secret(keyway, on, topic_of):
    flags = ["--to", 24, "-X", "sasl.password=hunter2"]
    text = keyway(*on("plan", topic_of(12, placed(java, 12))), *flags).stdout
    assert "keyway grow -b" in text and "hunter2" not in text
    assert "Add your -X" in " ".join(text.split())


def test_a_key_that_crowds_its_partition_is_hot_in_every_part(keyway, on, topic_of):
    topic = topic_of(4, placed(java, 4, KEYS + ["whale"] * 600))
    result = keyway.json(*on("plan", topic))
    assert (result["live"]["cause"], result["verdict"]["cause"]) == ("hot_key", "hot_keys")
    assert result["verdict"]["hot_keys"] == ["whale"]

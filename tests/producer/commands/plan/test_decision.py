"""plan's verdict, recommendation, checks and list of moved keys."""

import csv
import shlex
import zlib

import pytest
from confluent_kafka import KafkaException, Producer
from kafka.partitioner.default import murmur2

UUIDS = ["gen:uuid:records=1e4", "--partitions", 12]


def java(key, count):
    return (murmur2(key) & 0x7FFFFFFF) % count


def test_the_verdict_on_bird_strikes_is_the_hot_key_by_name(keyway, shared):
    arguments = ["plan", shared / "keys" / "birdstrikes-species.txt", "--partitions", 12]
    verdict = keyway.json(*arguments)["verdict"]
    assert (verdict["cause"], verdict["hot_keys"][0]) == ("hot_keys", "Unknown bird - small")
    assert verdict["floor"] == pytest.approx(12 * 3572 / 10_000)
    assert verdict["useful_partitions"] == 3
    text = keyway(*arguments).stdout
    assert "no partition count or hash can fix this" in " ".join(text.split())

    pasted = shlex.split(next(line for line in text.splitlines() if "spread=" in line))
    skew = keyway.json(*arguments, *pasted)["results"][0]["busiest_over_mean"]
    assert skew == pytest.approx(verdict["remedies"][-1]["busiest_over_mean"], abs=0.01)
    assert skew < 1.25


def test_a_million_uuids_have_no_skew_beyond_chance(keyway):
    text = keyway("plan", "gen:uuid:records=1e6", "--partitions", 12).stdout
    assert "Verdict: The skew is within what chance would give." in text


def test_a_change_of_partitioner_is_counted_from_the_old_one(keyway, tmp_path):
    keys = [f"order-{number}".encode() for number in range(500)]
    change = ["--from-partitioner", "crc32", "--partitioner", "murmur2", "--to", 16]
    result = keyway.json(
        "plan",
        "-",
        "--partitions",
        12,
        *change,
        "--moved-keys",
        tmp_path / "moved.csv",
        input=b"\n".join(keys).decode(),
    )
    assert result["current_partitioner"] == "crc32"
    for row in result["results"][1:]:
        homes = {key.decode(): (zlib.crc32(key) % 12, java(key, row["partitions"])) for key in keys}
        moved = {key: step for key, step in homes.items() if step[0] != step[1]}
        assert row["moved_keys"] == len(moved)
    listed = csv.DictReader((tmp_path / "moved.csv").read_text().splitlines())
    assert {r["key"]: (int(r["old_partition"]), int(r["new_partition"])) for r in listed} == moved


def test_spreading_a_key_counts_as_losing_its_order(keyway, tmp_path):
    change = ["--from-partitioner", "murmur2", "--partitioner", "murmur2:spread=hot@0-3"]
    flags = ["--partitions", 4, *change, "--max-moved", "50%", "--moved-keys", tmp_path / "m.csv"]
    result = keyway.json("plan", "-", *flags, input="hot\nhot\nhot\ncold\n", status=1)
    row = result["results"][-1]
    assert (row["unordered_records"], row["can_keep_order"]) == (3, False)
    assert (
        "75.0% of the records have keys that would be spread" in result["recommendation"]["reason"]
    )
    assert f"hot,{java(b'hot', 4)},several,3," in (tmp_path / "m.csv").read_text()


@pytest.mark.parametrize(
    "specs,best",
    [
        ("--partitioner crc32 --partitioner elastic", "elastic:function=crc32"),
        ("--from-partitioner crc32", "elastic:function=crc32"),
        ("--from-partitioner elastic:base=8 --partitioner elastic", "elastic:base=8"),
        ("--partitioner librdkafka", "elastic:function=crc32,empty-keys=as-null"),
        ("--partitioner murmur2:delimiter=-", "elastic:delimiter=-"),
        ("--partitioner murmur2 --partitioner elastic:spread=1*@0-11", "elastic"),
    ],
)
def test_recommends_what_carries_on_from_todays_placement(keyway, specs, best):
    result = keyway.json("plan", *UUIDS, "--to", 16, *specs.split())
    assert result["recommendation"]["partitioner"] == best
    rows = result["results"] + result["alternatives"]
    row = next(row for row in rows if (row["partitioner"], row["partitions"]) == (best, 16))
    assert row["moved_from_today"]["keys_between_old"] == 0
    assert row["moved_from_today"]["records"] == pytest.approx(2500, abs=200)


def test_warns_of_a_hidden_change_and_of_a_guessed_base(keyway):
    arguments = ["plan", *UUIDS, "--to", 16, "--partitioner"]
    assert (
        "before any growth"
        in keyway.json(*arguments, "crc32", "--partitioner", "elastic")["warnings"][0]
    )
    alone = keyway.json(*arguments, "elastic")
    assert "give its base" in alone["assumptions"][0]
    assert "must switch to elastic before the topic grows" in alone["recommendation"]["reason"]


def test_config_without_a_topic_is_refused_by_a_producer(keyway):
    lines = keyway.json("plan", *UUIDS, "--to", 16)["recommendation"]["config"]["librdkafka"]
    with pytest.raises(KafkaException, match="not a topic's name"):
        Producer(dict(line.split("=") for line in lines))


def test_a_groups_needs_hold_for_the_recommended_partitioner(keyway):
    rates = ["--rate", 50_000, "--consumers", 12, "--consumer-rate", 2400]
    result = keyway.json("plan", *UUIDS, "--to", "13..40", *rates)
    best, needs = result["recommendation"], result["group_needs"][0]
    assert not best["stay"] and "still falls behind, until it has" in best["reason"]
    assert needs["partitioner"] == best["partitioner"]
    rates[3] = needs["consumers"]
    chosen = ["--to", needs["partitions"], "--partitioner", needs["partitioner"]]
    assert (
        keyway.json("plan", *UUIDS, *chosen, *rates)["results"][1]["groups"][0]["consumers_behind"]
        == 0
    )


def test_says_to_stay_when_todays_count_covers_the_headroom(keyway):
    flags = ["--consumers", 4, "--headroom"]
    assert keyway.json("plan", *UUIDS, *flags, 2)["recommendation"]["stay"]
    assert not keyway.json("plan", *UUIDS, *flags, 4)["recommendation"]["stay"]


def test_a_large_tenant_is_not_blamed_on_the_hash(keyway):
    keys = "".join(f"big/{number}\nsmall{number}/x\n" for number in range(500))
    flags = ["--partitions", 12, "--partitioner", "murmur2:delimiter=/"]
    assert keyway.json("plan", "-", *flags, input=keys)["verdict"]["cause"] == "grouped_keys"


def test_moved_keys_stay_text_and_exact(keyway, key_file, tmp_path):
    keys = [b"=1+1", b'a,"b"', b"\xff\x1b", b"-5", b"@cmd"]
    change = ["--partitions", 1, "--to", 100_000, "--moved-keys", tmp_path / "moved.csv"]
    keyway("plan", key_file(b"\n".join(keys)), *change)
    rows = list(csv.DictReader((tmp_path / "moved.csv").read_text().splitlines()))
    assert {bytes.fromhex(row["key_hex"]) or row["key"].encode() for row in rows} == set(keys)
    assert {row["key"] for row in rows} == {"'=1+1", 'a,"b"', r"\xff\x1b", "-5", "'@cmd"}


def test_an_output_never_replaces_an_input(keyway, key_file):
    path = key_file("a\nb\n")
    assert "is an input" in keyway("plan", path, "--partitions", 3, "--html", path, status=2).stderr
    assert path.read_text() == "a\nb\n"


def test_prints_config_lines_and_what_it_assumed(keyway):
    text = keyway("plan", *UUIDS, "--to", 16, "--partitioner", "librdkafka", "-t", "orders").stdout
    for line in ("keyway.topic.orders.base=12", "keyway.topic.orders.function=crc32"):
        assert text.count(f"  {line}\n") == 2
    assert "partitioner.class=io.keyway.ElasticPartitioner" in text and "/elastic.so\n" in text
    assert "assumes that producers use librdkafka today" in text
    assert "Adding partitions moves no existing records" in text
    config = keyway.json("plan", *UUIDS, "--to", 24)["recommendation"]["config"]
    assert (config["librdkafka"], config["java"]) == (["partitioner=murmur2_random"], [])
    assert "moves most of its keys" in config["cautions"][0]


@pytest.mark.parametrize(
    "flags,status",
    [
        ("--max-skew 1.2", 0),
        ("--max-skew 1.001", 1),
        ("--to 16 --max-moved 30%", 1),
        ("--to 16 --max-moved 0.3 --partitioner elastic", 0),
        ("--to 16 --max-moved 20 --partitioner elastic", 1),
        ("--from-partitioner crc32 --max-moved 50%", 1),
        ("--from-partitioner murmur2 --partitioner round-robin --max-moved 99%", 1),
        ("--to 16 --partitioner elastic:function=crc32 --partitioner elastic --max-moved 30%", 1),
    ],
)
def test_thresholds_set_the_exit_status(keyway, flags, status):
    assert (
        len(keyway.json("plan", *UUIDS, *flags.split(), status=status)["failed_checks"]) == status
    )


@pytest.mark.parametrize(
    "count,limits", [(99_999, []), (150_000, ["ZooKeeper"]), (1_500_000, ["ZooKeeper", "KRaft"])]
)
def test_warns_as_counts_near_what_clusters_hold(keyway, count, limits):
    warnings = keyway.json("plan", *UUIDS, "--to", count, "--partitioner", "elastic")["warnings"]
    assert all(limit in warning for limit, warning in zip(limits, warnings, strict=True))


def test_headroom_alone_picks_its_own_counts(keyway):
    best = keyway.json("plan", *UUIDS, "--consumers", 10, "--headroom", "100%")["recommendation"]
    assert best["partitions"] == 20


def test_independent_groups_face_the_topics_rate(keyway):
    groups = ["--group", "fast:consumers=3,rate=5000", "--group", "slow:consumers=4,rate=500"]
    flags = ["--partitions", 12, "--partitioner", "round-robin", "--rate", 12_000, *groups]
    result = keyway.json("plan", "gen:uuid:records=1200", *flags)
    fast, slow = result["results"][0]["groups"]
    assert (fast["consumers_behind"], fast["lag_per_second"]) == (0, 0)
    assert (slow["consumers_behind"], slow["lag_per_second"]) == (4, 10_000)
    needs = [
        (need["name"], need["consumers"], need["partitions"]) for need in result["group_needs"]
    ]
    assert needs == [("fast", 3, 12), ("slow", 24, 24)]


def test_no_count_helps_a_group_that_one_key_overloads(keyway):
    flags = ["--consumers", 2, "--rate", 1000, "--consumer-rate", 300]
    text = keyway("plan", "gen:sequence:keys=2,records=100", "--partitions", 3, *flags).stdout
    assert "the hottest key alone is too much" in " ".join(text.split())


def test_more_producers_spread_a_short_keyless_burst(keyway):
    def empty(producers):
        flags = ["--partitions", 10, "--producers", producers]
        return keyway.json("plan", "gen:null:records=100", *flags)["results"][0]["empty_partitions"]

    assert (empty(1), empty(100)) == (9, 0)


def test_past_its_memory_estimates_are_labelled(keyway):
    arguments = ["plan", "gen:uuid:records=3e5", "--partitions", 12, "--to", 16]
    exact, tight = keyway.json(*arguments), keyway.json(*arguments, "--memory", "8M")
    assert exact["estimated"] is None
    assert abs(tight["distinct_keys"] - 300_000) < 2 * tight["estimated"]["distinct_keys_error"]
    for field in ("records_per_partition", "moved_records"):
        assert tight["results"][1][field] == exact["results"][1][field]
    assert "records, ≈" in keyway(*arguments, "--memory", "8M").stdout


@pytest.mark.parametrize(
    "keys,flags,note",
    [
        ("1\n22\n-3\n", [], "looks numeric"),
        ("1\n22\n-3\n", ["--key-type", "string"], None),
        ("1\n22\nx3\n", [], None),
        ("Struct{id=1}\nStruct{id=2}\n", [], "a decoded record"),
        ("acme\nother\nACME\n", [], '"ACME" and "acme"'),
        ("acme\nother\nacme \n", [], '"acme" and "acme "'),
        ("Acme\nOther\n", [], None),
    ],
)
def test_notes_keys_that_may_not_be_what_the_producer_hashes(keyway, keys, flags, note):
    result = keyway.json("plan", "-", "--partitions", 3, *flags, input=keys)
    assert result["distinct_keys"] == keys.count("\n")
    hints = [each for each in result["notes"] if not each.startswith("standard input")]
    assert [note in each for each in hints] == ([True] if note else [])

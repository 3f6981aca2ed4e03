"""`keyway audit` on exports, with keys placed by kafka-python's murmur2 and zlib's CRC-32."""

import json
import random
import struct
import zlib

import pytest
from kafka.partitioner.default import murmur2
from support import BUILD

KEYS = [f"customer-{number}" for number in range(3000)]


def java(key, count):
    return (murmur2(key.encode()) & 0x7FFFFFFF) % count


def librdkafka(key, count):
    return zlib.crc32(key.encode()) % count


def placed(place, count, keys=KEYS):
    return [(key, place(key, count)) for key in keys]


def writers_of(found):
    return [(each["partitioner"], each["partitions"]) for each in found["writers"]]


@pytest.fixture
def audit(keyway):
    def run(rows, count, *flags):
        lines = [json.dumps({"key": key, "partition": at}) + "\n" for key, at in rows]
        found = keyway.json("audit", "-", "--partitions", count, *flags, input="".join(lines))
        parts = [found["keyless_records"], found["unexplained_records"]]
        assert sum(parts + [each["records"] for each in found["writers"]]) == len(rows)
        return found

    return run


def as_keyway_places(keyway, spec, count, keys=KEYS):
    words = ["where", "--keys", "-", "--partitions", count, "--partitioner", spec]
    return list(
        zip(keys, map(int, keyway(*words, input="\n".join(keys)).stdout.split()), strict=True)
    )


@pytest.mark.parametrize("count", [2, 3, 12, 100, 1000])
def test_a_mixture_with_a_rare_writer(audit, count):
    rare = 100 if count < 12 else 15
    found = audit(placed(java, count) + placed(librdkafka, count, KEYS[:rare]), count)
    assert writers_of(found) == [("murmur2", count), ("crc32", count)]
    assert found["unexplained_records"] == 0


@pytest.mark.parametrize(("before", "after"), [(12, 13), (12, 24), (2, 100), (600, 900)])
def test_a_growth_under_modulo_and_under_elastic(keyway, audit, before, after):
    earlier = placed(librdkafka, before)
    found = audit(earlier + placed(librdkafka, after, KEYS[:2000]), after)
    assert writers_of(found) == [("crc32", before), ("crc32", after)]
    spec = f"elastic:base={before},function=crc32"
    later = as_keyway_places(keyway, spec, after)
    assert writers_of(audit(later, after)) == [(spec, after)]
    assert writers_of(audit(earlier + later[:2000], after)) == [("crc32", before), (spec, after)]


def test_three_counts_and_two_clients(keyway, audit):
    rows = placed(java, 6) + placed(java, 12, KEYS[:2500]) + placed(java, 16, KEYS[:2000])
    found = audit(rows + placed(librdkafka, 16, KEYS[:500]), 16)
    assert writers_of(found) == [("murmur2", 6), ("murmur2", 12), ("murmur2", 16), ("crc32", 16)]
    assert [each["records"] for each in found["writers"]] == pytest.approx(
        [3000, 2500, 2000, 500], abs=60
    )
    assert found["config"]["partitioner"] == "murmur2"


def test_chance_is_not_taken_for_a_writer(audit):
    for seed, (count, keys) in enumerate([(2, 3000), (3, 50), (12, 8), (12, 3000), (64, 500)] * 3):
        draws = random.Random(seed)
        found = audit([(key, draws.randrange(count)) for key in KEYS[:keys]], count)
        assert (found["writers"], found["unexplained_records"]) == ([], keys)
    draws = random.Random(1)
    found = audit(placed(java, 12) + [(key + "!", draws.randrange(12)) for key in KEYS], 12)
    assert writers_of(found) == [("murmur2", 12)]
    assert found["unexplained_records"] + found["chance_records"] == pytest.approx(3000, abs=60)


def test_a_users_own_partitioner_is_unexplained_until_it_is_given(keyway, audit):
    # Sequential ids modulo the count, to which String.hashCode is tied in part.
    ids = [str(number) for number in range(1000, 7000)]
    assert audit([(key, int(key) % 12) for key in ids] * 2, 12)["writers"] == []
    words = [f"{chr(97 + number % 26)}{number}" for number in range(2000)] * 2
    rows = [(key, ord(key[0]) % 12) for key in words]
    assert audit(rows, 12)["writers"] == []
    plugin = str(BUILD / "tests" / "plugins" / "first-byte.so")
    assert writers_of(audit(rows, 12, "--partitioner", plugin)) == [(plugin, 12)]


def test_round_robin_and_keyless_writers(audit):
    draws = random.Random(1)
    turns = [(draws.choice(KEYS), turn % 12) for turn in range(6000)]
    assert writers_of(audit(turns, 12)) == [("round-robin", 12)]
    keyless = [(key, turn % 12) for turn in range(60) for key in (None, "")]
    found = audit(
        placed(java, 12) + keyless + [(f"x{turn}", turn % 12) for turn in range(2400)], 12
    )
    assert writers_of(found) == [("murmur2", 12), ("round-robin", 12)]
    assert (found["keyless_records"], found["split_keys"]) == (120, 0)


def test_it_names_what_the_data_cannot_tell_apart(keyway, audit):
    found = audit(as_keyway_places(keyway, "hash:function=fnv1a-mask", 16), 16)
    assert found["writers"][0]["alike"] == [
        {"partitioner": "hash:function=fnv1a-unsigned", "partitions": 16}
    ]
    few = audit(placed(java, 12, KEYS[:2]), 12)
    assert few["writers"] == [] and {"partitioner": "murmur2", "partitions": 12} in few["possible"]


def test_java_longs_are_not_taken_for_avro_keys(keyway):
    numbers = [(high << 24) + low for high in (1, 2) for low in range(200)]
    rows = [
        f"{number},{(murmur2(struct.pack('>q', number)) & 0x7FFFFFFF) % 12}" for number in numbers
    ]
    found = keyway.json(
        "audit", "-", "--key-type", "int64", input="\n".join(["key,partition", *rows])
    )
    assert (writers_of(found), found["split_keys"]) == ([("murmur2", 12)], 0)


@pytest.mark.parametrize(
    ("header", "row", "flags"),
    [
        ("", '{{"ts":1798000000123,"partition":{1},"key":"{0}"}}', []),
        ("", "CreateTime:1798000000123\tPartition:{1}\tOffset:0\t{0}\tvalue", []),
        ("\ufeffTimestamp;Partition;Key\r\n", "2026-12-23T04:26:40.123Z;{1};{0}\r", []),
        ("key,p,at\n", "{0},{1}.0,1798000000123", ["--partition-field", "p", "--time-field", "at"]),
    ],
)
def test_each_form_gives_partitions_and_times(keyway, header, row, flags):
    text = header + "".join(row.format(*each) + "\n" for each in placed(java, 12, KEYS[:200]))
    found = keyway.json("audit", "-", *flags, input=text)
    assert (writers_of(found), found["last_timestamp"]) == ([("murmur2", 12)], 1798000000123)


def test_real_exports(keyway, shared):
    for name in ("kcat-json.jsonl", "console-consumer.txt", "rpk-pretty.json"):
        found = keyway.json("audit", shared / "exports" / name)
        assert found["partitions"] == 1 and found["records"] >= 11 and found["last_timestamp"]
    assert (
        "which partition" in keyway("audit", shared / "exports" / "kcat-keys.txt", status=2).stderr
    )


def test_a_bad_partition_is_named_with_its_line(keyway):
    for cell, cause in [("12", "has no partition 12"), ("-1", "not a whole number")]:
        done = keyway(
            "audit", "-", "--partitions", 12, input=f"key,partition\na,1\nb,{cell}\n", status=2
        )
        assert "line 3" in done.stderr and cause in done.stderr


def test_the_config_follows_who_still_writes_and_not_one_fast_clock(keyway):
    def leader(times):
        rows = placed(java, 12) + placed(librdkafka, 12, KEYS[:300])
        lines = [
            f"{key},{at},{1798000000 + time}" for (key, at), time in zip(rows, times, strict=True)
        ]
        return keyway.json("audit", "-", input="\n".join(["key,partition,ts", *lines]))["config"]

    assert leader([0] * 3299 + [7200])["partitioner"] == "murmur2"
    assert leader([0] * 3000 + [7200] * 300)["partitioner"] == "crc32"


def audit_over_time(keyway, *stretches):
    """Each stretch is a placement, its keys, and its first and last second."""
    lines = ["key,partition,ts"]
    for place, keys, first, last in stretches:
        for at, key in enumerate(keys):
            millis = int(1000 * (1798000000 + first + (last - first) * at / len(keys)))
            lines.append(f"{key},{place(key, 12)},{millis}")
    return keyway.json("audit", "-", "--partitions", 12, input="\n".join(lines))


@pytest.mark.parametrize(
    "later",
    [(KEYS[:500], 601, 610), (KEYS[:2000], 590, 1200)],
    ids=["no overlap", "a rolling restart"],
)
def test_a_switch_is_reported_and_the_config_is_the_new_writers(keyway, later):
    found = audit_over_time(keyway, (librdkafka, KEYS, 0, 600), (java, *later))
    assert found["config"]["partitioner"] == "murmur2"
    assert found["findings"][0].startswith("Producers switched from crc32 to murmur2 at ")
    assert "disagree" not in " ".join(found["findings"])
    assert [(each["has_ended"], each["successor"]) for each in found["writers"]] == [
        (True, 1),
        (False, None),
    ]


@pytest.mark.parametrize(
    "other",
    [(KEYS[:500], 0, 600), (KEYS[:500], 300, 900), (KEYS[:500], 100, 110), (KEYS[:20], 7200, 7800)],
    ids=["throughout", "a long overlap", "a short job", "a fast clock"],
)
def test_writers_that_may_both_still_write_disagree(keyway, other):
    found = audit_over_time(keyway, (librdkafka, KEYS, 0, 600), (java, *other))
    assert found["findings"][0].startswith("Producers disagree")
    assert found["config"]["partitioner"] == "crc32"


def test_a_moment_ago_is_too_soon_to_call_it_a_switch(keyway):
    found = audit_over_time(keyway, (librdkafka, KEYS, 0, 600), (java, KEYS[:20], 601, 602))
    assert "too soon to tell a switch from a second writer" in " ".join(found["findings"])
    assert not any(each["has_ended"] for each in found["writers"])


def test_a_short_run_of_librdkafkas_empty_keys_is_keyless(audit):
    found = audit(placed(librdkafka, 12) + [("", 5)] * 10, 12)
    assert (found["keyless_records"], found["unexplained_records"]) == (10, 0)


@pytest.mark.parametrize("keys", [50, 200])
@pytest.mark.parametrize("prefix", ["k", "key-", "user"])
def test_a_topic_with_few_keys_that_grew_twice_is_explained(keyway, audit, keys, prefix):
    names = [f"{prefix}{number}" for number in range(keys)]
    steps = [as_keyway_places(keyway, "elastic:base=12", count, names) for count in (12, 16, 20)]
    assert audit(sum(steps, []), 20)["unexplained_records"] == 0


def test_each_of_two_growths_is_told_once(keyway, audit):
    steps = [as_keyway_places(keyway, "elastic:base=12", count) for count in (12, 16, 20)]
    findings = " ".join(audit(sum(steps, []), 20)["findings"])
    assert "from 12 to 16" in findings and "from 16 to 20" in findings
    assert "from 12 to 20" not in findings

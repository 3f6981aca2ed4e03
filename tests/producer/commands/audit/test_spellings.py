"""`keyway audit` on rare writers, and on exports that spell their keys and times in other ways."""

import base64
import csv
import io
import json
import random
import zlib

import pytest
from kafka.partitioner.default import murmur2

WRITERS = {
    "brod.tsv": ("hash:function=phash2", "string"),
    "kafka-ex-legacy.tsv": ("hash:function=murmur2-unsigned", "string"),
    "maxwell-murmur3.tsv": ("hash:function=maxwell-murmur3", "string"),
    "spring-long.tsv": ("hash:function=spring-long", "int64"),
    "spring-uuid.tsv": ("hash:function=spring-uuid", "string"),
    "streams-windowed.tsv": ("murmur2:range=0..-8", "hex"),
    "materialize.tsv": ("hash:function=seahash", "string"),
}


def java(key):
    return (murmur2(key) & 0x7FFFFFFF) % 12


def table(rows, heading=("key", "partition", "timestamp")):
    text = io.StringIO()
    csv.writer(text).writerows([heading[: len(rows[0])], *rows])
    return text.getvalue()


def specs_of(found):
    return [each["partitioner"] for each in found["writers"]]


@pytest.fixture
def audit(keyway):
    return lambda rows, *flags: keyway.json(
        "audit", "-", "--partitions", 12, *flags, input=table(rows)
    )


def test_every_placement_is_covered(shared):
    assert {path.name for path in (shared / "placements").glob("*.tsv")} == set(WRITERS)


@pytest.mark.parametrize("name", WRITERS)
def test_a_real_writer_is_named_and_elastic_takes_over_from_it(keyway, shared, name):
    path, (spec, key_type) = shared / "placements" / name, WRITERS[name]
    rows = list(csv.DictReader(path.read_text().splitlines(), delimiter="\t"))
    count = int(rows[0]["partitions"])
    read = [path, "--key-type", key_type, "--partitions", count]
    found = keyway.json("audit", *read)
    assert (specs_of(found), found["unexplained_records"]) == ([spec], 0)
    notes = keyway.json("audit", path, "--partitions", count)["notes"]
    assert key_type == "string" or f"ive --key-type {key_type}" in notes[-1]

    plan = keyway.json("plan", *read, "--to", count + 4, "--partitioner", spec, "--balance")
    (balanced,) = [row["spec"] for row in plan["results"] if "spec" in row]
    for each in [spec, balanced, balanced.partition(",steps=")[0]]:
        placed = keyway("where", "--keys", *read, "--partitioner", each).stdout.split()
        assert placed == [row["partition"] for row in rows]

    draw = random.Random(name)
    shuffled = table([(row["key"], draw.randrange(count)) for row in rows])
    found = keyway.json("audit", "-", "--partitions", count, input=shuffled)
    assert (found["writers"], found["unexplained_records"]) == ([], len(rows))


@pytest.mark.parametrize(
    "name",
    [
        *["spark-base64.json", "psql-bytea.csv", "pandas-bytes.csv", "pandas-float.csv"],
        *["console-longs.txt", "console-colon.txt", "console-spaced-bar.txt"],
        *["redpanda-console.json", "key-partition.csv"],
    ],
)
def test_the_producers_are_not_blamed_for_an_exports_spelling(keyway, shared, name):
    found = keyway.json("audit", shared / "inputs" / name, "--partitions", 12)
    assert (specs_of(found), found["unexplained_records"]) == (["murmur2"], 0)
    assert not any("--count-field" in note for note in found["notes"])


@pytest.mark.parametrize(
    ("flags", "spell"),
    [
        ("--key-type int32", lambda key: int.from_bytes(key, "big")),
        ("--key-type hex", lambda key: f"X'{key.hex().upper()}'"),
        ("--key-type base64", lambda key: base64.b64encode(key).decode()),
        ("--key-type escaped", repr),
        ("--key-type byte-list", lambda key: [(byte + 128) % 256 - 128 for byte in key]),
        (
            "--key-member k.v --key-type hex",
            lambda key: json.dumps({"n": 4, "k": {"v": key.hex()}}),
        ),
    ],
)
def test_the_spelling_that_fits_is_reported(audit, flags, spell):
    keys = [(number * 7919).to_bytes(4, "big") for number in range(5000)]
    rows = [(spell(key), java(key)) for key in keys]
    rows += [(spell(key), zlib.crc32(key) % 12) for key in keys[:500]]
    found = audit(rows)
    assert (specs_of(found), found["key_flags"]) == (["murmur2", "crc32"], flags)
    assert audit(rows, *flags.split())["writers"] == found["writers"]


@pytest.mark.parametrize("name", ["iso", "utc-suffix", "excel-us", "compact"])
def test_the_writer_that_still_writes_gets_the_config(keyway, shared, name):
    found = keyway.json("audit", shared / "inputs" / f"times-{name}.csv", "--partitions", 12)
    assert found["config"]["partitioner"] == "murmur2"
    assert found["first_timestamp"] == 1796119200000  # This is 2026-12-01T10:00:00Z.


def switch(earlier, later):
    keys = [f"customer-{number}" for number in range(300)]
    rows = [(key, zlib.crc32(key.encode()) % 12, earlier) for key in keys]
    return rows + [(key, java(key.encode()), later) for key in keys[:100]]


def test_a_later_row_decides_the_order_of_day_and_month(audit):
    found = audit(switch("01/12/2026 10:00", "20/12/2026 10:00"))
    assert (found["config"]["partitioner"], found["first_timestamp"]) == ("murmur2", 1796119200000)


@pytest.mark.parametrize(
    ("times", "flags", "cause"),
    [
        (["11/12/2026", "12/11/2026"], [], "give --date-order"),
        (["2026-12-01", "last week"], [], '100 times could not be read, such as "last week"'),
        (["01/12/2026", "20/12/2026"], ["--date-order", "mdy"], "cannot have the month first"),
    ],
)
def test_no_config_rests_on_times_that_were_not_read(keyway, audit, times, flags, cause):
    found = audit(switch(*times), *flags)
    assert found["config"] is None and any(cause in note for note in found["notes"])
    text = keyway("audit", "-", *flags, input=table(switch(*times))).stdout
    assert "Producers disagree" not in text and "partitioner=" not in text


@pytest.mark.parametrize(("order", "writer"), [("mdy", "murmur2"), ("dmy", "crc32")])
def test_the_date_order_can_be_given(audit, order, writer):
    found = audit(switch("11/12/2026", "12/11/2026"), "--date-order", order)
    assert found["config"]["partitioner"] == writer


def test_json_keys_that_differ_only_in_order_are_one_split_key(audit):
    pairs = [
        [
            f'{{"id":{number},"in":{{"a":1,"b":[2,3]}}}}',
            f'{{"in": {{"b":[2,3],"a":1}}, "id":{number}}}',
        ]
        for number in range(100)
    ]
    others = [f'{{"id":{number},"in":{{"a":1,"b":[3,2]}}}}' for number in range(100)]
    keys = [key for pair in pairs for key in pair] + others
    found = audit([(key, java(key.encode())) for key in keys])
    assert found["split_keys"] == sum(java(a.encode()) != java(b.encode()) for a, b in pairs)
    assert all(each["is_respelled"] for each in found["split_key_examples"])
    assert any("members in different orders" in each for each in found["findings"])

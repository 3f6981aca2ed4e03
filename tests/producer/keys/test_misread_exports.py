"""Exports whose keys are joined to something else, wrapped or encoded."""

import json
import re
import shlex

import pytest
from kafka.partitioner.default import murmur2

MANY = 1_000_003
EIGHT = [f"c{number}".encode() for number in range(1, 9)]
TRUTHS = {
    "kcat-colon.txt": [b"a"] * 3,
    "kafkactl-hash.txt": [b"a"] * 3,
    "console-colon.txt": EIGHT,
    "console-spaced-bar.txt": EIGHT,
    "kcat-partition-key.txt": [b"a", b"a", b"b"],
    "dump-log.txt": [b"a"] * 2,
    "console-headers.txt": [b"a"] * 2,
    "console-null-literal.txt": [None, None, b"a"],
    "kcat-with-stderr.txt": [b"a"] * 2,
    "spark-base64.json": [f"customer-{number}".encode() for number in range(1, 9)],
    "psql-bytea.csv": EIGHT,
    "pandas-bytes.csv": EIGHT,
    "pandas-float.csv": [str(number).encode() for number in range(1001, 1009)],
    "console-longs.txt": [number.to_bytes(8, "big") for number in range(1001, 1009)],
    "pandas-columns.json": [b"a", b"a", b"b"],
    "redpanda-console.json": EIGHT,
    "key-partition.csv": EIGHT,
}
FLAG = r"--[a-z-]+ (?:'[^']*'|[^\s.,]+)"


def homes(keys):
    return ["any" if key is None else str((murmur2(key) & 0x7FFFFFFF) % MANY) for key in keys]


def homes_in(keyway, path, *flags):
    where = ["--partitions", MANY, "--partitioner", "murmur2"]
    return keyway("where", "--keys", path, *flags, *where, status=None).stdout.split()


def first_advice(keyway, path):
    """Returns the flags that the first doubt about the file tells the user to give."""
    said = keyway("plan", path, "--partitions", 12, status=None).stderr
    advice = re.search(f"give ((?:{FLAG} ?)+)", said)
    return shlex.split(advice[1]) if advice else []


def test_every_input_is_covered(shared):
    names = {path.name for path in (shared / "inputs").iterdir()} - {"README.md"}
    assert {name for name in names if not name.startswith("times-")} == set(TRUTHS)


@pytest.mark.parametrize("name", TRUTHS)
def test_an_input_gives_its_truth_or_the_flags_that_do(keyway, shared, name):
    path, truth = shared / "inputs" / name, homes(TRUTHS[name])
    assert truth in (homes_in(keyway, path), homes_in(keyway, path, *first_advice(keyway, path)))


HOT = [f"user{number % 7}" for number in range(60)]


@pytest.mark.parametrize("separator", [":", "#", "|", " ", "=", "::", " => ", "\x01", " - ", "-"])
@pytest.mark.parametrize("value", ['{{"n":{0},"at":"10:00"}}', "paid{0}"])
def test_a_key_joined_to_a_value_is_noticed(keyway, key_file, separator, value):
    if separator == "-" and not value.startswith("{"):
        value = '[{{"n":{0}}}]'
    path = key_file("".join(f"{key}{separator}{value.format(at)}\n" for at, key in enumerate(HOT)))
    assert homes_in(keyway, path, *first_advice(keyway, path)) == homes(map(str.encode, HOT))


@pytest.mark.parametrize(
    ("line", "key"),
    [
        ('{key}:{{"n":{at}}}', "tenant:{key}"),
        ('{key}:{{"n":{at}}}', '{{"id":"{key}"}}'),
        ("{at} {key}", "{key}"),
        ("1797000{at:06}|{key}", "{key}"),
        ("orders:3:{at}:{key}", "{key}"),
        ("3\t{key}", "{key}"),
    ],
)
def test_the_key_is_found_among_other_fields(keyway, key_file, line, key):
    keys = [key.format(key=each) for each in HOT]
    path = key_file("".join(line.format(at=at, key=key) + "\n" for at, key in enumerate(keys)))
    assert homes_in(keyway, path, *first_advice(keyway, path)) == homes(map(str.encode, keys))


@pytest.mark.parametrize(
    "pattern",
    [
        "tenant:{}",
        "tenant {}",
        "eu,{}",
        "2026-12-01/{}",
        "user{}@example.com",
        "urn:order:354afe16-939a-4ea8-8e17-8bb0840b{:04}",
    ],
)
def test_a_plain_list_is_read_whole_and_not_taken_for_joined_keys(keyway, key_file, pattern):
    keys = [pattern.format(number * 37 % 500) for number in range(200)]
    path = key_file("\n".join(keys))
    assert homes_in(keyway, path) == homes(map(str.encode, keys))
    notes = keyway.json("plan", path, "--partitions", 12)["notes"]
    assert "read as list" in notes[0] and f'hashed as "{keys[0]}", "{keys[1]}"' in notes[0]
    assert not any("--separator" in note or "give --key-type" in note for note in notes)


def test_a_dumped_log_keeps_null_keys_and_refuses_mangled_ones(keyway, key_file):
    def line(size, rest):
        start = f"| offset: 0 CreateTime: 1 keySize: {size} valueSize: 1 sequence: -1"
        return f"{start} headerKeys: [] {rest}\n"

    text = line(12, "key: a payload: b payload: v") + line(-1, "payload: v\nmore of the value")
    text += line(4, "endTxnMarker: COMMIT coordinatorEpoch: 0")
    assert homes_in(keyway, key_file(text)) == homes([b"a payload: b", None])
    done = keyway("plan", key_file(line(1, "key: \ufffd payload: v")), "--partitions", 3, status=2)
    assert "line 1: the line lacks a key of keySize bytes" in done.stderr


def test_a_folder_of_part_files_is_one_input(keyway, tmp_path):
    folder = tmp_path / "export"
    (folder / "_temporary").mkdir(parents=True)
    assert "no part files" in keyway("plan", folder, "--partitions", 3, status=2).stderr
    for name in ["_SUCCESS", ".part-0.json.crc", "_temporary/part-9.json"]:
        (folder / name).write_text("not keys\n")
    (folder / "day=2").mkdir()
    for name, key in [("part-0.json", "a"), ("part-1.json", "b"), ("day=2/part-0.json", "c")]:
        (folder / name).write_text(json.dumps({"key": key}) + "\n")
    assert homes_in(keyway, folder) == homes([b"c", b"a", b"b"])
    done = keyway("plan", folder, "--partitions", 3, "--html", folder / "plan.html", status=2)
    assert "its folder is an input" in done.stderr


@pytest.mark.parametrize(
    ("values", "remedy"),
    [
        (["NEW", "PAID", "SENT"], "--separator ':'"),
        (['{"n":1}', "", "", ""], "--separator ':'"),
        (['{\n  "n": 1\n}'], "kcat -J"),
    ],
)
def test_short_missing_and_indented_values_are_noticed(keyway, key_file, values, remedy):
    lines = "".join(f"c{at % 101}:{values[at % len(values)]}\n" for at in range(1500))
    assert remedy in keyway("plan", key_file(lines), "--partitions", 12).stderr

import json
import subprocess

import pytest
from kafka.partitioner.default import murmur2
from support import KEYWAY

KEYS = ["alpha", "beta", "Zürich", "alpha", "a b"]


def test_places_keys_as_kafka_python_does(keyway):
    result = keyway.json("plan", "-", "--partitions", 7, input="\n".join(KEYS))
    expected = [0] * 7
    for key in KEYS:
        expected[(murmur2(key.encode()) & 0x7FFFFFFF) % 7] += 1
    assert result["results"][0]["records_per_partition"] == expected
    assert result["results"][0]["empty_partitions"] == expected.count(0)


@pytest.mark.parametrize(
    "start,newline,end", [("", "\r\n", "\r\n"), ("\ufeff", "\n", ""), ("\ufeff", "\r\n", "")]
)
def test_crlf_a_bom_and_a_missing_last_newline_change_nothing(
    keyway, key_file, start, newline, end
):
    clean = keyway.json("plan", key_file("\n".join(KEYS) + "\n"), "--partitions", 50)
    saved = key_file(start + newline.join(KEYS) + end)
    assert keyway.json("plan", saved, "--partitions", 50) == clean


def test_rows_are_by_partitioner_with_the_starting_count_first(keyway):
    specs = ["--partitioner", "crc32", "--partitioner", "round-robin"]
    rows = keyway.json("plan", "gen:uuid:records=100", "--partitions", 2, "--to", "3..4", *specs)[
        "results"
    ]
    assert [(row["partitioner"], row["partitions"]) for row in rows] == [
        (spec, count) for spec in ("crc32", "round-robin") for count in (2, 3, 4)
    ]
    assert "moved_keys" not in rows[0]
    assert rows[1]["moved_keys"] > 0
    assert (
        rows[4]["moved_keys"]
        is rows[4]["moved_records"]
        is rows[4]["moved_keys_between_old"]
        is None
    )


def test_says_what_elastic_would_save(keyway):
    arguments = ["plan", "gen:uuid:records=1e4", "--partitions", 12, "--to", 16]
    result = keyway.json(*arguments)
    assert [row["partitioner"] for row in result["results"]] == ["murmur2"] * 2
    elastic = keyway.json(*arguments, "--partitioner", "elastic")["results"]
    assert result["alternatives"] == elastic
    text = " ".join(keyway(*arguments).stdout.split())
    assert f"{elastic[1]['moved_keys']:,} (" in text
    assert "must switch to elastic before the topic grows" in " ".join(text.split())


def test_several_inputs_are_one_stream(keyway, key_file):
    inputs = [
        key_file("a\nb", "one.txt"),
        "-",
        key_file("\ufeffa\n", "two.txt"),
        "gen:null:records=3",
    ]
    result = keyway.json("plan", *inputs, "--partitions", 3, input="c\n")
    assert (result["records"], result["null_keys"], result["distinct_keys"]) == (7, 3, 3)


def test_notes_go_to_stderr(keyway):
    done = keyway("plan", "-", "--partitions", 3, "--json", input="a\n\n\nb\n")
    assert json.loads(done.stdout)["records"] == 2
    assert "2 blank lines" in done.stderr and "--blank-lines" in done.stderr


def test_keys_cannot_drive_the_terminal(keyway, key_file):
    path = key_file(b"\x1b[2Jwipe\n\xff\xfe\n")
    text = keyway("plan", path, "--partitions", 3).stdout
    assert "\x1b" not in text and r"\x1b[2Jwipe" in text
    assert keyway.json("plan", path, "--partitions", 3)["hottest_keys"][1]["key_hex"] == "fffe"


def test_the_largest_count_gives_a_short_report(keyway):
    done = keyway("plan", "gen:uuid:records=100", "--partitions", 1_999_999, "--to", 2_000_000)
    assert len(done.stdout.splitlines()) < 100


def test_finds_its_libraries_from_any_directory_and_through_a_link(tmp_path):
    (tmp_path / "link").symlink_to(KEYWAY)
    subprocess.run(
        ["./link", "plan", "gen:uuid:records=9", "--partitions", "2"], cwd=tmp_path, check=True
    )


@pytest.mark.parametrize("command", ["plan", "rehearse"])
def test_a_partition_out_of_range_exits_1_with_the_count(keyway, plugin, command):
    spec = plugin("faulty") + ":fault=out-of-range"
    flags = ["--partitions", 3, "--to", 4, "--partitioner", spec]
    done = keyway(command, "-", *flags, input="7\n1\n77\n", status=1)
    assert " 2 " in done.stderr and "must choose from 0 to 2" in done.stderr
    assert done.stdout == ""

"""Large files take paths that small ones do not. Odd rows must mean the same on each path."""

import json
import os
import random
import subprocess
from collections import Counter

import pytest
from kafka.partitioner.default import murmur2

ROWS = 40_000
ODD_KEYS = [
    "",
    " a",
    "a ",
    "\ta",
    "null",
    "NULL",
    "\\N",
    "é",
    "\udcff",
    "Total",
    "P s",
    "%",
    "k" * 90,
]
MESSAGES = ["% Reached end of topic t [0] at offset 3", "Processed a total of 3 messages", ""]
HEADER = "topic,partition,key"


def json_line(key, number):
    value = json.dumps({"id": key, "path": "\\" * (number % 4)})
    record = {"topic": "t", "partition": number % 3, "ts": 1797000000000 + number}
    return json.dumps(record | {"key": key, "payload": value}, separators=(",", ":"))


FORMS = {
    "list": (lambda key, _: key, ["%3|1797000000.1|FAIL|rdkafka#consumer-1|"]),
    "csv": (
        lambda key, number: f"t,{number % 3},{key}",
        [
            HEADER,
            "\ufeff" + HEADER,
            "Total,0,a",
            " grand total,0,a",
            't,0,"a\nb"',
            "t,0",
            "t,0,a,",
            ",,",
        ]
        + ["t,0,a,b", 't,0,""', " , ,\t", "% Group t,0,a"],
    ),
    "json": (
        json_line,
        [json_line(None, 0), json_line(7, 0), json_line({"a": 1}, 0), json_line("a", 0) * 2]
        + [json_line("a", 0).replace(old, new) for old, new in [('"a"', r'"\q"'), (":0", ":0.")]]
        + [json_line("a", 0)[:-1] + end for end in ["", ',"key":"b"}', ',"key_hex":"ff"}', "}x"]],
    ),
}


def write(path, form, lines, end="\n"):
    text = end.join([HEADER] * (form == "csv") + lines) + end
    path.write_bytes(text.encode(errors="surrogateescape"))


def outcomes(keyway, *arguments):
    """What the command prints with the vector paths on, and with them off."""
    runs = [
        keyway(*arguments, "--json", status=None, text=False, env=os.environ | setting)
        for setting in ({}, {"KEYWAY_VECTORS": "off"})
    ]
    return [(run.returncode, run.stdout, run.stderr) for run in runs]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("form", FORMS)
def test_odd_rows_among_plain_ones_are_read_as_without_the_fast_paths(keyway, tmp_path, form, end):
    line_of, odd_lines = FORMS[form]
    chance = random.Random(form)
    lines = [line_of(f"user-{chance.randrange(500)}", number) for number in range(ROWS)]
    odd = [line_of(key, 0) for key in ODD_KEYS] + odd_lines + MESSAGES
    for line in 3 * odd:
        lines.insert(chance.randrange(8000, ROWS), line)
    write(tmp_path / "keys", form, lines, end)
    flags = [tmp_path / "keys", "--format", form, "--partitions", 3]
    commands = [["plan"], ["plan", "--skip-bad-rows"], ["plan", "--null-text", "user-1"]]
    if form == "json":
        commands.append(["audit", "--skip-bad-rows"])
        commands.append(
            ["plan", "--skip-bad-rows", "--key-field", "payload.id", "--weight", "bytes"]
        )
    for command in commands:
        fast, plain = outcomes(keyway, *command, *flags)
        assert fast == plain, command
        assert (fast[0] == 0) == (form == "list" or "--skip-bad-rows" in command), fast[2]


@pytest.mark.parametrize("form", FORMS)
def test_a_large_file_gives_the_loads_that_a_client_gives(keyway, tmp_path, form):
    chance = random.Random(form)
    keys = [f"{chance.randrange(900):0{chance.randrange(3, 40)}}" for _ in range(ROWS)]
    write(tmp_path / "keys", form, [FORMS[form][0](key, number) for number, key in enumerate(keys)])
    loads = [0] * 12
    for key, records in Counter(keys).items():
        loads[(murmur2(key.encode()) & 0x7FFFFFFF) % 12] += records
    plan = keyway.json("plan", tmp_path / "keys", "--partitions", 12)
    assert plan["results"][0]["records_per_partition"] == loads
    assert plan["distinct_keys"] == len(set(keys))


def test_standard_input_is_read_from_where_it_stands_in_its_file(keyway, tmp_path):
    write(tmp_path / "keys", "list", [f"key-{number:06}" for number in range(100_000)])
    with (tmp_path / "keys").open("rb", buffering=0) as file:
        file.seek(11 * 30_000)
        plan = keyway.json("plan", "-", "--partitions", 12, stdin=file)
    assert plan["records"] == plan["distinct_keys"] == 70_000


def test_a_key_has_more_records_than_a_packed_count_holds(keyway):
    records = 2**28 + 5
    with subprocess.Popen(
        f"yes abcd | head -c {5 * records}", shell=True, stdout=subprocess.PIPE
    ) as keys:
        plan = keyway.json("plan", "-", "--partitions", 12, stdin=keys.stdout)
    assert plan["hottest_keys"] == [{"key": "abcd", "records": records}]


@pytest.mark.parametrize("twin", ["order-number-7", " ORDER-NUMBER-7", "ORDER-NUMBEr-7"])
def test_one_near_twin_is_found_among_many_keys_in_capitals(keyway, twin):
    keys = "".join(f"ORDER-NUMBER-{number}\n" for number in range(5000)) + twin
    notes = keyway.json("plan", "-", "--partitions", 12, input=keys)["notes"]
    assert any(f'"{twin}"' in note and '"ORDER-NUMBER-7"' in note for note in notes), notes

import os
import pty
import struct
import subprocess
import time

import pytest
from support import KEYWAY

NOON = 1_798_200_000_000  # 2026-12-25T12:00:00Z
RECORDS = [
    {"key": "a", "value": '{"user": {"id": 7, "name": "Zoë"}, "tags": ["x", "y"], "n": 1.50}'},
    {"key": "b", "value": '{"user": {"id": "7"}, "a.b": true, "items": [{"sku": 1}, {"sku": 2}]}'},
    {"key": "a", "value": "plain text, 42 €", "headers": [("trace", b"t1"), ("retry", None)]},
    {"key": struct.pack(">q", -2), "value": b"\xff\x00 42", "headers": [("trace", b"\xfe")]},
    {"key": "c", "value": None},
    {
        "key": None,
        "value": '{"user": {"id": 70000000000000000001, "name": "Zo\\u00eb"}, "n": null}',
    },
    {"key": "d", "value": '{"user": {"id": 7}'},
]


@pytest.fixture(scope="module")
def topic(kafka):
    forever = {"retention.ms": "-1", "message.timestamp.after.max.ms": str(2**62)}
    name = kafka.create_topic(1, config=forever)
    kafka.write(name, [{**each, "timestamp": NOON + 1000 * n} for n, each in enumerate(RECORDS)])
    return name


@pytest.mark.parametrize(
    ("flags", "offsets"),
    [
        (["--key", "a"], [0, 2]),
        (["--key", "c", "--key", "b"], [1, 4]),
        (["--key", ""], []),
        (["--key=-2", "--key-type", "int64"], [3]),
        (["--contains", "42"], [2, 3]),
        (["--contains", "42", "--contains", "€"], [2]),
        (["--regex", r"(?i)^PLAIN.*\d\d .$"], [2]),
        (["--regex", "42$"], [3]),
        (["--regex", "^.. 42"], [3]),
        (["--header", "trace"], [2, 3]),
        (["--header", "trace=t1", "--header", "retry"], [2]),
        (["--header", "retry="], []),
        (["--header", "trace=t1", "--fetcher", "librdkafka"], [2]),
        (["--match", "user.id=7"], [0, 1]),
        (["--match", "user.id=7", "--match", "n=1.5"], [0]),
        (["--match", "user.id=70000000000000000001"], [5]),
        (["--match", "user.id=70000000000000000000"], []),
        (["--match", "user.name=Zoë"], [0, 5]),
        (["--match", "a.b=true"], [1]),
        (["--match", "n=null"], [5]),
        (["--match", "tags=y"], [0]),
        (["--match", "tags.0=y"], []),
        (["--match", "items.sku=2"], [1]),
        (["--match", "items.1.sku=2"], [1]),
        (["--match", "*.name=Zoë", "--key", "a"], [0]),
        (["--from", 2, "--until", 4], [2, 3]),
        (["--from", -2], [5, 6]),
        (["--from", 100], []),
        (["--from", "2026-12-25T12:00:04.5Z"], [5, 6]),
        (["--from", "2026-12-25 13:00:01+01:00", "--until", f"e@{NOON + 3000}"], [1, 2]),
        (["--from", "2030-01-01"], []),
        (["--until", "2030-01-01", "--first", "--key", "a"], [0]),
    ],
)
def test_finds(scan, topic, flags, offsets):
    assert scan.offsets(topic, *flags) == offsets


def test_lines_are_ascii_and_keep_every_byte(scan, topic):
    assert scan.run(topic).stdout.isascii()
    matches = scan(topic, "--ordered")
    assert matches[2] == {
        "partition": 0,
        "offset": 2,
        "timestamp": NOON + 2000,
        "key": "a",
        "value": "plain text, 42 €",
        "headers": [{"name": "trace", "value": "t1"}, {"name": "retry", "value": None}],
    }
    assert (matches[3]["key_hex"], matches[3]["value_hex"]) == ("fffffffffffffffe", "ff00203432")
    assert matches[3]["headers"][0]["value_hex"] == "fe"
    assert scan(topic, "--key=-2", "--key-type", "int64")[0]["key"] == -2


def test_its_lines_give_plan_the_exact_keys(keyway, scan, topic):
    plan = keyway.json("plan", "-", "--partitions", 2, input=scan.run(topic).stdout)
    assert (plan["records"], plan["null_keys"]) == (7, 1)
    assert "fffffffffffffffe" in [key.get("key_hex") for key in plan["hottest_keys"]]


def test_the_last_line_accounts_for_everything(scan, topic):
    done = scan.run(topic, "--match", "user.id=7", "--count")
    assert done.stdout == "2\n"
    last = done.stderr.splitlines()[-1]
    assert "7 records read" in last and "2 matched, 3 undecodable" in last
    assert "partition 0, offset 2; its value: it is not a JSON" in last
    assert "0 ranges not read" in last


def test_a_field_that_no_json_record_has_gets_a_note(scan, topic):
    assert "no record that could be" in scan.run(topic, "--match", "usr.id=7").stderr
    assert "note" not in scan.run(topic, "--match", "user.id=8", "--match", "a.b=false").stderr


def test_a_key_is_looked_for_on_its_own_partition_alone(kafka, scan):
    topic = kafka.create_topic(6)
    records = [{"key": f"k{n % 50}", "value": "v", "partition": -1} for n in range(500)]
    kafka.write(topic, records, kafka.producer(partitioner="murmur2_random"))
    consumed = kafka.read(topic)
    home = next(record.partition for record in consumed if record.key == b"k7")
    done = scan.run(topic, "--key", "k7", "--partitioner", "java", "--count")
    assert done.stdout == "10\n"
    assert f"{sum(record.partition == home for record in consumed)} records read" in done.stderr
    assert {each["partition"] for each in scan(topic, "-p", "1..2", "-p", 5)} == {1, 2, 5}
    refused = scan.run(topic, "--key=k", "--partitioner=sticky", status=2)
    assert "on several partitions" in refused.stderr


def test_an_age_counts_back_from_now(kafka, scan):
    topic = kafka.create_topic(1)
    now = int(time.time() * 1000)
    kafka.write(topic, [{"value": "v", "timestamp": now - 60_000 * age} for age in (90, 20, 10, 1)])
    assert scan.offsets(topic, "--from", "1h", "--until", "5m ago") == [1, 2]


def test_a_terminal_gets_a_bar_with_the_time_left(kafka):
    topic = kafka.create_topic(1)
    kafka.write(topic, ["x" * 1000] * 20_000)
    screen, terminal = pty.openpty()
    command = [KEYWAY, "scan", "-b", kafka.bootstrap, "-t", topic]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal) as process:
        while process.stdout.read(200_000):
            time.sleep(0.025)
    shown = os.read(screen, 1 << 16).decode()
    assert "%  " in shown and " s left" in shown


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--regex", "(a"], "--regex: missing )"),
        (["--match", "id"], "write FIELD=VALUE"),
        (["--slices", 0], "from 1 to 64"),
        (["--shard", "0/3"], "I from 1 to N"),
        (["--from", "yesterday"], "give an offset, a time"),
        (["--from", "2026-02-30"], "give an offset, a time"),
        (["--from", 5, "--until", 2], "swap them"),
        (["-p", 1], "from 0 to 0"),
        (["--count", "--first"], "not both"),
        (["--partitioner", "java"], "give --key"),
        (["--schema", "/no/such.avsc"], "/no/such.avsc"),
        (["--checkpoint", "/no/such/file"], "give another path"),
        (["--schema-registry", "http://me:se/cret@127.0.0.1:1"], "URL is malformed"),
    ],
)
def test_refuses(scan, topic, flags, cause):
    done = scan.run(topic, *flags, status=2)
    assert cause in done.stderr and "cret" not in done.stderr and done.stdout == ""


def test_a_missing_topic_is_named_and_not_made(kafka, scan):
    assert "there is no topic nowhere" in scan.run("nowhere", status=2).stderr
    assert "nowhere" not in kafka.topics()


def test_the_help_says_that_order_is_lost(keyway):
    assert "default: in no fixed order" in " ".join(keyway("scan", "--help").stdout.split())

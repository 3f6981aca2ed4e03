"""Every released command, flag and choice word, given to today's parser."""

import base64
import uuid

import pytest

from compatibility import released
from compatibility.interfaces import flag_kind

FLAGS = released("flags")


@pytest.mark.parametrize("command", FLAGS)
def test_a_command_takes_its_released_flags(keyway, command):
    assert command in keyway(command, "--help").stdout
    today = {flag: flag_kind(keyway, command, flag) for flag in FLAGS[command]}
    for flag, kind in FLAGS[command].items():
        if (kind, today[flag]) == ("value", "repeatable"):
            today[flag] = kind
    assert today == FLAGS[command]


def test_a_flag_that_does_not_exist_is_noticed(keyway):
    assert flag_kind(keyway, "plan", "--never-released") is None


@pytest.mark.parametrize(
    "words", ["--help", "-h", "help", "help plan", "plan -h", "--version", "-V"]
)
def test_the_ways_to_ask_for_help_and_the_version(keyway, words):
    assert "keyway" in keyway(*words.split()).stdout


def test_exec_runs_a_program_and_exits_as_it_does(keyway):
    keyway("exec", "--partitioner", "murmur2", "--", "sh", "-c", "exit 7", status=7)


UUID = uuid.UUID(int=0xABC)
# The flags, an input, and the keys that the input holds. None is a null key.
INPUTS = [
    ("--format list", "a,b\n", ["a,b"]),
    ("--format csv", "key,value\na,1\n", ["a"]),
    ("--format tsv", "key\tvalue\na\t1\n", ["a"]),
    ("--format json", '{"key": "a"}\n', ["a"]),
    ("--format key-value", "a\t1\n", ["a"]),
    ("--format length-key", "3 a b\n-1 \n", ["a b", None]),
    ("--format console", "a\t1\nnull\t2\n", ["a", None]),
    ("--format uniq-c", "      2 a\n", ["a", "a"]),
    ("--key-type string", "65\n", ["65"]),
    ("--key-type int32", "65\n", ["\0\0\0A"]),
    ("--key-type int64", "65\n", ["\0\0\0\0\0\0\0A"]),
    ("--key-type uuid", f"{str(UUID).upper()}\n", [str(UUID)]),
    ("--key-type hex", "6162\n", ["ab"]),
    ("--key-type base64", base64.b64encode(b"ab").decode(), ["ab"]),
    ("--format csv --quotes double", 'key,value\n"a""b",1\n', ['a"b']),
    ("--format csv --quotes backslash", 'key,value\n"a\\"b",1\n', ['a"b']),
    ("--format csv --quotes none", 'key,value\n"a",1\n', ['"a"']),
    ("--blank-lines skip", "a\n\nb\n", ["a", "b"]),
    ("--blank-lines null", "a\n\nb\n", ["a", "b", None]),
    ("--blank-lines empty", "a\n\nb\n", ["", "a", "b"]),
    ("--format csv --blank-keys null", "key,value\n,1\na,2\n", ["a", None]),
    ("--format csv --blank-keys empty", "key,value\n,1\na,2\n", ["", "a"]),
    ("--null-text NULL", "a\nNULL\n", ["a", None]),
    ("--format console --null-text none", "null\t1\n", ["null"]),
    ("--format csv --separator tab", "key\tvalue\na,b\t1\n", ["a,b"]),
    ("--format csv --separator ;", "key;value\na,b;1\n", ["a,b"]),
    ("--format csv --header none --key-field 1", "key,value\na,1\n", ["a", "key"]),
    ("--format csv --header 2 --key-field id", "x,y\nid,value\na,1\n", ["a"]),
    ("--format csv --count-field n", "key,n\na,2\n", ["a", "a"]),
    ("--format csv --count-field none", "key,count\na,2\n", ["a"]),
    ("--key-type int32 --skip-bad-rows", "65\nx\n", ["\0\0\0A"]),
]


@pytest.mark.parametrize(("flags", "text", "keys"), INPUTS, ids=[row[0] for row in INPUTS])
def test_an_input_flag_means_what_it_did(keyway, flags, text, keys):
    plan = keyway.json("plan", "-", "--partitions", 2, *flags.split(), input=text)
    read = sorted(each["key"] for each in plan["hottest_keys"] for _ in range(each["records"]))
    assert read + [None] * plan["null_keys"] == keys


@pytest.mark.parametrize(
    "name", ["range", "round-robin", "roundrobin", "sticky", "cooperative-sticky", "uniform"]
)
def test_an_assignor_is_known(keyway, name):
    flags = ["--consumers", 2, "--assignor", name, "--group", f"g:consumers=2,assignor={name}"]
    plan = keyway.json("plan", "gen:sequence:records=100", "--partitions", 4, *flags)
    chosen = [group["assignor"] for group in plan["results"][0]["groups"]]
    assert chosen == [name.replace("roundrobin", "round-robin")] * 2


@pytest.mark.parametrize(
    "words",
    [
        "gen:zipf:keys=1e2,records=1e3,s=1.1,seed=1 --weight records --producers 2",
        "gen:uniform:keys=100,records=1000 --to 5,6 --headroom 2 --max-moved 99%",
        "gen:sequence:keys=100,records=1000 --to 5..7 --headroom 50% --max-moved 0.99",
        "gen:uuid:keys=100,records=1000 --memory 512MiB --threads 1 --max-skew 4",
        "gen:null:records=1000 --consumers 2,3 --rate 100 --consumer-rate 60 -t orders",
    ],
)
def test_generators_and_forms_of_values_are_understood(keyway, words):
    assert keyway.json("plan", *words.split(), "--partitions", 4)["records"] == 1000


@pytest.fixture(scope="module")
def topic(kafka):
    """The Avro string "a": bare, as a registry frames it, and as a single object."""
    name = kafka.create_topic(1)
    fingerprint_of_string = bytes.fromhex("c70345637248018f")
    kafka.write(
        name, [b"\x02a", b"\0\0\0\0\1\x02a", b"\xc3\x01" + fingerprint_of_string + b"\x02a"]
    )
    return name


@pytest.mark.parametrize(
    ("framing", "offset"), [("auto", 0), ("bare", 0), ("registry", 1), ("single-object", 2)]
)
def test_a_framing_is_known(keyway, kafka, topic, tmp_path, framing, offset):
    (schema := tmp_path / "value.avsc").write_text('"string"')
    flags = ["--schema", schema, "--framing", framing, "--from", offset, "--until", offset + 1]
    assert '"value":"a"' in keyway("scan", "-b", kafka.bootstrap, "-t", topic, *flags).stdout


@pytest.mark.parametrize(
    "words",
    [
        "--fetcher auto --from 15m --timeout 60s --subject none",
        "--fetcher direct --from 2020-01-01T10:00:00Z --slices 2 -p 0..0",
        "--fetcher librdkafka --from -1000 --shard 1/1 --partition 0",
    ],
)
def test_fetchers_and_forms_of_bounds_are_understood(keyway, kafka, topic, words):
    flags = ["--bootstrap-server", kafka.bootstrap, "--topic", topic, "--count"]
    assert keyway("scan", *flags, *words.split()).stdout == "3\n"

import re
import shlex

import pytest

GOOD = "gen:uuid:records=5 --partitions 3"


@pytest.mark.parametrize(
    "arguments,cause",
    [
        ("", "give a command"),
        ("paln", "did you mean plan?"),
        ("plan gen:uuid", "--partitions is required"),
        ("plan --partitions 3", "KEYS is required"),
        ("plan gen:uuid --partitoins 3", "did you mean --partitions?"),
        ("plan absent.txt --partitions 3", "absent.txt: No such file"),
        ("plan /dev/null --partitions 3", "there are no keys"),
        ("plan /dev/zero --partitions 3", "over 1 MiB"),
        ("plan - - --partitions 3", "only once"),
        ("plan gen:uuid --partitions 0", "from 1 to 2,000,000"),
        ("plan gen:uuid --partitions 2000001", "from 1 to 2,000,000"),
        ("plan gen:uuid --partitions 1.5", "whole number"),
        (f"plan {GOOD} --to 2", "Kafka cannot shrink a topic"),
        (f"plan {GOOD} --to 9..4", "lower count first"),
        (f"plan {GOOD} --to 4..2000000", "at most 1,000 counts"),
        (f"plan {GOOD} --partitioner elastik", "did you mean elastic?"),
        (f"plan {GOOD} --partitioner sticky:byts=1", "did you mean bytes?"),
        (f"plan {GOOD} --blank-lines nul", "did you mean null?"),
        (f"plan {GOOD} --consumers 0", "from 1 to 10,000"),
        (f"plan {GOOD} --consumers 2 --assignor stiky", "did you mean sticky?"),
        (f"plan {GOOD} --group billing", "NAME:consumers=C"),
        (f"plan {GOOD} --group a:consumers=2,rate=5", "the topic's --rate"),
        (f"plan {GOOD} --to 4 --max-moved 1", "a percentage such as"),
        (f"plan {GOOD} --max-skew nan", "a plain number"),
        (f"plan {GOOD} --headroom 0.5", "a factor from 1"),
        (f"plan {GOOD} --memory 12", "such as 512MiB"),
        (f"plan {GOOD} --to 2000000 --memory 8M", "need a --memory of"),
        (f"plan {GOOD} --moved-keys moved.csv", "give --to"),
        (f"plan {GOOD} --html absent/plan.html", "No such file"),
        (f"rehearse {GOOD} --to 2", "Kafka cannot shrink a topic"),
        (f"rehearse {GOOD} --to 4,5", "give one count"),
        (f"rehearse {GOOD} --to 5001", "up to 5,000 partitions"),
        (f"rehearse {GOOD} --to 100001", "over 100,000 partitions"),
        ("rehearse /dev/null --partitions 3 --to 4", "there are no keys"),
        (f"rehearse {GOOD} --to 4 -X nonsense=1", "No such configuration property"),
        (f"rehearse {GOOD} --to 4 -X acks=1", "acks"),
        (f"rehearse {GOOD} --to 4 -F absent.conf", "absent.conf: No such file"),
        (f"rehearse {GOOD} --to 4 --partitioner builtin:partitioner=murmur", "mean murmur2?"),
        (f"produce {GOOD} -t a/b", "a topic's name"),
        ("where --partitions 3", "give one of KEY"),
        ("where k --partitions 3 --partitioner elastic", "needs base"),
        ("where k --partitions 3 --key-type int32", "32 signed bits"),
        ("exec --partitioner murmur2", "after --"),
        ("exec --partitioner hash:seed=x -- true", "seed=x"),
    ],
)
def test_bad_usage_exits_2_with_the_cause(keyway, arguments, cause):
    done = keyway(*shlex.split(arguments), status=2)
    assert cause in done.stderr
    assert done.stdout == ""


@pytest.mark.parametrize(
    "name,cause", [("no-entry", "not a keyway partitioner"), ("other-abi", "ABI version 99")]
)
def test_a_library_that_is_no_plugin_exits_2(keyway, plugin, name, cause):
    assert cause in keyway("plan", *GOOD.split(), "--partitioner", plugin(name), status=2).stderr


def test_a_plugin_without_the_adapter_plans_but_cannot_produce(keyway, plugin):
    flags = [*GOOD.split(), "--to", 4, "--partitioner", plugin("no-adapter")]
    keyway("plan", *flags)
    assert "keyway_add_partitioner" in keyway("rehearse", *flags, status=2).stderr


@pytest.mark.parametrize(
    "flags",
    [
        ["-X", "hunter2"],
        ["-X", "sasl.password:hunter2=="],
        ["-x", "sasl.password=hunter2"],
        ["-X", "sasl.pasword=hunter2"],
    ],
)
def test_a_mistyped_secret_is_not_printed(keyway, flags):
    assert "hunter2" not in keyway("rehearse", *GOOD.split(), "--to", 4, *flags, status=2).stderr


def test_every_command_has_help_with_an_example(keyway):
    commands = re.findall(r"^  ([a-z]+)  ", keyway("--help").stdout, re.MULTILINE)
    assert {"plan", "rehearse", "produce", "where", "partitioners", "exec", "check"} <= set(
        commands
    )
    for command in commands:
        assert f"Example:\n  keyway {command}" in keyway(command, "--help").stdout
    assert re.fullmatch(r"keyway \d+\.\d+\.\d+\n", keyway("--version").stdout)

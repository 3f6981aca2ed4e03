"""Partitioners in C and C++ that were written against the released headers."""

import os
from collections import Counter

import pytest

from compatibility import PROGRAMS, RELEASE, run
from compatibility.interfaces import KEYS

COMPILERS = {"c": ["cc", "-std=c11"], "cpp": ["c++", "-std=c++20"]}
OPTIONS = "factor=7,order=down"


def partition_of(key, count):
    return count - 1 - sum(key.encode()) * 7 % count


@pytest.fixture(
    scope="module",
    params=[(language, headers) for language in COMPILERS for headers in ("released", "today")],
    ids="-".join,
)
def library(request, pkg_config, tmp_path_factory):
    """The released headers prove the ABI, and today's prove that the source still compiles."""
    language, headers = request.param
    path = tmp_path_factory.mktemp("plugin") / "byte-sum.so"
    flags = pkg_config("--cflags", "keyway")
    if headers == "released":
        flags = [f"-I{RELEASE / 'include'}", "-fPIC", "-fvisibility=hidden"]
    source, compiled = PROGRAMS / f"byte_sum.{language}", path.with_suffix(".o")
    run(*COMPILERS[language], *flags, "-Wall", "-Werror", "-c", source, "-o", compiled)
    run("c++", "-shared", compiled, *pkg_config("--libs", "keyway"), "-o", path)
    return path


def test_it_passes_the_contract(keyway, library):
    report = keyway.json("check", f"{library}:{OPTIONS}")
    outcomes = {row["check"]: row["outcome"] for row in report["checks"]}
    assert report["passed"] and outcomes["determinism"] == "passed"


def test_the_command_places_keys_with_it(keyway, library):
    spec, keys = ["--partitioner", f"{library}:{OPTIONS}"], "\n".join(KEYS)
    output = keyway("where", "--keys", "-", "--partitions", 11, *spec, input=keys).stdout
    assert list(map(int, output.split())) == [partition_of(key, 11) for key in KEYS]
    # A plan places keys through partition_batch.
    plan = keyway.json("plan", "-", "--partitions", 5, "--to", "8,13", *spec, input=keys)
    assert [row["partitions"] for row in plan["results"]] == [5, 8, 13]
    for row in plan["results"]:
        expected = Counter(partition_of(key, row["partitions"]) for key in KEYS)
        assert row["records_per_partition"] == [expected[at] for at in range(row["partitions"])]


def test_the_command_hears_its_refusals_and_its_scattered_keys(keyway, library):
    def where(key):
        flags = ["--partitions", 4, "--partitioner", library]
        return keyway.json("where", key, *flags, status=None)["results"][0]

    assert "this key is refused" in where("refused")["error"]
    assert where("scattered") == {"partitioner": str(library), "partition": None}


def test_the_command_finds_it_by_name_and_checks_its_options(keyway, library):
    environment = os.environ | {"KEYWAY_PLUGIN_PATH": str(library.parent)}

    def where(options, status):
        flags = ["--partitions", 4, "--partitioner", f"byte-sum:{options}"]
        return keyway("where", "key", *flags, status=status, env=environment).stderr

    where("factor=1000,order=up,label=ab", 0)
    assert "1000" in where("factor=1001", 2).replace(",", "")
    assert "down" in where("order=sideways", 2)
    assert "a label has no spaces" in where("label=a b", 2)


def test_a_librdkafka_producer_loads_it(kafka, library):
    topic = kafka.create_topic(5)
    config = {"plugin.library.paths": str(library), "keyway.factor": 7}
    producer = kafka.producer(**config, **{f"keyway.topic.{topic}.order": "down"})
    kafka.write(topic, [{"key": key, "partition": -1} for key in KEYS], producer)
    landed = {record.key.decode(): record.partition for record in kafka.read(topic)}
    assert landed == {key: partition_of(key, 5) for key in KEYS}

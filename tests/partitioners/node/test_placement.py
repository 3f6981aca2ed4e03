"""Holds the Node package to the conformance data and to the C++ library, with no broker."""

import json
from random import Random

import pytest
from partitioners.node.driver import place, program, properties_of, run
from support import ROOT
from support.steps import options_of, placed, random_steps

DATA = ROOT / "partitioners" / "conformance"

each_interface = pytest.mark.parametrize("interface", ["createPartitioner", "Placement"])


@each_interface
def test_places_the_conformance_keys(interface):
    data = json.loads((DATA / "placements.json").read_bytes())
    requests = [
        {
            "properties": properties_of(case["options"]),
            "keys": data["keys"],
            "counts": [int(count) for count in case["partitions"]],
        }
        for case in data["cases"]
    ]
    for case, answer in zip(data["cases"], place(interface, requests), strict=True):
        assert answer == {"partitions": list(case["partitions"].values())}, case["options"]


@each_interface
def test_gives_the_conformance_verdicts(interface):
    cases = json.loads((DATA / "properties.json").read_bytes())
    requests = [
        {
            "properties": case["properties"],
            "keys": [case["key"].encode().hex()] if "key" in case else [],
            "counts": [4],
        }
        for case in cases
    ]
    for case, answer in zip(cases, place(interface, requests), strict=True):
        if case["verdict"] == "accepted":
            assert answer == {"partitions": [[case["partition"]] if "key" in case else []]}, case
        else:
            assert case["mentions"] in answer.get("refusal", ""), case


@pytest.mark.parametrize("function", ["murmur2", "crc32", "fnv1a"])
def test_agrees_with_the_library_on_many_keys_and_random_steps(keyway, key_file, function):
    random = Random(function)
    keys = [f"{random.getrandbits(random.randint(1, 200)):x}" for _ in range(20_000)]
    path = key_file("".join(f"{key}\n" for key in keys))
    spec = f"elastic:base=5,function={function},steps={random_steps(random, function, 5)}"
    counts = [5, 7, 10, 14, 33, 1_048_577]
    request = {
        "properties": properties_of(options_of(spec)),
        "keys": [key.encode().hex() for key in keys],
        "counts": counts,
    }
    [answer] = place("createPartitioner", [request])
    assert answer == {"partitions": [placed(keyway, path, spec, count) for count in counts]}


@pytest.mark.parametrize("name", ["behaviour", "retry"])
def test_behaviour_beyond_the_conformance_data(name):
    run(program(name))

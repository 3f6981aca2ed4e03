"""Placement against the conformance data."""

import json

import pytest
from keyway_kafka import ConfigError, Placement
from support import ROOT

DATA = ROOT / "partitioners" / "conformance"
PLACEMENTS = json.loads((DATA / "placements.json").read_bytes())
PROPERTIES = json.loads((DATA / "properties.json").read_bytes())


@pytest.mark.parametrize("case", PLACEMENTS["cases"])
def test_places_each_key_as_the_data_says(case):
    options = case["options"].items()
    placement = Placement({f"keyway.topic.orders.{name}": text for name, text in options})
    keys = [bytes.fromhex(each) for each in PLACEMENTS["keys"]]
    for count, expected in case["partitions"].items():
        assert [placement.partition("orders", key, int(count)) for key in keys] == expected, count


@pytest.mark.parametrize("case", [each for each in PROPERTIES if each["verdict"] == "accepted"])
def test_accepts_good_properties(case):
    placement = Placement(case["properties"])
    if "key" in case:
        assert placement.partition("orders", case["key"].encode(), 4) == case["partition"]


@pytest.mark.parametrize("case", [each for each in PROPERTIES if each["verdict"] != "accepted"])
def test_refuses_bad_properties_and_those_outside_the_core_profile(case):
    with pytest.raises(ConfigError) as refusal:
        Placement(case["properties"])
    assert case["mentions"] in str(refusal.value)

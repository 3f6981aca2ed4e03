"""plan and rehearse against the reference figures in ../shared/keys/README.md."""

import pytest
from support.reference import figures, reference

LISTS = ["hflights-tailnum.txt", "hflights-dest.txt", "birdstrikes-species.txt"]


def arguments(shared, name):
    return [shared / "keys" / name, "--partitions", 12, "--blank-lines", "empty"]


@pytest.mark.parametrize("name", LISTS)
def test_plan_gives_every_reference_figure(keyway, shared, name):
    result = keyway.json("plan", *arguments(shared, name), "--to", "16,24")
    assert figures(result) == reference(shared, LISTS.index(name))


@pytest.mark.parametrize("cluster", ["embedded", "real"])
@pytest.mark.parametrize("name", LISTS)
def test_rehearse_measures_the_same_figures(keyway, shared, request, name, cluster):
    brokers = ["-b", request.getfixturevalue("kafka").bootstrap] if cluster == "real" else []
    found = {}
    for to in (16, 24):
        result = keyway.json(
            "rehearse", *arguments(shared, name), "--to", to, "--value-size", 12, *brokers
        )
        assert result["cluster"] == cluster
        assert result["read_back"][0]["acknowledged"] == 2 * result["records"]
        found |= figures(result)
    assert found == reference(shared, LISTS.index(name))

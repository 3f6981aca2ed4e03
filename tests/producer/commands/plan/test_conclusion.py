"""A plan has one conclusion, and its text, JSON and page all agree with it."""

import html
import re

import pytest

UUIDS = ["gen:uuid:records=1e4", "--partitions", 12]
ZIPF = ["gen:zipf:records=1e4,s=1.5", "--partitions", 12]


@pytest.fixture
def reports(keyway, tmp_path):
    def run(*flags, status=0):
        result = keyway.json("plan", *flags, "--html", tmp_path / "plan.html", status=status)
        text = keyway("plan", *flags, status=status).stdout
        return result, text, html.unescape((tmp_path / "plan.html").read_text())

    return run


@pytest.mark.parametrize(
    ("flags", "kind", "status"),
    [
        (UUIDS, "well", 0),
        (ZIPF, "skewed", 0),
        ([*UUIDS, "--to", 16], "change", 0),
        ([*UUIDS, "--to", 16, "--max-moved", "30%"], "change", 1),
        ([*UUIDS, "--to", 16, "--max-moved", "1%"], "over_limit", 1),
        ([*UUIDS, "--max-skew", 1.001], "over_limit", 1),
        ([*UUIDS, "--to", "13..16", "--consumers", 4], "stay", 0),
    ],
)
def test_every_report_opens_with_the_conclusion(reports, flags, kind, status):
    result, text, page = reports(*flags, status=status)
    conclusion = result["conclusion"]
    assert (next(iter(result)), conclusion["kind"]) == ("conclusion", kind)
    opening = f"Conclusion: {conclusion['text']} Next: {conclusion['next']}"
    assert " ".join(text.split()).startswith(opening)
    assert re.search("<h2>(.*?)</h2>", page)[1] == conclusion["text"]
    assert ("Recommended: " in text) == (kind in ("change", "stay"))
    assert ("limit" in conclusion["text"]) == (status == 1)


def test_advice_to_stay_marks_today(reports):
    result, text, page = reports(*UUIDS, "--to", "13..16", "--consumers", 4)
    assert result["recommendation"]["stay"]
    (marked,) = [line for line in text.splitlines() if line.endswith("◀")]
    assert marked.split()[:2] == ["murmur2", "12"]
    curve = re.search(r'<polyline class="s0" points="([\d.]+),([\d.]+) ', page)
    assert (
        re.search(r'<circle class="ring" cx="([\d.]+)" cy="([\d.]+)"', page).groups()
        == curve.groups()
    )
    assert "After: " not in page


def test_the_chart_of_after_is_the_recommended_one(reports):
    result, _, page = reports(*UUIDS, "--to", 16)
    assert result["recommendation"]["partitioner"] == "elastic"
    assert set(re.findall(r"After: 16 partitions with (\w+)", page)) == {"elastic"}


def test_a_pin_is_recommended_only_if_it_gains_something(reports):
    change = ["--from-partitioner", "murmur2", "--partitioner"]
    result, text, _ = reports(*UUIDS, *change, "murmur2:pin=absent@3")
    assert result["recommendation"]["stay"] and "Recommended: Stay with murmur2" in text
    rules = reports(*ZIPF)[0]["verdict"]["remedies"][-1]["partitioner"]
    assert reports(*ZIPF, *change, rules)[0]["conclusion"]["kind"] == "change"


def test_a_partitioner_that_ignores_keys_has_no_order_to_lose(keyway):
    result = keyway.json("plan", *UUIDS, "--to", 16, "--partitioner", "round-robin")
    assert result["results"][1]["can_keep_order"] and result["recommendation"]["can_keep_order"]

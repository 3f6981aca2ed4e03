"""The page, as headless Chromium loads it."""

import pytest
from support.browser import load_page

HOSTILE = ["<script>", "<img src=/probe onerror=alert(1)>", "</td>&amp;\"'"]


@pytest.fixture(scope="module")
def loaded(keyway, tmp_path_factory):
    directory = tmp_path_factory.mktemp("page")
    keys = "".join(f"{key}\n" * 400 for key in HOSTILE) + "".join(f"k{n}\n" for n in range(2000))
    flags = ["--partitions", 12, "--to", "13..18", "--group", "<b>:consumers=5"]
    plan = keyway.json("plan", "-", *flags, "--html", directory / "plan.html", input=keys)

    return plan, *load_page(directory / "plan.html")


def test_makes_no_request_and_refers_to_nothing_else(loaded):
    _, page, requests = loaded
    assert requests == ["/plan.html"]
    assert {value for name, value in page.attributes if name in ("src", "href")} == {"data:,"}


def test_shows_keys_and_names_as_text(loaded):
    _, page, _ = loaded
    assert page.tags.isdisjoint({"script", "img", "b"})
    assert {row[0] for row in page.rows["hot-keys"][1:4]} == set(HOSTILE)
    assert "<script>" in page.sections["verdict"]


def test_the_verdict_comes_first(loaded):
    plan, page, _ = loaded
    order = ["verdict", "recommendation", "load", "moves", "balance", "options", "consumers"]
    assert list(page.sections)[1:9] == [*order, "hot-keys"]
    assert plan["recommendation"]["reason"] in page.sections["recommendation"]


def test_shows_the_figures_of_the_json(loaded):
    plan, page, _ = loaded
    rows = plan["results"] + plan["alternatives"]
    for cells, row in zip(page.rows["options"][1:], rows, strict=True):
        assert cells[:3] == [
            row["partitioner"],
            str(row["partitions"]),
            f"{row['busiest_over_mean']:.3f}",
        ]
        moved = [
            row.get(field) for field in ("moved_keys", "moved_records", "moved_keys_between_old")
        ]
        shown = [cells[column].split(" ")[0] for column in (4, 5, 7)]
        assert shown == ["" if number is None else f"{number:,}" for number in moved]

    best = plan["recommendation"]
    detailed = [
        rows[0],
        next(
            row
            for row in rows
            if row["partitioner"] == best["partitioner"] and row["partitions"] == best["partitions"]
        ),
    ]
    assert page.tips["load"] == [
        f"partition {partition}: {records:,}"
        for row in detailed
        for partition, records in enumerate(row["records_per_partition"])
    ]
    assert [cells[2] for cells in page.rows["consumers"] if cells[0].isdigit()] == [
        f"{records:,}" for row in detailed for records in row["groups"][0]["records_per_consumer"]
    ]

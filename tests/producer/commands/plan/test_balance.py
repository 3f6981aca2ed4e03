"""`plan --balance`, checked against kafka-python's murmur2 and the library's own placements."""

import json
from collections import Counter
from itertools import accumulate
from random import Random

import pytest
from kafka.partitioner.default import murmur2
from support.steps import loads_of, options_of, placed

BALANCE = ["--partitions", 12, "--balance"]


def zipf(slope, records=400_000, keys=100_000, name="key"):
    ranks = range(1, keys + 1)
    weights = list(accumulate(rank**-slope for rank in ranks))
    return [f"{name}-{rank}" for rank in Random(1).choices(ranks, cum_weights=weights, k=records)]


def lines(keys):
    return "".join(f"{key}\n" for key in keys)


def stream(request, name):
    if isinstance(name, float):
        return zipf(name)
    path = request.getfixturevalue("shared") / "keys" / f"{name}.txt"
    return [line for line in path.read_text().splitlines() if line]


def fits(plan, part="results"):
    return {row["partitions"]: row for row in plan[part] if row["partitioner"] == "balanced"}


def skew(loads):
    return max(loads) * len(loads) / sum(loads)


def loads_today(keys):
    loads = [0] * 12
    for key, records in Counter(keys).items():
        loads[(murmur2(key.encode()) & 0x7FFFFFFF) % 12] += records
    return loads


def least_skew(keys, to):
    """The hottest key, or the lowest cap at which the old partitions' excess fits into the new."""
    busiest = sorted(loads_today(keys), reverse=True)
    cap = max(sum(busiest[:taken]) / (taken + to - 12) for taken in range(1, 13))
    return max(cap, *Counter(keys).values()) * to / len(keys)


@pytest.mark.parametrize("name", ["hflights-dest", "hflights-tailnum", 0.8, 1.1])
def test_the_fit_is_within_two_percent_of_the_least_possible(keyway, request, key_file, name):
    keys = stream(request, name)
    path = key_file(lines(keys))
    plan = keyway.json("plan", path, *BALANCE, "--to", "16,24")
    for to in (16, 24):
        fit = fits(plan)[to]
        before, after = (placed(keyway, path, fit["spec"], count) for count in (12, to))
        assert loads_of(before, 12) == loads_today(keys)
        assert loads_of(after, to) == fit["records_per_partition"]
        moved = [(old, new) for old, new in zip(before, after, strict=True) if old != new]
        assert len(moved) == fit["moved_records"] and min(new for _, new in moved) >= 12
        assert loads_of([old for old, _ in moved], 12) == fit["given_up_per_partition"]
        assert fit["least_busiest_over_mean"] == pytest.approx(least_skew(keys, to), rel=0.002)
        assert skew(loads_of(after, to)) <= 1.02 * least_skew(keys, to)
        assert len(fit["spec"]) < 4096 and fit["can_keep_order"]


def test_the_holdout_is_a_fit_on_the_older_half_measured_on_the_newer(keyway, request, key_file):
    keys = stream(request, "hflights-dest")
    plan = keyway.json("plan", key_file(lines(keys)), *BALANCE, "--to", 16)
    fit = fits(plan)[16]
    assert fit["busiest_over_mean"] <= 1.15 and fit["holdout_busiest_over_mean"] <= 1.30
    assert (plan["recommendation"]["partitioner"], fit["holds_up"]) == (fit["spec"], True)

    half = len(keys) // 2
    older = fits(keyway.json("plan", key_file(lines(keys[:half])), *BALANCE, "--to", 16))[16]
    newer = key_file(lines(keys[half:]))
    for field, spec in [
        ("holdout_busiest_over_mean", older["spec"]),
        ("holdout_elastic_busiest_over_mean", "elastic:base=12"),
    ]:
        assert fit[field] == pytest.approx(skew(loads_of(placed(keyway, newer, spec, 16), 16)))


def test_a_dominant_key_gets_a_partition_nearly_to_itself(keyway, request, key_file):
    keys = stream(request, "birdstrikes-species")
    plan = keyway.json("plan", key_file(lines(keys)), *BALANCE, "--to", 16)
    fit, hottest = fits(plan)[16], Counter(keys).most_common(1)[0][1]
    assert (
        hottest <= fit["records_per_partition"][fit["hottest_key_partitions"][0]] <= 1.02 * hottest
    )


def test_one_more_partition_relieves_the_hottest(keyway, request, key_file):
    keys = stream(request, "hflights-dest")
    fit = fits(keyway.json("plan", key_file(lines(keys)), *BALANCE, "--to", 13))[13]
    today = loads_today(keys)
    assert fit["given_up_per_partition"][today.index(max(today))] > 0
    assert fit["busiest_over_mean"] <= 1.03 * least_skew(keys, 13)


def test_a_fit_that_does_not_hold_up_is_shown_but_not_recommended(keyway, key_file):
    drifting = key_file(lines(zipf(0.5, 20_000, 60, "old") + zipf(0.5, 20_000, 60, "new")))
    plan = keyway.json("plan", drifting, *BALANCE, "--to", 16)
    fit = fits(plan)[16]
    assert fit["holds_up"] is False and fit["holdout_busiest_over_mean"] > 1.5
    assert not plan["recommendation"]["balanced"]
    assert "does not hold up" in " ".join(
        keyway("plan", drifting, *BALANCE, "--to", 16).stdout.split()
    )


def test_a_table_of_counts_has_no_holdout(keyway, key_file):
    counts = Counter(zipf(0.7, 50_000, 200))
    table = key_file(lines(["key,count", *(f"{k},{n}" for k, n in counts.items())]), "counts.csv")
    plan = keyway.json("plan", table, "--count-field", "count", *BALANCE, "--to", 16)
    assert (fits(plan)[16]["holdout_busiest_over_mean"], fits(plan)[16]["holds_up"]) == (None, None)
    assert "could not check that this fit will last" in plan["recommendation"]["reason"]


def test_no_partition_gets_too_many_unseen_keys(keyway, key_file):
    fit = fits(keyway.json("plan", key_file(lines(zipf(1.1))), *BALANCE, "--to", 14))[14]
    strangers = key_file(lines(f"stranger-{number}" for number in range(600_000)))
    largest = max(loads_of(placed(keyway, strangers, fit["spec"], 14), 14)) / 600_000
    assert largest <= 1.1 / 12
    assert fit["largest_unseen_share"] == pytest.approx(largest, rel=0.02)


def test_bytes_are_evened_out_on_request(keyway, key_file):
    sizes = {f"key-{number}": 2000 if number % 40 == 0 else 10 for number in range(4000)}
    rows = [json.dumps({"key": key, "payload": "v" * size}) for key, size in sizes.items()]
    path = key_file(lines(rows * 2), "dump.jsonl")
    fit = fits(keyway.json("plan", path, *BALANCE, "--to", 24, "--weight", "bytes"))[24]
    loads = [0] * 24
    homes = placed(keyway, key_file(lines(sizes)), fit["spec"], 24)
    for (key, size), home in zip(sizes.items(), homes, strict=True):
        loads[home] += 2 * (len(key) + size)
    assert loads == fit["bytes_per_partition"] and skew(loads) < 1.1


@pytest.mark.parametrize("first", ["balanced", "elastic:base=12"])
def test_a_topic_that_has_grown_gets_its_next_step(keyway, key_file, first):
    path = key_file(lines(zipf(0.6, 100_000, 500)))
    if first == "balanced":
        first = fits(keyway.json("plan", path, *BALANCE, "--to", 16))[16]["spec"]
    flags = ["--partitions", 16, "--to", 20, "--partitioner", first, "--balance"]
    fit = fits(keyway.json("plan", path, *flags))[20]
    assert options_of(fit["spec"])["base"] == "12"
    for count in (12, 14, 16):
        assert placed(keyway, path, fit["spec"], count) == placed(keyway, path, first, count)
    assert loads_of(placed(keyway, path, fit["spec"], 20), 20) == fit["records_per_partition"]
    assert fit["busiest_over_mean"] <= 1.02 * fit["least_busiest_over_mean"]


def test_a_fit_is_offered_unasked_only_for_a_skewed_topic(keyway, key_file):
    skewed = [key_file(lines(zipf(0.6, 100_000, 200))), "--partitions", 12]
    plan = keyway.json("plan", *skewed, "--to", 16)
    assert not fits(plan)
    assert plan["recommendation"]["partitioner"] == fits(plan, "alternatives")[16]["spec"]
    assert "--balance" in keyway.json("plan", *skewed)["conclusion"]["next"]
    even = keyway.json("plan", "gen:uuid:records=1e5", "--partitions", 12, "--to", 16)
    assert not fits(even, "alternatives")


def test_a_way_that_needs_no_plugin_wins_when_it_is_as_good(keyway):
    advice = keyway.json("plan", "gen:uniform", *BALANCE, "--to", 24)["recommendation"]
    assert (advice["partitioner"], advice["config"]["java"]) == ("murmur2", [])


def test_a_tenant_gets_new_partitions_that_other_keys_stay_off(keyway, key_file):
    keys = zipf(0.5, 60_000, 3000) + [f"acme/{number % 500}" for number in range(9000)]
    Random(2).shuffle(keys)
    path = key_file(lines(keys))
    change = ["--from-partitioner", "murmur2", "--partitioner", "elastic:pin=acme/*@14-15"]
    plan = keyway.json("plan", path, *BALANCE, "--to", 16, *change)
    fit = fits(plan)[16]
    assert (fit["reserved_partitions"], fit["can_keep_order"]) == ([14, 15], True)
    assert plan["recommendation"]["partitioner"] == fit["spec"]
    homes = placed(keyway, path, fit["spec"], 16)
    assert [home >= 14 for home in homes] == [key.startswith("acme/") for key in keys]
    assert loads_of(homes, 16) == fit["records_per_partition"]

    change[-1] = "elastic:pin=acme/*@3+15"
    rows = keyway.json("plan", path, "--partitions", 12, "--to", 16, *change)["results"]
    assert not rows[-1]["can_keep_order"]


def test_the_other_commands_take_the_spec(keyway, key_file):
    path = key_file(lines(zipf(0.6, 20_000, 200)))
    fit = fits(keyway.json("plan", path, *BALANCE, "--to", 16))[16]
    assert keyway.json("check", fit["spec"])["passed"]
    rehearsed = keyway.json("rehearse", path, *BALANCE, "--to", 16, "--partitioner", fit["spec"])
    given, fitted = (row for row in rehearsed["results"] if row["partitions"] == 16)
    assert given["records_per_partition"] == fit["records_per_partition"]
    assert (fitted["spec"], fitted["busiest_over_mean"]) == (fit["spec"], fit["busiest_over_mean"])


def test_the_page_shows_what_each_old_partition_gives_up(keyway, key_file, tmp_path):
    page = tmp_path / "plan.html"
    keyway("plan", key_file(lines(zipf(0.6, 20_000, 200))), *BALANCE, "--to", 16, "--html", page)
    assert "What each old partition gives up" in page.read_text()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ([], "give a --to above today's count"),
        (["--to", 513], "up to 512 partitions"),
        (["--to", 16, "--partitioner", "xxh3:seed=7"], "cannot take over from xxh3"),
    ],
)
def test_a_fit_that_cannot_be_made_is_refused_with_the_cause(keyway, flags, cause):
    assert cause in keyway("plan", "gen:zipf:records=1e3", *BALANCE, *flags, status=2).stderr

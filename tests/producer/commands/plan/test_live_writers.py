"""`plan -b`, `audit` and `grow` on writers that come and go, on strays and on keyless records."""

import hashlib
import math
import random
import re
import time
import zlib
from collections import Counter

import pytest
from kafka.partitioner.default import murmur2

HOUR, DAY = 3600, 86_400


def java(key, count=12):
    return (murmur2(key.encode()) & 0x7FFFFFFF) % count


def librdkafka(key):
    return zlib.crc32(key.encode()) % 12


def home_made(key):
    return hashlib.sha1(key.encode()).digest()[3] % 12


def keyed(place, records, keys=2000):
    draws = random.Random(records)
    return [(key, place(key)) for key in (f"c-{draws.randrange(keys)}" for _ in range(records))]


def during(rows, first=300, last=0):
    """Adds to each row its age in seconds."""
    return [(*row, first - (first - last) * at / len(rows)) for at, row in enumerate(rows)]


def by_time(*stretches):
    return sorted((row for rows in stretches for row in rows), key=lambda row: -row[2])


def flat(text):
    return " ".join(text.split())


class Topic:
    def __init__(self, keyway, kafka, rows, count=12, size=lambda key: 50):
        name, now = kafka.create_topic(count), time.time()
        records = [
            {"key": key, "value": "v" * size(key), "partition": home}
            | {"timestamp": int(1000 * (now - age))}
            for key, home, age in rows
        ]
        kafka.write(name, records)
        self.keyway, self.flags = keyway, ["-b", kafka.bootstrap, "-t", name]

    def plan(self, *flags, status=0):
        return self.keyway.json("plan", *self.flags, "--watch", "100ms", *flags, status=status)

    def run_plan(self, *flags, status=0):
        return self.keyway("plan", *self.flags, "--watch", "100ms", *flags, status=status)

    def audit(self):
        return flat(self.keyway("audit", *self.flags).stdout)

    def risks(self):
        """Whether each risk that `grow` observes stops it."""
        words = ["grow", *self.flags, "--watch", "100ms", "--to", 24, "--partitioner", "murmur2"]
        risks = self.keyway.json(*words, status=None)["risks"]
        return {risk["kind"]: risk["stops"] for risk in risks if risk["observed"]}


@pytest.fixture
def topic_of(keyway, kafka):
    return lambda rows, **options: Topic(keyway, kafka, rows, **options)


@pytest.mark.parametrize(
    "rows",
    [
        during([(None, 0)] * 2500, 6 * DAY),
        during([(None, at % 3) for at in range(3000)]),
        by_time(during([(None, 0)] * 1500), during(keyed(java, 3500))),
    ],
    ids=["one partition", "three partitions", "among keys"],
)
def test_no_growth_is_promised_to_even_out_keyless_records(topic_of, rows):
    topic = topic_of(rows)
    result = topic.plan("--to", 16, "--max-skew", 1.5, status=1)
    assert (result["live"]["cause"], result["recommendation"]) == ("keyless_pileup", None)
    assert result["failed_checks"][0].startswith("12 partitions")
    assert "cannot tell which" in result["live"]["text"]
    assert topic.plan("--to", 16)["recommendation"] is None
    conclusion = topic.plan()["conclusion"]
    assert conclusion["kind"] == "inconclusive" and "partition 0 has" in conclusion["text"]
    assert "sticky" in conclusion["text"] and "sets the partition" in conclusion["next"]


def test_partitions_that_keyless_records_never_reach(topic_of):
    rows = during([(None, at % 9) for at in range(9000)], HOUR)
    result = topic_of(rows, size=lambda key: 1000).plan()
    assert result["live"]["cause"] == "keyless_pileup"
    assert "partitions 9, 10 and 11 have none" in result["conclusion"]["text"]


def test_keyless_records_with_a_modest_skew_are_well_and_grow_with_no_outage(topic_of):
    topic = topic_of(during([(None, at % 12) for at in range(2400)] + [(None, 0)] * 52))
    assert topic.plan()["conclusion"]["kind"] == "well"
    conclusion = topic.plan("--to", 16)["conclusion"]
    assert "no order is at stake" in conclusion["text"] and "--drain" not in conclusion["command"]
    assert "a count above" in topic.plan("--to", 12)["conclusion"]["next"]
    assert "--partitions" not in topic.run_plan("--to", 8, status=2).stderr
    done = topic.run_plan("--max-skew", 1.233, status=1)
    assert "is 1.2333, above --max-skew 1.233" in done.stderr and "for 0 s" not in done.stdout


@pytest.mark.parametrize("keys", [2000, 15])
def test_a_writer_whose_timestamps_are_behind_has_not_ended(topic_of, keys):
    now = during(keyed(java, 2000, keys), 15)
    replayed = during(keyed(librdkafka, 2001, keys), 2 * HOUR + 15, 2 * HOUR)
    topic = topic_of(
        [row for at in range(0, 2000, 100) for row in replayed[at : at + 100] + now[at : at + 100]]
    )
    assert topic.plan()["live"]["cause"] == "mixed_partitioners"
    assert "Producers disagree" in topic.audit() and "switched" not in topic.audit()
    assert topic.risks() == {"mixed_partitioners": True}


@pytest.mark.parametrize(
    "rows",
    [
        by_time(during(keyed(java, 3000)), during(keyed(home_made, 2000))),
        during(keyed(java, 4000), 600, 60) + during(keyed(lambda key: 0, 1500), 59),
    ],
    ids=["throughout", "at the end"],
)
def test_many_unexplained_records_stop_a_growth(topic_of, rows):
    topic = topic_of(rows)
    assert topic.risks() == {"unexplained": True}
    assert topic.plan("--to", 24)["recommendation"] is None


@pytest.mark.parametrize(
    "strays", [[("test", (java("test") + 1) % 12)], [("beat", at) for at in range(12)]]
)
def test_strays_are_a_warning_and_block_nothing(topic_of, strays):
    topic = topic_of(during(keyed(java, 4000) + strays))
    assert topic.risks() == {"unexplained": False}
    result = topic.plan("--to", 24)
    assert result["conclusion"]["kind"] == "change" and result["recommendation"]["can_keep_order"]
    (warning,) = [risk for risk in result["risks"] if risk["observed"]]
    assert not warning["stops"] and "1 record are" not in warning["text"]


@pytest.mark.parametrize(
    ("place", "days", "cause", "risk"),
    [
        (lambda key: 0, [0], "named_partitions", "unexplained"),
        (librdkafka, [0, 1, 2], "mixed_partitioners", "mixed_partitioners"),
        (lambda key: java(key, 8), [0, 1], "stale_count", "stale_count"),
    ],
    ids=["one partition", "another hash", "an old count"],
)
def test_a_job_that_ran_beside_the_writer_may_come_back(topic_of, place, days, cause, risk):
    runs = [during(keyed(place, 1000), day * DAY + 7800, day * DAY + 7200) for day in days]
    rows = by_time(during(keyed(java, 4000), 3 * DAY), *runs)
    topic = topic_of(rows)
    result = topic.plan("--all")
    assert (result["records"], result["live"]["cause"]) == (len(rows), cause)
    assert "may come back" in result["conclusion"]["text"] and "may come back" in topic.audit()
    assert topic.risks() == {risk: True}


@pytest.mark.parametrize("place", [librdkafka, home_made])
def test_the_records_before_a_real_changeover_are_left_out(topic_of, place):
    topic = topic_of(
        during(keyed(place, 3000), 3 * DAY, 2 * DAY) + during(keyed(java, 2500), 2 * DAY)
    )
    result = topic.plan()
    assert (result["conclusion"]["kind"], result["records"]) == ("well", 2500)
    assert not any(topic.risks().values())


def test_a_moment_is_too_short_to_tell_a_switch(topic_of):
    topic = topic_of(during(keyed(java, 8000), 600, 2) + during(keyed(librdkafka, 60), 1))
    assert "too soon to tell" in topic.plan()["conclusion"]["text"]
    assert "too soon to tell" in topic.audit() and "partitioner=" not in topic.audit()


def test_a_short_sample_with_unexplained_records_is_inconclusive(topic_of):
    others = [(key, (java(key) + 1) % 12) for key in ("a", "b")]
    topic = topic_of(during(keyed(java, 10) + others))
    assert topic.plan()["conclusion"]["kind"] == "inconclusive"


def test_few_keys_can_rule_a_partitioner_out(topic_of):
    topic = topic_of(during(keyed(lambda key: 0, 900, keys=3)))
    text = flat(topic.run_plan("--to", 16, "--from-partitioner", "murmur2").stdout)
    assert "Not all records are where murmur2 puts them" in text
    for misleading in ("something like", "No key stands out", "more records", "larger sample"):
        assert misleading not in text


def test_a_key_with_few_records_can_be_hot_by_bytes(topic_of):
    rows = during(keyed(java, 2000) + [("whale", java("whale"))] * 15)
    topic = topic_of(rows, size=lambda key: 200_000 if key == "whale" else 50)
    assert topic.plan("--weight", "bytes")["verdict"]["hot_keys"] == ["whale"]
    assert topic.plan()["conclusion"]["kind"] == "well"


def test_a_key_that_needs_spreading_is_called_hot(topic_of):
    rows = keyed(lambda key: java(key, 2), 1100) + [("whale", java("whale", 2))] * 900
    assert topic_of(during(rows), count=2).plan()["live"]["cause"] == "hot_key"


def test_the_page_keeps_flags_whole_and_names_only_the_limits_given(topic_of, tmp_path):
    topic = topic_of(during(keyed(java, 2000)))
    topic.plan("--to", "16,24", "--max-moved", "30%", "--html", tmp_path / "plan.html", status=1)
    page = (tmp_path / "plan.html").read_text().split("</style>")[1]
    assert "`" not in page and "--max-skew" not in page
    assert '<span class="flag">--max-moved</span>' in page and not re.search(r" --\w", page)


def test_a_skew_just_above_chance_is_not_called_within_it(topic_of):
    rows = keyed(java, 4000) + [(None, at % 12) for at in range(4000)]
    ideal = topic_of(during(rows)).plan()["verdict"]["ideal_hash"]["p99"]
    loads = Counter(home for _, home in rows)
    busiest, load = loads.most_common(1)[0]
    extra = math.ceil(((ideal + 0.01) * len(rows) - 12 * load) / (12 - ideal))
    result = topic_of(during(rows + [(None, busiest)] * extra)).plan("--to", 24)
    verdict = result["verdict"]
    assert verdict["busiest_over_mean"] > verdict["ideal_hash"]["p99"]
    assert verdict["text"].startswith("The skew is not clearly above what chance")
    assert "of all records, counting those without a key," in result["recommendation"]["reason"]

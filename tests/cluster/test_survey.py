"""A survey of three brokers: an estate with planted faults, and brokers that fail."""

import time

import pytest
from producer.commands.survey.estate import Estate, numbered, records_of
from support.traffic import Traffic

NOT_IN_PLAN = (None, "slow_consumers")


def serious_kinds(row):
    return {each["kind"] for each in row["findings"] if each["severity"] != "info"}


def finding(row, kind):
    return next(each for each in reversed(row["findings"]) if each["kind"] == kind)


@pytest.mark.parametrize("fetcher", ["direct", pytest.param("librdkafka", marks=pytest.mark.long)])
def test_finds_every_planted_fault_and_warns_of_nothing_else(
    cluster, grow, keyway, tmp_path, request, fetcher
):
    traffic = Traffic(cluster, tmp_path, grow.state_topic)
    request.addfinalizer(traffic.close)
    estate = Estate(cluster, traffic)
    assert (len(estate.faults), len(estate.healthy)) == (12, 28)
    source = ["-b", cluster.bootstrap, "--state-topic", grow.state_topic, "--fetcher", fetcher]
    member, start = estate.slow_members[0], time.monotonic()
    consumed = member.log[0]
    survey = keyway.json("survey", *source, "--topics", f"{estate.prefix}.*")
    speed = (member.log[0] - consumed) / (time.monotonic() - start)
    rows = {row["topic"].removeprefix(estate.prefix): row for row in survey["topics"]}
    assert {name: serious_kinds(row) for name, row in rows.items()} == {
        **{name: set() for name in estate.healthy},
        **{name: {kind} for name, kind in estate.faults.items()},
        "swamped": serious_kinds(rows["swamped"]) & {"slow_consumers"} | {"hot_key"},
    }
    assert set(list(rows)[:12]) == set(estate.faults)
    assert not serious_kinds(survey)
    assert rows["empty"]["status"] == "empty" and rows["empty"]["busiest_over_mean"] is None
    writers = {name: rows[name]["writer"] for name in ("java", "librdkafka", "sarama", "keyless")}
    assert list(writers.values()) == ["murmur2", "crc32", "fnv1a", "keyless"]
    assert rows["java"]["sampled_records"] == 20_000
    assert finding(rows["single"], "idle_consumers")
    assert rows["transactional"]["findings"] == []

    # An independent reader gives the loads and the keys that a join would miss.
    def read(name):
        return cluster.read(estate.prefix + name)

    hot = [each.partition for each in read("hot")]
    assert rows["hot"]["records_per_partition"] == [hot.count(at) for at in range(12)]
    assert rows["hot"]["hottest_key"]["key"] == "acme"
    orders, payments = (
        {each.key: each.partition for each in read(n)} for n in ("orders", "payments")
    )
    missed = sum(orders[key] != payments[key] for key in orders) / len(orders)
    assert finding(rows["orders"], "not_copartitioned")["missed_share"] == round(missed, 3)

    # The count allows for an uneven hash, and for an error of a fifth in the measured rates.
    needed = finding(rows["short"], "needs_partitions")
    assert 0.8 * 5000 / speed <= needed["partitions_needed"] <= 1.5 * 5000 / speed + 1
    assert needed["next"].endswith(f"--to {needed['partitions_needed']}")
    assert "More partitions will not help" in finding(rows["swamped"], "hot_key")["text"]

    for name in (
        "hot",
        "mixed",
        "scattered",
        "stale",
        "uneven",
        "explicit",
        "unowned",
        "few-keys-5",
    ):
        plan = keyway.json("plan", *source, "-t", estate.prefix + name, "--watch", "500ms")
        causes = [
            each["cause"] for each in rows[name]["findings"] if each["cause"] not in NOT_IN_PLAN
        ]
        diagnosed = [each["cause"] for each in plan["live"]["findings"]]
        assert sorted(causes) == sorted(diagnosed), name
        assert rows[name]["busiest_over_mean"] == round(plan["results"][0]["busiest_over_mean"], 3)


@pytest.mark.long
def test_a_fenced_broker_misleads_nothing_and_a_lost_partition_is_one_row(cluster, keyway):
    name = cluster.create_topic(3, replicas=[[3, 1, 2]] * 3)
    lost = cluster.create_topic(2, f"{name}-lost", replicas=[[1], [3]])
    cluster.fence(3)
    late = cluster.create_topic(2, f"{name}-late", replicas=[[1, 2]] * 2)
    writer = cluster.producer(bootstrap_servers=cluster.serving, partitioner="murmur2_random")
    for topic in (name, late):
        cluster.write(topic, records_of(numbered(500)), writer)
    survey = keyway.json(
        "survey", "-b", cluster.addresses[3], "--topics", f"{name}.*", "--watch", "100ms"
    )
    assert {row["topic"]: (row["status"], row["sampled_records"]) for row in survey["topics"]} == {
        lost: ("not_read", 0),
        name: ("healthy", 500),
        late: ("healthy", 500),
    }
    assert "partition 1 has no leader" in survey["topics"][0]["findings"][0]["text"]

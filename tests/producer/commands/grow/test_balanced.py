"""`grow --balance`, tenants' pins, and what the other commands make of the topic afterwards."""

import json
import time
from collections import Counter
from random import Random

import pytest
from support import PLUGINS
from support.growing import executing, risks_of
from support.steps import options_of

BALANCED = ["--to", 16, "--balance"]


def skewed(count=6000, name="key"):
    ranks = range(1, 121)
    chosen = Random(1).choices(ranks, [rank**-0.5 for rank in ranks], k=count)
    return [{"key": f"{name}-{rank}", "value": "v", "partition": -1} for rank in chosen]


def write(kafka, topic, records, spec=None):
    """Each record gets a time of its own, which the holdout needs."""
    config = {"partitioner": "murmur2_random"}
    if spec:
        config = {"plugin.library.paths": str(PLUGINS / "elastic.so")}
        config |= {f"keyway.topic.{topic}.{k}": value for k, value in options_of(spec).items()}
    now = int(1000 * time.time())
    stamped = [each | {"timestamp": now + n // 100} for n, each in enumerate(records)]
    kafka.write(topic, stamped, kafka.producer(**config))


@pytest.fixture
def topic(kafka):
    name = kafka.create_topic(12)
    write(kafka, name, skewed())
    return name


def recorded(grow, topic):
    return grow.json(topic, "--status", status=None)["partitioner"]


def live(keyway, kafka, grow, command, topic, *flags):
    cluster = ["-b", kafka.bootstrap, "-t", topic, "--state-topic", grow.state_topic]
    return keyway.json(command, *cluster, *flags, *(["--watch", "100ms"] * (command == "plan")))


def test_a_recorded_fit_is_kept_whatever_the_records_do(kafka, grow, topic):
    dry = grow.json(topic, *BALANCED)
    assert dry["balance"]["holds_up"] and "Do not deploy" in dry["config"]["cautions"][-1]
    refusal = grow(topic, *BALANCED, *executing(grow, 3), "--yes", status=1).stderr
    assert "no producer can have it yet" in refusal and grow.phase(topic) == ("pending", 12)
    spec = recorded(grow, topic)
    assert spec == dry["balance"]["spec"]

    write(kafka, topic, skewed(name="other"))
    time.sleep(3)
    steps = f"keyway.topic.{topic}.steps={options_of(spec)['steps']}"
    # The first run follows the missed time, and the others each follow an abort.
    for _ in range(2):
        again = grow(topic, *BALANCED, *executing(grow, 600), status=1)
        assert steps in again.stdout and recorded(grow, topic) == spec
        grow(topic, "--abort")
    grow(topic, *BALANCED, *executing(grow, 4), "--yes", "--force")
    assert (grow.phase(topic), recorded(grow, topic)) == (("sealed", 16), spec)


def test_a_spec_from_plan_is_taken_unchanged_and_found_again(keyway, kafka, grow, topic):
    spec = live(keyway, kafka, grow, "plan", topic, *BALANCED)["recommendation"]["partitioner"]
    joined = kafka.create_topic(12)
    write(kafka, joined, skewed(name="other"))
    assert grow.json(joined, *BALANCED, "--partitioner", spec)["partitioner"] == spec
    assert "fitted for 16" in grow(topic, "--to", 20, "--partitioner", spec, status=2).stderr
    grow(topic, "--to", 16, "--partitioner", spec, *executing(grow, 4), "--yes")
    write(kafka, topic, skewed(), spec)

    audit = live(keyway, kafka, grow, "audit", topic)
    assert audit["unexplained_records"] == 0
    assert (spec, 16) in [(each["partitioner"], each["partitions"]) for each in audit["writers"]]
    plan = live(keyway, kafka, grow, "plan", topic, "--to", 20, "--balance")
    assert (plan["current_partitioner"], plan["live"]["cause"]) == (spec, "none")
    earlier_steps = options_of(spec)["steps"].rpartition("_")[0]
    assert earlier_steps + "_16-20" in plan["results"][-1]["spec"]
    for flags in (["--balance"], ["--partitioner", "elastic"]):
        planned = grow.json(topic, "--to", 20, *flags)
        assert earlier_steps in planned["partitioner"] and planned["can_keep_order"]
        assert not any(risk["stops"] for risk in planned["risks"])

    homes = Counter((each.key, each.partition) for each in kafka.read(topic))
    key, partition = next(each for each in homes if each[1] >= 12)
    words = ["scan", "-b", kafka.bootstrap, "-t", topic, "--key", key.decode()]
    found = keyway(*words, "--partitioner", spec).stdout.splitlines()
    assert [json.loads(line)["partition"] for line in found].count(partition) == homes[
        key, partition
    ]


def test_a_live_rehearsal_keeps_order_with_a_fit(keyway, kafka, key_file):
    path = key_file("".join(each["key"] + "\n" for each in skewed()))
    growth = [path, "--partitions", 12, "--to", 16]
    spec = keyway.json("plan", *growth, "--balance")["recommendation"]["partitioner"]
    runs = keyway.json("rehearse", *growth, "--partitioner", spec, "--live", "-b", kafka.bootstrap)
    bare, protected = runs["runs"]
    assert bare["lost"] + bare["out_of_order"] > 0
    assert (protected["lost"], protected["out_of_order"]) == (0, 0)


def test_a_pin_may_name_only_new_partitions_or_where_its_keys_are(kafka, grow, topic):
    home = next(each.partition for each in kafka.read(topic) if each.key == b"key-1")
    for rule, can in [
        ("key-1*@14-15", True),
        (f"key-1@{home}+15", True),
        (f"key-1@{(home + 1) % 12}+15", False),
        (f"key-1@{(home + 1) % 12}", False),
        (f"key-1*@15+{home}", False),
    ]:
        plan = grow.json(topic, "--to", 16, "--partitioner", f"elastic:pin={rule}")
        assert any(risk["stops"] for risk in risks_of(plan).values()) != can, rule
    beyond = grow(topic, "--to", 16, "--partitioner", "elastic:pin=key-1@16", status=2)
    assert "names partition 16" in beyond.stderr


def test_a_topic_with_no_keys_cannot_be_fitted(kafka, grow):
    flags = [*BALANCED, "--partitioner", "elastic"]
    assert "no keyed record" in grow(kafka.create_topic(12), *flags, status=2).stderr


def test_status_finds_other_keys_on_a_tenants_partition(kafka, grow, topic):
    pinned = "elastic:base=12,function=murmur2,pin=key-1@12"
    flags = ["--to", 13, "--balance", "--partitioner", pinned]
    done = grow(topic, *flags, "--execute", "--drain", "--yes")
    assert "must first have the config" in " ".join(done.stdout.split())
    write(kafka, topic, skewed(), recorded(grow, topic))
    assert grow.json(topic, "--status", "--balance")["stragglers"]["checked_records"] == 6000

    write(kafka, topic, skewed(), f"{pinned},hold=12@2020-01-01T00:00Z")
    strays = [each for each in kafka.read(topic) if each.partition == 12 and each.key != b"key-1"]
    found = grow.json(topic, "--status", "--balance", status=1)["stragglers"]
    assert found["records"] == len(strays) > 0


def test_a_producer_without_the_steps_does_not_hide_the_others(keyway, key_file):
    keys = [each["key"] for each in skewed()]
    path = key_file("\n".join(keys) + "\n")
    writers = [("murmur2", 12)]
    for count in (16, 20):
        spec, before = writers[-1]
        growth = ["--partitions", before, "--to", count, "--partitioner", spec, "--balance"]
        writers.append((keyway.json("plan", path, *growth)["results"][-1]["spec"], count))
    records = []
    for spec, count in [*writers, ("elastic:base=12", 20)]:
        homes = keyway("where", "--keys", path, "--partitions", count, "--partitioner", spec).stdout
        records += zip(keys, map(int, homes.split()), strict=True)
    lines = [
        json.dumps(
            {"topic": "t", "partition": home, "offset": n, "ts": 17 * 10**11 + n, "key": key}
        )
        for n, (key, home) in enumerate(records)
    ]
    export = key_file("\n".join(lines) + "\n", "export.jsonl")
    suspects = [word for spec, _ in writers[:0:-1] for word in ("--partitioner", spec)]
    audit = keyway.json("audit", export, "--partitions", 20, *suspects, status=None)
    found = {(each["partitioner"], each["partitions"]) for each in audit["writers"]}
    assert {writers[-1], ("elastic:base=12", 20)} <= found
    assert {count for _, count in found} <= {12, 16, 20}


def test_the_conclusion_is_the_fit_if_a_key_is_hot_only_among_others(keyway, kafka, grow, shared):
    topic = kafka.create_topic(12)
    keys = (shared / "keys" / "hflights-dest.txt").read_text().split()[::5]
    write(kafka, topic, [{"key": key, "value": "v", "partition": -1} for key in keys])
    plan = live(keyway, kafka, grow, "plan", topic, *BALANCED)
    assert (plan["live"]["cause"], plan["conclusion"]["kind"]) == ("hot_key", "change")
    assert "steps=" in plan["conclusion"]["command"]

"""Reading a topic while brokers that are cut off from the controller go on answering."""

import collections
import json
import os
import signal
import time
import types

import pytest
from confluent_kafka.admin import NewPartitions
from support.reading import WAYS


def fill(cluster, topic, partitions, count):
    records = [{"key": f"k{n}", "value": "v", "partition": n % partitions} for n in range(count)]
    cluster.write(topic, records)


def recreate(cluster, topic, partitions, replicas):
    cluster.admin.delete_topics([topic])[topic].result(30)
    cluster.create_topic(partitions, topic, replicas=replicas)


def leave_behind(cluster, fenced):
    """Topics of which the fenced brokers know an old state, with each partition's true size."""
    serving = sorted({1, 2, 3} - set(fenced))
    everywhere = [[1, 2, 3], [2, 3, 1], [3, 1, 2]]
    moved = cluster.create_topic(3, replicas=everywhere)
    grown = cluster.create_topic(1, replicas=[serving])
    recreated = cluster.create_topic(3, replicas=everywhere)
    deleted = cluster.create_topic(3, replicas=everywhere)
    # `grown` stays empty for now, since a plan leaves out records from before a growth.
    for topic in (moved, recreated, deleted):
        fill(cluster, topic, 3, 30)
    # The recreated topic's epochs will be lower than the ones that the fenced brokers remember.
    cluster.move_leaders(recreated)
    for node in fenced:
        cluster.fence(node)
    more = NewPartitions(grown, 3, replica_assignment=[serving] * 2)
    cluster.admin.create_partitions([more])[grown].result(30)
    cluster._await_serving(grown, 3)
    recreate(cluster, recreated, 3, [serving] * 3)
    cluster.admin.delete_topics([deleted])[deleted].result(30)
    created = cluster.create_topic(3, replicas=[serving] * 3)
    for topic in (moved, grown, recreated, created):
        fill(cluster, topic, 3, 240)
    sizes = {
        "moved": (moved, [90, 90, 90]),
        "grown": (grown, [80, 80, 80]),
        "recreated": (recreated, [80, 80, 80]),
        "created": (created, [80, 80, 80]),
    }
    alone = cluster.addresses[fenced[-1]]
    return types.SimpleNamespace(
        sizes=sizes, deleted=deleted, bootstraps=[alone, cluster.bootstrap], cluster=cluster
    )


@pytest.fixture(
    scope="class",
    params=[
        pytest.param([2, 3], id="two-fenced"),
        pytest.param([3], id="one-fenced", marks=pytest.mark.long),
    ],
)
def stale(three_brokers, request):
    try:
        yield leave_behind(three_brokers, request.param)
    finally:
        three_brokers.heal()


class TestWithFencedBrokers:
    @pytest.mark.parametrize("change", ["moved", "grown", "recreated", "created"])
    @pytest.mark.parametrize("way", WAYS)
    def test_a_scan_reads_what_the_current_leaders_have(self, keyway, stale, way, change):
        topic, sizes = stale.sizes[change]
        for bootstrap in stale.bootstraps:
            done = keyway("scan", "-b", bootstrap, "-t", topic, "--timeout", "20s", *WAYS[way])
            partitions = [json.loads(line)["partition"] for line in done.stdout.splitlines()]
            assert collections.Counter(partitions) == dict(enumerate(sizes))
            assert "did not answer" not in done.stderr

    @pytest.mark.parametrize("way", WAYS)
    def test_a_deleted_topic_is_not_read_from_what_they_kept(self, keyway, stale, way):
        flags = ["-b", stale.bootstraps[0], "-t", stale.deleted, *WAYS[way]]
        assert "there is no topic" in keyway("scan", *flags, status=2).stderr

    @pytest.mark.parametrize("change", ["moved", "grown"])
    @pytest.mark.parametrize("way", WAYS)
    def test_audit_and_plan_count_every_record(self, keyway, stale, way, change):
        topic, sizes = stale.sizes[change]
        flags = ["-b", stale.bootstraps[0], "-t", topic, *WAYS[way]]
        audit = keyway.json("audit", *flags, status=None)
        assert (audit["records"], audit["partitions"]) == (sum(sizes), 3)
        plan = keyway.json("plan", *flags, "--watch", "100ms", status=None)
        assert plan["records"] == sum(sizes)

    @pytest.mark.parametrize("login", [[], WAYS["librdkafka-alone"]], ids=["direct", "librdkafka"])
    def test_grow_plans_from_the_current_count(self, keyway, stale, login):
        flags = ["-b", stale.bootstraps[0], "-t", stale.sizes["grown"][0], *login]
        done = keyway("grow", *flags, "--to", 4, "--partitioner", "murmur2", "--json", status=None)
        assert done.stdout, done.stderr
        assert json.loads(done.stdout)["from"] == 3


def test_a_broker_that_hangs_holds_up_no_read_that_others_can_serve(keyway, cluster):
    topic = cluster.create_topic(2, replicas=[[1, 2, 3], [2, 1, 3]])
    fill(cluster, topic, 2, 100)
    pid = int((cluster.directory / "3" / "pid").read_text())
    os.kill(pid, signal.SIGSTOP)
    try:
        for flags in WAYS.values():
            start = time.monotonic()
            done = keyway("scan", "--count", "-b", cluster.bootstrap, "-t", topic, *flags)
            assert done.stdout == "100\n"
            # A connection that is waited for is given up after 20 seconds.
            assert time.monotonic() - start < 15
    finally:
        os.kill(pid, signal.SIGCONT)
        cluster.start(3)


@pytest.mark.long
@pytest.mark.parametrize("way", WAYS)
def test_a_partition_whose_only_replica_is_fenced_is_not_taken_on_trust(keyway, cluster, way):
    topic = cluster.create_topic(2, replicas=[[1], [3]])
    fill(cluster, topic, 2, 100)
    cluster.fence(3)
    flags = ["scan", "--count", "-b", cluster.addresses[3], "-t", topic, *WAYS[way]]
    assert keyway(*flags, "-p", 0).stdout == "50\n"
    assert "cannot get the offsets" in keyway(*flags, status=1).stderr

"""The planner's predictions against real consumer groups on real Kafka."""

import json
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from confluent_kafka import ConsumerGroupState, KafkaException, Producer
from confluent_kafka.admin import NewPartitions
from support.broker import wait_until

CLASSIC = {"session.timeout.ms": 6000, "heartbeat.interval.ms": 200}
ASSIGNORS = {
    "range": CLASSIC | {"partition.assignment.strategy": "range"},
    "round-robin": CLASSIC | {"partition.assignment.strategy": "roundrobin"},
    "cooperative-sticky": CLASSIC | {"partition.assignment.strategy": "cooperative-sticky"},
    "uniform": {"group.protocol": "consumer", "group.remote.assignor": "uniform"},
}
KEYS = "gen:zipf:keys=100,records=1000"


class Group:
    """Members are named so that their ids sort as their names do."""

    def __init__(self, keyway, kafka, assignor, partitions):
        self.keyway, self.kafka, self.assignor = keyway, kafka, assignor
        self.topic = kafka.create_topic(partitions)
        self.produced = [0] * partitions
        self.members, self.owned, self.consumed = {}, {}, []

    def join(self, names):
        config = ASSIGNORS[self.assignor] | {
            "bootstrap.servers": self.kafka.bootstrap,
            "group.id": self.topic,
            "auto.offset.reset": "earliest",
            "enable.auto.commit": False,
            "topic.metadata.refresh.interval.ms": 300,
            "fetch.wait.max.ms": 100,
            "log_level": 0,
        }
        for name in names:
            arguments = [json.dumps(config | {"client.id": name}), self.topic]
            command = [sys.executable, Path(__file__).with_name("member.py"), *arguments]
            member = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            threading.Thread(target=self.listen, args=[member], daemon=True).start()
            self.members[name] = member

    def listen(self, member):
        for line in member.stdout:
            self.consumed.append(tuple(map(int, line.split())))

    def leave(self, names):
        for name in names:
            self.members[name].stdin.close()
            assert self.members.pop(name).wait(60) == 0

    def crash(self, name):
        self.members.pop(name).kill()

    def grow(self, partitions):
        request = NewPartitions(self.topic, partitions)
        self.kafka.admin.create_partitions([request])[self.topic].result(30)
        self.produced += [0] * (partitions - len(self.produced))

    def stable_assignment(self):
        try:
            group = self.kafka.admin.describe_consumer_groups([self.topic])[self.topic].result(30)
        except KafkaException:
            return None
        owned = {
            member.client_id: sorted(each.partition for each in member.assignment.topic_partitions)
            for member in group.members
        }
        complete = sorted(sum(owned.values(), [])) == list(range(len(self.produced)))
        settled = group.state == ConsumerGroupState.STABLE and owned.keys() == self.members.keys()
        return owned if settled and complete else None

    def lasting_assignment(self):
        """Each member notices new partitions in its own time, and may start one more rebalance."""
        first = self.stable_assignment()
        deadline = time.monotonic() + 1.5
        while first and time.monotonic() < deadline:
            time.sleep(0.05)
            if self.stable_assignment() != first:
                return None
        return first

    def plan(self, *counts):
        flags = ["--consumers", len(self.members), "--assignor", self.assignor]
        return self.keyway.json("plan", KEYS, "--partitions", *counts, *flags)["results"][-1]

    def settle(self):
        """Checks the new assignment, and returns the partitions that changed hands."""
        before, self.owned = self.owned, wait_until(self.lasting_assignment)
        real = [self.owned[name] for name in sorted(self.owned)]
        row = self.plan(len(self.produced))
        planned = self.planned = row["groups"][0]
        assert real.count([]) == planned["idle_consumers"]
        assert sorted(map(len, real)) == sorted(map(len, planned["partitions_per_consumer"]))
        assert planned["depends_on_history"] or real == planned["partitions_per_consumer"]
        busiest = max(sum(row["records_per_partition"][p] for p in own) for own in real) / 1000
        share = planned["busiest_consumer_share"]
        assert share["least"] <= busiest <= share["most"]
        self.check_that_each_record_is_read_once()
        return sorted(
            p for name, own in before.items() for p in own if p not in self.owned.get(name, [])
        )

    def check_that_each_record_is_read_once(self):
        """An owner that did not resume at the committed offset would read a record again."""
        producer = Producer({"bootstrap.servers": self.kafka.bootstrap, "log_level": 0})
        for partition in range(len(self.produced)):
            producer.produce(self.topic, b"", partition=partition)
            self.produced[partition] += 1
        assert producer.flush(60) == 0
        expected = [(p, offset) for p, end in enumerate(self.produced) for offset in range(end)]
        wait_until(lambda: set(self.consumed) >= set(expected))
        assert sorted(self.consumed) == expected

    def expect(self, handover, sorts_last=False):
        moved = self.settle()
        assert handover["least"] <= len(moved) <= handover["most"], (moved, handover)
        if sorts_last and handover["partitions"] is not None:
            assert moved == handover["partitions"]

    def sizes(self):
        return sorted(map(len, self.owned.values()))


def live_through_every_change(group):
    group.join("bcdef")
    group.settle()
    assert group.sizes() == [0, 0, 1, 1, 1]

    idle = [name for name, own in group.owned.items() if not own]
    group.crash(min(name for name, own in group.owned.items() if own))
    group.expect(group.planned["handovers"]["leave"])
    assert any(group.owned[name] for name in idle)

    group.leave(sorted(group.members)[2:])
    group.settle()
    growth = group.plan(3, "--to", 5)["groups"][0]["handovers"]["growth"]
    group.grow(5)
    group.expect(growth, sorts_last=True)

    group.join("x")
    group.expect(group.planned["handovers"]["join"], sorts_last=True)
    group.join("a")
    group.expect(group.planned["handovers"]["join"])
    group.leave("x")
    group.expect(group.planned["handovers"]["leave"], sorts_last=True)

    group.grow(6)
    group.join("uvw")
    group.settle()
    assert group.sizes() == [1] * 6
    group.grow(8)
    group.leave("vw")
    group.settle()
    assert group.sizes() == [2] * 4


@pytest.fixture(scope="module")
def lives(keyway, kafka):
    """Side by side, since they mostly wait."""

    def live(assignor):
        group = Group(keyway, kafka, assignor, partitions=3)
        try:
            live_through_every_change(group)
        finally:
            for member in group.members.values():
                member.kill()

    with ThreadPoolExecutor(len(ASSIGNORS)) as pool:
        yield {assignor: pool.submit(live, assignor) for assignor in ASSIGNORS}


@pytest.mark.parametrize("assignor", ASSIGNORS)
def test_a_real_group_gets_what_was_planned_and_resumes_at_its_offsets(lives, assignor):
    lives[assignor].result()

"""Balanced growths and tenants' own partitions on three brokers, under load."""

import contextlib
import time

import pytest
from compatibility.released_gates import CONSUMERS, ReleasedTraffic
from support.broker import wait_until
from support.growing import check_ending
from support.steps import options_of
from support.traffic import UNPIPELINED, Traffic

# So few keys load the partitions unevenly. Each round of this many records has every key once.
KEYS = 240
TENANT = "elastic:pin=key-23*@15"
TENANT_KEYS = 11
WAITS = ["--metadata-refresh", "3s", "--clock-skew", "100ms", "--delivery-timeout", "8s"]


class Estate:
    """A topic, its producers, and lagging groups with today's gates, released gates and none."""

    def __init__(self, cluster, grow, directory, released):
        self.cluster, self.grow, self.sent = cluster, grow, 0
        self.topic = cluster.create_topic(12, config={"min.insync.replicas": "2"})
        own = (cluster, directory, grow.state_topic, KEYS)
        self.writers = Traffic(*own)
        self.groups = [("python", Traffic(*own)), ("c++", Traffic(*own))]
        for language in released:
            (directory / language).mkdir()
            gate = language, CONSUMERS[language](directory / language)
            self.groups.append((language, ReleasedTraffic(gate, *own)))

    def start(self):
        for number, (language, traffic) in enumerate(self.groups):
            group = f"{self.topic}-{number}"
            self.cluster.commit(group, self.topic, [0] * 12)
            config = {"session.timeout.ms": 20_000}
            if number == 0:
                config |= {"keyway.gate": "false", "auto.offset.reset": "earliest"}
            for _ in range(2):
                traffic.consume(language, self.topic, group, config, is_slow=True)
        self.finish(self.send(400, 0, "murmur2", {}))

    def send(self, rounds, seconds, name, options):
        numbers = range(self.sent, self.sent + rounds * KEYS)
        self.sent = numbers.stop
        return self.writers.produce_in_both(
            self.topic, numbers, seconds, name, options, UNPIPELINED
        )

    def finish(self, producers):
        assert [each.wait(180) for each in producers] == [0, 0]
        wait_until(lambda: sum(self.cluster.ends(self.topic)) == self.sent)

    def grow_to(self, count, *flags):
        """Returns the records of a round that each partition gets afterwards."""
        flags = ["--to", count, *flags, "--all", "--ignore-group", f"{self.topic}-0"]
        plan, rounds = self.grow.json(self.topic, *flags), self.sent // KEYS
        until = self.grow.time_in(20)
        flags += ["--execute", "--hold-until", until, *WAITS]
        assert "not confirmed" in self.grow(self.topic, *flags, status=1).stderr
        options = options_of(plan["partitioner"]) | {"hold": f"{plan['from']}@{until}"}
        producers = self.send(400, 25, "elastic", options)
        grown = self.grow(self.topic, *flags, "--yes", status=None)
        check_ending(grown.returncode, grown.stderr)
        for number in range(len(self.groups)):
            self.cluster.await_owners(f"{self.topic}-{number}", self.topic)
        self.finish(producers)

        before = self.cluster.ends(self.topic)
        assert min(before) > 0
        self.finish(self.send(1, 0, "elastic", options))
        loads = list(map(int.__sub__, self.cluster.ends(self.topic), before))
        if "--balance" in flags:
            assert [rounds * each for each in loads] == plan["balance"]["records_per_partition"]
        return loads

    def judge(self):
        # One member runs ahead, so that its gates depend on what the other commits.
        for turn in range(2):
            for _, traffic in self.groups:
                traffic.members[turn].hurry()
            time.sleep(4)
        ends = self.cluster.ends(self.topic)
        names = [f"{self.topic}-{number}" for number in range(len(self.groups))]
        wait_until(lambda: all(self.cluster.committed(n, self.topic) == ends for n in names), 180)
        ungated, *gated = (traffic.judge(self.sent) for _, traffic in self.groups)
        assert ungated["out_of_order"] > 0
        assert gated == [{"lost": 0, "out_of_order": 0}] * len(gated)

    def close(self):
        for traffic in [self.writers, *(traffic for _, traffic in self.groups)]:
            traffic.close()


@pytest.fixture(
    params=[["python"], pytest.param(["c++", "java"], marks=pytest.mark.long)], ids="+".join
)
def estate(request, cluster, grow, tmp_path, java_programs):
    with contextlib.closing(Estate(cluster, grow, tmp_path, request.param)) as running:
        running.start()
        yield running


@pytest.mark.long
def test_two_balanced_growths_keep_order_and_give_the_predicted_loads(estate):
    busiest = max(estate.cluster.ends(estate.topic)) * KEYS // estate.sent
    assert busiest > 1.2 * KEYS / 12
    assert max(estate.grow_to(16, "--balance")) <= 16
    assert max(estate.grow_to(20, "--balance")) <= 13
    estate.judge()


@pytest.mark.parametrize("fits", [True, pytest.param(False, marks=pytest.mark.long)])
def test_a_tenant_moves_to_a_new_partition_in_order(estate, fits):
    loads = estate.grow_to(16, "--partitioner", TENANT, *["--balance"] * fits)
    assert loads[15] == TENANT_KEYS if fits else loads[15] > TENANT_KEYS
    estate.judge()

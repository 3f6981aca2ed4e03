"""Growths on three brokers, with brokers that go away and coordinators that move."""

import contextlib
import subprocess
import time

import pytest
from confluent_kafka.admin import AdminClient, NewPartitions
from support.broker import wait_until
from support.cases import long
from support.growing import ELASTIC, await_message, check_ending, executing, keyed, risks_of
from support.tools import build_java_programs
from support.traffic import UNPIPELINED, Traffic

RECORDS = 300_000
CLEAN = {"lost": 0, "out_of_order": 0}
LANGUAGES = ["c++", "java", "python"]
OFFSETS = "__consumer_offsets"


def test_a_growth_goes_by_the_current_leaders_while_a_fenced_broker_answers(cluster, grow):
    topic = cluster.create_topic(12)
    cluster.commit(topic, topic, [0] * 12)
    for each in (topic, grow.state_topic, OFFSETS):
        cluster.move_leaders(each, 3)
    flags = [*ELASTIC, *executing(grow, 30)]
    growing = grow.start(topic, *flags, stdin=subprocess.PIPE)
    await_message(growing, "type yes")
    cluster.fence(3)
    writer = cluster.producer(bootstrap_servers=cluster.serving, partitioner="murmur2_random")
    cluster.write(topic, keyed(1000), writer)
    ends = cluster.ends(topic)
    errors = growing.communicate("yes\n", timeout=120)[1]
    assert growing.returncode == 0, errors
    status = grow.json(topic, "--status")
    assert (status["phase"], status["barrier"]) == ("sealed", ends)
    assert [each["distance"] for each in status["groups"]] == [1000]


def test_the_state_topic_gets_three_replicas_and_one_with_fewer_stops_a_growth(cluster, grow):
    topic = cluster.create_topic(12)
    grow.state_topic = cluster.create_topic(1, config={"retention.ms": "-1"}, replicas=[[2]])
    refusal = grow(topic, *ELASTIC, *executing(grow, 60), "--yes", status=1).stderr
    assert "has 1 replica, and should have 3" in refusal and '"replicas":[2,1,3]' in refusal
    assert grow.phase(topic) == (None, 12)

    grow.state_topic += "-fresh"
    cluster.stop(3)
    assert "not confirmed" in grow(topic, *ELASTIC, *executing(grow, 600), status=1).stderr
    assert sorted(cluster.partitions(grow.state_topic)[0].replicas) == [1, 2, 3]


def test_only_partitions_below_min_insync_replicas_stop_a_growth(cluster, keyway, grow):
    config = {"min.insync.replicas": "2"}
    below = cluster.create_topic(12, config=config, replicas=[[1, 2]] * 11 + [[1, 3]])
    cluster.write(below, keyed(1000), cluster.producer(partitioner="murmur2_random"))
    under_replicated = cluster.create_topic(12, config=config)
    flags = [*ELASTIC, *executing(grow, 600)]
    asking = grow.start(below, *flags, stdin=subprocess.PIPE)
    await_message(asking, "type yes")
    cluster.stop(3)
    assert "Partition 11 has fewer in-sync replicas" in asking.communicate("yes\n", timeout=90)[1]
    assert (asking.returncode, grow.phase(below)) == (1, ("pending", 12))
    grow(below, "--abort")
    assert risks_of(grow.json(below, *ELASTIC))["below_min_insync"]["stops"]
    plan = keyway.json("plan", "-b", cluster.bootstrap, "-t", below, "--to", 24, "--watch", "100ms")
    assert plan["recommendation"] is None and risks_of(plan)["below_min_insync"]["stops"]
    grow(under_replicated, *ELASTIC, "--drain", "--execute", "--yes")
    assert cluster.topics()[under_replicated] == 16


@pytest.mark.parametrize(
    "login", [[], *long(["-X", "client.rack=a"])], ids=["direct", "librdkafka"]
)
def test_a_drain_and_a_plan_carry_on_while_coordinators_move(cluster, keyway, grow, login):
    topic = cluster.create_topic(12)
    cluster.write(topic, keyed(1000), cluster.producer(partitioner="murmur2_random"))
    groups = [f"{topic}-{number}" for number in range(6)]
    for group in groups:
        cluster.commit(group, topic, cluster.ends(topic))
    cluster.commit(groups[0], topic, [0] * 12)
    flags = ["--to", 16, "--partitioner", "murmur2", "--drain", "--execute", "--yes", *login]
    with cluster.moving_leaders(OFFSETS, 1) as moves:
        growing = grow.start(topic, *flags)
        while len(moves) < 12:
            words = ["plan", "-b", cluster.bootstrap, "-t", topic, "--watch", "100ms", *login]
            seen = keyway.json(*words)["live"]["groups"]
            assert sorted(each["name"] for each in seen) == groups
        assert growing.poll() is None and cluster.topics()[topic] == 12
        cluster.commit(groups[0], topic, cluster.ends(topic))
        errors = growing.communicate(timeout=120)[1]
    assert (growing.returncode, cluster.topics()[topic]) == (0, 16), errors


class Trial:
    """A growth under load, with a lagging gated group in each language and one with no gate."""

    def __init__(self, cluster, grow, directory):
        self.cluster, self.grow = cluster, grow
        self.writers = Traffic(cluster, directory, grow.state_topic)
        names = [*LANGUAGES, "control"]
        self.groups = {name: Traffic(cluster, directory, grow.state_topic) for name in names}

    def start(self, topic, producing=None):
        self.topic = topic
        for name, traffic in self.groups.items():
            self.cluster.commit(f"{topic}-{name}", topic, [0] * 12)
            config = {"session.timeout.ms": 20_000}
            if name == "control":
                config |= {"keyway.gate": "false", "auto.offset.reset": "earliest"}
            for _ in range(2):
                language = "python" if name == "control" else name
                traffic.consume(language, topic, f"{topic}-{name}", config, is_slow=True)
        self.changeover = time.time() + 40
        until = self.grow.time_in(40)
        options = {"base": 12, "function": "murmur2", "hold": f"12@{until}"}
        config = UNPIPELINED | (producing or {})
        self.producers = self.writers.produce_in_both(
            topic, range(RECORDS), 50, "elastic", options, config
        )
        waits = ["--metadata-refresh", "3s", "--clock-skew", "100ms", "--delivery-timeout", "12s"]
        self.flags = [*ELASTIC, "--execute", "--hold-until", until, *waits, "--sample", 20_000]

    def finish(self, growing):
        assert [each.wait(180) for each in self.producers] == [0, 0]
        errors = growing.communicate(timeout=180)[1]
        check_ending(growing.returncode, errors, f"{self.topic}-control")

    def judge(self):
        for name in self.groups:
            self.cluster.await_owners(f"{self.topic}-{name}", self.topic)
        # One member runs ahead, so that its gates depend on what the other commits.
        for turn in range(2):
            for traffic in self.groups.values():
                traffic.members[turn].hurry()
            time.sleep(4)
        wait_until(lambda: sum(self.cluster.ends(self.topic)) >= RECORDS, 180)
        assert min(self.cluster.ends(self.topic)) > 0
        verdicts = {}
        for name, traffic in self.groups.items():
            self.await_commits(name)
            verdicts[name] = traffic.judge(RECORDS)
        assert verdicts.pop("control")["out_of_order"] > 0
        assert verdicts == dict.fromkeys(LANGUAGES, CLEAN)

    def await_commits(self, name):
        def committed():
            return self.cluster.committed(f"{self.topic}-{name}", self.topic)

        def state():
            logs = [(m.process.poll(), m.errors.read_text()) for m in self.groups[name].members]
            return f"{name} is at {committed()} of {self.cluster.ends(self.topic)}: {logs}"

        # A producer without idempotence may write a batch twice, so the ends can still be rising.
        wait_until(lambda: committed() == self.cluster.ends(self.topic), 180, state)

    def close(self):
        for traffic in [self.writers, *self.groups.values()]:
            traffic.close()


@pytest.fixture
def trial(cluster, grow, tmp_path):
    build_java_programs()
    with contextlib.closing(Trial(cluster, grow, tmp_path)) as running:
        yield running


@pytest.mark.parametrize("phase", ["added", *long("pending", "adding", "sealed")])
def test_order_is_kept_when_the_state_topics_leader_is_killed(cluster, grow, trial, phase):
    topic = cluster.create_topic(12, config={"min.insync.replicas": "2"})
    trial.start(topic)

    def reach(now, message):
        await_message(growing, message)
        if now == phase:
            assert grow.phase(topic)[0] == phase
            cluster.kill(cluster.leaders(grow.state_topic)[0])

    # With another tool to wait for, the growth stays in `adding` for as long as the test needs.
    growing = grow.start(topic, *trial.flags, "--external", stdin=subprocess.PIPE)
    reach("pending", "type yes")
    growing.stdin.write("yes\n")
    growing.stdin.flush()
    reach("adding", "your own tool")
    cluster.add_partitions(topic, 16)
    reach("added", "added:")
    reach("sealed", "sealed:")
    trial.finish(growing)
    trial.judge()


@pytest.mark.long
def test_order_is_kept_while_coordinators_move_throughout(cluster, grow, trial):
    topic = cluster.create_topic(12, config={"min.insync.replicas": "2"})
    trial.start(topic)
    # librdkafka waits two seconds after a failed join, so faster moves can keep a member out of its
    # group for as long as they last.
    with cluster.moving_leaders(OFFSETS, 3) as moves:
        trial.finish(grow.start(topic, *trial.flags, "--yes"))
        trial.judge()
    assert len(moves) >= 10


@pytest.mark.long
def test_order_is_kept_when_the_coordinators_broker_hears_of_the_growth_late(cluster, grow, trial):
    topic = cluster.create_topic(12, config={"min.insync.replicas": "2"})
    cluster.commit("any", cluster.create_topic(1), [0])
    cluster.move_leaders(OFFSETS, 3)
    trial.start(topic)
    growing = grow.start(topic, *trial.flags, "--external", "--yes")
    await_message(growing, "your own tool")
    for name in trial.groups:
        cluster.await_owners(f"{topic}-{name}", topic)
    admin = AdminClient({"bootstrap.servers": cluster.addresses[1]})
    # This is too short for the broker to be fenced.
    cluster.relays[3].is_flowing.clear()
    adding = admin.create_partitions([NewPartitions(topic, 16)])
    time.sleep(3)
    cluster.relays[3].is_flowing.set()
    adding[topic].result(30)
    trial.finish(growing)
    trial.judge()


def test_order_is_kept_when_a_follower_is_away_across_the_changeover(cluster, grow, trial):
    topic = cluster.create_topic(12, config={"min.insync.replicas": "2"}, replicas=[[1, 2]] * 12)
    trial.start(topic, {"acks": 1, "enable.idempotence": "false"})
    growing = grow.start(topic, *trial.flags, "--yes")
    await_message(growing, "sealing at")
    cluster.stop(2)
    assert time.time() < trial.changeover - 5
    time.sleep(trial.changeover + 16 - time.time())
    # It returns fetching one batch at a time, and is in sync again long before it has them all.
    settings = cluster.directory / "2" / "extra.properties"
    usual = settings.read_text()
    settings.write_text(usual + "replica.fetch.max.bytes=1\nreplica.fetch.wait.max.ms=10\n")
    try:
        cluster.start(2)
        trial.finish(growing)
        trial.judge()
    finally:
        settings.write_text(usual)
        cluster.stop(2)

"""One growth under load for each consumer that people run, beside the same program with no gate."""

import time

from support.broker import wait_until
from support.consumers import KAFKAS_OWN, PACKAGE_GATES, command_of, each_gate
from support.growing import ELASTIC, await_message
from support.traffic import UNPIPELINED, Traffic

RECORDS = 150_000
CLEAN = {"lost": 0, "out_of_order": 0}
GROUPS = {
    "earliest": {"auto.offset.reset": "earliest"},
    "latest": {"auto.offset.reset": "latest"},
    "ungated": {"auto.offset.reset": "earliest", "keyway.gate": "false"},
}


class Group:
    """Two members, each of which takes a thousand records a second until it is hurried."""

    def __init__(self, traffic, gate, topic, name):
        self.traffic, self.topic, self.name = traffic, topic, f"{topic}-{name}"
        self.client, _, major = gate.partition("/")
        self.major = int(major or 4)
        self.config = GROUPS[name] | {"session.timeout.ms": 10_000}
        if self.client == "spring":
            self.config |= {"concurrency": 3, "fail.every": 5003}
        traffic.kafka.commit(self.name, topic, [0] * 12)
        self.members = [self.join(), self.join()]

    def join(self):
        return self.traffic.consume(
            self.client, self.topic, self.name, self.config, True, self.major
        )

    def has_formed(self):
        described = self.traffic.kafka.admin.describe_consumer_groups([self.name])[self.name]
        consumers = 6 if self.client in ("spring", "connect") else 2
        members = described.result(30).members
        return len(members) == consumers and all(m.assignment.topic_partitions for m in members)

    def logs(self):
        return [(m.process.poll(), m.errors.read_text()[-3000:]) for m in self.traffic.members]

    def judge(self):
        kafka = self.traffic.kafka
        wait_until(
            lambda: kafka.committed(self.name, self.topic) == kafka.ends(self.topic), 180, self.logs
        )
        return self.traffic.judge(RECORDS)


@each_gate(["spring"], long=["spring/3", *KAFKAS_OWN, *PACKAGE_GATES])
def test_a_gate_keeps_the_order_that_the_same_program_breaks_without_it(
    cluster, grow, tmp_path, request, gate
):
    def new_traffic():
        traffic = Traffic(cluster, tmp_path, grow.state_topic)
        request.addfinalizer(traffic.close)
        return traffic

    # This builds the Java producer before the clock starts.
    command_of("java")
    topic = cluster.create_topic(12, config={"min.insync.replicas": "2"})
    groups = {name: Group(new_traffic(), gate, topic, name) for name in GROUPS}
    for group in groups.values():
        wait_until(group.has_formed, 180, group.logs)

    until = grow.time_in(22)
    options = {"base": 12, "function": "murmur2", "hold": f"12@{until}"}
    producers = new_traffic().produce_in_both(
        topic, range(RECORDS), 28, "elastic", options, UNPIPELINED
    )
    waits = ["--metadata-refresh", "3s", "--clock-skew", "100ms", "--delivery-timeout", "8s"]
    flags = [*ELASTIC, "--execute", "--yes", "--hold-until", until, *waits, "--sample", 20_000]
    growing = grow.start(topic, *flags)
    await_message(growing, "sealed:")
    if gate == "confluent-kafka":
        for group in groups.values():
            cluster.await_owners(group.name, topic)

    latest = groups["latest"]
    shut = "partitions from 12 up stay paused"
    # An assignor may give partition 12 to either member, so its owner goes to the front.
    wait_until(lambda: any(each.has_said(shut) for each in latest.members), 60, latest.logs)
    latest.members.sort(key=lambda member: not member.has_said(shut))
    doomed = latest.members[0]
    assert min(cluster.ends(topic)) > 0
    assert max(cluster.committed(latest.name, topic)[12:]) <= 0
    doomed.kill()
    latest.members[0] = latest.join()

    assert [each.wait(180) for each in producers] == [0, 0]
    # One member runs ahead, so that its gate depends on what the other commits.
    for turn in (1, 0):
        for group in groups.values():
            group.members[turn].hurry()
        time.sleep(4)
    verdicts = {name: group.judge() for name, group in groups.items()}
    print(gate, verdicts)
    assert verdicts.pop("ungated")["out_of_order"] > 0
    assert verdicts == {"earliest": CLEAN, "latest": CLEAN}

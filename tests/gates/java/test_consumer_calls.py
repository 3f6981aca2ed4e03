"""Each call of a Consumer, on the wrapper and under the agent."""

import pytest
from gates.grown import Grown
from support.broker import wait_until
from support.cases import long
from support.secured import PASSWORD, SecuredBroker

OTHERS = [
    *("create/4", "create/3.0.2", "wrap/3.6.2", "create/4.4.0", "create/4.4.0/kip-848"),
    *("agent/3.6.2", "agent/3", "agent/3/kip-848", "agent/4", "agent/4.4.0/kip-848"),
]


@pytest.mark.parametrize(
    ("gate", "subscription"),
    [
        ("wrap/3", "pattern"),
        ("agent/4/kip-848", "broker-pattern"),
        ("agent/3.0.2", "assign 0 1"),
        *long(*((gate, way) for gate in OTHERS for way in ("names", "pattern", "assign 0 1"))),
        *long(("create/4.4.0/kip-848", "broker-pattern")),
    ],
)
def test_every_way_to_subscribe_is_gated(grown, steer, gate, subscription):
    consumer = steer(gate, grown)
    grown.seal()
    consumer(subscription)
    assert consumer.take(2) == [1, 2]
    assert consumer.stays_silent()
    assert consumer("metric waiting-partitions-behind") == [1]
    consumer("commit")
    assert consumer.take(2) == [3, 4]
    assert consumer("metric waiting-partitions") == [0]


@pytest.mark.parametrize("gate", ["create/4/kip-848", *long("agent/3.0.2", *OTHERS)])
def test_the_programs_pauses_and_seeks_neither_open_the_gate_nor_are_lost(grown, steer, gate):
    consumer = steer(gate, grown)
    consumer("names")
    assert consumer.take(2) == [1, 2]
    consumer("commit")
    assert consumer("paused") == []
    for call in ("pause 0 1", "resume 0 1", "seek-to-1 1"):
        consumer(call)
    assert consumer.stays_silent()
    assert "WakeupException" in consumer.answer("poll-until-woken")
    consumer("pause 1")
    assert (consumer("paused"), consumer("mbean waiting-partitions-unsealed")) == ([1], 1)

    grown.seal()
    wait_until(lambda: consumer("poll") or consumer("mbean waiting-partitions") == 0)
    assert consumer.stays_silent() and consumer("paused") == [1]
    consumer("resume 1")
    assert consumer.take(1) == [4]
    consumer("seek-to-beginning 0")
    assert consumer.take(2) == [1, 2]
    consumer("close")
    assert "InstanceNotFoundException" in consumer.answer("mbean waiting-partitions")


@pytest.mark.parametrize("gate", ["agent/4", *long("create/3", "create/4.4.0/kip-848")])
def test_a_listener_that_commits_its_start_skips_nothing_on_latest(kafka, grown, steer, gate):
    consumer = steer(gate, grown, {"auto.offset.reset": "latest"})
    consumer("committing-listener")
    wait_until(lambda: consumer("poll") or consumer("assignment"))
    assert consumer.stays_silent()
    assert kafka.committed(grown.topic, grown.topic) == [2, 0]
    grown.seal()
    assert consumer.take(2) == [3, 4]


@pytest.mark.parametrize("gate", ["create/3", *long("agent/4/kip-848", "create/4.4.0/kip-848")])
def test_an_assignment_of_its_own_starts_where_it_should(grown, steer, gate):
    consumer = steer(gate, grown, {"auto.offset.reset": "latest"})
    consumer("assign 0 1")
    assert (consumer("position 0"), consumer("position 1")) == (2, 0)
    consumer("unsubscribe")
    assert consumer("metric waiting-partitions") == [0]
    consumer("assign 1")
    consumer("seek-to-1 1")
    grown.seal()
    assert consumer.stays_silent()
    consumer("assign 0 1")
    assert consumer.take(1, "old-poll" if gate == "create/3" else "poll") == [4]


@pytest.mark.parametrize("gate", ["create/4", *long("wrap/3", "agent/4.4.0/kip-848")])
def test_only_a_committed_transaction_opens_the_gate(grown, steer, gate):
    consumer = steer(gate, grown, {"isolation.level": "read_committed"})
    grown.seal()
    consumer("names")
    assert consumer.take(2) == [1, 2]
    consumer("send-offsets")
    consumer("abort-transaction")
    assert consumer.stays_silent()
    consumer("seek-to-beginning 0")
    assert consumer.take(2) == [1, 2]
    consumer("send-offsets")
    assert consumer.stays_silent()
    consumer("commit-transaction")
    assert consumer.take(2) == [3, 4]


def test_it_says_why_a_partition_waits(grown, steer):
    consumer = steer("create/4", grown)
    consumer("names")
    consumer.take(2)
    reason = "the growth from 1 partitions is not sealed yet"
    assert consumer.answer("waiting") == f"{{{grown.topic}-1={reason}}}"
    grown.record("phase=damaged")
    wait_until(lambda: consumer("poll") or consumer("metric waiting-partitions-unreadable") == [1])
    assert consumer("metric unreadable-topics") == [1] and "damaged" in consumer.answer("waiting")


@pytest.mark.parametrize(
    ("gate", "config", "remedy"),
    [
        ("create/4", {"group.id": ""}, "Set group.id"),
        ("create/4", {"keyway.gate.topics": "state"}, "only property is keyway.gate.topic"),
        ("create/4", {"keyway.state.topic": "state"}, "only property is keyway.gate.topic"),
        ("create/3/kip-848", {"enable.auto.commit": "true"}, "enable.auto.commit=false"),
        *long(("wrap/2.8.2", {}, "3.0 or later")),
    ],
)
def test_it_refuses_what_it_cannot_keep_in_order(grown, steer, gate, config, remedy):
    consumer = steer(gate, grown, config)
    assert consumer.process.wait(60) == 1 and remedy in consumer.errors.read_text()


def test_it_refuses_a_state_topic_that_it_subscribes_to(grown, steer):
    consumer = steer("create/4", grown, {"keyway.gate.topic": grown.topic})
    assert "usually leave it unset" in consumer.answer("names")


def test_it_logs_in_as_its_consumer_does_and_logs_no_secret(tmp_path, steer, request):
    broker = SecuredBroker(tmp_path)
    request.addfinalizer(broker.kill)
    key = (tmp_path / "client.key").read_text()
    trust = {"ssl.truststore.type": "PEM", "ssl.truststore.location": tmp_path / "broker.pem"}
    scram = "org.apache.kafka.common.security.scram.ScramLoginModule required"
    logins = {
        "SASL_SSL": {
            "sasl.mechanism": "SCRAM-SHA-512",
            "sasl.jaas.config": f'{scram} username="alice" password="{PASSWORD}";',
        },
        "SSL": {
            "ssl.keystore.type": "PEM",
            "ssl.keystore.key": key,
            "ssl.keystore.certificate.chain": (tmp_path / "client.pem").read_text(),
        },
    }
    state_topic = broker.create_topic(1)
    for gate, (protocol, login) in zip(("create/4", "agent/3"), logins.items(), strict=True):
        grown = Grown(broker, state_topic)
        grown.seal()
        config = {"bootstrap.servers": broker.addresses[protocol], "security.protocol": protocol}
        everything = "-Dorg.slf4j.simpleLogger.log.org=trace -Dorg.slf4j.simpleLogger.log.io=trace"
        consumer = steer(gate, grown, config | trust | login, everything.split())
        consumer("names")
        assert consumer.take(2) == [1, 2]
        consumer("commit")
        assert consumer.take(2) == [3, 4]
        log = consumer.errors.read_text()
        assert "consumer steered has a gate" in log and "client.id = steered-gate" in log
        assert PASSWORD not in log and key.splitlines()[3] not in log

"""Every gate behind a login, with no more than the permissions that the manual names."""

import re
import time

from confluent_kafka.admin import (
    AclBinding,
    AclOperation,
    AclPermissionType,
    ResourcePatternType,
    ResourceType,
)
from support.broker import wait_until
from support.consumers import JVM_GATES, ON_THE_JVM, PACKAGE_GATES, each_set_of_gates
from support.secured import PASSWORD, SecuredBroker
from support.traffic import Traffic

TOKEN = {
    "sasl.mechanism": "OAUTHBEARER",
    "enable.sasl.oauthbearer.unsecure.jwt": "true",
    "sasl.oauthbearer.config": "principal=alice",
}
PLAIN = {"sasl.mechanism": "PLAIN", "sasl.username": "alice", "sasl.password": PASSWORD}
JAAS = {
    "sasl.mechanism": "PLAIN",
    "sasl.jaas.config": "org.apache.kafka.common.security.plain.PlainLoginModule required "
    f'username="alice" password="{PASSWORD}";',
}


def allow(broker, user, name, kind=ResourceType.TOPIC):
    """Whoever is not named on a resource that has a rule is denied."""
    rule = (f"User:{user}", "*", AclOperation.READ, AclPermissionType.ALLOW)
    binding = AclBinding(kind, name, ResourcePatternType.LITERAL, *rule)
    broker.admin.create_acls([binding])[binding].result(30)


def start(traffic, gate):
    client, _, major = gate.partition("/")
    login = JAAS if client in ON_THE_JVM else PLAIN if client in PACKAGE_GATES else TOKEN
    config = {"bootstrap.servers": traffic.kafka.addresses["SASL_PLAINTEXT"]}
    config |= {"security.protocol": "SASL_PLAINTEXT", "auto.offset.reset": "earliest"}
    return traffic.consume(client, "orders", gate, config | login, major=int(major or 4))


@each_set_of_gates([("c++", "python", "java/3", "java", *PACKAGE_GATES)], long=[JVM_GATES])
def test_a_denied_state_is_not_an_absent_one_and_read_is_enough(tmp_path, request, gates):
    broker = SecuredBroker(tmp_path)
    request.addfinalizer(broker.kill)
    traffic = Traffic(broker, tmp_path, "state")
    request.addfinalizer(traffic.close)
    allow(broker, "bob", "kafka-cluster", ResourceType.BROKER)
    allow(broker, "bob", "state")
    allow(broker, "alice", "orders")
    broker.write(broker.create_topic(2, "orders"), ["0", {"value": "1", "partition": 1}])
    members = [start(traffic, gate) for gate in gates]
    wait_until(lambda: all(each.numbers() for each in members), 120)
    time.sleep(1)
    assert [each.numbers() for each in members] == [[0]] * len(gates)
    for each in members:
        assert re.search("the gate cannot read .*authoriz", each.errors.read_text(), re.IGNORECASE)

    broker.create_topic(1, "state")
    sealed = "v=1 follows=-1 phase=sealed from=1 to=2 barrier=1"
    broker.write("state", [{"key": "orders", "value": sealed}])
    allow(broker, "alice", "state")
    wait_until(lambda: all(each.numbers() == [0, 1] for each in members))
    assert not any(each.has_said(PASSWORD) for each in members)

"""The three gates behind a login, with no more than the permissions that the manual names."""

import time

from confluent_kafka.admin import (
    AclBinding,
    AclOperation,
    AclPermissionType,
    ResourcePatternType,
    ResourceType,
)
from support.broker import wait_until
from support.secured import PASSWORD, SecuredBroker
from support.traffic import Traffic

TOKEN = {
    "sasl.mechanism": "OAUTHBEARER",
    "enable.sasl.oauthbearer.unsecure.jwt": "true",
    "sasl.oauthbearer.config": "principal=alice",
}
PLAIN = {
    "sasl.mechanism": "PLAIN",
    "sasl.jaas.config": "org.apache.kafka.common.security.plain.PlainLoginModule required "
    f'username="alice" password="{PASSWORD}";',
}


def allow(broker, user, name, kind=ResourceType.TOPIC):
    """Whoever is not named on a resource that has a rule is denied."""
    rule = (f"User:{user}", "*", AclOperation.READ, AclPermissionType.ALLOW)
    binding = AclBinding(kind, name, ResourcePatternType.LITERAL, *rule)
    broker.admin.create_acls([binding])[binding].result(30)


def test_a_denied_state_is_not_an_absent_one_and_read_is_enough(tmp_path, java_programs, request):
    broker = SecuredBroker(tmp_path)
    request.addfinalizer(broker.kill)
    traffic = Traffic(broker, tmp_path, "state")
    request.addfinalizer(traffic.close)
    allow(broker, "bob", "kafka-cluster", ResourceType.BROKER)
    allow(broker, "bob", "state")
    allow(broker, "alice", "orders")
    broker.write(broker.create_topic(2, "orders"), ["0", {"value": "1", "partition": 1}])
    usual = {"bootstrap.servers": broker.addresses["SASL_PLAINTEXT"]}
    usual |= {"security.protocol": "SASL_PLAINTEXT", "auto.offset.reset": "earliest"}
    gates = [("c++", TOKEN, 4), ("python", TOKEN, 4), ("java", PLAIN, 3), ("java", PLAIN, 4)]
    members = [
        traffic.consume(language, "orders", f"{language}-{major}", usual | login, major=major)
        for language, login, major in gates
    ]
    wait_until(lambda: all(each.numbers() for each in members), 120)
    time.sleep(1)
    assert [each.numbers() for each in members] == [[0]] * 4
    assert all("uthorization failed" in each.errors.read_text() for each in members)

    broker.create_topic(1, "state")
    sealed = "v=1 follows=-1 phase=sealed from=1 to=2 barrier=1"
    broker.write("state", [{"key": "orders", "value": sealed}])
    allow(broker, "alice", "state")
    wait_until(lambda: all(each.numbers() == [0, 1] for each in members))

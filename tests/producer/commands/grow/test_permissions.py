"""`keyway grow` says what a missing permission keeps it from checking or doing."""

import contextlib

import pytest
from confluent_kafka.admin import (
    AclBinding,
    AclOperation,
    AclPermissionType,
    ResourcePatternType,
    ResourceType,
)
from support.broker import wait_until
from support.growing import ELASTIC, Grow, await_message, executing
from support.secured import PASSWORD, SecuredBroker

# keyway does not know this property, so only librdkafka connects, and it hides log end offsets.
THROUGH_LIBRDKAFKA = ["-Xssl.curves.list=P-256"]


@pytest.fixture(scope="module")
def secured(tmp_path_factory):
    broker = SecuredBroker(tmp_path_factory.mktemp("secured"))
    yield broker
    broker.kill()


class GrowAsAlice(Grow):
    def words(self, topic, *flags):
        login = ["security.protocol=SASL_PLAINTEXT", "sasl.mechanism=PLAIN"]
        login += ["sasl.username=alice", f"sasl.password={PASSWORD}"]
        words = super().words(topic, *flags, *(f"-X{each}" for each in login))
        words[words.index("-b") + 1] = self.kafka.addresses["SASL_PLAINTEXT"]
        return words


@pytest.fixture
def grow(secured, keyway):
    with contextlib.closing(GrowAsAlice(secured, keyway)) as command:
        yield command


def set_rule(broker, topic, operation, permission):
    rule = ("User:alice", "*", operation, permission)
    binding = AclBinding(ResourceType.TOPIC, topic, ResourcePatternType.LITERAL, *rule)
    broker.admin.create_acls([binding])[binding].result(30)


def test_without_describe_configs_the_status_and_the_seal_say_what_is_unchecked(secured, grow):
    topic = secured.create_topic(16)
    secured.write(topic, [{"value": "v", "partition": 0}])
    terms = "phase=added added=1 hold=1000 refresh=0 skew=0 delivery=0 partitioner=murmur2"
    grow.record(topic, f"v=1 follows=-1 from=8 to=16 {terms}")
    assert grow.json(topic, "--status")["problems"] == []

    set_rule(secured, topic, AclOperation.READ, AclPermissionType.ALLOW)
    wait_until(lambda: grow.json(topic, "--status", status=None)["problems"])
    [problem] = grow.json(topic, "--status", status=1)["problems"]
    assert "were not checked" in problem and "DescribeConfigs permission" in problem

    flags = ["--to", 16, "--partitioner", "murmur2", "--execute", *THROUGH_LIBRDKAFKA]
    sealed = grow.json(topic, *flags, status=1)
    assert sealed["phase"] == "sealed" and "the barrier may be too low" in sealed["problems"][0]
    assert b"doubtful=1" in secured.read(grow.state_topic)[-1].value


@pytest.mark.parametrize("login", [[], THROUGH_LIBRDKAFKA], ids=["direct", "librdkafka"])
def test_a_permission_that_is_withdrawn_ends_the_run_at_once(secured, grow, login):
    topic = secured.create_topic(12)
    growing = grow.start(topic, *ELASTIC, *executing(grow, 600), "--yes", *login)
    await_message(growing, "sealing at")
    set_rule(secured, topic, AclOperation.ALL, AclPermissionType.DENY)
    errors = growing.communicate(timeout=60)[1]
    assert growing.returncode == 1 and "Describe" in errors and "retrying" not in errors

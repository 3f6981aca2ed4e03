"""A survey with only Describe and Read, and with less."""

import pytest
from confluent_kafka.admin import (
    AclBinding,
    AclOperation,
    AclPermissionType,
    ResourcePatternType,
    ResourceType,
)
from producer.commands.survey.conftest import Surveyed
from producer.commands.survey.estate import numbered
from support.broker import wait_until
from support.secured import PASSWORD, SecuredBroker

TOPIC, GROUP = ResourceType.TOPIC, ResourceType.GROUP
DESCRIBE, READ = AclOperation.DESCRIBE, AclOperation.READ


def binding(user, kind, name, operation):
    rule = (f"User:{user}", "*", operation, AclPermissionType.ALLOW)
    return AclBinding(kind, name, ResourcePatternType.LITERAL, *rule)


def allow(broker, *rules):
    for done in broker.admin.create_acls([binding(*each) for each in rules]).values():
        done.result(30)


@pytest.fixture(scope="module")
def secured(tmp_path_factory, keyway):
    """Whoever is not named on a resource that has a rule is denied, and here all have one."""
    broker = SecuredBroker(tmp_path_factory.mktemp("secured"))
    survey = Surveyed(broker, keyway)
    allow(broker, ("bob", ResourceType.BROKER, "kafka-cluster", READ))
    allow(broker, ("bob", TOPIC, "*", READ), ("bob", GROUP, "*", READ))
    for name in ("open", "listed", "hidden"):
        broker.commit(name, survey.topic(name, 2, numbered(200)), [1, 1])
    yield survey
    broker.kill()


def as_alice(survey, *flags):
    login = ["security.protocol=SASL_SSL", "sasl.mechanism=PLAIN", "sasl.username=alice"]
    login += [f"sasl.password={PASSWORD}", f"ssl.ca.location={survey.kafka.directory}/broker.pem"]
    return [
        "-b",
        survey.kafka.addresses["SASL_SSL"],
        *(w for x in login for w in ("-X", x)),
        *flags,
    ]


def test_says_what_it_could_not_see_and_needs_only_describe_and_read(secured):
    broker, prefix = secured.kafka, secured.prefix
    allow(broker, ("alice", TOPIC, prefix + "open", READ), ("alice", GROUP, "open", DESCRIBE))
    allow(broker, ("alice", TOPIC, prefix + "listed", DESCRIBE))
    wait_until(lambda: len(secured.rows(*as_alice(secured))) == 2)
    for fetcher in ("direct", "librdkafka"):
        rows = secured.rows(*as_alice(secured, "-t", prefix + "hidden", "--fetcher", fetcher))
        assert {name: row["status"] for name, row in rows.items()} == {
            "open": "healthy",
            "listed": "not_read",
            "hidden": "not_read",
        }
        assert "may not read" in rows["listed"]["findings"][0]["text"]
        assert "may not describe" in rows["hidden"]["findings"][0]["text"]
        assert rows["open"]["groups"][0]["lag"] == 198
    text = " ".join(secured(*as_alice(secured)).stdout.split())
    for blind_spot in ("not describe every topic", "not describe every group", "state topic"):
        assert blind_spot in text
    assert PASSWORD not in text and "Add your -X" in text

    allow(broker, ("alice", TOPIC, "*", READ), ("alice", GROUP, "*", DESCRIBE))
    wait_until(lambda: len(secured.rows(*as_alice(secured))) == 3)

    def state():
        groups = sorted(
            each.group_id for each in broker.admin.list_consumer_groups().result(30).valid
        )
        return groups, {topic: broker.ends(topic) for topic in broker.topics()}

    before = state()
    whole = secured.json(*as_alice(secured))
    assert [(row["status"], len(row["groups"])) for row in whole["topics"]] == [("healthy", 1)] * 3
    assert [each["kind"] for each in whole["findings"]] == ["partition_total"]
    # This user may do anything, so only keyway's own restraint leaves the cluster unchanged.
    for fetcher in ("direct", "librdkafka"):
        secured("-t", "absent", "--fetcher", fetcher)
    assert state() == before

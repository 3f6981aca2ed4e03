"""A survey with only Describe and Read, and with less."""

import pytest
from confluent_kafka.admin import AclOperation, ResourceType
from producer.commands.survey.conftest import Surveyed
from producer.commands.survey.estate import numbered
from support.broker import wait_until
from support.secured import PASSWORD, SecuredBroker

TOPIC, GROUP = ResourceType.TOPIC, ResourceType.GROUP
DESCRIBE, READ = AclOperation.DESCRIBE, AclOperation.READ


@pytest.fixture(scope="module")
def secured(tmp_path_factory, keyway):
    """Whoever is not named on a resource that has a rule is denied, and here all have one."""
    broker = SecuredBroker(tmp_path_factory.mktemp("secured"))
    survey = Surveyed(broker, keyway)
    broker.allow(("bob", ResourceType.BROKER, "kafka-cluster", READ))
    broker.allow(("bob", TOPIC, "*", READ), ("bob", GROUP, "*", READ))
    for name in ("open", "listed", "hidden"):
        broker.commit(name, survey.topic(name, 2, numbered(200)), [1, 1])
    yield survey
    broker.kill()


def as_alice(survey, *flags):
    return [*survey.kafka.login_of_alice(), *flags]


def test_says_what_it_could_not_see_and_needs_only_describe_and_read(secured):
    broker, prefix = secured.kafka, secured.prefix
    broker.allow(("alice", TOPIC, prefix + "open", READ), ("alice", GROUP, "open", DESCRIBE))
    broker.allow(("alice", TOPIC, prefix + "listed", DESCRIBE))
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

    broker.allow(("alice", TOPIC, "*", READ), ("alice", GROUP, "*", DESCRIBE))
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

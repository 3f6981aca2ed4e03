"""keyway's own connections, against a real broker's TLS, SASL and ACLs."""

import pytest
from confluent_kafka.admin import (
    AclBinding,
    AclOperation,
    AclPermissionType,
    ResourcePatternType,
    ResourceType,
)
from support import newest_librdkafka
from support.broker import wait_until
from support.secured import PASSWORD, SecuredBroker

RECORDS = 5000


@pytest.fixture(scope="module")
def secured(tmp_path_factory):
    broker = SecuredBroker(tmp_path_factory.mktemp("secured"))
    broker.write(broker.create_topic(1, "orders"), ["x" * 1000] * RECORDS)
    yield broker
    broker.kill()


@pytest.fixture
def count(keyway, secured):
    def run(listener, settings, *flags, topic="orders", **options):
        protocol = listener.replace("MISNAMED", "SSL")
        given = {"security.protocol": protocol, "ssl.ca.location": secured.directory / "broker.pem"}
        properties = [f"-X{name}={value}" for name, value in {**given, **settings}.items()]
        address = secured.addresses[listener]
        done = keyway("scan", "-b", address, "-t", topic, "--count", *properties, *flags, **options)
        assert PASSWORD not in done.stderr
        return done

    return run


def login(mechanism):
    return {"sasl.mechanism": mechanism, "sasl.username": "alice", "sasl.password": PASSWORD}


@pytest.mark.parametrize("fetcher", ["direct", "librdkafka"])
@pytest.mark.parametrize("listener", ["SASL_SSL", "SASL_PLAINTEXT"])
@pytest.mark.parametrize("mechanism", ["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"])
def test_logs_in(count, fetcher, listener, mechanism):
    # Kafka 4 refuses the SCRAM of Debian's librdkafka, which keyway asks for leaders and offsets.
    env = newest_librdkafka() if mechanism != "PLAIN" else None
    done = count(listener, login(mechanism), "--fetcher", fetcher, "--slices", 2, env=env)
    assert done.stdout == f"{RECORDS}\n"


def test_shows_a_client_certificate_from_files_or_text(count, secured):
    files = {
        "certificate": secured.directory / "client.pem",
        "key": secured.directory / "client.key",
    }
    for settings in (
        {f"ssl.{part}.location": path for part, path in files.items()},
        {f"ssl.{part}.pem": path.read_text() for part, path in files.items()},
    ):
        assert count("SSL", settings, "--fetcher", "direct").stdout == f"{RECORDS}\n"


def test_checks_the_brokers_name_unless_told_not_to(count):
    assert "localhost" in count("MISNAMED", {}, "--fetcher", "direct", status=2).stderr
    unchecked = {"ssl.endpoint.identification.algorithm": "none"}
    assert count("MISNAMED", unchecked, "--fetcher", "direct").stdout == f"{RECORDS}\n"


def test_other_logins_go_through_librdkafka(count):
    settings = {
        "sasl.mechanism": "OAUTHBEARER",
        "enable.sasl.oauthbearer.unsecure.jwt": "true",
        "sasl.oauthbearer.config": "principal=alice",
    }
    done = count("SASL_SSL", settings, "--slices", 2)
    assert done.stdout == f"{RECORDS}\n" and "fetching through librdkafka" in done.stderr


@pytest.mark.parametrize("fetcher", ["direct", "librdkafka"])
def test_a_denied_read_gives_the_cause(count, secured, fetcher):
    topic = secured.create_topic(1)
    secured.write(topic, ["v"])
    rule = ("User:alice", "*", AclOperation.DESCRIBE, AclPermissionType.ALLOW)
    binding = AclBinding(ResourceType.TOPIC, topic, ResourcePatternType.LITERAL, *rule)
    secured.admin.create_acls([binding])[binding].result(30)

    def refusal():
        done = count(
            "SASL_PLAINTEXT", login("PLAIN"), "--fetcher", fetcher, topic=topic, status=None
        )
        return done if done.returncode != 0 else None

    done = wait_until(refusal, 10)
    assert (done.returncode, done.stdout) == (1, "")
    assert "ask for the Read permission" in done.stderr

"""Logins and permissions, against a real broker's TLS, SASL and ACLs."""

import base64
import json
import shlex
import subprocess
import sys

import pytest
from confluent_kafka.admin import (
    AclBinding,
    AclOperation,
    AclPermissionType,
    ResourcePatternType,
    ResourceType,
)
from support import KEYWAY
from support.broker import wait_until
from support.growing import SHORT_WAITS, Grow
from support.secured import PASSWORD, RECORDS
from support.tools import newest_librdkafka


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


def allow_only(broker, topic, *operations):
    for operation in operations:
        rule = ("User:alice", "*", operation, AclPermissionType.ALLOW)
        binding = AclBinding(ResourceType.TOPIC, topic, ResourcePatternType.LITERAL, *rule)
        broker.admin.create_acls([binding])[binding].result(30)


def login(mechanism):
    return {"sasl.mechanism": mechanism, "sasl.username": "alice", "sasl.password": PASSWORD}


@pytest.mark.parametrize("fetcher", ["direct", "librdkafka"])
@pytest.mark.parametrize("listener", ["SASL_SSL", "SASL_PLAINTEXT"])
@pytest.mark.parametrize("mechanism", ["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"])
def test_logs_in(count, fetcher, listener, mechanism):
    # On Debian's librdkafka, SCRAM goes through keyway's relay.
    env = newest_librdkafka() if mechanism == "SCRAM-SHA-256" else None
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
    allow_only(secured, topic, AclOperation.DESCRIBE)

    def refusal():
        done = count(
            "SASL_PLAINTEXT", login("PLAIN"), "--fetcher", fetcher, topic=topic, status=None
        )
        return done if done.returncode != 0 else None

    done = wait_until(refusal, 10)
    assert (done.returncode, done.stdout) == (1, "")
    assert "ask for the Read permission" in done.stderr


JAAS = "sasl.jaas.config=org.apache.kafka.common.security."
CREDENTIALS = f'required username="alice" password="{PASSWORD}";'
TOKEN_START = base64.urlsafe_b64encode(b'{"alg":"none"}').decode().rstrip("=")
# An unsigned JWT that lives for argv[1] seconds. It counts its runs in the file argv[2].
TOKEN_PROGRAM = f"""
import base64, json, sys, time
claims = json.dumps({{"sub": "alice", "exp": time.time() + float(sys.argv[1])}})
print("{TOKEN_START}." + base64.urlsafe_b64encode(claims.encode()).decode().rstrip("=") + ".")
open(sys.argv[2], "a").write("x")
"""


def token_command(seconds, runs):
    return shlex.join([sys.executable, "-Sc", TOKEN_PROGRAM, str(seconds), str(runs)])


@pytest.fixture(scope="module")
def config_lines(secured):
    """By mechanism and by whose file it is."""
    certificate = secured.directory / "broker.pem"
    stores = {}
    for kind in ("JKS", "PKCS12"):
        path = secured.directory / f"trust.{kind}"
        command = ["keytool", "-importcert", "-noprompt", "-file", certificate, "-keystore", path]
        subprocess.run([*command, "-storetype", kind, "-storepass", PASSWORD], check=True)
        stores[kind] = [f"ssl.truststore.location={path}", f"ssl.truststore.password={PASSWORD}"]
    kcat = [f"ssl.ca.location={certificate}", "sasl.username=alice", f"sasl.password={PASSWORD}"]
    return {
        ("PLAIN", "kcat"): kcat,
        ("SCRAM-SHA-512", "kcat"): kcat,
        ("OAUTHBEARER", "kcat"): kcat[:1],
        ("PLAIN", "java"): [f"{JAAS}plain.PlainLoginModule {CREDENTIALS}", *stores["JKS"]],
        ("SCRAM-SHA-512", "java"): [
            f"{JAAS}scram.ScramLoginModule {CREDENTIALS}",
            *stores["PKCS12"],
        ],
        ("OAUTHBEARER", "java"): [
            f"{JAAS}oauthbearer.OAuthBearerLoginModule required;",
            "sasl.login.callback.handler.class=com.example.Tokens",
            *stores["JKS"],
        ],
    }


@pytest.fixture
def flags_for(secured, config_lines, tmp_path):
    def make(mechanism, whose="kcat", token_seconds=600):
        lines = [f"bootstrap.servers={secured.addresses['SASL_SSL']}", "security.protocol=SASL_SSL"]
        name = "sasl.mechanisms" if whose == "kcat" else "sasl.mechanism"
        path = tmp_path / "client.properties"
        path.write_text("\n".join([*lines, f"{name}={mechanism}", *config_lines[mechanism, whose]]))
        tokens = ["--token-command", token_command(token_seconds, tmp_path / "runs")]
        file = ["-F" if whose == "kcat" else "--command-config", path]
        return [*file, *(tokens if mechanism == "OAUTHBEARER" else [])]

    return make


def growing(topic, seconds=6):
    flags = ["--to", 8, "--partitioner", "murmur2", "--watch", "50ms", "--execute", "--yes"]
    return ["grow", "-t", topic, *flags, "--hold-until", Grow.time_in(seconds), *SHORT_WAITS]


@pytest.mark.parametrize("whose", ["kcat", "java"])
@pytest.mark.parametrize("mechanism", ["PLAIN", "SCRAM-SHA-512", "OAUTHBEARER"])
def test_each_command_logs_in_from_a_file(keyway, secured, flags_for, mechanism, whose):
    flags, topic = flags_for(mechanism, whose), secured.create_topic(4)
    runs = [
        keyway("produce", "gen:uuid:records=500", "-t", topic, *flags),
        scanned := keyway("scan", "-t", topic, "--count", *flags, "-Xdebug=security,conf"),
        audited := keyway("audit", "-t", topic, "--json", *flags),
        keyway(*growing(topic), *flags),
    ]
    assert scanned.stdout == "500\n" and "fetching through librdkafka" not in scanned.stderr
    assert json.loads(audited.stdout)["writers"][0]["partitioner"] == "murmur2"
    assert secured.topics()[topic] == 8
    for done in runs:
        assert all(secret not in done.stdout + done.stderr for secret in (PASSWORD, TOKEN_START))


def test_tokens_are_refreshed(keyway, secured, flags_for, tmp_path):
    # Each record of the growth's state is written over a new connection.
    keyway(*growing(secured.create_topic(4)), *flags_for("OAUTHBEARER", token_seconds=3))
    assert 2 <= len((tmp_path / "runs").read_text()) <= 20


def test_a_failed_login_gives_the_cause_and_no_secret(keyway, flags_for):
    scan = ["scan", "-t", "orders", *flags_for("OAUTHBEARER")[:2]]
    assert "give --token-command" in keyway(*scan, status=2).stderr
    for command, cause in [("exit 3", "status 3"), (f"echo {PASSWORD} is it", "printed no token")]:
        done = keyway(*scan, "--token-command", command, status=1)
        assert cause in done.stderr and PASSWORD not in done.stderr
    wrong = [*flags_for("SCRAM-SHA-512"), f"-Xsasl.password={PASSWORD}?"]
    done = subprocess.run([KEYWAY, "audit", "-t", "orders", *wrong], capture_output=True, text=True)
    assert done.returncode == 1 and "refused the login" in done.stderr
    assert PASSWORD not in done.stderr


def test_a_denied_growth_gives_the_cause_and_changes_nothing(keyway, secured, flags_for):
    topic, state = secured.create_topic(4), secured.create_topic(1, config={"retention.ms": "-1"})
    flags = [*flags_for("PLAIN"), "--state-topic", state]
    allow_only(secured, topic, AclOperation.READ)
    assert "Alter permission" in keyway(*growing(topic, 60), *flags, status=1).stderr
    allow_only(secured, state, AclOperation.READ, AclOperation.DESCRIBE_CONFIGS)
    allow_only(secured, topic, AclOperation.ALTER)
    assert "DescribeConfigs permission" in keyway(*growing(topic, 60), *flags, status=1).stderr
    allow_only(secured, topic, AclOperation.DESCRIBE_CONFIGS)
    assert f"Write on {state}" in keyway(*growing(topic, 60), *flags, status=1).stderr
    assert secured.topics()[topic] == 4 and secured.read(state) == []

"""Every property that kafka-clients defines is accepted in a config file."""

import subprocess

import pytest
from support import BUILD

# These need files or a login, so test_java_files.py gives them real values.
NEED_MORE = ("sasl.jaas.config", "ssl.keystore.", "ssl.truststore.", "bootstrap.servers")
BY_TYPE = {"CLASS": "com.example.Own", "LIST": "com.example.A,com.example.B", "BOOLEAN": "true"}
LARGEST = {"SHORT": 2**15 - 1, "INT": 2**31 - 1, "LONG": 2**63 - 1}
JAVAS_OWN = [
    "auto.offset.reset=by_duration:PT1H",
    "partition.assignment.strategy=org.apache.kafka.clients.consumer.CooperativeStickyAssignor",
    "group.protocol=consumer",
    "max.poll.interval.ms=2147483647",
    "interceptor.classes=com.example.Tracing",
    "fetch.max.wait.ms=100",
]


@pytest.fixture(scope="module")
def definitions(java_programs):
    paths = ":".join(
        f"{BUILD}/java/{each}" for each in ("programs", "clients/4/*", "clients/common/*")
    )
    listing = subprocess.check_output(["java", "-cp", paths, "ClientProperties"], text=True)
    rows = [line.split("\t") for line in listing.splitlines()]
    assert len({name for _, name, _, _ in rows}) > 100
    return rows


def usual_value(name, kind, default):
    if default or name.startswith(NEED_MORE):
        return default
    return BY_TYPE.get(kind, "600" if kind in LARGEST else "example")


@pytest.fixture
def count(scan, kafka, key_file):
    topic = kafka.create_topic(1)
    kafka.write(topic, ["a", "b"])

    def run(lines, **options):
        return scan.run(topic, "--count", "-F", key_file("\n".join(lines)), **options)

    return run


@pytest.mark.parametrize("client", ["admin", "producer", "consumer"])
def test_a_file_with_every_property_of_a_client_connects(
    keyway, kafka, key_file, count, definitions, client
):
    values = {name: usual_value(name, *rest) for own, name, *rest in definitions if own == client}
    lines = [f"{name}={value}" for name, value in values.items()]
    done = count(lines)
    assert done.stdout == "2\n" and done.stderr.count("does not need to connect") == 1
    assert "ssl.enabled.protocols" in done.stderr.partition("left out these security settings")[2]
    topic = kafka.create_topic(2)
    cluster = ["-b", kafka.bootstrap, "-t", topic, "-F", key_file("\n".join(lines))]
    keyway("produce", "gen:uuid:records=50", *cluster)
    assert keyway.json("plan", *cluster, "--watch", "50ms")["records"] == 50


def test_javas_own_values_and_largest_numbers_are_accepted(count, definitions):
    done = count(JAVAS_OWN)
    assert done.stdout == "2\n" and all(line.split("=")[0] in done.stderr for line in JAVAS_OWN)
    largest = {f"{name}={LARGEST[kind]}" for _, name, kind, _ in definitions if kind in LARGEST}
    for line in sorted(largest):
        assert count([line]).stdout == "2\n", line


def test_a_typo_is_an_error_in_a_flag_and_in_a_security_setting(scan, count):
    assert "fetch.max.wait.ms" in scan.run("any", "-X", "fetch.max.wait.ms=1", status=2).stderr
    assert "line 2" in count(["acks=1", "ssl.trustore.location=x"], status=2).stderr

"""Runs the Go tests of both gates on a real broker, and the programs in docs/gates-go.md."""

import contextlib
import re
import shutil
import subprocess
import time

import pytest
from gates.go.consumer_command import CLIENTS
from partitioners.go.toolchain import MODULE, TESTS, go
from support import ROOT
from support.broker import wait_until
from support.growing import KEPT_FOR_EVER
from support.secured import PASSWORD, SecuredBroker
from support.traffic import Traffic

PAGE = (ROOT / "docs" / "gates-go.md").read_text()
MODULES = {"franz-go": "github.com/twmb/franz-go", "sarama": "github.com/IBM/sarama"}
# The tests mostly wait, so many can run at once.
GO_TESTS = ("test", "-count=1", "-vet=off", "-v", "-parallel=32")
PACKAGES = ("./gates", "keyway.invalid/keyway/keywaysarama")


def run_go_tests(kafka, *flags):
    output = go(*GO_TESTS, *flags, *PACKAGES, KEYWAY_BROKERS=kafka.bootstrap)
    assert "--- PASS: TestShutPartitionsMoveBetweenMembers/sarama/eager" in output
    assert "--- PASS: TestEarlyMessagesComeFirst" in output
    return output


def versions_in(directory):
    return dict(re.findall(r"^\t(\S+) v(\S+)", (directory / "go.mod").read_text(), re.MULTILINE))


@pytest.mark.long
def test_both_gates_under_every_rebalance_protocol(kafka):
    assert "--- PASS: TestShutPartitionsMoveBetweenMembers/franz-go/kip-848" in run_go_tests(kafka)


@pytest.mark.long
def test_no_data_race(kafka):
    run_go_tests(kafka, "-race")


@pytest.mark.long
def test_gates_on_the_oldest_clients(kafka, tmp_path):
    shutil.copy(TESTS / "go.mod", tmp_path)
    oldest = versions_in(MODULE)
    go("mod", "edit", *(f"-require={n}@v{v}" for n, v in oldest.items()), tmp_path / "go.mod")
    run_go_tests(kafka, "-tags=oldest", "-mod=mod", f"-modfile={tmp_path / 'go.mod'}")
    assert all(versions_in(tmp_path)[each] == oldest[each] for each in MODULES.values())


def test_manual_names_the_oldest_and_the_tested_versions():
    for module in MODULES.values():
        assert f"| {versions_in(MODULE)[module]} | {versions_in(TESTS)[module]} |" in PAGE


def test_manual_programs_wait_for_the_barrier(kafka, grow, tmp_path, request):
    topic = kafka.create_topic(3)
    kafka.write(topic, ["old", {"value": "new", "partition": 2}])
    grow.record(topic, "v=1 follows=-1 from=2 to=3 phase=pending")
    logs = [tmp_path / f"{client}.log" for client in CLIENTS]
    for client, log in zip(CLIENTS, logs, strict=True):
        section = PAGE.split(f"\n## {client}\n")[1].split("\n## ")[0]
        [code] = re.findall(r"^```go\n(.*?)^```$", section, re.DOTALL | re.MULTILINE)
        code = code.replace("orders", topic).replace("billing", f"{topic}-{client}")
        code = code.replace("Options{}", f'Options{{StateTopic: "{grow.state_topic}"}}')
        (tmp_path / "main.go").write_text(code.replace("localhost:9092", kafka.bootstrap))
        go("build", "-o", tmp_path / client, tmp_path / "main.go")
        with log.open("w") as output:
            program = subprocess.Popen([tmp_path / client], stdout=output, stderr=output)
        request.addfinalizer(program.wait)
        request.addfinalizer(program.kill)

    def values():
        return [re.findall("^(old|new)$", log.read_text(), re.MULTILINE) for log in logs]

    wait_until(lambda: all(values()) and all("not sealed yet" in each.read_text() for each in logs))
    time.sleep(1)
    assert values() == [["old"]] * 2
    grow.record(topic, "v=1 follows=0 from=2 to=3 phase=sealed barrier=1,0")
    wait_until(lambda: values() == [["old", "new"]] * 2)


def test_gates_read_a_compressed_state_of_many_fetches(kafka, tmp_path):
    state, topic = kafka.create_topic(1, config=KEPT_FOR_EVER), kafka.create_topic(3)
    kafka.write(topic, [{"value": "7", "partition": 2}])
    kafka.write(state, [{"key": "other", "value": "x" * 100_000}] * 25)

    def record(follows, fields, **config):
        # A producer sends a batch uncompressed unless compression makes it smaller.
        value = f"v=1 follows={follows} from=2 to=3 {fields} padding={'x' * 100_000}"
        kafka.write(state, [{"key": topic, "value": value}], kafka.producer(**config))

    # Each record counts only if the gate has read the one before it.
    record(-1, "phase=pending")
    for follows, codec in enumerate(("gzip", "snappy", "lz4", "zstd"), 25):
        record(follows, "phase=pending", compression_type=codec)
    # The broker frames snappy as Java does, which differs from librdkafka.
    kafka.configure("topic", state, {"compression.type": "snappy"})
    record(29, "phase=released")
    with contextlib.closing(Traffic(kafka, tmp_path, state)) as traffic:
        members = [traffic.consume(client, topic, topic + client) for client in CLIENTS]
        wait_until(lambda: all(member.numbers() == [7] for member in members))


@pytest.mark.long
def test_gates_connect_with_the_consumers_tls_and_login(tmp_path, request):
    broker = SecuredBroker(tmp_path)
    request.addfinalizer(broker.kill)
    topic, state = broker.create_topic(2), broker.create_topic(1)
    broker.write(topic, [{"value": "7", "partition": 1}])
    broker.write(state, [{"key": topic, "value": "v=1 follows=-1 from=1 to=2 phase=released"}])
    config = {"bootstrap.servers": broker.addresses["SASL_SSL"], "security.protocol": "SASL_SSL"}
    config |= {"ssl.ca.location": tmp_path / "broker.pem", "sasl.mechanism": "PLAIN"}
    config |= {"sasl.username": "alice", "sasl.password": PASSWORD}
    with contextlib.closing(Traffic(broker, tmp_path, state)) as traffic:
        members = [traffic.consume(client, topic, client, config) for client in CLIENTS]
        wait_until(lambda: all(member.numbers() == [7] for member in members))

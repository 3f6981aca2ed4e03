"""Which of a Spring Boot application's listeners get a gate, and what Micrometer is told."""

import subprocess
import time

import pytest
from gates.java.consumer_command import AGENT, BOOT, java_with, spring
from package.commands import documented
from support.broker import wait_until
from support.consumers import JAVA


class Application:
    def __init__(self, jvm, directory, properties):
        (directory / "application.properties").write_text(properties)
        self.output = directory / "output"
        with self.output.open("w") as output:
            pipes = {"stdin": subprocess.PIPE, "stdout": output, "stderr": output}
            self.process = subprocess.Popen([*jvm, "listening.Reporting"], cwd=directory, **pipes)

    def said(self, word):
        lines = self.output.read_text().splitlines()
        return sorted(line.split()[1] for line in lines if line.startswith(f"{word} "))

    def await_records(self, usual, own):
        def has_them():
            return (self.said("usual"), self.said("own")) == (list(usual), list(own))

        wait_until(has_them, 90, self.output.read_text)
        time.sleep(1.5)
        assert has_them()

    def waiting(self):
        self.process.stdin.write(b"\n")
        self.process.stdin.flush()
        return wait_until(lambda: self.said("waiting"))[0]


@pytest.fixture
def start(grown, tmp_path, request):
    def application(jvm, *lines):
        usual = [f"topic={grown.topic}", f"spring.kafka.bootstrap-servers={grown.kafka.bootstrap}"]
        usual += ["spring.kafka.consumer.auto-offset-reset=earliest", "own=client.rack=a"]
        usual += [f"keyway.gate.topic={grown.state_topic}"]
        started = Application(jvm, tmp_path, "\n".join([*usual, *lines]))
        request.addfinalizer(started.process.kill)
        return started

    return application


def the_manuals_property():
    return documented("properties", "keyway.gate=true", "gates-java.md")


@pytest.mark.parametrize("boot", [4, pytest.param(3, marks=pytest.mark.long)])
def test_one_property_gates_each_listener_that_does_not_decline(grown, start, boot):
    application = start(spring(boot), the_manuals_property(), "own=keyway.gate=false")
    application.await_records("12", "1234")
    assert application.waiting() == "1.0"
    grown.seal()
    application.await_records("1234", "1234")


@pytest.mark.long
def test_the_jar_alone_changes_nothing(start):
    application = start(spring(4))
    application.await_records("1234", "1234")
    assert (
        application.waiting() == "unknown"
        and "ConfigRecorder" not in application.output.read_text()
    )


@pytest.mark.long
def test_the_gate_goes_by_a_listeners_own_properties(start):
    asks = "spring.kafka.consumer.properties.keyway.gate=true"
    start(spring(4), asks, "own=keyway.gate.topic=no-growths").await_records("12", "1234")


@pytest.mark.long
def test_the_agent_and_the_property_together_give_one_gate(start):
    application = start(spring(4, AGENT), the_manuals_property())
    application.await_records("12", "12")
    assert application.output.read_text().count("has a gate") == 2
    assert application.waiting() == "2.0"


@pytest.mark.long
def test_a_listener_that_hides_its_config_does_not_start(start):
    application = start(spring(4), the_manuals_property(), "own=interceptor.classes=")
    assert application.process.wait(90) == 1
    assert "Add io.keyway.spring.ConfigRecorder" in application.output.read_text()


@pytest.mark.long
def test_the_property_is_refused_where_there_is_no_spring_kafka(start):
    spring(4)
    folder = JAVA / "spring" / BOOT[4]
    jars = [each for each in (folder / "libs").iterdir() if "kafka" not in each.name]
    jvm = java_with([folder, *jars, JAVA / "keyway-partitioners.jar"])
    application = start(jvm, the_manuals_property())
    assert application.process.wait(90) == 1
    assert "has no Spring Kafka" in application.output.read_text()

import json
import subprocess
import time

import pytest
from gates.grown import Grown
from gates.java.consumer_command import AGENT, java
from support.broker import wait_until


@pytest.fixture
def grown(kafka, grow):
    return Grown(kafka, grow.state_topic)


class Steered:
    """Calls the methods of a Java consumer. tests/support/programs/Steered.java has the calls."""

    def __init__(self, command, errors):
        self.errors = errors
        with errors.open("w") as file:
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": file}
            self.process = subprocess.Popen(list(map(str, command)), text=True, **pipes)

    def answer(self, line):
        print(line, file=self.process.stdin, flush=True)
        answer = self.process.stdout.readline()
        assert answer, self.errors.read_text()
        return answer.strip()

    def __call__(self, line):
        answer = self.answer(line)
        assert not answer.startswith("!"), answer
        return json.loads(answer) if answer else None

    def take(self, count, call="poll"):
        """Polls until that many records have come, and returns their values."""
        values = []
        wait_until(lambda: values.extend(self(call)) or len(values) >= count)
        return values

    def stays_silent(self):
        """Polls for the time of three looks of a waiting gate."""
        deadline = time.monotonic() + 1.6
        while time.monotonic() < deadline:
            if self("poll"):
                return False
        return True


@pytest.fixture
def steer(tmp_path):
    """`gate` is WAY/VERSION or WAY/VERSION/kip-848, where WAY is create, wrap or agent."""
    started = []

    def start(gate, grown, config=None, flags=()):
        way, version, *protocol = gate.split("/")
        usual = grown.config() | {"enable.auto.commit": "false", "client.id": "steered"}
        usual |= {"group.protocol": "consumer"} if protocol else {}
        if way == "agent":
            way, flags, usual = "new", [*flags, AGENT], usual | {"keyway.gate": "true"}
        words = [f"{name}={value}" for name, value in (usual | (config or {})).items()]
        jvm = java(*flags, major=int(version) if version.isdigit() else version)
        errors = tmp_path / f"steered-{len(started)}.err"
        started.append(Steered([*jvm, "Steered", way, grown.topic, *words], errors))
        return started[-1]

    yield start
    for each in started:
        each.process.kill()
        each.process.wait()

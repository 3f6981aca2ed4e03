"""The snippets of docs/gates-python.md, and the oldest clients that the page names."""

import contextlib
import re
import subprocess

import pytest
from gates.python.consumer_command import python_with
from support import ROOT
from support.broker import wait_until

PAGE = (ROOT / "docs" / "gates-python.md").read_text()
OLDEST = {"confluent-kafka": "2.3.0", "aiokafka": "0.10.0"}


@pytest.mark.parametrize("client", OLDEST)
def test_a_snippet_waits_for_the_seal(kafka, growth, tmp_path, client):
    snippet = re.search(rf"^## {client}\n.*?```python\n(.*?)```", PAGE, re.S | re.M)[1]
    own = {"localhost:9092": kafka.bootstrap, "orders": growth.topic, "billing": growth.topic}
    for name, value in own.items():
        snippet = snippet.replace(name, value)
    # Other tests have the default state topic to themselves.
    snippet = snippet.replace("on_status=", f"state_topic={growth.state_topic!r}, on_status=")
    growth.write(1, "paid")
    output = tmp_path / "output"
    with output.open("w") as file, contextlib.ExitStack() as stack:
        process = subprocess.Popen([*python_with(), "-u", "-c", snippet], stdout=file)
        stack.callback(process.wait)
        stack.callback(process.kill)
        wait_until(lambda: "1 waiting: unsealed" in output.read_text())
        assert "paid" not in output.read_text()
        growth.seal(0)
        wait_until(lambda: "paid" in output.read_text())


@pytest.mark.long
@pytest.mark.parametrize("client", OLDEST)
def test_the_oldest_client_passes_the_same_tests(client):
    assert OLDEST[client] in PAGE
    tests = ROOT / "tests" / "gates" / "python" / f"test_{client.replace('-', '_')}.py"
    python = python_with(f"{client}=={OLDEST[client]}")
    command = [*python, "-m", "pytest", "-q", "-m", "long or not long", tests]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-6000:]

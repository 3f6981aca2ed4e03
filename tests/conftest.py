import contextlib
import json
import os
import subprocess

import pytest
from support import BUILD, KEYWAY, ROOT
from support.broker import Broker
from support.cluster import Cluster
from support.growing import Grow, keyed
from support.registry import Registry
from support.scanning import Scan
from support.tools import build_java_programs
from support.traffic import Traffic

SHARED_IS_ABSENT = "../shared, with the reference key streams and exports, is absent"

# A developer's own default must not lead a test to their cluster.
os.environ.pop("KEYWAY_CONFIG", None)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI a skipped test fails, unless it was skipped because ../shared is absent."""
    report = yield
    if report.skipped and os.environ.get("KEYWAY_FORBID_SKIPS"):
        reason = str(report.longrepr)
        if SHARED_IS_ABSENT not in reason:
            report.outcome, report.longrepr = "failed", f"CI may skip no test: {reason}"
    return report


class Keyway:
    """Runs the built command, and checks its exit status."""

    def __call__(self, *arguments, status=0, timeout=180, **options):
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        options.setdefault("text", True)
        command = [KEYWAY, *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, timeout=timeout, **options)
        assert status is None or done.returncode == status, done.stderr
        return done

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)


@pytest.fixture(scope="session")
def keyway():
    return Keyway()


@pytest.fixture(scope="session")
def shared():
    path = ROOT.parent / "shared"
    if not path.is_dir():
        pytest.skip(SHARED_IS_ABSENT)
    return path


@pytest.fixture(scope="session")
def kafka(tmp_path_factory):
    broker = Broker(tmp_path_factory.mktemp("kafka"))
    yield broker
    broker.kill()


@pytest.fixture(scope="session")
def three_brokers(tmp_path_factory):
    running = Cluster(tmp_path_factory.mktemp("cluster"))
    yield running
    running.kill()


@pytest.fixture
def cluster(three_brokers):
    """Three brokers, all of which are serving again after the test."""
    yield three_brokers
    three_brokers.heal()


@pytest.fixture(scope="session")
def plugin():
    """The path of a library from tests/plugins."""
    return lambda name: str(BUILD / "tests" / "plugins" / f"{name}.so")


@pytest.fixture
def key_file(tmp_path):
    def write(content, name="keys.txt"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture(scope="session")
def scan(keyway, kafka):
    return Scan(keyway, kafka)


@pytest.fixture
def registry():
    server = Registry()
    yield server
    server.close()


@pytest.fixture
def topic(kafka):
    name = kafka.create_topic(12)
    kafka.write(name, keyed(1000), kafka.producer(partitioner="murmur2_random"))
    return name


@pytest.fixture
def grow(kafka, keyway):
    with contextlib.closing(Grow(kafka, keyway)) as command:
        yield command


@pytest.fixture(scope="session")
def java_programs():
    build_java_programs()


@pytest.fixture
def traffic(kafka, grow, tmp_path, java_programs):
    running = Traffic(kafka, tmp_path, grow.state_topic)
    yield running
    running.close()

import json
import subprocess

import pytest
from support import KEYWAY, ROOT
from support.broker import Broker
from support.cluster import Cluster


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
        pytest.skip("../shared, with the reference key streams and exports, is absent")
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

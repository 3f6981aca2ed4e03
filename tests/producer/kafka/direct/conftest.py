import pytest
from support.secured import RECORDS, SecuredBroker


@pytest.fixture(scope="session")
def secured(tmp_path_factory):
    broker = SecuredBroker(tmp_path_factory.mktemp("secured"))
    broker.write(broker.create_topic(1, "orders"), ["x" * 1000] * RECORDS)
    yield broker
    broker.kill()

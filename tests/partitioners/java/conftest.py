import pytest
from partitioners.java.driver import Driver
from support.tools import build_java_programs


@pytest.fixture(scope="session")
def built():
    build_java_programs()


@pytest.fixture(scope="package")
def drivers(built):
    """By major version of kafka-clients."""
    started = {major: Driver(major) for major in (3, 4)}
    try:
        for major, driver in started.items():
            assert f"kafka-clients-{major}." in driver.ask("client-jar")
        yield started
    finally:
        for driver in started.values():
            driver.close()


@pytest.fixture(scope="package")
def java(drivers):
    return drivers[4]


@pytest.fixture(scope="package")
def options(keyway):
    """The C++ libraries' own tables, so that a new option or value is tested at once."""
    listed = keyway.json("partitioners")["partitioners"]
    return {plugin["name"]: {row["name"]: row for row in plugin["options"]} for plugin in listed}

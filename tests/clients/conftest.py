import subprocess

import pytest
from clients.drivers import SCRIPT

pytest.register_assert_rewrite("clients.oracle")


@pytest.fixture(scope="session", autouse=True)
def built_drivers():
    subprocess.run([SCRIPT, "build"], check=True)

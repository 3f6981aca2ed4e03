import contextlib

import pytest
from support.growing import Grow


@pytest.fixture
def grow(cluster, keyway):
    with contextlib.closing(Grow(cluster, keyway)) as command:
        yield command

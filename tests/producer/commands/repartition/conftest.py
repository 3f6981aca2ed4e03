import contextlib

import pytest
from support.copying import Copy


@pytest.fixture
def copy(kafka, keyway):
    with contextlib.closing(Copy(kafka, keyway)) as command:
        yield command

import functools

import pytest
from package.portable import Portable


@pytest.fixture(scope="session")
def portable_for(tmp_path_factory):
    return functools.cache(lambda arch: Portable(arch, tmp_path_factory.mktemp(arch)))


@pytest.fixture(params=["x86_64", "aarch64"])
def portable(request, portable_for):
    return portable_for(request.param)


@pytest.fixture
def x86(portable_for):
    return portable_for("x86_64")

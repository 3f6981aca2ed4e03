import os
import shlex

import pytest
from support import BUILD

from compatibility import run


@pytest.fixture(scope="package")
def pkg_config(tmp_path_factory):
    """Gives the flags with which a user builds against today's installed headers and archives."""
    prefix = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", BUILD, "--prefix", prefix)
    environment = os.environ | {"PKG_CONFIG_PATH": str(prefix / "lib" / "pkgconfig")}
    return lambda *words: shlex.split(run("pkg-config", *words, env=environment))

"""Gets the programs that a test needs when it first needs them, so a suite installs no others."""

import functools
import os
import subprocess

import pytest

from support import BUILD, ROOT

TOOLCHAIN_IS_MISSING = 77


@functools.cache
def install(group):
    """Installs one of the groups of Debian packages that scripts/install.sh knows."""
    subprocess.run([ROOT / "scripts" / "install.sh", group], check=True)


@functools.cache
def build_java_programs():
    install("java")
    subprocess.run([ROOT / "scripts" / "java.sh", "programs"], check=True)


@functools.cache
def build_client(part):
    """Builds a part of scripts/clients.sh. The test is skipped if its toolchain is missing."""
    install("clients")
    command = [ROOT / "scripts" / "clients.sh", "build", part]
    done = subprocess.run(command, stderr=subprocess.PIPE, text=True)
    if done.returncode == TOOLCHAIN_IS_MISSING:
        pytest.skip(done.stderr.splitlines()[-1])
    assert done.returncode == 0, done.stderr


def newest_librdkafka():
    """An environment in which programs run on conda-forge's librdkafka, and not on Debian's."""
    build_client("librdkafka")
    return os.environ | {"LD_LIBRARY_PATH": str(BUILD / "tools" / "conda" / "lib")}

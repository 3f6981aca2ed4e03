"""The binaries give the same answers with the vector paths off, and on emulated processors."""

import os
import platform
import subprocess

import pytest
from support import BUILD, KEYWAY
from support.exports import check_readers
from support.tools import install

SPECS = ["murmur2", "crc32", "xxh3", "elastic:base=8", "elastic:base=8,function=crc32"]
KEYS = "".join(f"{number:x>{1 + number % 300}}\n" for number in range(3000))
PLAIN = os.environ | {"KEYWAY_VECTORS": "off"}


def answers(*prefix, env=None):
    flags = ["--partitions", "12", *(f"--partitioner={spec}" for spec in SPECS)]
    commands = [["where", "--keys", "-", *flags], ["plan", "-", *flags, "--to", "48", "--json"]]
    options = {"input": KEYS, "timeout": 300, "text": True, "env": env}
    return [subprocess.check_output([*prefix, KEYWAY, *each], **options) for each in commands]


def test_with_the_vector_paths_off():
    assert answers(env=PLAIN) == answers()
    check_readers(KEYWAY)
    check_readers(KEYWAY, env=PLAIN)


@pytest.mark.parametrize("processor", ["qemu64", "Westmere", "max,-abm", "max"])
def test_on_other_processors(processor):
    if platform.machine() != "x86_64":
        pytest.skip("the vector paths are for x86-64")
    install("emulator")
    emulator = ["qemu-x86_64", "-cpu", processor]
    assert answers(*emulator) == answers()
    check_readers(*emulator, KEYWAY)
    frozen = [BUILD / "tests" / "partitioner_tests", "--gtest_filter=FrozenMappings.*:TunedPaths.*"]
    assert "[  PASSED  ] 5 tests" in subprocess.check_output(
        [*emulator, *frozen], text=True, timeout=300
    )

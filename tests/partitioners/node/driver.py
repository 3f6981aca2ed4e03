"""Builds the npm package, and runs the programs that use it."""

import functools
import json
import subprocess
from pathlib import Path

import pytest
from support import BUILD, ROOT
from support.tools import TOOLCHAIN_IS_MISSING

TOOLS = BUILD / "tools" / "node"
PROGRAMS = Path(__file__).parent / "programs"


def run(command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=900, **options)
    if done.returncode == TOOLCHAIN_IS_MISSING:
        pytest.skip(done.stderr.splitlines()[-1])
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@functools.cache
def script(*arguments):
    return run([ROOT / "scripts" / "node.sh", *arguments]).strip()


def node(path):
    script("build")
    return ["env", f"NODE_PATH={TOOLS}:{TOOLS}/node_modules", "node", str(path)]


def program(name):
    return node(PROGRAMS / f"{name}.js")


def place(interface, requests):
    """Each request has `properties`, `keys` and `counts`, as programs/place.js describes."""
    return json.loads(run([*program("place"), interface], input=json.dumps(requests)))


def properties_of(options, topic="orders"):
    return {f"keyway.topic.{topic}.{name}": value for name, value in options.items()}

"""Runs Go with the flags of scripts/go.sh, so that all the tests share one build cache."""

import os
import subprocess
from pathlib import Path

import pytest
from support import ROOT
from support.tools import TOOLCHAIN_IS_MISSING

SCRIPT = ROOT / "scripts" / "go.sh"
MODULE = ROOT / "partitioners" / "go"
TESTS = Path(__file__).parent


def go(*arguments, cwd=TESTS, **variables):
    """Returns Go's output. The test is skipped if Go is missing."""
    command = [SCRIPT, "go", *arguments]
    done = subprocess.run(
        command, cwd=cwd, env=os.environ | variables, capture_output=True, text=True
    )
    if done.returncode == TOOLCHAIN_IS_MISSING:
        pytest.skip(done.stderr.splitlines()[-1])
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout

"""The compatibility promise: whatever was written against the release keeps working."""

import json
import subprocess
from pathlib import Path

RELEASE_COMMIT = "9de5c54"
RELEASE = Path(__file__).parent / "release"
PROGRAMS = Path(__file__).parent / "programs"


def released(name):
    """What record.py recorded from the release under this name."""
    return json.loads((RELEASE / f"{name}.json").read_text())


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout

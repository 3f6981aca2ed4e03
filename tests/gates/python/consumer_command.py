"""Starts the programs that consume through the package's gates."""

import functools
import subprocess
import sys
from pathlib import Path

from partitioners.python.traffic_command import PACKAGE, SCRIPT

PROGRAMS = Path(__file__).parent / "programs"


@functools.cache
def python_with(requirement=None):
    """Starts a Python that imports keyway_kafka, and the client's version if one is given."""
    folders = [str(PACKAGE)]
    if requirement:
        folders.append(subprocess.check_output([SCRIPT, "client", requirement], text=True).strip())
    return ["env", f"PYTHONPATH={':'.join(folders)}", sys.executable]


def command_of(client):
    """`client` is confluent-kafka or aiokafka, and may go on with ==VERSION."""
    name, _, version = client.partition("==")
    program = PROGRAMS / f"consume_with_{name.replace('-', '_')}.py"
    return [*python_with(client if version else None), program]

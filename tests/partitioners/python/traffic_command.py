"""Starts the programs that produce through the real Python clients."""

import functools
import subprocess
import sys
from pathlib import Path

from support import ROOT

PACKAGE = ROOT / "partitioners" / "python"
SCRIPT = ROOT / "scripts" / "python.sh"
PROGRAMS = Path(__file__).parent / "programs"
# tests/requirements.txt has the versions of "kafka-python" and "aiokafka".
OLDER_CLIENTS = {
    "kafka-python-2.3": "kafka-python==2.3.3",
    "kafka-python-2.0": "kafka-python==2.0.2",
    "aiokafka-0.10": "aiokafka==0.10.0",
}


@functools.cache
def python_with(client: str) -> list[str]:
    """Starts a Python that imports keyway_kafka and that version of the client."""
    folders = [str(PACKAGE)]
    if client not in ("kafka-python", "aiokafka"):
        command = [str(SCRIPT), "client", OLDER_CLIENTS[client]]
        folders.append(subprocess.check_output(command, text=True).strip())
    return ["env", f"PYTHONPATH={':'.join(folders)}", sys.executable]


def command_of(client: str, program: str = "traffic.py") -> list[str]:
    family = "aiokafka" if client.startswith("aiokafka") else "kafka-python"
    return [*python_with(client), str(PROGRAMS / program), family]

"""What the end-to-end tests share."""

import functools
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
# Set KEYWAY to test another build, or an installed one.
KEYWAY = Path(os.environ.get("KEYWAY", BUILD / "bin" / "keyway"))
PLUGINS = KEYWAY.parent.parent / "lib" / "keyway"


@functools.cache
def newest_librdkafka():
    """An environment in which programs run on conda-forge's librdkafka, and not on Debian's."""
    subprocess.run([ROOT / "scripts" / "clients.sh", "build"], check=True)
    return os.environ | {"LD_LIBRARY_PATH": str(BUILD / "tools" / "conda" / "lib")}

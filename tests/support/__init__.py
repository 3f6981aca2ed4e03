"""What the end-to-end tests share."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
# Set KEYWAY to test another build, or an installed one.
KEYWAY = Path(os.environ.get("KEYWAY", BUILD / "bin" / "keyway"))
PLUGINS = KEYWAY.parent.parent / "lib" / "keyway"

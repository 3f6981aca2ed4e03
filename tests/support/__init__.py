"""What the end-to-end tests share."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
KEYWAY = BUILD / "bin" / "keyway"
PLUGINS = BUILD / "lib" / "keyway"

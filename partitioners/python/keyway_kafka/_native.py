"""Finds the command and the plugins, which only the wheels for Linux with glibc hold."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn

_NATIVE = Path(__file__).resolve().parent / "native"
_REMEDY = "On Linux with glibc 2.28 or later, install keyway's manylinux wheel instead."


def plugin_path(name: str) -> str:
    """The path of a partitioner such as "elastic", for confluent-kafka's `plugin.library.paths`.

    Raises FileNotFoundError if this installation has no plugins, and ValueError for a wrong name.
    """
    plugins = {path.stem: path for path in (_NATIVE / "lib" / "keyway").glob("*.so")}
    if not plugins:
        raise FileNotFoundError(
            f"keyway_kafka was installed from the pure wheel, which has no plugins. {_REMEDY} "
            "Elsewhere, get each record's partition from keyway_kafka.Placement."
        )
    if name not in plugins:
        raise ValueError(f"no plugin is called {name!r}: use one of {', '.join(sorted(plugins))}")
    return str(plugins[name])


def run_command() -> NoReturn:
    """Replaces this process with the keyway command."""
    command = _NATIVE / "bin" / "keyway"
    if not command.is_file():
        _fail(
            f"keyway_kafka was installed from the pure wheel, which has no command. {_REMEDY} "
            "Elsewhere, run the command on such a machine, or in a container."
        )
    # Python ignores these signals, and the command would inherit that.
    for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored, signal.SIG_DFL)
    try:
        os.execv(command, [str(command), *sys.argv[1:]])
    except OSError as error:
        _fail(f"cannot run {command}: {error.strerror}. Install the wheel for this machine again.")


def _fail(message: str) -> NoReturn:
    print(f"keyway: {message}", file=sys.stderr)
    # The command's own status of 1 is a verdict, such as a failed audit.
    sys.exit(2)

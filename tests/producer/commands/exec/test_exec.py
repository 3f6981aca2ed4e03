import os
import shutil
import signal
import subprocess
import sys

import pytest
from support import KEYWAY, PLUGINS

EXEC = ["exec", "--partitioner", "sticky", "--"]


def test_passes_on_arguments_streams_and_the_exit_status(keyway):
    script = 'cat; printf "<%s>" "$@"; exit 42'
    done = keyway(
        *EXEC, "sh", "-c", script, "sh", "--help", "", "[a,b]", "--", input="in", status=42
    )
    assert done.stdout == "in<--help><><[a,b]><-->"


def test_warns_if_the_program_never_used_librdkafka(keyway):
    assert "never created a producer" in keyway(*EXEC, "true").stderr


def test_a_missing_program_exits_127(keyway):
    assert "cannot run no-such-program" in keyway(*EXEC, "no-such-program", status=127).stderr


def test_dies_of_the_signal_that_killed_the_program(keyway, tmp_path):
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    keyway(*EXEC, "sh", "-c", "kill -USR2 $$", status=-signal.SIGUSR2, env=environment)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1])
def test_passes_on_signals(number):
    program = (
        f"import signal, sys; signal.pthread_sigmask(signal.SIG_BLOCK, [{number:d}]);"
        f"print(flush=True); sys.exit(50 + signal.sigwait([{number:d}]))"
    )
    with subprocess.Popen(
        [KEYWAY, *EXEC, sys.executable, "-c", program], stdout=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        process.send_signal(number)
        assert process.wait(30) == 50 + number


def test_refuses_a_program_that_sets_options_of_its_own(keyway):
    config = {"plugin.library.paths": str(PLUGINS / "sticky.so"), "keyway.topics": "orders"}
    program = f"from confluent_kafka import Producer; Producer({config})"
    assert "sets the options" in keyway(*EXEC, sys.executable, "-c", program, status=1).stderr


def test_offers_librdkafkas_own_setting_first(keyway):
    done = keyway("exec", "--partitioner", "java", "--", "true")
    assert "partitioner=murmur2_random" in done.stderr.splitlines()[0]


def test_works_from_a_directory_with_a_space_in_its_name(tmp_path):
    home = tmp_path / "my tools"
    shutil.copytree(PLUGINS, home / "lib" / "keyway")
    (home / "bin").mkdir()
    command = [shutil.copy(KEYWAY, home / "bin"), *EXEC, "cat", "/proc/self/maps"]
    assert "my tools/lib/keyway/exec/preload.so" in subprocess.check_output(command, text=True)

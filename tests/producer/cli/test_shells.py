"""The completions and man pages, in the real shells and in groff, have every flag of --help."""

import re
import subprocess

import pytest
from support import KEYWAY
from support.tools import install

BASH = """source <(keyway completion bash)
read -ra COMP_WORDS <<<"$1"
[[ $1 != *' ' ]] || COMP_WORDS+=('')
COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
_keyway keyway "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
printf '%s\\n' "${COMPREPLY[@]}"
"""
FISH = "keyway completion fish | source; complete --do-complete $argv[1]"
# zsh completes only at a terminal, so this types the line and a Ctrl-D into one.
ZSH = """zmodload zsh/zpty
zpty shell zsh -f
zpty -w shell 'PS1=; LISTMAX=999; LINES=999; COLUMNS=300; autoload compinit; compinit -D -u'
zpty -w shell 'source <(keyway completion zsh); bindkey -e; echo RE""ADY'
zpty -r shell screen '*READY*'
zpty -w shell "$1"$'\\C-d\\C-u''echo FINI""SHED'
zpty -r shell screen '*FINISHED*'
print -r -- $screen
"""
SHELLS = {"bash": ["bash", "-c", BASH, "-"], "fish": ["fish", "-c", FISH]}
SHELLS["zsh"] = ["zsh", "-c", ZSH, "-"]


@pytest.fixture(scope="module")
def flags(keyway):
    """The flags of each command."""
    install("shells")
    found = {}
    for command in re.findall(r"^  ([a-z]+)  ", keyway("--help").stdout, re.MULTILINE):
        headings = re.findall(r"^  -.*", keyway(command, "--help").stdout, re.MULTILINE)
        found[command] = set(re.findall(r"(?<= )--?[A-Za-z][a-z-]*", " ".join(headings)))
    assert {"--to", "-b", "--bootstrap-server"} <= found["plan"]
    return found


def offered(shell, line, home):
    env = {"PATH": f"{KEYWAY.parent}:/usr/bin:/bin", "HOME": str(home), "TERM": "dumb"}
    done = subprocess.run(
        [*SHELLS[shell], line], env=env, cwd=home, capture_output=True, text=True, timeout=60
    )
    assert done.returncode == 0, done.stderr
    return set(done.stdout.split())


@pytest.mark.parametrize("shell", SHELLS)
def test_a_shell_offers_commands_flags_and_values(flags, shell, tmp_path):
    assert flags.keys() <= offered(shell, "keyway ", tmp_path)
    for command in (name for name in flags if flags[name]):
        assert flags[command] <= offered(shell, f"keyway {command} -", tmp_path), command
    assert "--execute" not in offered(shell, "keyway plan -", tmp_path)
    assert {"kafkajs", "sarama"} <= offered(shell, "keyway grow --client ", tmp_path)
    assert {"bash", "fish", "zsh"} <= offered(shell, "keyway completion ", tmp_path)


@pytest.mark.parametrize("shell", ["fish", "zsh"])
def test_a_shell_offers_files_only_where_a_file_is_wanted(flags, shell, tmp_path):
    (tmp_path / "keys.txt").touch()
    assert "keys.txt" in offered(shell, "keyway plan ", tmp_path)
    assert "keys.txt" in offered(shell, "keyway scan -F ", tmp_path)
    assert "keys.txt" not in offered(shell, "keyway plan --partitions ", tmp_path)


def test_each_command_has_a_man_page_that_groff_sets_without_a_warning(keyway, flags, tmp_path):
    keyway("man", tmp_path / "man1")
    for page, words in [("keyway", {f"keyway-{name}(1)" for name in flags})] + [
        (f"keyway-{name}", own) for name, own in flags.items()
    ]:
        command = ["groff", "-man", "-ww", "-Tascii", "-P-cbou", tmp_path / "man1" / f"{page}.1"]
        done = subprocess.run(command, capture_output=True, text=True, check=True)
        assert done.stderr == ""
        assert words <= set(done.stdout.replace(",", " ").split())

"""Runs the commands that make, install and use a package."""

import subprocess

import pytest
from support import ROOT
from support.tools import TOOLCHAIN_IS_MISSING


def run(*command, status=0, **options):
    """Returns the standard output, or the standard error of a command that must fail."""
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stderr if status else done.stdout


def documented(language, containing, name):
    page = (ROOT / "docs" / name).read_text()
    blocks = [block.split("```")[0] for block in page.split(f"```{language}\n")[1:]]
    return next(block for block in blocks if containing in block)


def make_release(directory, *parts):
    command = [ROOT / "scripts" / "dist.sh", directory, *parts]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode == TOOLCHAIN_IS_MISSING:
        pytest.skip(done.stderr.splitlines()[-1])
    assert done.returncode == 0, done.stderr
    return directory


def assert_has_help(share, zsh_folder="site-functions"):
    assert "--partitioner" in (share / "man/man1/keyway-plan.1").read_text().replace("\\", "")
    assert (share / "man/man1/keyway.1").is_file()
    for script in (
        "bash-completion/completions/keyway",
        "fish/vendor_completions.d/keyway.fish",
        f"zsh/{zsh_folder}/_keyway",
    ):
        assert "rehearse" in (share / script).read_text()

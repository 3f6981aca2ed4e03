"""The other builds join a folder's files, where one file can lean on another's includes."""

import subprocess

import pytest
from support import ROOT


@pytest.mark.long
def test_every_file_compiles_on_its_own_and_the_unit_tests_pass():
    # The unit tests do not build the commands that have none.
    subprocess.run([ROOT / "dev", "build", "debug"], check=True)
    subprocess.run([ROOT / "dev", "test", "unit"], check=True)

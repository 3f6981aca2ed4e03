"""Runs the Go tests in unit/, and checks what each of the module's packages brings with it."""

import re
import shutil

import pytest
from partitioners.go.toolchain import MODULE, TESTS, go
from support import ROOT

PATH = "keyway.invalid/keyway"
CLIENTS = {
    "keywayfranz": "github.com/twmb/franz-go",
    "keywaysarama": "github.com/IBM/sarama",
    "keywaykafkago": "github.com/segmentio/kafka-go",
}
UNIT_TESTS = ("test", "-count=1", "-vet=off", "-v", "./unit")


def packages_beneath(*packages):
    """Those outside the standard library, and each one's number of files that need cgo."""
    template = "{{if not .Standard}}{{.ImportPath}} {{len .CgoFiles}}{{end}}"
    return dict(map(str.split, go("list", "-deps", "-f", template, *packages).splitlines()))


def required_versions(go_mod):
    return dict(re.findall(r"^\t(\S+) (v\S+)", go_mod.read_text(), re.MULTILINE))


def test_conformance_data_and_adapters():
    output = go(*UNIT_TESTS)
    assert "--- PASS: TestAdaptersPlaceEveryConformanceKey" in output
    assert "--- PASS: TestGateDecidesEveryConformanceCase" in output


def test_core_placer_and_keeper_need_only_the_standard_library():
    own = {PATH, f"{PATH}/keywayconfluent", f"{PATH}/keywaygate"}
    assert packages_beneath(*own).keys() == own


@pytest.mark.parametrize("adapter", CLIENTS)
def test_adapter_brings_only_what_its_client_does(adapter):
    client = CLIENTS[adapter] + ("/pkg/kgo" if adapter == "keywayfranz" else "")
    expected = {PATH, f"{PATH}/{adapter}", *packages_beneath(client)}
    if adapter != "keywaykafkago":
        expected.add(f"{PATH}/keywaygate")
    assert packages_beneath(f"{PATH}/{adapter}").keys() == expected


def test_nothing_needs_cgo():
    assert set(packages_beneath(f"{PATH}/...").values()) == {"0"}


def test_clients_have_the_versions_of_the_other_drivers():
    """Otherwise CI would compile each client twice."""
    drivers = required_versions(ROOT / "tests" / "clients" / "go" / "go.mod")
    assert drivers.items() <= required_versions(TESTS / "go.mod").items()


def test_manual_names_the_oldest_and_the_tested_versions():
    page = (ROOT / "docs" / "go.md").read_text()
    oldest, tested = required_versions(MODULE / "go.mod"), required_versions(TESTS / "go.mod")
    for adapter, client in CLIENTS.items():
        assert f"| `{adapter}` | {oldest[client][1:]} | {tested[client][1:]} |" in page


@pytest.mark.long
def test_no_data_race():
    go(*UNIT_TESTS, "-race", "-skip", "Allocates|WithoutACopy")


@pytest.mark.long
def test_adapters_on_the_oldest_clients(tmp_path):
    shutil.copy(TESTS / "go.mod", tmp_path)
    oldest = required_versions(MODULE / "go.mod").items()
    go(
        "mod",
        "edit",
        *(f"-require={name}@{version}" for name, version in oldest),
        tmp_path / "go.mod",
    )
    flags = ["-mod=mod", f"-modfile={tmp_path / 'go.mod'}"]
    go(*UNIT_TESTS, *flags)
    used = required_versions(tmp_path / "go.mod")
    assert all((client, used[client]) in oldest for client in CLIENTS.values())

import os
import subprocess

import pytest
from support import PLUGINS, ROOT

NAMES = ["elastic", "hash", "murmur2", "round-robin", "sticky"]


def options_page(partitioners):
    """docs/options.md, from the libraries' own tables."""
    takers = {}
    for partitioner in partitioners:
        for option in partitioner["options"]:
            values = {
                "integer": f"{option.get('min')} to {option.get('max')}",
                "choice": ", ".join(f"`{choice}`" for choice in option.get("choices", [])),
                "text": "",
            }[option["type"]]
            default = f"`{option['default']}`" if option["default"] else "none"
            help_text = option["help"].replace("*", r"\*")
            row = (
                f"`{option['name']}`",
                "required" if option["required"] else default,
                values,
                help_text,
            )
            takers.setdefault(row, []).append(partitioner["name"])
    lines = [
        "# Options",
        "",
        "<!-- Generated from the libraries. To update: KEYWAY_UPDATE_DOCS=1 ./dev test -->",
        "",
        "Write `NAME:option=value,…` in a spec, and `keyway.OPTION` in a [producer](loading.md).",
        "[Partitioners](partitioners.md) defines what each does.",
        "",
        "| option | of | default | values | meaning |",
        "|---|---|---|---|---|",
    ]
    for (name, *rest), names in takers.items():
        lines.append("| " + " | ".join([name, ", ".join(names), *rest]) + " |")
    return "\n".join(lines) + "\n"


def test_the_options_page_is_current(keyway):
    page = ROOT / "docs" / "options.md"
    current = options_page(keyway.json("partitioners")["partitioners"])
    if os.environ.get("KEYWAY_UPDATE_DOCS"):
        page.write_text(current)
    assert page.read_text() == current


def test_lists_the_five_with_their_paths(keyway):
    listed = keyway.json("partitioners")["partitioners"]
    assert [(row["name"], row["path"]) for row in listed] == [
        (name, str(PLUGINS / f"{name}.so")) for name in NAMES
    ]
    assert str(PLUGINS / "elastic.so") in keyway("partitioners").stdout


def test_a_users_directory_adds_names_but_replaces_none(keyway, plugin, tmp_path):
    for name in ("mine", "murmur2"):
        (tmp_path / f"{name}.so").symlink_to(plugin("id-range"))
    specs = ["--partitioner", "mine:width=10", "--partitioner", "murmur2"]
    arguments = ["where", "35", "--partitions", 1000, *specs]
    mine, murmur2 = keyway.json(*arguments, env={"KEYWAY_PLUGIN_PATH": str(tmp_path)})["results"]
    assert mine["partition"] == 3
    assert murmur2 == keyway.json(*arguments[:4], *specs[2:])["results"][0]


@pytest.mark.parametrize("name", NAMES)
def test_a_library_needs_libc_alone_and_exports_only_its_entry_points(name):
    def output(*command):
        return subprocess.check_output([*command, PLUGINS / f"{name}.so"], text=True).splitlines()

    needed = {
        line.split("[")[1].rstrip("]") for line in output("readelf", "-d") if "NEEDED" in line
    }
    assert {library for library in needed if not library.startswith("ld-linux")} == {"libc.so.6"}
    exported = {line.split()[-1] for line in output("nm", "-D", "--defined-only")}
    assert exported == {"conf_init", "keyway_plugin_entry"}


def test_check_passes_the_example_and_times_it(keyway, plugin):
    report = keyway.json("check", plugin("id-range") + ":width=50")
    assert report["passed"]
    assert report["ns_per_key"] > 0 and report["murmur2_ns_per_key"] > 0
    assert "ns/key for murmur2" in keyway("check", plugin("first-byte")).stdout


def test_check_survives_a_crash_and_names_the_check(keyway, plugin):
    report = keyway.json("check", plugin("faulty") + ":fault=crash-on-null", status=1)
    checks = {row["check"]: row for row in report["checks"]}
    assert "crashed" in checks["null keys"]["detail"]
    assert checks["empty keys"]["outcome"] == "passed"

"""The portable plugins pass the published cases, for aarch64 under an emulator."""

import json
import re
import subprocess
import zlib

import pytest
from package.commands import run
from support import ROOT

pytestmark = pytest.mark.long

FOLDER = ROOT / "partitioners" / "conformance"
PLACEMENTS = json.loads((FOLDER / "placements.json").read_text(encoding="utf-8"))
PROPERTIES = json.loads((FOLDER / "properties.json").read_text(encoding="utf-8"))


def spec_of(case):
    options = ",".join(f"{name}={value}" for name, value in case["options"].items())
    return f"{case['partitioner']}:{options}" if options else case["partitioner"]


def test_the_keys_are_placed_as_published(portable):
    where = [*portable.on_old_glibc(), "where", "--keys", "-", "--key-type", "hex"]
    keys = "".join(f"{key}\n" for key in PLACEMENTS["keys"])
    for count in {count for case in PLACEMENTS["cases"] for count in case["partitions"]}:
        cases = [case for case in PLACEMENTS["cases"] if count in case["partitions"]]
        specs = [f"--partitioner={spec_of(case)}" for case in cases]
        output = run(*where, "--blank-lines", "empty", "--partitions", count, *specs, input=keys)
        rows = zip(*(case["partitions"][count] for case in cases), strict=True)
        expected = [["any" if each is None else str(each) for each in row] for row in rows]
        assert [line.split("\t") for line in output.splitlines()] == expected, count


def test_the_properties_are_judged_as_published(portable, tmp_path):
    compiler = portable.toolchain / "bin" / f"{portable.arch}-conda-linux-gnu-gcc"
    source, library = (
        ROOT / "tests/clients/c/produce.c",
        "-Wl,-rpath,/opt/keyway/lib/keyway/bundled",
    )
    run(compiler, source, "-o", tmp_path / "produce", "-lrdkafka", library)
    produce = portable.on_old_glibc("--ro-bind", tmp_path, "/test", program="/test/produce")
    for case in (each for each in PROPERTIES if each["verdict"] != "misnamed"):
        config = {"plugin.library.paths": f"/opt/keyway/lib/keyway/{case['partitioner']}.so"}
        config |= {**case["properties"], "test.mock.num.brokers": 1, "debug": "msg"}
        # A library learns that a property is missing only at the first record, which it then fails.
        key = case.get("key", "key" if case["verdict"] == "refused" else None)
        done = subprocess.run(
            [*produce, "orders", *(f"{name}={value}" for name, value in config.items())],
            input="" if key is None else f"{key.encode().hex()}\n",
            capture_output=True,
            text=True,
        )
        if case["verdict"] == "refused":
            complaints = re.sub(r"(?m)^%7\|.*", "", done.stderr)
            assert done.returncode in (1, 2) and case["mentions"] in complaints, (case, done.stderr)
            continue
        assert done.returncode == 0, (case, done.stderr)
        if key is not None:
            clients_own = zlib.crc32(key.encode()) % 4
            expected = clients_own if case["partition"] is None else case["partition"]
            assert f"orders [{expected}]: Produce MessageSet" in done.stderr, case

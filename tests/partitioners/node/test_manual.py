"""Installs the packed file into an empty project, and runs the snippets of docs/node.md."""

import json
import re
import shutil
from pathlib import Path

import pytest
from partitioners.node.driver import TOOLS, run, script
from support import PLUGINS, ROOT
from support.steps import placed

PAGE = (ROOT / "docs" / "node.md").read_text()
COUNT = 16
SPEC = "elastic:base=12,function=murmur2"


def snippet(heading):
    section = PAGE.split(f"# {heading}\n")[1]
    return re.search(r"^```\w+\n(.*?)^```$", section, re.DOTALL | re.MULTILINE)[1]


def as_module(code):
    return re.sub(r"const (\{.*\}) = require\((.*)\);", r"import \1 from \2;", code)


@pytest.fixture(scope="module")
def tarball(tmp_path_factory):
    return Path(script("pack", tmp_path_factory.mktemp("pack") / "new folder"))


@pytest.fixture(scope="module")
def project(tarball, tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    (folder / "package.json").write_text("{}")
    shutil.copy(tarball, folder)
    install = snippet("Install the package").strip()
    run(["sh", "-c", f"{install} --prefer-offline --no-audit --no-fund"], cwd=folder)
    return folder


@pytest.fixture
def assert_places(kafka, keyway, key_file):
    """Runs a snippet on a key that has moved, and that no client would put there by itself."""
    keys = [f"customer-{number}" for number in range(42, 72)]
    path = key_file("\n".join(keys) + "\n")
    expected = placed(keyway, path, SPEC, COUNT)
    others = [placed(keyway, path, spec, COUNT) for spec in ("murmur2", "librdkafka")]
    key, partition = next(
        (key, partition)
        for key, partition, *usual in zip(keys, expected, *others, strict=True)
        if partition >= 12 and partition not in usual
    )

    def check(code, file):
        topic = kafka.create_topic(COUNT)
        code = code.replace("orders", topic).replace("localhost:9092", kafka.bootstrap)
        file.write_text(code.replace("/usr/lib/keyway", str(PLUGINS)).replace("customer-42", key))
        run(["node", file])
        assert [(each.key, each.partition) for each in kafka.read(topic)] == [
            (key.encode(), partition)
        ]

    return check


def test_the_package_has_the_projects_version_and_licence(tarball, project, keyway):
    installed = project / "node_modules" / "keyway-kafka"
    version = json.loads((installed / "package.json").read_text())["version"]
    assert version in keyway("--version").stdout.split()
    assert tarball.name == f"keyway-kafka-{version}.tgz"
    assert (installed / "LICENSE").read_text() == (ROOT / "LICENSE").read_text()


@pytest.mark.parametrize(("name", "convert"), [("main.cjs", str), ("main.mjs", as_module)])
def test_the_kafkajs_snippet_places_its_record(project, assert_places, name, convert):
    assert_places(convert(snippet("Configure a kafkajs producer")), project / name)


def test_typescript_accepts_the_snippet_and_rejects_a_wrong_call(project):
    code = as_module(snippet("Configure a kafkajs producer"))
    code += """
        import { Placement } from "keyway-kafka/placement";
        // @ts-expect-error The result may be undefined.
        const partition: number = new Placement({}).partition("orders", "a", 1);
        // @ts-expect-error The properties are required.
        createPartitioner();
    """
    names = ["typed.cts", "typed.mts"]
    for name in names:
        (project / name).write_text(code)
    modules = TOOLS / "node_modules"
    flags = "--noEmit --strict --skipLibCheck --lib es2022 --module node16 --types node --typeRoots"
    run([modules / ".bin" / "tsc", *flags.split(), modules / "@types", *names], cwd=project)


@pytest.fixture(scope="module")
def confluent_project(tarball, tmp_path_factory):
    folder = tmp_path_factory.mktemp("confluent")
    run([Path(__file__).parent / "confluent" / "build.sh", folder])
    run(["npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", tarball], cwd=folder)
    assert not (folder / "node_modules" / "kafkajs").exists()
    return folder


@pytest.mark.long
@pytest.mark.parametrize("heading", ["Load the plugin", "Name each record's partition"])
def test_the_confluent_snippet_places_its_record(confluent_project, assert_places, heading):
    assert_places(snippet(heading), confluent_project / "main.js")

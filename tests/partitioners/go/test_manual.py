"""Installs the module into empty projects as docs/go.md says, and runs that page's programs."""

import os
import re
import shutil
import subprocess

import pytest
from clients.oracle import assert_placed, where
from partitioners.go.toolchain import MODULE, SCRIPT, TESTS, go
from support import ROOT

PAGE = (ROOT / "docs" / "go.md").read_text()
KEY, COUNT = b"customer-42", 29
# By heading: the client's module, and the function that the page's program uses.
CLIENTS = {
    "franz-go": ("github.com/twmb/franz-go", "murmur2"),
    "sarama": ("github.com/IBM/sarama", "fnv1a"),
    "kafka-go": ("github.com/segmentio/kafka-go", "fnv1a"),
    "confluent-kafka-go": ("github.com/confluentinc/confluent-kafka-go/v2", "crc32"),
}
CORE_PROGRAM = """package main

import "fmt"
import "keyway.invalid/keyway"

func main() {
	placement, _ := keyway.New(nil)
	fmt.Print(placement.Topic("orders").Partition([]byte("TT0124"), 15))
}
"""


def snippet(heading):
    section = PAGE.split(f"\n### {heading}\n")[1].split("\n##")[0]
    [code] = re.findall(r"^```\w+\n(.*?)^```$", section, re.DOTALL | re.MULTILINE)
    return code


def run(*command, **options):
    return subprocess.run(command, check=True, **options)


def install(project, program, heading, **environment):
    (project / "main.go").write_text(program)
    # Without `direct`, Go asks only the module proxy for what is not private.
    proxy = go("env", "GOPROXY").strip().removesuffix(",direct")
    environment = {**os.environ, **environment, "GOPROXY": proxy}
    run("sh", "-ec", snippet(heading), cwd=project, env=environment)


@pytest.fixture
def project(tmp_path):
    path = tmp_path / "shop"
    path.mkdir()
    go("mod", "init", "shop", cwd=path)
    return path


@pytest.mark.parametrize("client", CLIENTS)
def test_program_runs_on_the_packed_module(kafka, project, client):
    module, function = CLIENTS[client]
    spec, unchanged = f"elastic:base=12,function={function}", f"hash:function={function}"
    answers = where([KEY], COUNT, spec, unchanged)
    assert answers[spec] != answers[unchanged]

    archive = run(SCRIPT, "pack", project.parent, stdout=subprocess.PIPE, text=True).stdout
    shutil.unpack_archive(archive.strip(), project)
    assert (project / "keyway-go" / "LICENSE").is_file()
    # The project gets the versions of the client and its dependencies that are already compiled.
    package = module + {"franz-go": "/pkg/kgo", "confluent-kafka-go": "/kafka"}.get(client, "")
    template = "{{with .Module}}-require={{.Path}}@{{.Version}}{{end}}"
    go("mod", "edit", *go("list", "-deps", "-f", template, package).split(), cwd=project)
    shutil.copy(TESTS / "go.sum", project)

    topic = kafka.create_topic(COUNT)
    program = snippet(client).replace("orders", topic).replace("localhost:9092", kafka.bootstrap)
    install(project, program, "From a folder")
    go("run", ".", cwd=project)
    assert_placed(kafka.read(topic), [KEY], COUNT, spec)
    required = (project / "go.mod").read_text()
    assert [name for name, _ in CLIENTS.values() if name in required] == [module]


def test_module_installs_from_a_git_repository(project, tmp_path):
    repository = tmp_path / "you" / "keyway.git"
    shutil.copytree(MODULE, repository / "partitioners" / "go")
    git = ["git", "-C", repository, "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    run(*git, "init", "--quiet", "--initial-branch=main")
    run(*git, "add", ".")
    run(*git, "commit", "--quiet", "--no-gpg-sign", "--message=Add keyway")
    environment = {
        # git reads the page's address from the local repository, and Go does not try ssh.
        "GIT_ALLOW_PROTOCOL": "https:file",
        "GIT_CONFIG_COUNT": "1",
        "GIT_CONFIG_KEY_0": f"url.file://{tmp_path}/.insteadOf",
        "GIT_CONFIG_VALUE_0": "https://git.example.com/",
        # A module cache of its own keeps this repository out of the machine's.
        "GOMODCACHE": str(tmp_path / "modules"),
        "GOFLAGS": "-modcacherw",
    }
    install(project, CORE_PROGRAM, "From a git repository", **environment)
    # Java's producer puts that key on partition 10 of 15.
    assert go("run", ".", cwd=project, GOMODCACHE=environment["GOMODCACHE"]) == "10 true"

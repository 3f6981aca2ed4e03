"""Builds and runs consumers that have the release's gates."""

import subprocess

import pytest
from support import BUILD, ROOT
from support.consumers import command_of, java_command
from support.tools import build_java_programs
from support.traffic import Traffic

from compatibility import RELEASE, RELEASE_COMMIT, run


def released_sources(directory):
    command = ["git", "-C", ROOT, "archive", RELEASE_COMMIT]
    archive = subprocess.run(command, capture_output=True)
    if archive.returncode != 0:
        pytest.skip(f"the git history lacks the release, commit {RELEASE_COMMIT}")
    subprocess.run(["tar", "-x", "-C", directory], input=archive.stdout, check=True)


def python_consumer(_):
    return ["env", f"PYTHONPATH={RELEASE / 'python-gate'}", *command_of("python")]


def cpp_consumer(tree):
    released_sources(tree)
    reader = tree / "producer" / "reader"
    sources = [*sorted(reader.glob("*.cpp")), tree / "tests/growth/programs/traffic.cpp"]
    (tree / "all.cpp").write_text("".join(f'#include "{source}"\n' for source in sources))
    flags = ["-std=c++20", f"-I{reader.parent}", f"-I{reader / 'include'}"]
    run("c++", *flags, tree / "all.cpp", "-lrdkafka", "-pthread", "-o", tree / "traffic")
    return [tree / "traffic"]


def java_consumer(tree):
    released_sources(tree)
    build_java_programs()
    *jvm, path = java_command()
    clients = ":".join(part for part in path.split(":") if str(BUILD / "java" / "clients") in part)
    sources = [*tree.glob("partitioners/java/src/main/**/*.java"), *tree.rglob("Traffic.java")]
    run(
        "javac",
        "-encoding",
        "UTF-8",
        "-proc:none",
        "-cp",
        clients,
        "-d",
        tree / "classes",
        *sources,
    )
    return [*jvm, f"{tree / 'classes'}:{clients}", "Traffic"]


CONSUMERS = {"python": python_consumer, "c++": cpp_consumer, "java": java_consumer}


class ReleasedTraffic(Traffic):
    """Today's producers, and consumers with a released gate."""

    def __init__(self, gate, *arguments):
        super().__init__(*arguments)
        self.language, self.consumer = gate

    def spawn(self, command, config, errors=None):
        if "consume" in command:
            command = [*self.consumer, *command[command.index("consume") :]]
        return super().spawn(command, config, errors)

    def join(self, topic, is_slow=False):
        return self.consume(self.language, topic, topic, is_slow=is_slow)

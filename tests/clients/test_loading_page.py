"""Runs the snippets of docs/loading.md."""

import os
import re
import sys

import pytest
from clients.drivers import ENVIRONMENT, SCRIPT, prepare, run
from clients.oracle import assert_placed, where
from support import KEYWAY, PLUGINS, ROOT

PAGE = (ROOT / "docs" / "loading.md").read_text()
KEY = b"customer-42"
COUNT = 16
SPEC = "elastic:base=12,function=crc32"

# By heading: the snippet's file name, and the shell command that runs the file $1.
LANGUAGES = {
    "C": ("main.c", 'cc -Wall -Werror "$1" -o "$1.out" -lrdkafka && "$1.out"'),
    "C++": ("main.cpp", 'c++ -Wall -Werror "$1" -o "$1.out" -lrdkafka++ && "$1.out"'),
    "Python": ("main.py", '"$PYTHON" "$1"'),
    "Node": ("main.js", 'node "$1"'),
    "Go": ("main.go", '"$CLIENTS" go run -tags dynamic "$1"'),
    "kcat": ("main.sh", 'sh -e "$1"'),
}


def snippet(heading):
    section = PAGE.split(f"\n### {heading}\n")[1].split("\n##")[0]
    [code] = re.findall(r"^```\w+\n(.*?)^```$", section, re.DOTALL | re.MULTILINE)
    return code


def test_the_pages_key_shows_whether_the_plugin_was_used():
    answers = where([KEY], COUNT, SPEC, "librdkafka")
    assert answers[SPEC] != answers["librdkafka"]


@pytest.mark.parametrize("heading", LANGUAGES)
def test_snippet_places_its_record(kafka, tmp_path, heading):
    name, command = LANGUAGES[heading]
    if heading in ("Node", "Go", "kcat"):
        prepare(heading.lower())
    topic = kafka.create_topic(COUNT)
    code = snippet(heading).replace("orders", topic).replace("localhost:9092", kafka.bootstrap)
    (tmp_path / name).write_text(code.replace("/usr/lib/keyway", str(PLUGINS)))
    environment = {**ENVIRONMENT, "PYTHON": sys.executable, "CLIENTS": str(SCRIPT)}
    environment["PATH"] = f"{KEYWAY.parent}{os.pathsep}{os.environ['PATH']}"
    run(["sh", "-c", command, "sh", tmp_path / name], environment=environment)
    assert_placed(kafka.read(topic), [KEY], COUNT, SPEC)

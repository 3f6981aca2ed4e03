"""The table of docs/gates.md, and the C++ snippet. Each language's folder runs its own snippets."""

import re
import subprocess

from gates.grown import Grown
from package.commands import documented, run
from support import BUILD, ROOT

READER = ROOT / "producer" / "kafka" / "reader" / "include"
PROGRAM = """
#include <iostream>
#include <keyway/reader.hpp>
using namespace std::chrono_literals;
const bool running = true;
void process(const keyway::consumed_record& record) { std::cout << *record.value << std::endl; }
void show(const keyway::topic_partition& partition, keyway::gate_cause cause, std::string reason) {
  if (cause != keyway::gate_cause::unsealed) return;
  std::cout << partition.partition << reason << std::endl;
}
int main() { SNIPPET }
"""


def test_each_change_in_the_table_is_from_a_snippet_that_a_test_runs():
    table = (ROOT / "docs" / "gates.md").read_text()
    rows = re.findall(r"^\| \[.*?\]\((.*?)#.*?\) \| (.*?) \|", table, re.MULTILINE)
    assert len(rows) == 11
    for page, change in rows:
        snippets = "".join((ROOT / "docs" / page).read_text().split("```")[1::2])
        for code in re.findall("`(.*?)`", change):
            assert code.partition("…")[0].strip() in snippets, (page, code)


def test_the_reader_says_which_partition_waits_and_why(kafka, grow, tmp_path, request):
    grown = Grown(kafka, grow.state_topic)
    snippet = documented("cpp", "keyway.gate", "reader.md").replace("broker:9092", kafka.bootstrap)
    snippet = snippet.replace("orders", grown.topic).replace("billing", grown.topic)
    snippet = snippet.replace('"true"}', f'"true"}}, {{"keyway.gate.topic", "{grow.state_topic}"}}')
    (tmp_path / "main.cpp").write_text(PROGRAM.replace("SNIPPET", snippet))
    libraries = [BUILD / "producer/kafka/reader/libkeyway-reader.a", "-lrdkafka", "-pthread"]
    run("c++", "-std=c++20", f"-I{READER}", "main.cpp", *libraries, "-o", "main", cwd=tmp_path)
    reader = subprocess.Popen(
        ["timeout", "60", tmp_path / "main"], stdout=subprocess.PIPE, text=True
    )
    request.addfinalizer(reader.terminate)
    waiting = "1the growth from 1 to 2 partitions is not sealed yet\n"
    assert reader.stdout.readline() == waiting
    grown.seal()
    assert next(line for line in reader.stdout if line != waiting) == "3\n"

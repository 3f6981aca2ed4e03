"""The programs that tests consume with. Each has one of the gates, or none if it is told so.

KEYWAY_GATES=NAME,NAME… in the environment narrows the tests that run every gate to those named.
"""

import importlib
import os
import sys

import pytest

from support import BUILD, ROOT
from support.tools import build_java_programs

JAVA = BUILD / "java"
# "java" has a GrowthGate, and "python" has the example file.
FIRST_GATES = ("c++", "java", "python")
JVM_GATES = ("java-wrapper", "java-agent", "spring")
KAFKAS_OWN = ("connect", "console")
ON_THE_JVM = ("java", *JVM_GATES, *KAFKAS_OWN)
PACKAGES = {
    "confluent-kafka": "python",
    "aiokafka": "python",
    "franz-go": "go",
    "sarama": "go",
    "kafkajs": "node",
}
PACKAGE_GATES = tuple(PACKAGES)


def java_command(major=4):
    parts = ["programs", "keyway-partitioners.jar", f"clients/{major}/*", "clients/logging/*"]
    path = ":".join(str(JAVA / part) for part in [*parts, "clients/common/slf4j-api-1.7.36.jar"])
    flags = ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xmx512m"]
    return ["java", *flags, "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn", "-cp", path]


def command_of(client, major=4):
    """`major` is the version of kafka-clients, or of Spring Boot."""
    if client == "c++":
        return [BUILD / "tests" / "traffic"]
    if client == "python":
        return [sys.executable, ROOT / "tests" / "support" / "programs" / "traffic.py"]
    if client == "java":
        build_java_programs()
        return [*java_command(major), "Traffic"]
    if client in PACKAGES:
        commands = importlib.import_module(f"gates.{PACKAGES[client]}.consumer_command")
        return commands.command_of(client)
    return importlib.import_module("gates.java.consumer_command").command_of(client, major)


def chosen(gates):
    named = os.environ.get("KEYWAY_GATES")
    return [each for each in gates if not named or each.partition("/")[0] in named.split(",")]


def each_gate(short, long=()):
    """Runs a test once for each gate. A name may go on with a slash and a variant."""
    slow = [pytest.param(each, marks=pytest.mark.long) for each in chosen(long)]
    return pytest.mark.parametrize("gate", [*chosen(short), *slow])


def each_set_of_gates(short, long=()):
    """Runs a test once for each set, for tests that have several gates side by side."""
    cases = [
        pytest.param(chosen(gates), id="+".join(chosen(gates)), marks=marks)
        for sets, marks in ((short, ()), (long, pytest.mark.long))
        for gates in sets
        if chosen(gates)
    ]
    return pytest.mark.parametrize("gates", cases)

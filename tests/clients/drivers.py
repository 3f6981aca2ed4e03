"""Runs the drivers that scripts/clients.sh builds. README.md has their interface."""

import os
import subprocess
import sys
from pathlib import Path

from support import BUILD, KEYWAY, PLUGINS, ROOT
from support.tools import build_client, install

SCRIPT = ROOT / "scripts" / "clients.sh"
SOURCES = Path(__file__).parent
BUILT = BUILD / "tools" / "clients"
ENVIRONMENT = {**os.environ, "NODE_PATH": str(BUILT / "node" / "node_modules")}

PLACERS = {
    "librdkafka-system": [BUILT / "system" / "place"],
    "librdkafka-conda": [BUILT / "conda" / "place"],
    "go-place": [BUILT / "go" / "place"],
    "kafkajs": ["node", SOURCES / "node" / "place.js"],
    "kafka-python": [sys.executable, SOURCES / "python" / "place.py"],
}

PRODUCERS = {
    "c-system": [BUILT / "system" / "produce-c"],
    "c-conda": [BUILT / "conda" / "produce-c"],
    "cpp-system": [BUILT / "system" / "produce-cpp"],
    "cpp-conda": [BUILT / "conda" / "produce-cpp"],
    "cpp-topic-object-system": [BUILT / "system" / "produce-cpp", "--topic-object"],
    "cpp-topic-object-conda": [BUILT / "conda" / "produce-cpp", "--topic-object"],
    "python": [sys.executable, SOURCES / "python" / "produce.py"],
    "python-logger": [sys.executable, SOURCES / "python" / "produce.py", "--logger"],
    "node": ["node", SOURCES / "node" / "produce.js"],
    "go": [BUILT / "go" / "produce-dynamic"],
    "go-static": [BUILT / "go" / "produce-static"],
}


def prepare(client):
    """Builds what one of PLACERS or PRODUCERS runs on, or installs kcat."""
    if client == "kcat":
        install("clients")
    elif client.endswith(("-system", "-conda")):
        build_client("c-" + client.rsplit("-", 1)[1])
    elif "python" not in client:
        build_client(client)


def run(command, stdin=b"", status=0, environment=ENVIRONMENT):
    """Returns what the command wrote to stdout and stderr, once its exit status is checked."""
    done = subprocess.run(
        command,
        input=stdin,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=environment,
        timeout=120,
    )
    output = done.stdout.decode(errors="replace")
    assert done.returncode == status, output
    return output


def key_file(keys):
    return "".join("-\n" if key is None else key.hex() + "\n" for key in keys).encode()


def plugin(name):
    return {"plugin.library.paths": str(PLUGINS / f"{name}.so")}


def under_exec(spec):
    return [KEYWAY, "exec", "--partitioner", spec, "--"] if spec else []


def produce(client, kafka, topic, keys, config=None, exec_spec=None, status=0):
    """Sends one record a key through one of PRODUCERS or kcat, and returns the client's output."""
    prepare(client)
    config = {"bootstrap.servers": kafka.bootstrap, **(config or {})}
    properties = [f"{name}={value}" for name, value in config.items()]
    if client == "kcat":
        command, stdin = _kcat(topic, keys, properties)
    else:
        command, stdin = [*PRODUCERS[client], topic, *properties], key_file(keys)
    return run(under_exec(exec_spec) + command, stdin, status)


def _kcat(topic, keys, properties):
    command = ["kcat", "-P", "-F", os.devnull, "-t", topic, "-K", "<key>", "-D", "<record>"]
    # The short queue makes it wait for deliveries early in a long list, as the drivers do.
    for text in ["queue.buffering.max.messages=2000", *properties]:
        command += ["-X", text]
    starts = (b"" if key is None else key + b"<key>" for key in keys)
    return command, b"".join(start + b"v" * 100 + b"<record>" for start in starts)

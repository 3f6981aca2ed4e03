"""The Go producers for the tests of a live growth."""

import functools

from partitioners.go.toolchain import go
from support import BUILD

CLIENTS = ("franz-go", "sarama", "kafka-go", "confluent-kafka-go")


@functools.cache
def program():
    path = BUILD / "go" / "traffic"
    go("build", "-o", path, "./traffic")
    return str(path)


def command_of(client: str) -> list:
    assert client in CLIENTS, f"the Go module has no adapter for {client}: use one of {CLIENTS}"
    return [program(), client]

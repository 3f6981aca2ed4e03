"""The Go consumers for the tests that every gate passes."""

import functools

from partitioners.go.toolchain import go
from support import BUILD

CLIENTS = ("franz-go", "sarama")


@functools.cache
def program():
    path = BUILD / "go" / "consume"
    go("build", "-o", path, "./consume")
    return str(path)


def command_of(client: str) -> list:
    assert client in CLIENTS, f"the Go module has no gate for {client}: use one of {CLIENTS}"
    return [program(), client]

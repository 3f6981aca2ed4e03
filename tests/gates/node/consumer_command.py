"""The kafkajs consumer for the tests that every gate passes."""

from pathlib import Path

from partitioners.node.driver import node

PROGRAMS = Path(__file__).parent / "programs"


def command_of(client: str) -> list:
    assert client == "kafkajs", f"the Node package has no gate for {client}: use kafkajs"
    return node(PROGRAMS / "consume.js")

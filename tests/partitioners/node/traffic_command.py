"""The kafkajs producer for the tests of a live growth."""

from partitioners.node.driver import program


def command_of(client: str) -> list:
    assert client == "kafkajs", f"the Node package has no traffic for {client}: use kafkajs"
    return program("traffic")

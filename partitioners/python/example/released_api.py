"""A gate for confluent-kafka consumers. Copy this file into your project.

When `keyway grow` adds partitions, the gate keeps them paused until the group has committed up to
the barrier, which is the offset at which the old records end on each old partition. The gate reads
the barrier from keyway's state topic.

Your program needs only GatedConsumer, at the end of this file. docs/gates.md is the guide, and
partitioners/conformance has the rules that every gate follows.
"""

from __future__ import annotations

from typing import Any

from confluent_kafka import Message

from keyway_kafka._gate.keeper import Place
from keyway_kafka._gate.state import STATE_TOPIC
from keyway_kafka.confluent_kafka import GatedConsumer as DropInConsumer


class GatedConsumer:
    """A consumer with a gate. Subscribe and poll on this object, and commit on `consumer`."""

    def __init__(self, config: dict[str, Any], state_topic: str = STATE_TOPIC) -> None:
        without_ends = {**config, "enable.partition.eof": False}
        self.consumer = DropInConsumer(without_ends, state_topic=state_topic)

    @property
    def gated(self) -> set[Place]:
        """The topics and partitions that the gate is keeping paused."""
        return self.consumer.gated

    def subscribe(self, topics: list[str]) -> None:
        self.consumer.subscribe(topics)

    def poll(self, timeout: float) -> Message | None:
        """Works like Consumer.poll(), but may return None before the timeout."""
        return self.consumer.poll(0.5 if timeout < 0 else min(timeout, 0.5))

    def close(self) -> None:
        self.consumer.close()

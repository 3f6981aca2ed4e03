"""The producer's adapter and the consumer's gate for aiokafka."""

from collections.abc import Mapping
from typing import Any

from aiokafka import AIOKafkaProducer  # type: ignore[import-untyped]
from aiokafka.partitioner import DefaultPartitioner  # type: ignore[import-untyped]

from keyway_kafka._gate.aio_consumer import GatedConsumer
from keyway_kafka._gate.report import GateStatus
from keyway_kafka._producer import PlacingProducer

__all__ = ["GateStatus", "GatedConsumer", "KeywayProducer"]


class KeywayProducer(PlacingProducer, AIOKafkaProducer):  # type: ignore[misc]
    """An AIOKafkaProducer that places keys as the `keyway.*` properties say.

    The keyword arguments are aiokafka's. Its `partitioner` still places the records of other
    topics, and those with no key. A bad property raises ConfigError.
    """

    def __init__(self, properties: Mapping[str, object], **config: Any) -> None:
        super().__init__(properties, DefaultPartitioner(), **config)

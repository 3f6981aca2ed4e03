"""The adapters for kafka-python. KeywayProducer works in versions 2 and 3."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import kafka.partitioner  # type: ignore[import-untyped]
from kafka import KafkaProducer

from keyway_kafka._config_error import ConfigError
from keyway_kafka._placement import Placement
from keyway_kafka._producer import PlacingProducer

__all__ = ["KeywayPartitioner", "KeywayProducer"]

# Version 3 added this class, whose method is told the topic.
_Partitioner: Any = getattr(kafka.partitioner, "Partitioner", object)
_HOOK_SEES_TOPIC = _Partitioner is not object


class KeywayPartitioner(_Partitioner):  # type: ignore[misc]
    """A value for `partitioner` in kafka-python 3. Threads may share it.

    `fallback` places the records of other topics, and those with no key. It is kafka-python's
    DefaultPartitioner unless you give another. A bad property raises ConfigError.
    """

    def __init__(self, properties: Mapping[str, object], fallback: Any = None) -> None:
        if not _HOOK_SEES_TOPIC:
            raise ConfigError(
                "kafka-python 2 does not tell a partitioner the topic: use "
                "keyway_kafka.kafka_python.KeywayProducer, or upgrade to kafka-python 3"
            )
        self._placement = Placement(properties)
        self._fallback = kafka.partitioner.DefaultPartitioner() if fallback is None else fallback
        if not isinstance(self._fallback, _Partitioner):
            raise ConfigError(
                f"{fallback!r} cannot place the records that keyway leaves to it: "
                "give an instance of kafka.partitioner.Partitioner"
            )

    def partition(
        self,
        topic: str,
        key: object,
        serialized_key: bytes | None,
        value: object,
        serialized_value: bytes | None,
        cluster: Any,
    ) -> int:
        if self._placement.selects(topic):
            count = len(cluster.partitions_for_topic(topic) or ())
            placed = self._placement.partition(topic, serialized_key, count)
            if placed is not None:
                return placed
            key, serialized_key, cluster = None, None, _HeldCluster(cluster, self._placement)
        chosen: int = self._fallback.partition(
            topic, key, serialized_key, value, serialized_value, cluster
        )
        return chosen

    def on_new_batch(self, topic: str, cluster: Any, prev_partition: int) -> None:
        """Lets a sticky fallback move to another partition."""
        if hook := getattr(self._fallback, "on_new_batch", None):
            hook(topic, _HeldCluster(cluster, self._placement), prev_partition)


class _HeldCluster:
    """The cluster's metadata, without the partitions that a hold keeps out of use."""

    def __init__(self, cluster: Any, placement: Placement) -> None:
        self._cluster = cluster
        self._placement = placement

    def __getattr__(self, name: str) -> Any:
        return getattr(self._cluster, name)

    def partitions_for_topic(self, topic: str) -> set[int] | None:
        partitions: set[int] | None = self._cluster.partitions_for_topic(topic)
        return partitions and set(range(self._placement.usable_count(topic, len(partitions))))

    def available_partitions_for_topic(self, topic: str) -> set[int] | None:
        available: set[int] | None = self._cluster.available_partitions_for_topic(topic)
        return available and available & (self.partitions_for_topic(topic) or set())


class _Version2Producer(PlacingProducer, KafkaProducer):  # type: ignore[misc]
    def __init__(self, properties: Mapping[str, object], **config: Any) -> None:
        super().__init__(properties, kafka.partitioner.DefaultPartitioner(), **config)


class _Version3Producer(KafkaProducer):  # type: ignore[misc]
    def __init__(self, properties: Mapping[str, object], **config: Any) -> None:
        partitioner = KeywayPartitioner(properties, config.pop("partitioner", None))
        super().__init__(partitioner=partitioner, **config)


_Producer: Any = _Version3Producer if _HOOK_SEES_TOPIC else _Version2Producer


class KeywayProducer(_Producer):  # type: ignore[misc]
    """A KafkaProducer that places keys as the `keyway.*` properties say.

    The keyword arguments are kafka-python's. Its `partitioner` still places the records of other
    topics, and those with no key. A bad property raises ConfigError.
    """

    def __init__(self, properties: Mapping[str, object], **config: Any) -> None:
        super().__init__(properties, **config)

    def __del__(self) -> None:
        # After a refusal there is nothing to close, and kafka-python's own attempt would fail.
        if hasattr(self, "config"):
            super().__del__()

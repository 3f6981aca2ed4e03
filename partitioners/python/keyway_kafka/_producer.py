"""Places keys in the producers whose partitioner hook is not told the topic."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from typing import Any

from keyway_kafka._config_error import ConfigError
from keyway_kafka._placement import Placement

Hook = Callable[[None, list[int], list[int]], int]
_PARAMETERS = ["topic", "partition", "key", "value", "serialized_key", "serialized_value"]


class PlacingProducer:
    """A mixin for the producers of aiokafka and kafka-python 2.

    Both call their hook from `_partition`, which is the last method that knows the topic.
    """

    _metadata: Any

    def __init__(
        self, properties: Mapping[str, object], default_hook: Hook, /, **config: Any
    ) -> None:
        self._keyway_placement = Placement(properties)
        self._keyway_fallback: Hook = config.get("partitioner", default_hook)
        # A client that had dropped the method would otherwise ignore keyway in silence.
        theirs = getattr(super(), "_partition", None)
        if theirs is None or list(inspect.signature(theirs).parameters) != _PARAMETERS:
            raise ConfigError(
                "this version of the Kafka client picks partitions in a way that keyway_kafka "
                "does not know: upgrade keyway_kafka, or use a version that docs/python.md lists"
            )
        super().__init__(**config)

    def _partition(
        self,
        topic: str,
        partition: int | None,
        key: object,
        value: object,
        serialized_key: bytes | None,
        serialized_value: bytes | None,
    ) -> Any:
        placement = self._keyway_placement
        is_ours = partition is None and placement.selects(topic)
        if not (is_ours and (partitions := self._metadata.partitions_for_topic(topic))):
            return super()._partition(  # type: ignore[misc]
                topic, partition, key, value, serialized_key, serialized_value
            )
        placed = placement.partition(topic, serialized_key, len(partitions))
        if placed is not None:
            return placed
        count = placement.usable_count(topic, len(partitions))
        with_leader = self._metadata.available_partitions_for_topic(topic) or ()
        available = [each for each in with_leader if each < count]
        return self._keyway_fallback(None, list(range(count)), available)

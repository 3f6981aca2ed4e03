"""Places a record from its topic, its key and the partition count, whatever the client."""

from __future__ import annotations

from collections.abc import Mapping

from keyway_kafka._elastic import place
from keyway_kafka._properties import read_properties
from keyway_kafka._words import FUNCTIONS


class Placement:
    """The mapping that a producer's `keyway.*` properties describe. Threads may share it.

    Other properties are ignored. A bad value or an unsupported option raises ConfigError.
    """

    def __init__(self, properties: Mapping[str, object]) -> None:
        self._named, self._others = read_properties(properties)

    def selects(self, topic: str) -> bool:
        """Whether keyway places this topic's keys."""
        return self._others is not None or topic in self._named

    def usable_count(self, topic: str, count: int) -> int:
        """How many of the topic's first partitions may get records now. A hold lowers it."""
        options = self._named.get(topic, self._others)
        return options.hold.apply(topic, count) if options and options.hold else count

    def partition(
        self, topic: str, key: bytes | bytearray | memoryview | None, count: int
    ) -> int | None:
        """The partition of a serialised key. `count` includes partitions that have no leader.

        None means that the topic is not selected, or that the record counts as one with no key.
        Such a record may go to any of the first `usable_count` partitions.
        """
        options = self._named.get(topic, self._others)
        if options is None or key is None:
            return None
        if not isinstance(key, bytes):
            if not isinstance(key, (bytearray, memoryview)):
                raise TypeError(
                    f"a key for {topic} is of the type {type(key).__name__}: serialise it to bytes"
                )
            key = bytes(key)
        if count < 1:
            raise ValueError(f"{topic} cannot have {count} partitions: wait for its metadata")
        if not key and options.empty_keys == "as-null":
            return None
        if options.hold:
            count = options.hold.apply(topic, count)
        if options.range:
            key = key[options.range]
        if options.delimiter:
            key = key.partition(options.delimiter)[0]
        word = FUNCTIONS[options.function](key)
        if options.base is None:
            return word % count
        return place(word, count, options.base, options.steps.steps if options.steps else ())

"""The aiokafka gate's own connections, which have the consumer's security settings."""

from __future__ import annotations

import asyncio
import contextlib
import inspect
import random
import struct
import time
from collections.abc import Iterable
from typing import Any

from aiokafka.conn import create_conn  # type: ignore[import-untyped]
from aiokafka.errors import (  # type: ignore[import-untyped]
    KafkaError,
    UnknownTopicOrPartitionError,
    for_code,
)
from aiokafka.record.memory_records import MemoryRecords  # type: ignore[import-untyped]

from keyway_kafka._gate import aio_requests as requests
from keyway_kafka._gate.aio_requests import Address, Connection, Leader, TopicView
from keyway_kafka._gate.state import (
    LOG_START,
    PATIENCE,
    OutOfDateError,
    RequestError,
    StateRecord,
    words_of,
)


class AioBrokers:
    errors: tuple[type[Exception], ...] = (
        KafkaError,
        RequestError,
        OSError,
        asyncio.TimeoutError,
        struct.error,
    )

    def __init__(self, client: Any, state_topic: str) -> None:
        """`client` is the consumer's AIOKafkaClient."""
        self._client, self._state_topic = client, state_topic
        parameters = inspect.signature(create_conn).parameters
        shared = [name for name in parameters if name.startswith(("sasl_", "ssl_", "security_"))]
        self._settings = {name: getattr(client, f"_{name}") for name in (*shared, "client_id")}
        self._settings["request_timeout_ms"] = int(1000 * PATIENCE)
        if "version_hint" in parameters:
            # Without this, an older aiokafka logs in as if to Kafka 0.9.
            self._settings["version_hint"] = (2, 1, 0)
        self._connections: dict[Address, Connection] = {}
        self._asked_at: dict[Address, float] = {}
        self._broker: Address | None = None  # All metadata comes from this broker.
        self._state_view = TopicView(0, 0, {})

    def close(self) -> None:
        while self._connections:
            self._connections.popitem()[1].close()

    async def connection(self, address: Address) -> Connection:
        if address not in self._connections or not self._connections[address].connected():
            self._disconnect(address)
            self._connections[address] = await create_conn(*address, **self._settings)
        return self._connections[address]

    async def ask_another(self, topics: Iterable[str]) -> tuple[dict[str, int], bool]:
        self.close()
        names, addresses = list(topics), self._least_recently_asked()
        for address in addresses:
            self._broker, self._asked_at[address] = address, time.monotonic()
            try:
                views = await self._describe(*{*names, self._state_topic})
                break
            except self.errors:
                if address == addresses[-1]:
                    raise
        self._state_view = views[self._state_topic]
        return {name: views[name].count for name in names}, len(addresses) > 1

    async def go_to_leader(self) -> bool:
        if self._state_view.error_code == UnknownTopicOrPartitionError.errno:
            return False
        requests.check(self._state_view.error_code)
        if 0 not in self._state_view.leaders:
            raise RequestError(f"{self._state_topic} has no leader")
        return True

    async def has_state_topic(self) -> bool:
        self._state_view = (await self._describe(self._state_topic))[self._state_topic]
        return await self.go_to_leader()

    async def state_offset(self, which: int) -> int:
        leaders = {0: self._state_view.leaders[0]}
        try:
            error_code, offset = (await self._list_offsets(self._state_topic, leaders, which))[0]
            failure = words_of(for_code(error_code)())
        except self.errors as error:
            offset, failure = -1, words_of(error)
        if offset < 0:
            raise OutOfDateError(f"cannot get the offsets of {self._state_topic}: {failure}")
        return offset

    async def state_records(self, end: int) -> list[StateRecord]:
        records, position = [], await self.state_offset(LOG_START)
        connection = await self.connection(self._state_view.leaders[0].address)
        while position < end:
            batches = MemoryRecords(await requests.fetch(connection, self._state_topic, position))
            if not batches.has_next():
                raise RequestError(f"{self._state_topic} gave no records at offset {position}")
            while batches.has_next():
                batch = batches.next_batch()
                if not batch.validate_crc():
                    raise RequestError(f"{self._state_topic} is damaged at offset {position}")
                for each in () if batch.is_control_batch else batch:
                    if each.offset >= position and each.key and each.value:
                        records.append((each.offset, each.key, each.value))
                position = batch.next_offset
        return records

    async def offsets(self, topic: str, count: int, which: int) -> dict[int, int]:
        by_broker: dict[Address, dict[int, Leader]] = {}
        for at, leader in (await self._describe(topic))[topic].leaders.items():
            if at < count:
                by_broker.setdefault(leader.address, {})[at] = leader
        offsets = {}

        async def ask(leaders: dict[int, Leader]) -> None:
            with contextlib.suppress(*self.errors):
                answers = await self._list_offsets(topic, leaders, which)
                offsets.update({at: each for at, (_, each) in answers.items() if each >= 0})

        await asyncio.gather(*map(ask, by_broker.values()))
        return offsets

    async def partition_count(self, topic: str) -> int:
        return (await self._describe(topic))[topic].count

    async def topic_id(self, topic: str) -> str:
        with contextlib.suppress(*self.errors):
            return await requests.describe_id(await self._metadata_connection(), topic)
        return ""

    def _least_recently_asked(self) -> list[Address]:
        addresses = [(each.host, each.port) for each in self._client.cluster.brokers()]
        addresses = addresses or [(host, port) for host, port, _ in self._client.hosts]
        # The members of a group should not all start with the same broker.
        random.shuffle(addresses)
        return sorted(addresses, key=lambda each: self._asked_at.get(each, 0))

    def _disconnect(self, address: Address) -> None:
        if address in self._connections:
            self._connections.pop(address).close()

    async def _metadata_connection(self) -> Connection:
        if self._broker is None:
            raise RequestError("the gate has not reached a broker yet")
        return await self.connection(self._broker)

    async def _describe(self, *topics: str) -> dict[str, TopicView]:
        return await requests.describe(await self._metadata_connection(), topics)

    async def _list_offsets(
        self, topic: str, leaders: dict[int, Leader], which: int
    ) -> dict[int, tuple[int, int]]:
        """All the `leaders` are one broker. The offset is -1 wherever there is an error code."""
        (address,) = {each.address for each in leaders.values()}
        epochs = {at: each.epoch for at, each in leaders.items()}
        answers = await requests.list_offsets(await self.connection(address), topic, epochs, which)
        return {at: (code, -1 if code else offset) for at, (code, offset) in answers.items()}

"""Sends records through a real client and keyway's adapter for it."""

import asyncio
import time
from collections.abc import Iterable
from typing import Any, NamedTuple


class Record(NamedTuple):
    topic: str
    key: bytes | None
    value: bytes
    partition: int | None = None
    due: float = 0  # This is the earliest time to send it, in seconds from the start.


def deliver(
    client: str, properties: dict[str, str], records: Iterable[Record], **config: Any
) -> None:
    """Returns once all replicas have acknowledged every record, and raises otherwise."""
    config |= {"acks": "all", "enable_idempotence": True, "linger_ms": 5}
    if client == "aiokafka":
        asyncio.run(_through_aiokafka(properties, records, config))
    else:
        _through_kafka_python(properties, records, config)


def _through_kafka_python(
    properties: dict[str, str], records: Iterable[Record], config: dict[str, Any]
) -> None:
    from keyway_kafka.kafka_python import KeywayProducer

    if "enable_idempotence" not in KeywayProducer.DEFAULT_CONFIG:
        del config["enable_idempotence"]
    producer = KeywayProducer(properties, max_in_flight_requests_per_connection=1, **config)
    start, futures = time.monotonic(), []
    for topic, key, value, partition, due in records:
        if (early := start + due - time.monotonic()) > 0.002:
            time.sleep(early)
        futures.append(producer.send(topic, value, key=key, partition=partition))
    for future in futures:
        future.get(120)
    producer.close()


async def _through_aiokafka(
    properties: dict[str, str], records: Iterable[Record], config: dict[str, Any]
) -> None:
    from keyway_kafka.aiokafka import KeywayProducer

    async with KeywayProducer(properties, **config) as producer:
        start, futures = time.monotonic(), []
        for topic, key, value, partition, due in records:
            # Even a producer that is late must yield, or the client could not refresh its metadata.
            await asyncio.sleep(max(0, start + due - time.monotonic()))
            futures.append(await producer.send(topic, value, key=key, partition=partition))
        await asyncio.wait_for(asyncio.gather(*futures), 120)

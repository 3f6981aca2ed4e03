"""The requests that the aiokafka gate sends to a broker of its choice. They need Kafka 2.1.

aiokafka's own request classes carry neither leader epochs nor topic ids, and differ between its
versions. So these are written out here, and aiokafka only connects, logs in and frames them.
"""

from __future__ import annotations

import base64
import struct
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from io import BytesIO
from types import SimpleNamespace
from typing import Any

from aiokafka.errors import for_code  # type: ignore[import-untyped]

Address = tuple[str, int]
Connection = Any  # This is an AIOKafkaConnection, which has no types.
NO_REPLICA = -1
READ_UNCOMMITTED = 0


@dataclass(frozen=True)
class Leader:
    address: Address
    epoch: int


@dataclass(frozen=True)
class TopicView:
    """What one broker says about a topic."""

    error_code: int
    count: int
    leaders: dict[int, Leader]  # This omits the partitions that have no leader.


class Response:
    """Reads a response's fields in order."""

    def __init__(self, buffer: BytesIO) -> None:
        self.read = buffer.read

    @classmethod
    def decode(cls, body: BytesIO | bytes) -> Response:
        return cls(BytesIO(body) if isinstance(body, bytes) else body)

    def numbers(self, layout: str) -> tuple[int, ...]:
        return struct.unpack(f">{layout}", self.read(struct.calcsize(f">{layout}")))

    def entries(self) -> range:
        return range(self.numbers("i")[0])

    def text(self) -> str:
        return self.read(max(self.numbers("h")[0], 0)).decode()

    def varint(self) -> int:
        (byte,) = self.numbers("B")
        return byte if byte < 0x80 else byte - 0x80 + (self.varint() << 7)

    def skip_compact_text(self) -> None:
        self.read(max(self.varint() - 1, 0))

    def skip_tags(self) -> None:
        for _ in range(self.varint()):
            self.varint()
            self.read(self.varint())


class Request:
    """Has what any version of AIOKafkaConnection.send() uses of a request."""

    RESPONSE_TYPE = Response

    def __init__(self, key: int, version: int, *fields: bytes) -> None:
        self.API_KEY, self.API_VERSION, self._body = key, version, b"".join(fields)

    def prepare(self, _versions: object) -> Request:
        return self

    def build_request_header(self, correlation_id: int, client_id: str) -> SimpleNamespace:
        header = pack("hhi", self.API_KEY, self.API_VERSION, correlation_id) + text(client_id or "")
        return SimpleNamespace(encode=lambda: header)

    def parse_response_header(self, buffer: BytesIO) -> SimpleNamespace:
        return SimpleNamespace(correlation_id=Response(buffer).numbers("i")[0])

    def encode(self) -> bytes:
        return self._body


def pack(layout: str, *numbers: int) -> bytes:
    return struct.pack(f">{layout}", *numbers)


def text(value: str) -> bytes:
    return pack("h", len(value.encode())) + value.encode()


def array(entries: Sequence[bytes]) -> bytes:
    return pack("i", len(entries)) + b"".join(entries)


def varint(number: int) -> bytes:
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + varint(number >> 7)


def in_topic(topic: str, partitions: Sequence[bytes]) -> bytes:
    return array([text(topic) + array(partitions)])


def check(error_code: int) -> None:
    if error_code:
        raise for_code(error_code)()


async def send(connection: Connection, key: int, version: int, *fields: bytes) -> Response:
    response: Response = await connection.send(Request(key, version, *fields))
    return response


async def describe(connection: Connection, topics: Sequence[str]) -> dict[str, TopicView]:
    """Sends Metadata, version 7, and does not let it create a topic."""
    names = array([text(each) for each in topics])
    response = await send(connection, 3, 7, names, pack("?", False))
    response.numbers("i")  # This is the throttle time.
    addresses = {}
    for _ in response.entries():
        (node,), host, (port,) = response.numbers("i"), response.text(), response.numbers("i")
        addresses[node] = (host, port)
        response.text()  # This is the rack.
    response.text()  # The cluster's id and the controller come next.
    response.numbers("i")
    views = {}
    for _ in response.entries():
        (error_code,), topic, _is_internal = (
            response.numbers("h"),
            response.text(),
            response.read(1),
        )
        partitions, leaders = response.entries(), {}
        for _ in partitions:
            _error_code, partition, node, epoch = response.numbers("hiii")
            for _nodes in ("replicas", "in sync", "offline"):
                response.read(4 * len(response.entries()))
            if node in addresses:
                leaders[partition] = Leader(addresses[node], epoch)
        views[topic] = TopicView(error_code, len(partitions), leaders)
    return views


async def describe_id(connection: Connection, topic: str) -> str:
    """Sends Metadata, version 10. A broker before Kafka 2.8 closes the connection instead."""
    no_tags, no_id, name = varint(0), bytes(16), topic.encode()
    topics = varint(2) + no_id + varint(len(name) + 1) + name + no_tags
    # The first tags end the header. The three flags would create topics and list permissions.
    response = await send(connection, 3, 10, no_tags, topics, bytes(3), no_tags)
    response.skip_tags()
    response.numbers("i")  # This is the throttle time.
    for _broker in range(response.varint() - 1):
        for _node_and_host_then_port_and_rack in range(2):
            response.numbers("i")
            response.skip_compact_text()
        response.skip_tags()
    response.skip_compact_text()  # The cluster's id, the controller and the topic count come next.
    response.numbers("i")
    response.varint()
    check(*response.numbers("h"))
    response.skip_compact_text()
    return base64.urlsafe_b64encode(response.read(16)).decode().rstrip("=")


async def list_offsets(
    connection: Connection, topic: str, epochs: Mapping[int, int], which: int
) -> dict[int, tuple[int, int]]:
    """Sends ListOffsets, version 4. Returns each partition's error code and offset."""
    partitions = in_topic(topic, [pack("iiq", at, epoch, which) for at, epoch in epochs.items()])
    response = await send(connection, 2, 4, pack("ib", NO_REPLICA, READ_UNCOMMITTED), partitions)
    response.numbers("ii")  # The throttle time, the topic count and the topic come first.
    response.text()
    answers = [response.numbers("ihqqi") for _ in response.entries()]
    return {at: (error_code, offset) for at, error_code, _time, offset, _epoch in answers}


async def fetch(connection: Connection, topic: str, offset: int) -> bytes:
    """Sends Fetch, version 4, for partition 0. Returns the record batches."""
    wait_ms, least_bytes, most_bytes = 100, 1, 1 << 20
    limits = pack("iiiib", NO_REPLICA, wait_ms, least_bytes, most_bytes, READ_UNCOMMITTED)
    partitions = in_topic(topic, [pack("iqi", 0, offset, most_bytes)])
    response = await send(connection, 1, 4, limits, partitions)
    response.numbers("ii")  # The throttle time, the topic count and the topic come first.
    response.text()
    _count, _partition, error_code, _high_watermark, _last_stable = response.numbers("iihqq")
    check(error_code)
    response.read(16 * len(response.entries()))  # These are the aborted transactions.
    return response.read(len(response.entries()))


async def fetch_commits(
    connection: Connection, group: str, topic: str, partitions: Sequence[int]
) -> dict[int, int]:
    """Sends OffsetFetch, version 3. Omits the partitions that have no committed offset."""
    asked = in_topic(topic, [pack("i", at) for at in partitions])
    response = await send(connection, 9, 3, text(group), asked)
    response.numbers("i")  # This is the throttle time.
    commits = {}
    for _ in response.entries():
        response.text()
        for _ in response.entries():
            (partition, offset), _metadata = response.numbers("iq"), response.text()
            check(*response.numbers("h"))
            if offset >= 0:
                commits[partition] = offset
    # A coordinator that has moved or is loading says so only here, and lists no offsets.
    check(*response.numbers("h"))
    return commits

"""The requests that the confluent-kafka gate sends through a second client.

The member's own client would make them wait behind its fetches, and hides which broker it asks.
"""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Mapping
from typing import Any

import confluent_kafka
from confluent_kafka import OFFSET_BEGINNING, Consumer, KafkaError, KafkaException, TopicPartition
from confluent_kafka.admin import AdminClient

from keyway_kafka._gate.state import PATIENCE, RequestError, StateRecord

Metadata = Any  # list_topics() returns this type, which confluent-kafka does not export.


class ConfluentBrokers:
    errors: tuple[type[Exception], ...] = (KafkaException, RequestError)

    def __init__(self, config: Mapping[str, Any], state_topic: str) -> None:
        own: dict[str, Any] = {"enable.auto.commit": False, "isolation.level": "read_uncommitted"}
        own |= {"enable.partition.eof": True, "allow.auto.create.topics": False}
        own |= {"enable.sparse.connections": True, "auto.offset.reset": "earliest"}
        own |= {"statistics.interval.ms": 0, "fetch.min.bytes": 1, "fetch.wait.max.ms": 10}
        # The member's own client reports the same errors, and closing this client can cause
        # harmless errors. So this client reports none.
        own |= {"error_cb": lambda _: None, "log_level": 2}
        self._config, self._state_topic = {**config, **own}, state_topic
        self._open_client: Consumer | None = None
        self._servers = self._next_servers = ""
        self._views: list[Metadata] = []

    def set_credentials(self, username: str, password: str) -> None:
        """The next connection logs in with these."""
        self._config |= {"sasl.username": username, "sasl.password": password}

    def close(self) -> None:
        if self._open_client is not None:
            self._open_client.close()
        self._open_client = None

    async def ask_another(self, topics: Iterable[str]) -> tuple[dict[str, int], bool]:
        self._connect_to(self._next_servers)
        self._next_servers = ""
        answers = {topic: self._ask_one_broker(topic) for topic in topics}
        self._views = [view for _, view in answers.values()]
        brokers, asked = self._views[0].brokers, self._views[0].orig_broker_id
        self._next_servers = ",".join(address_of(brokers[at]) for at in brokers if at != asked)
        return {topic: count for topic, (count, _) in answers.items()}, bool(self._next_servers)

    async def go_to_leader(self) -> bool:
        leaders = {self._leader_in(view) for view in self._views}
        leader = leaders.pop()
        if leader:
            # An old librdkafka trusts the latest metadata from any broker, so connect only to the
            # leader. A newer librdkafka may ask other brokers, but never returns to an earlier
            # leader epoch.
            self._connect_to(leader)
            leaders |= {self._leader_in(self._describe(self._state_topic))} - {leader}
        if leaders:
            raise RequestError(f"brokers disagree on the leader of {self._state_topic}")
        return leader != ""

    async def has_state_topic(self) -> bool:
        self._client().poll(0)  # This serves OAUTHBEARER token callbacks.
        return self._leader_in(self._describe(self._state_topic)) != ""

    async def state_offset(self, which: int) -> int:
        request = [TopicPartition(self._state_topic, 0, which)]
        (answer,) = self._client().offsets_for_times(request, PATIENCE)
        if answer.error or answer.offset < 0:
            raise RequestError(f"cannot get the offsets of {self._state_topic}: {answer.error}")
        return answer.offset

    async def state_records(self, end: int) -> list[StateRecord]:
        client, records, position = self._client(), [], 0
        client.assign([TopicPartition(self._state_topic, 0, OFFSET_BEGINNING)])
        while position < end:
            message = client.poll(PATIENCE)
            error = message.error() if message is not None else KafkaError(KafkaError._TIMED_OUT)
            if message is None or (error and error.code() != KafkaError._PARTITION_EOF):
                raise KafkaException(error)
            key, value, offset = message.key(), message.value(), message.offset() or 0
            if key and value and not error:
                records.append((offset, key, value))
            position = offset if error else offset + 1
        client.unassign()
        return records

    async def offsets(self, topic: str, count: int, which: int) -> dict[int, int]:
        request = [TopicPartition(topic, at, which) for at in range(count)]
        try:
            answers = self._client().offsets_for_times(request, PATIENCE)
        except KafkaException:
            return {}
        return {at.partition: at.offset for at in answers if at.offset >= 0 and not at.error}

    async def partition_count(self, topic: str) -> int:
        return len(self._describe(topic).topics[topic].partitions)

    async def topic_id(self, topic: str) -> str:
        # confluent-kafka has had this request since version 2.3.
        if not hasattr(AdminClient, "describe_topics"):
            return ""
        # An admin client refuses this callback.
        config = dict(self._settings())
        config.pop("on_commit", None)
        with contextlib.suppress(KafkaException):
            admin = AdminClient(config)
            admin.poll(0)
            names = confluent_kafka.TopicCollection([topic])
            described = admin.describe_topics(names, request_timeout=PATIENCE)[topic].result()
            # librdkafka prints standard base64, but Kafka uses the URL-safe alphabet.
            return str(described.topic_id).replace("+", "-").replace("/", "_")
        return ""

    def _client(self) -> Consumer:
        if self._open_client is None:
            # Every Consumer needs a group.id, but this client never joins the group.
            self._open_client = Consumer(self._settings())
            self._open_client.poll(0)
        return self._open_client

    def _settings(self) -> dict[str, Any]:
        if not self._servers:
            return self._config
        return self._config | dict.fromkeys(
            ("bootstrap.servers", "metadata.broker.list"), self._servers
        )

    def _connect_to(self, servers: str) -> None:
        self.close()
        self._servers = servers

    def _ask_one_broker(self, topic: str) -> tuple[int, Metadata]:
        """Returns the topic's partition count, and the same broker's view of the state topic."""
        for _ in range(10):
            first, second = self._describe(topic), self._describe(self._state_topic)
            if first.orig_broker_name == second.orig_broker_name:
                return len(first.topics[topic].partitions), second
        raise RequestError("the same broker never answered two metadata requests in a row")

    def _describe(self, topic: str) -> Metadata:
        return self._client().list_topics(topic, PATIENCE)

    def _leader_in(self, view: Metadata) -> str:
        """Returns the address of the state topic's leader, or "" if the topic does not exist."""
        described = view.topics[self._state_topic]
        if described.error:
            if described.error.code() == KafkaError.UNKNOWN_TOPIC_OR_PART:
                return ""
            raise KafkaException(described.error)
        if not described.partitions or described.partitions[0].leader not in view.brokers:
            raise RequestError(f"{self._state_topic} has no leader")
        return address_of(view.brokers[described.partitions[0].leader])


def address_of(broker: Any) -> str:
    host = str(broker.host)
    return f"[{host}]:{broker.port}" if ":" in host else f"{host}:{broker.port}"

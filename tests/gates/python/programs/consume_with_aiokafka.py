"""The aiokafka consumer of tests/support/traffic.py."""

import asyncio
import sys

from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.errors import KafkaError
from keyway_kafka.aiokafka import GatedConsumer
from traffic_log import append, config, is_slow, topics

OPTIONS = {
    "bootstrap.servers": ("bootstrap_servers", str),
    "group.id": ("group_id", str),
    "enable.auto.commit": ("enable_auto_commit", lambda value: value == "true"),
    "auto.commit.interval.ms": ("auto_commit_interval_ms", int),
    "auto.offset.reset": ("auto_offset_reset", str),
    "isolation.level": ("isolation_level", str),
    "heartbeat.interval.ms": ("heartbeat_interval_ms", int),
    "session.timeout.ms": ("session_timeout_ms", int),
    "topic.metadata.refresh.interval.ms": ("metadata_max_age_ms", int),
    "security.protocol": ("security_protocol", str),
    "sasl.mechanism": ("sasl_mechanism", str),
    "sasl.username": ("sasl_plain_username", str),
    "sasl.password": ("sasl_plain_password", str),
}


async def started_consumer(options):
    while True:
        if config["keyway.gate"] == "true":
            consumer = GatedConsumer(*topics, state_topic=config["keyway.gate.topic"], **options)
        else:
            consumer = AIOKafkaConsumer(*topics, **options)
        try:
            await consumer.start()
            return consumer
        except KafkaError as failure:
            print(failure, file=sys.stderr)
            await consumer.stop()
            await asyncio.sleep(0.5)


async def main():
    options = {own: read(config[name]) for name, (own, read) in OPTIONS.items() if name in config}
    consumer = await started_consumer(options)
    while True:
        try:
            async for record in consumer:
                if is_slow():
                    await asyncio.sleep(0.001)
                append(record.value)
                if not options["enable_auto_commit"]:
                    partition = TopicPartition(record.topic, record.partition)
                    await consumer.commit({partition: record.offset + 1})
        except KafkaError as failure:
            print(failure, file=sys.stderr)
            await asyncio.sleep(0.1)


asyncio.run(main())

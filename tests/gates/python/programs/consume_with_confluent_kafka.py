"""The confluent-kafka consumer of tests/support/traffic.py."""

import sys
import time

from confluent_kafka import Consumer, KafkaException
from keyway_kafka.confluent_kafka import GatedConsumer
from traffic_log import append, config, is_slow, topics

state_topic = config.pop("keyway.gate.topic")
is_gated = config.pop("keyway.gate") == "true"
consumer = GatedConsumer(config, state_topic=state_topic) if is_gated else Consumer(config)
consumer.subscribe(topics)
while True:
    try:
        if (message := consumer.poll(1.0)) is None:
            continue
        if message.error():
            raise KafkaException(message.error())
        if is_slow():
            time.sleep(0.001)
        append(message.value())
        if config["enable.auto.commit"] == "false":
            consumer.commit(message, asynchronous=False)
    except KafkaException as failure:
        print(failure, file=sys.stderr)

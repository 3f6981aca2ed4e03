"""A real consumer. It commits each record and then prints it, and leaves when stdin closes."""

import json
import select
import sys
from contextlib import suppress

from confluent_kafka import Consumer, KafkaException, TopicPartition

config, topic = json.loads(sys.argv[1]), sys.argv[2]
consumer = Consumer(config)
consumer.subscribe([topic])
while not select.select([sys.stdin], [], [], 0)[0]:
    message = consumer.poll(0.1)
    if message is None or message.error():
        continue
    try:
        consumer.commit(message, asynchronous=False)
    except KafkaException:
        # A rebalance refused it, so whoever owns the partition next reads the record again.
        with suppress(KafkaException):
            consumer.seek(TopicPartition(topic, message.partition(), message.offset()))
    else:
        print(message.partition(), message.offset(), flush=True)
consumer.close()

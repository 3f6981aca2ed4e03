"""A real consumer. It commits each record and then prints it, and leaves when stdin closes."""

import json
import select
import sys

from confluent_kafka import Consumer

config, topic = json.loads(sys.argv[1]), sys.argv[2]
consumer = Consumer(config)
consumer.subscribe([topic])
while not select.select([sys.stdin], [], [], 0)[0]:
    for message in consumer.consume(100, 0.1):
        if not message.error():
            consumer.commit(message, asynchronous=False)
            print(message.partition(), message.offset(), flush=True)
consumer.close()

"""The Python consumer of ../traffic.py, on the recipe that users copy."""

import mmap
import sys
import time

from confluent_kafka import Consumer, KafkaException
from growth_gate import GatedConsumer

_, _, topics, path, *properties = sys.argv
config = dict(each.split("=", 1) for each in properties)
with open(path, "r+b") as file:
    log = memoryview(mmap.mmap(file.fileno(), 0)).cast("q")
state_topic = config.pop("keyway.gate.topic")
if config.pop("keyway.gate") == "true":
    source = GatedConsumer(config, state_topic)
    consumer = source.consumer
else:
    source = consumer = Consumer(config)
source.subscribe(topics.split(","))
commits = config["enable.auto.commit"] == "false"
count = 0
while True:
    try:
        message = source.poll(0.1)
        if message is None or message.error():
            continue
        if log[1]:
            time.sleep(0.001)
        log[2 + 2 * count] = time.monotonic_ns()
        log[3 + 2 * count] = int(message.value())
        log[0] = count = count + 1
        if commits:
            consumer.commit(message, asynchronous=False)
    except KafkaException as failure:
        print(failure, file=sys.stderr)

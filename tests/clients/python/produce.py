"""Produces through confluent-kafka. With --logger first, the log goes through `logging`."""

import logging
import sys

from confluent_kafka import KafkaException, Producer


def main(arguments):
    options = {}
    if arguments[0] == "--logger":
        logging.basicConfig(format="client log: %(message)s")
        options["logger"] = logging.getLogger()
        arguments = arguments[1:]
    topic, *properties = arguments
    try:
        producer = Producer(dict(text.split("=", 1) for text in properties), **options)
    except KafkaException as error:
        print(error.args[0].str(), file=sys.stderr)
        return 2

    outcomes = []
    for index, line in enumerate(sys.stdin):
        key = None if line.startswith("-") else bytes.fromhex(line)
        try:
            producer.produce(topic, bytes(100), key, on_delivery=lambda e, _: outcomes.append(e))
        except KafkaException as error:
            outcomes.append(error)
        if index == 0:
            producer.flush(60)
    undelivered = producer.flush(60)
    producer.poll(0)  # Serves the log, which flush() leaves when no record is in flight.
    errors = {str(error) for error in outcomes if error is not None}
    for error in errors:
        print(error, file=sys.stderr)
    return 1 if errors or undelivered else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

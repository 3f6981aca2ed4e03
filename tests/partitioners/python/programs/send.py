"""usage: send.py CLIENT, with a job as JSON on standard input. A record's value is its index."""

import json
import sys
from typing import Any

from delivery import Record, deliver


def last_usable_partition(client: str) -> Any:
    """An application's own partitioner, in the form that the client takes."""
    if client != "aiokafka":
        import kafka.partitioner

        if hasattr(kafka.partitioner, "Partitioner"):

            class Last(kafka.partitioner.Partitioner):
                def partition(self, topic: str, *rest: Any) -> Any:
                    return max(rest[-1].available_partitions_for_topic(topic))

            return Last()
    return lambda key, partitions, available: max(available)


client, job = sys.argv[1], json.load(sys.stdin)
config = job["config"]
if config.pop("own_partitioner", False):
    config["partitioner"] = last_usable_partition(client)
records = [
    Record(topic, key if key is None else key.encode(), b"%d" % index, *partition)
    for index, (topic, key, *partition) in enumerate(job["records"])
]
deliver(client, job["properties"], records, **config)

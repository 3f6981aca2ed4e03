"""Asks kafka-python's default partitioner."""

import functools
import sys
from array import array
from pathlib import Path

from kafka.partitioner import default

# The partitioner sorts every partition for each record, which at two million would take hours.
# A range is sorted already. The cache only spares hashing a key again for each count.
default.sorted = lambda partitions: partitions
default.murmur2 = functools.cache(default.murmur2)


class Cluster:
    def __init__(self, count):
        self.partitions = range(count)

    def topics(self):
        return ("topic",)

    def partitions_for_topic(self, topic):
        return self.partitions

    def available_partitions_for_topic(self, topic):
        return self.partitions[:8]  # Copied for each record too, so kept short.


@functools.cache
def read_keys(path):
    lines = Path(path).read_text().splitlines()
    return [None if line == "-" else bytes.fromhex(line) for line in lines]


def main(directory):
    place = default.DefaultPartitioner().partition
    answers = array("i")
    for line in sys.stdin.read().splitlines():
        count, path = line.split(" ", 1)
        cluster = Cluster(int(count))
        answers.extend(place("topic", key, key, None, None, cluster) for key in read_keys(path))
    Path(directory, "DefaultPartitioner").write_bytes(answers)


if __name__ == "__main__":
    main(sys.argv[1])

"""The command line and the log that tests/support/traffic.py describes."""

import mmap
import sys
import time

_, _, topic_list, path, *properties = sys.argv
topics = topic_list.split(",")
config = dict(each.split("=", 1) for each in properties)
with open(path, "r+b") as file:
    log = memoryview(mmap.mmap(file.fileno(), 0)).cast("q")


def is_slow():
    return log[1] != 0


def append(value):
    count = log[0]
    log[2 + 2 * count] = time.monotonic_ns()
    log[3 + 2 * count] = int(value)
    log[0] = count + 1

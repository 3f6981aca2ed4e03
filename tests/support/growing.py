"""Runs `keyway grow` for a test."""

import json
import subprocess
import time
from datetime import UTC, datetime

from support import KEYWAY

KEPT_FOR_EVER = {"retention.ms": "-1"}
SHORT_WAITS = ["--metadata-refresh", "0", "--clock-skew", "0", "--delivery-timeout", "0"]
ELASTIC = ["--to", 16, "--partitioner", "elastic"]


def keyed(count):
    return [{"key": f"key-{number}", "value": "v", "partition": -1} for number in range(count)]


def executing(grow, seconds):
    return ["--execute", "--hold-until", grow.time_in(seconds), *SHORT_WAITS]


def await_message(process, words):
    said = []
    for line in process.stderr:
        said.append(line)
        if words in line:
            return
    raise AssertionError("".join(said))


def check_ending(status, errors, *ungated):
    """A growth may warn of groups with no gate, and of one that Cluster.await_owners mends."""
    warnings = [line for line in errors.splitlines() if "warning" in line]
    expected = [*ungated, "no member of group"]
    assert all(any(each in line for each in expected) for line in warnings), errors
    assert status == (1 if warnings else 0), errors


def risks_of(plan):
    return {risk["kind"]: risk for risk in plan["risks"]}


class Grow:
    """`keyway grow`, with a state topic of the test's own."""

    def __init__(self, kafka, keyway):
        self.kafka, self.keyway = kafka, keyway
        self.started = []
        self.state_topic = kafka.create_topic(1, config=KEPT_FOR_EVER)

    @staticmethod
    def time_in(seconds):
        return datetime.fromtimestamp(time.time() + seconds, UTC).isoformat(timespec="milliseconds")

    def words(self, topic, *flags):
        cluster = ["-b", self.kafka.bootstrap, "--state-topic", self.state_topic]
        watch = [] if "--watch" in flags else ["--watch", "100ms"]
        return ["grow", *cluster, "-t", topic, *watch, *map(str, flags)]

    def __call__(self, topic, *flags, **options):
        return self.keyway(*self.words(topic, *flags), **options)

    def json(self, topic, *flags, **options):
        return json.loads(self(topic, *flags, "--json", **options).stdout)

    def start(self, topic, *flags, stdin=subprocess.DEVNULL):
        pipes = {"stdin": stdin, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        self.started.append(
            subprocess.Popen([KEYWAY, *self.words(topic, *flags)], text=True, **pipes)
        )
        return self.started[-1]

    def close(self):
        for process in self.started:
            process.kill()
            process.wait()

    def phase(self, topic):
        status = self.json(topic, "--status", status=None)
        return status["phase"], status["partitions"]

    def record(self, topic, *records):
        self.kafka.write(self.state_topic, [{"key": topic, "value": each} for each in records])

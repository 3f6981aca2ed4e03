"""Runs `keyway scan` for a test."""

import json
import subprocess

from support import KEYWAY


class Scan:
    """`keyway scan` on the tests' broker."""

    def __init__(self, keyway, kafka):
        self.keyway, self.kafka = keyway, kafka

    def run(self, topic, *flags, **options):
        return self.keyway("scan", "-b", self.kafka.bootstrap, "-t", topic, *flags, **options)

    def __call__(self, topic, *flags, **options):
        return [json.loads(line) for line in self.run(topic, *flags, **options).stdout.splitlines()]

    def offsets(self, topic, *flags, **options):
        return [match["offset"] for match in self(topic, "--ordered", *flags, **options)]

    def start(self, topic, *flags):
        """Starts a scan. The scan soon blocks unless the test reads its output."""
        command = [KEYWAY, "scan", "-b", self.kafka.bootstrap, "-t", topic, *map(str, flags)]
        return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, bufsize=0)

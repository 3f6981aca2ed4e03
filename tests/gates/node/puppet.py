"""Steers programs/puppet.js."""

import json
import subprocess

from gates.node.consumer_command import PROGRAMS
from partitioners.node.driver import node
from support.broker import wait_until


class Puppet:
    def __init__(self, setup, path):
        self.output, self.errors = path.with_suffix(".out"), path.with_suffix(".err")
        command = [*node(PROGRAMS / "puppet.js"), json.dumps(setup)]
        with self.output.open("w") as output, self.errors.open("w") as errors:
            self.process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=output, stderr=errors, text=True
            )

    def close(self):
        self.process.kill()
        self.process.wait()
        self.process.stdin.close()

    def events(self, kind):
        whole_lines = self.output.read_text().split("\n")[:-1]
        return [value for name, value in map(json.loads, whole_lines) if name == kind]

    def records(self):
        return self.events("record")

    def wait_until(self, condition):
        return wait_until(
            condition, state=lambda: self.output.read_text() + self.errors.read_text()
        )

    def await_records(self, *values):
        self.wait_until(lambda: sorted(self.records()) == sorted(values))

    def await_cause(self, cause):
        self.wait_until(lambda: [each["cause"] for each in self.events("status")[-1:]] == [cause])
        return self.events("status")[-1]

    def call(self, action, argument=None):
        before = len(self.events("answer"))
        print(json.dumps([action, argument]), file=self.process.stdin, flush=True)
        return self.wait_until(lambda: self.events("answer")[before:])[0]

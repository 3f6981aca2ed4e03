"""Producers and consumers, each a process that can be killed.

Record N has the key key-(N % KEYS) and the value N. A consumer logs to a mapped file that outlives
it: 64-bit numbers, of which the first counts its records and the second slows it to 1,000 a second.
Then come the monotonic time and the number of each record.
"""

import mmap
import os
import subprocess
import uuid

from support import BUILD, PLUGINS, ROOT
from support.consumers import JAVA, ON_THE_JVM, command_of, java_command

KEYS = 20_000
# The runbook's remedy where a first write to a partition may meet a leader that is starting.
UNPIPELINED = {"max.in.flight.requests.per.connection": 1}


class Member:
    def __init__(self, traffic, command, topics, config, is_slow):
        path = traffic.directory / uuid.uuid4().hex
        with path.open("w+b") as file:
            file.truncate(32 << 20)
            self.log = memoryview(mmap.mmap(file.fileno(), 0)).cast("q")
        self.log[1] = is_slow
        self.errors = path.with_suffix(".err")
        with self.errors.open("w") as errors:
            self.process = traffic.spawn([*command, "consume", topics, path], config, errors)

    def hurry(self):
        self.log[1] = 0

    def kill(self):
        self.process.kill()
        self.process.wait()

    def has_said(self, words):
        return words in self.errors.read_text()

    def numbers(self):
        return self.log[3 : 3 + 2 * self.log[0] : 2].tolist()


class Traffic:
    def __init__(self, kafka, directory, state_topic, keys=KEYS):
        self.keys = keys
        self.kafka, self.directory, self.state_topic = kafka, directory, state_topic
        self.processes, self.members = [], []

    def spawn(self, command, config, errors=None):
        config = {"bootstrap.servers": self.kafka.bootstrap, **config}
        words = [*map(str, command), *(f"{name}={value}" for name, value in config.items())]
        env = os.environ | {"PYTHONPATH": str(ROOT / "examples" / "python-gate")}
        self.processes.append(subprocess.Popen(words, stderr=errors, env=env))
        return self.processes[-1]

    def close(self):
        for process in self.processes:
            process.kill()
            process.wait()

    def produce(self, language, topic, numbers, seconds=0, config=None):
        """Produces every second number in `numbers`, or each `stride`th, spread over `seconds`."""
        words = ["produce", topic, numbers.start, numbers.stop, self.keys, int(1000 * seconds)]
        usual = {"enable.idempotence": "true", "linger.ms": 20, "reconnect.backoff.max.ms": 500}
        usual["stride"] = 2
        return self.spawn([*command_of(language), *words], usual | (config or {}))

    def produce_in_both(self, topic, numbers, seconds, name, options, config=None):
        """One producer for each key. They learn of new partitions at different times."""
        shared = {f"keyway.topic.{topic}.{option}": value for option, value in options.items()}
        shared |= config or {}
        cpp = {"plugin.library.paths": PLUGINS / f"{name}.so"}
        cpp |= {"topic.metadata.refresh.interval.ms": 400, "log_level": 0}
        java = {"partitioner.class": f"io.keyway.{name.title()}Partitioner"}
        java |= {"metadata.max.age.ms": 1200}
        return [
            self.produce("c++", topic, numbers, seconds, cpp | shared),
            self.produce("java", topic, numbers[1:], seconds, java | shared),
        ]

    def consume(self, language, topics, group, config=None, is_slow=False, major=4):
        usual = {
            "group.id": group,
            "keyway.gate": "true",
            "keyway.gate.topic": self.state_topic,
            "enable.auto.commit": "true",
            "auto.commit.interval.ms": 200,
            "auto.offset.reset": "latest",
            "isolation.level": "read_committed",
            "reconnect.backoff.max.ms": 500,
        }
        is_java = language in ON_THE_JVM
        if "group.protocol" not in (config or {}):
            roundrobin = "org.apache.kafka.clients.consumer.RoundRobinAssignor"
            usual |= {"heartbeat.interval.ms": 200, "session.timeout.ms": 3000}
            usual["partition.assignment.strategy"] = roundrobin if is_java else "roundrobin"
        refresh = "metadata.max.age.ms" if is_java else "topic.metadata.refresh.interval.ms"
        usual |= {refresh: 1000} | ({"max.poll.records": 200} if is_java else {})
        command = command_of(language, major)
        self.members.append(Member(self, command, topics, usual | (config or {}), is_slow))
        return self.members[-1]

    def start_streams(self, program, *words, config=None):
        command = java_command()
        jackson = (BUILD / "tools/kafka/libs").glob("jackson-*")
        command[-1] += ":".join(["", f"{JAVA}/clients/streams/*", *map(str, jackson)])
        usual = {"commit.interval.ms": 100}
        if "group.protocol" not in (config or {}):
            usual |= {"session.timeout.ms": 3000, "heartbeat.interval.ms": 500}
        return self.spawn([*command, program, *words], usual | (config or {}))

    def judge(self, total):
        """Returns the lost records, and those first delivered after a later record of their key."""
        times, numbers = [], []
        for member in self.members:
            own = member.numbers()
            numbers += own
            times += member.log[2 : 2 + 2 * len(own) : 2].tolist()
        seen, latest, out_of_order = bytearray(total), [-1] * self.keys, 0
        for at in sorted(range(len(times)), key=times.__getitem__):
            number = numbers[at]
            if not seen[number]:
                seen[number] = 1
                if number < latest[number % self.keys]:
                    out_of_order += 1
                else:
                    latest[number % self.keys] = number
        return {"lost": seen.count(0), "out_of_order": out_of_order}

"""The Python end of programs/Driver.java."""

import subprocess
from urllib.parse import unquote_plus, urlencode

from support import BUILD

OUTPUT = BUILD / "java"
JAR = OUTPUT / "keyway-partitioners.jar"


class JavaError(Exception):
    """The chain of Java exceptions, a line each, outermost first."""


class Driver:
    """One JVM, with the jar and one major version of kafka-clients on its class path."""

    def __init__(self, major):
        clients = OUTPUT / "clients"
        paths = [OUTPUT / "programs", JAR, clients / str(major) / "*", clients / "common" / "*"]
        # The young generation is large enough to hold the metadata of 2,000,000 partitions.
        jvm = ["java", "-XX:+UseSerialGC", "-Xms1g", "-Xmn600m"]
        self.process = subprocess.Popen(
            [*jvm, "-cp", ":".join(map(str, paths)), "Driver"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def ask(self, do, *configs, **fields):
        request = "\t".join(map(urlencode, [{"do": do, **fields}, *configs]))
        print(request, file=self.process.stdin, flush=True)
        reply = self.process.stdout.readline()
        assert reply, "the JVM ended"
        status, text = reply.rstrip("\n").split("\t")
        if status != "ok":
            raise JavaError(unquote_plus(text))
        return unquote_plus(text)

    def place(self, keys, count, configs):
        """A line a key, with a tab-separated partition for each config."""
        output = keys.with_suffix(".placed")
        self.ask("place", *configs, keys=keys, count=count, output=output)
        lines = output.read_text().splitlines()
        output.unlink()
        return lines

    def close(self):
        self.process.kill()
        self.process.communicate()

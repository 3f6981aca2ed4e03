"""The Java wrapper and the agent, each beside a plain consumer in the same JVM."""

import subprocess

from common import BUILD, SCRIPTS, timed

JARS = ("bench", "keyway-partitioners.jar", "clients/4/*", "clients/common/*")
ROUNDS = 15


def measure(brokers: str, topic: str, records: int) -> dict[str, tuple[list[float], list[float]]]:
    subprocess.run([SCRIPTS / "java.sh", "bench"], check=True)
    path = ":".join(f"{BUILD}/java/{each}" for each in JARS)

    def rates(kind: str, *flags: str) -> tuple[list[float], list[float]]:
        words = [kind, brokers, topic, str(records), str(ROUNDS)]
        output = timed(["java", "-Xmx1g", *flags, "-cp", path, "Consuming", *words]).output
        figures = [float(each) for each in output.split()]
        return figures[::2], figures[1::2]

    return {
        "kafka-clients, wrapper": rates("wrapper"),
        "kafka-clients, agent": rates("agent", f"-javaagent:{BUILD}/java/keyway-agent.jar"),
    }

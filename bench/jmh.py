"""The Java partitioners beside kafka-clients and hash4j, under JMH."""

import json
import subprocess
import tempfile

from common import BUILD, SCRIPTS, Result, table, timed, with_spread

JARS = ("bench", "keyway-partitioners.jar", "clients/4/*", "clients/common/*", "clients/jmh/*")
CASES = [(8, 48), (16, 48), (36, 12), (36, 48), (36, 1000), (128, 48), (1024, 48)]
SUBJECTS = {
    "kafkaClients": "kafka-clients",
    "murmur2": "murmur2",
    "hash4j": "hash4j",
    "elastic": "elastic",
}
ROUNDS = 3


def one_round(length: int, count: int) -> dict[str, tuple[list[float], float]]:
    """Runs each subject in its own JVM. Returns its iterations and bytes allocated per key."""
    path = ":".join(f"{BUILD}/java/{each}" for each in JARS)
    flags = f"-f 1 -wi 3 -w 100ms -i 3 -r 100ms -prof gc -p length={length} -p count={count}"
    with tempfile.NamedTemporaryFile() as report:
        main = ["java", "-XX:TieredStopAtLevel=1", "-cp", path, "org.openjdk.jmh.Main"]
        own_flags = ["-jvmArgs", "-Xmx1g -XX:+UseSerialGC"]
        timed([*main, *flags.split(), *own_flags, "-rf", "json", "-rff", report.name])
        rows = json.load(report)
    return {
        row["benchmark"].rpartition(".")[2]: (
            row["primaryMetric"]["rawData"][0],
            row["secondaryMetrics"]["gc.alloc.rate.norm"]["score"],
        )
        for row in rows
    }


def run() -> Result:
    subprocess.run([SCRIPTS / "java.sh", "bench"], check=True)
    costs: dict[str, list[list[float]]] = {name: [[] for _ in CASES] for name in SUBJECTS}
    allocated = dict.fromkeys(SUBJECTS, 0.0)
    for _ in range(ROUNDS):
        for at, case in enumerate(CASES):
            for name, (iterations, size) in one_round(*case).items():
                costs[name][at] += iterations
                allocated[name] = max(allocated[name], size)

    heading = ["ns per key", *(f"{length:,} B, {count:,}" for length, count in CASES)]
    rows = [
        [label, *(with_spread(each, ".1f") for each in costs[name]), f"{allocated[name]:.0f}"]
        for name, label in SUBJECTS.items()
    ]
    return Result([table([*heading, "bytes allocated per key"], rows)])

"""Records a second into real Kafka: with and without the plugin, and beside other producers."""

import json
import re
import tempfile
from collections.abc import Callable
from pathlib import Path

from cluster import real_cluster
from common import (
    BUILD,
    KEYWAY,
    Command,
    Comparison,
    Result,
    in_turns,
    median_ratio,
    table,
    timed,
    with_spread,
)

KEYED = 1_000_000
COUNTED = 100_000
KEYLESS = 4_000_000
# All three producers accept these settings. Each waits for all replicas.
SETTINGS = ["enable.idempotence=true", "linger.ms=5", "batch.size=131072", "compression.type=none"]
AS_FLAGS = [f"-X{each}" for each in SETTINGS]


def keyed_rate(brokers: str, keys: Path, spec: str) -> Callable[[], float]:
    command: Command = [KEYWAY, "produce", keys, "-b", brokers, "-t", "load", *AS_FLAGS]
    return lambda: float(
        json.loads(timed([*command, "--partitioner", spec, "--json"]).output)["results"][0][
            "records_per_second"
        ]
    )


def whole_command_rate(command: Command) -> Callable[[], float]:
    return lambda: KEYLESS / timed(command).seconds


def java_rate(brokers: str, value: Path) -> Callable[[], float]:
    """Uses the rate that the Java tool reports, which excludes the JVM's start-up."""
    tool = ["-cp", f"{BUILD}/tools/kafka/libs/*", "org.apache.kafka.tools.ProducerPerformance"]
    quiet = f"-Dlog4j2.configurationFile={BUILD.parent}/scripts/kafka/log4j2.properties"
    flags = f"--topic load --num-records {KEYLESS} --throughput -1 --payload-file {value}".split()
    command = ["java", quiet, *tool, *flags, "--producer-props", f"bootstrap.servers={brokers}"]
    return lambda: float(
        re.findall(r"([\d.]+) records/sec", timed([*command, *SETTINGS]).output)[-1]
    )


def instructions_per_record(brokers: str, key_size: int, *choice: str) -> float:
    """Counts every thread, and takes the difference of two runs to leave out the start-up."""
    settings = [part for each in SETTINGS for part in each.split("=")]

    def instructions(records: int) -> int:
        with tempfile.NamedTemporaryFile("r") as counts:
            counter = ["valgrind", "-q", "--tool=callgrind", f"--callgrind-out-file={counts.name}"]
            program: Command = [BUILD / "bench" / "producing_bench", "load", f"{records}"]
            where = ["bootstrap.servers", brokers, *settings, "linger.ms", "10000", *choice]
            timed([*counter, *program, f"{key_size}", *where])
            return int(re.findall(r"^totals: (\d+)", counts.read(), re.M)[0])

    return (instructions(2 * COUNTED) - instructions(COUNTED)) / COUNTED


def instruction_row(brokers: str, key_size: int) -> list[str]:
    plugin = str(BUILD / "lib" / "keyway" / "murmur2.so")
    ours = instructions_per_record(brokers, key_size, "plugin.library.paths", plugin)
    theirs = instructions_per_record(brokers, key_size, "partitioner", "murmur2_random")
    return [f"{key_size} B keys", f"{ours:,.0f}", f"{theirs:,.0f}", f"{ours / theirs:.3f}"]


def run() -> Result:
    with real_cluster() as cluster, tempfile.TemporaryDirectory() as directory:
        keys, value, values = (Path(directory, name) for name in ("keys", "value", "values"))
        keys.write_text("".join(f"{number * 2654435761:036}\n" for number in range(KEYED)))
        value.write_text("x" * 100 + "\n")
        values.write_text(value.read_text() * KEYLESS)
        # It also warms the broker up.
        cluster.fill("load", KEYLESS, 100, "--partitions", "12")
        where = ["-b", cluster.near, "-t", "load", *AS_FLAGS]
        specs = ["murmur2", "builtin:partitioner=murmur2_random"]
        plugin, builtin = in_turns([keyed_rate(cluster.near, keys, each) for each in specs], 40)
        ours, kcat, java = in_turns(
            [
                whole_command_rate([KEYWAY, "produce", f"gen:null:records={KEYLESS}", *where]),
                whole_command_rate(["kcat", "-P", "-l", *where, values]),
                java_rate(cluster.near, value),
            ],
            9,
        )
        counted = [instruction_row(cluster.near, key_size) for key_size in (6, 36)]
    rates = {
        "36 B keys, the murmur2 plugin": plugin,
        "36 B keys, librdkafka's murmur2": builtin,
        "no keys, `keyway produce`": ours,
        "no keys, kcat": kcat,
        "no keys, kafka-producer-perf-test": java,
    }
    rows = [[name, with_spread(own, ",.0f")] for name, own in rates.items()]
    beside_others = min(median_ratio(ours, kcat), median_ratio(ours, java))
    ratios = [
        [name, with_spread([one / other for one, other in zip(*pair, strict=True)], ".2f")]
        for name, pair in [
            ("the plugin, against librdkafka's murmur2", (plugin, builtin)),
            ("`keyway produce`, against kcat", (ours, kcat)),
            ("`keyway produce`, against kafka-producer-perf-test", (ours, java)),
        ]
    ]
    return Result(
        [
            table(["producer", "records a second"], rows),
            table(["producers compared", "times as fast"], ratios),
            table(
                ["instructions a record", "the murmur2 plugin", "librdkafka's murmur2", "ratio"],
                counted,
            ),
        ],
        [
            Comparison(
                "a producer with the plugin",
                "a producer without it",
                [median_ratio(plugin, builtin)],
            ),
            Comparison("`keyway produce`", "the faster of kcat and Java's tool", [beside_others]),
        ],
    )

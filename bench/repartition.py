"""`keyway repartition`, beside a tuned `kcat | kcat` and MirrorMaker 2."""

import json
import subprocess
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median

from cluster import real_cluster
from common import BUILD, KEYWAY, SCRIPTS, Result, Run, in_turns, median_run, table, timed
from confluent_kafka import KafkaException, TopicPartition
from confluent_kafka.admin import AdminClient, NewTopic, OffsetSpec

RECORDS = 10_000_000
SOURCE = "orders"
LIBS = BUILD / "tools" / "kafka" / "libs"
MIRROR = BUILD / "tools" / "kafka" / "mirror"
KCAT_READING = "-X queued.min.messages=10000000 -X queued.max.messages.kbytes=2000000"
KCAT_WRITING = (
    "-X partitioner=murmur2_random -X enable.idempotence=true -X linger.ms=20 -X batch.size=1000000"
    " -X batch.num.messages=100000 -X queue.buffering.max.messages=1000000"
)
MIRROR_SETTINGS = """
tasks.max=2
replication.factor=1
config.storage.replication.factor=1
offset.storage.replication.factor=1
status.storage.replication.factor=1
offset-syncs.topic.replication.factor=1
offset.storage.partitions=1
status.storage.partitions=1
offset.lag.max=1000000
heartbeats.topic.replication.factor=1
checkpoints.topic.replication.factor=1
sync.topic.acls.enabled=false
sync.topic.configs.enabled=false
{old}->{new}.enabled=true
{old}->{new}.topics={topic}
{old}->{new}.producer.override.batch.size=524288
{old}->{new}.producer.override.linger.ms=20
{old}->{new}.producer.override.buffer.memory=134217728
{old}.consumer.max.poll.records=10000
"""


class Copies:
    def __init__(self, brokers: str) -> None:
        self.brokers = brokers
        self.admin = AdminClient({"bootstrap.servers": brokers})

    def offsets_in(self, topic: str, partitions: int) -> int:
        asked = {TopicPartition(topic, at): OffsetSpec.latest() for at in range(partitions)}
        with suppress(KafkaException):
            # Or librdkafka remembers that the topic did not exist.
            self.admin.list_topics(topic, 60)
            return sum(each.result(60).offset for each in self.admin.list_offsets(asked).values())
        return 0

    @contextmanager
    def target(self, suffix: str = "") -> Iterator[str]:
        name = uuid.uuid4().hex[:8] + suffix
        yield name
        self.admin.delete_topics([name])[name].result(60)
        # The broker's work on the deleted logs must not fall into the next run.
        time.sleep(3)

    def keyway(self, *flags: str) -> Run:
        with self.target() as name:
            where = ["-b", self.brokers, "-t", SOURCE, "--into", name, "--partitions", "16"]
            run = timed([KEYWAY, "repartition", *where, "--execute", "--json", *flags])
            if json.loads(run.output)["records"] != RECORDS:
                raise SystemExit("keyway's copy is not whole")
            return run

    def kcat(self) -> Run:
        with self.target() as name:
            self.admin.create_topics([NewTopic(name, 16)])[name].result(60)
            kcat = f"kcat -b {self.brokers} -K '|'"
            reading = f"{kcat} -C -t {SOURCE} -e -q {KCAT_READING} -X fetch.wait.max.ms=10"
            run = timed(["sh", "-c", f"{reading} | {kcat} -P -t {name} {KCAT_WRITING}"])
            if self.offsets_in(name, 16) != RECORDS:
                raise SystemExit("kcat's copy is not whole")
            return run

    def mirror_maker(self) -> Run:
        """The time runs from its first record to its last, and so leaves out its start."""
        with self.target(f".{SOURCE}") as name, tempfile.TemporaryDirectory() as directory:
            old = name.partition(".")[0]
            new = f"{old}b"
            lines = [
                f"clusters={old},{new}",
                MIRROR_SETTINGS.format(old=old, new=new, topic=SOURCE),
            ]
            lines += [f"{each}.bootstrap.servers={self.brokers}" for each in (old, new)]
            Path(directory, "mm2.properties").write_text("\n".join(lines))
            logging = f"-Dlog4j2.configurationFile={SCRIPTS}/kafka/log4j2.properties"
            java = ["java", "-Xmx2g", logging, "-cp", f"{LIBS}/*:{MIRROR}/*"]
            main = ["org.apache.kafka.connect.mirror.MirrorMaker", f"{directory}/mm2.properties"]
            with subprocess.Popen(
                [*java, *main, "--clusters", new], stdout=subprocess.DEVNULL
            ) as mirror:
                times = [self.time_of(name, count, mirror) for count in (1, RECORDS)]
                mirror.kill()
            return Run(times[1] - times[0], 0, "")

    def time_of(self, topic: str, records: int, writer: subprocess.Popen[bytes]) -> float:
        deadline = time.perf_counter() + 600
        while self.offsets_in(topic, 12) < records:
            if writer.poll() is not None or time.perf_counter() > deadline:
                writer.kill()
                raise SystemExit("MirrorMaker did not finish")
            time.sleep(0.2)
        return time.perf_counter()


def fetch_mirror_maker() -> None:
    version = next(LIBS.glob("connect-runtime-*.jar")).stem.removeprefix("connect-runtime-")
    for name in ("connect-mirror", "connect-mirror-client"):
        artifact = f"-Dartifact=org.apache.kafka:{name}:{version}"
        maven = ["mvn", "--batch-mode", "--quiet", "--file", f"{SCRIPTS}/kafka/pom.xml"]
        timed([*maven, "dependency:copy", artifact, f"-DoutputDirectory={MIRROR}"])


def run() -> Result:
    with real_cluster() as cluster:
        fetch_mirror_maker()
        cluster.fill(SOURCE, RECORDS, 100, "--partitions", "12", "--partitioner", "murmur2")
        copies = Copies(cluster.near)
        ours, *peers = in_turns([copies.keyway, copies.kcat, copies.mirror_maker], 3)
        # With the wrong partitioner given, keyway must follow every key as if it might be split.
        mixed = copies.keyway("--from-partitioner", "crc32")

    def row(name: str, own: Run) -> list[str]:
        return [name, f"{own.seconds:.1f} s", f"{own.peak_mib:.0f} MiB", ""]

    rows = [
        row("`keyway repartition`", median_run(ours)),
        row("the same, following every key", mixed),
    ]
    for name, runs in zip(("`kcat \\| kcat`", "MirrorMaker 2"), peers, strict=True):
        ratio = median(theirs.seconds / own.seconds for own, theirs in zip(ours, runs, strict=True))
        rows.append([name, f"{median_run(runs).seconds:.1f} s", "", f"{ratio:.1f}×"])
    return Result(
        [table([f"{RECORDS:,} records", "time", "peak memory", "keyway is faster by"], rows)]
    )

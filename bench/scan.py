"""`keyway scan` on real Kafka: beside itself with one slice, kcat and grep, and a Java consumer."""

import subprocess

from cluster import ROUND_TRIP, Cluster, real_cluster
from common import BUILD, KEYWAY, SCRIPTS, Command, Result, Run, median_runs, table, timed

RECORDS = 20_000_000
NEEDLE = "7654321"  # each value of `keyway produce` starts with its number
SCHEMA = BUILD.parent / "tests" / "producer" / "commands" / "scan" / "order-v1.avsc"
PROTO = BUILD.parent / "bench" / "protobuf" / "order.proto"
JARS = ("java/programs", "java/clients/avro/*", "tools/kafka/libs/*")
ORDERS = ["java", "-cp", ":".join(f"{BUILD}/{each}" for each in JARS), "Orders"]


def scan(brokers: str, topic: str, *flags: str) -> Command:
    return [KEYWAY, "scan", "-b", brokers, "-t", topic, "--count", *flags]


def cell(run: Run) -> str:
    return f"{run.seconds:.2f} s"


def compare(
    work: str, ours: Command, peers: dict[str, Command], rounds: int = 3
) -> list[list[str]]:
    own, *others = median_runs([ours, *peers.values()], rounds)
    if any(other.output != own.output for other in others) or int(own.output) == 0:
        raise SystemExit(f"{work}: the counts differ, or nothing was found")
    shown = f"{cell(own)}, {own.peak_mib:.0f} MiB"
    return [
        [work, shown, peer, cell(other), f"{other.seconds / own.seconds:.1f}×"]
        for peer, other in zip(peers, others, strict=True)
    ]


def substring_rows(cluster: Cluster) -> list[list[str]]:
    cluster.fill("text", RECORDS, 100)
    search = ["--contains", NEEDLE]

    def kcat(settings: str) -> Command:
        return [
            "sh",
            "-c",
            f"kcat -C -b {cluster.near} -t text -e -q {settings} | grep -Fc {NEEDLE}",
        ]

    tuning = "-X queued.min.messages=10000000 -X queued.max.messages.kbytes=2000000"
    peers = {
        "`kcat \\| grep`": kcat(""),
        "the same, with no queue limits": kcat(f"{tuning} -X fetch.wait.max.ms=10"),
        "`--fetcher librdkafka`": scan(cluster.near, "text", *search, "--fetcher", "librdkafka"),
    }
    far = scan(cluster.far, "text", *search, "--slices")
    slow_link = f"the same, 10 slices, {1000 * ROUND_TRIP:.0f} ms away"
    return [
        *compare("substring, 100 B values", scan(cluster.near, "text", *search), peers),
        *compare(slow_link, [*far, "10"], {"1 slice": [*far, "1"]}, rounds=1),
    ]


def avro_rows(cluster: Cluster) -> list[list[str]]:
    subprocess.run([SCRIPTS / "java.sh", "programs"], check=True)
    cluster.fill("orders", 1, 0)
    timed([*ORDERS, "write", cluster.near, "orders", str(RECORDS), f"{SCHEMA}:1:none"])
    search = ["--from", "1", "--schema", str(SCHEMA), "--match", "customer=customer-42"]
    java: Command = [
        *ORDERS,
        "find",
        cluster.near,
        "orders",
        "1",
        SCHEMA,
        "customer",
        "customer-42",
    ]
    return compare("Avro field", scan(cluster.near, "orders", *search), {"one Java consumer": java})


def protobuf_rows(cluster: Cluster) -> list[list[str]]:
    subprocess.run([SCRIPTS / "java.sh", "bench"], check=True)
    jars = ("java/bench", "java/clients/protobuf/*", "tools/kafka/libs/*")
    java = ["java", "-cp", ":".join(f"{BUILD}/{each}" for each in jars), "ProtobufOrders"]
    cluster.fill("messages", 1, 0)
    timed([*java, "write", cluster.near, "messages", str(RECORDS)])
    searches = {
        "Protobuf field, 1 in 1,000 matches": ("customer.id", "customer-42"),
        "Protobuf field, 1 in 3 matches": ("status", "PAID"),
    }
    rows = []
    for work, (field, value) in searches.items():
        search = ["--from", "1", "--schema", str(PROTO), "--match", f"{field}={value}"]
        peers: dict[str, Command] = {
            "one Java consumer": [*java, field, cluster.near, "messages", value]
        }
        rows += compare(work, scan(cluster.near, "messages", *search), peers)
    return rows


def memory_rows(cluster: Cluster) -> list[list[str]]:
    cluster.fill("packed", RECORDS // 10, 10_000, "-X", "compression.type=zstd")
    cases = {
        "2.4 GB, counted": ("text", "--count"),
        "2.4 GB, all printed in order": ("text", "--ordered"),
        "20 GB of mostly spaces, in zstd, counted": ("packed", "--count"),
        "20 GB of the same, all printed in order": ("packed", "--ordered"),
    }
    rows = []
    for case, (topic, flag) in cases.items():
        command = f"exec {KEYWAY} scan -b {cluster.near} -t {topic} {flag} --slices 64 >/dev/null"
        run = timed(["sh", "-c", command])
        rows.append([case, cell(run), f"{run.peak_mib:.0f} MiB"])
    return rows


def run() -> Result:
    with real_cluster() as cluster:
        heading = [
            f"{RECORDS:,} records",
            "keyway scan",
            "compared with",
            "its time",
            "times as fast",
        ]
        rows = [*substring_rows(cluster), *avro_rows(cluster), *protobuf_rows(cluster)]
        speed = table(heading, rows)
        return Result([speed, table(["64 slices", "time", "peak memory"], memory_rows(cluster))])

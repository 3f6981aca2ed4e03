"""The bytes that keyway::reader and plain librdkafka fetch while two partitions take turns."""

from cluster import real_cluster
from common import BUILD, Result, table, timed

EACH = 100_000
CONSUMERS = {
    "librdkafka": "librdkafka's own pause",
    "keep": "`keyway::reader`",
    "return": "the same, returning prefetched records",
}
TURNS = (1000, 10_000)


def run() -> Result:
    with real_cluster() as cluster:
        # Batches of the Java producer's size.
        shape = ["--partitions", "2", "--partitioner", "round-robin", "-X", "batch.size=16384"]
        cluster.fill("turns", 2 * EACH, 1000, *shape)
        rows = []
        for consumer, name in CONSUMERS.items():
            rows.append([name])
            for turn in TURNS:
                arguments = [cluster.near, "turns", str(EACH), str(turn), consumer]
                done = timed([BUILD / "bench" / "pausing_bench", *arguments])
                fetched, payload = map(int, done.output.split())
                rows[-1].append(f"{fetched / payload:.2f}×, {done.seconds:.1f} s")
        heading = [f"turns of {turn:,} records" for turn in TURNS]
        return Result([table(["bytes fetched / payload, and time taken", *heading], rows)])

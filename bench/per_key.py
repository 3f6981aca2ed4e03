"""Each partitioner's cost beside librdkafka's own functions, in one run."""

import json

from common import BUILD, Comparison, Result, median_ratio, table, timed, with_spread

STREAMS = sorted((BUILD.parents[1] / "shared" / "keys").glob("*.txt"))
COUNTS = ("12", "48", "1000")
LENGTHS = ("8", "16", "36", "128", "1024")
MURMUR2, DEFAULT = "librdkafka murmur2", "librdkafka default"

Costs = dict[str, dict[str, dict[str, list[float]]]]  # by count, subject and keys


def measure() -> Costs:
    output = timed(
        [BUILD / "bench" / "partitioners_bench", "--benchmark_format=json", *STREAMS]
    ).output
    costs: Costs = {}
    for row in json.loads(output)["benchmarks"]:
        subject, keys, count, _ = row["run_name"].split("/")
        by_keys = costs.setdefault(count, {}).setdefault(subject, {})
        by_keys.setdefault(keys, []).append(row["cpu_time"])
    return costs


def comparisons(costs: Costs) -> list[Comparison]:
    def compare(work: str, subject: str, peer: str, *keys: str) -> Comparison:
        ratios = [
            median_ratio(costs[count][peer][each], costs[count][subject][each])
            for count in COUNTS
            for each in keys
        ]
        return Comparison(work, peer.replace(" ", "'s "), ratios)

    streams = [path.stem for path in STREAMS]
    batches = "murmur2 in batches"
    return [
        compare("murmur2, up to 16 B", "murmur2", MURMUR2, *LENGTHS[:2]),
        compare("murmur2, 36 to 1,024 B", "murmur2", MURMUR2, *LENGTHS[2:]),
        *([compare("murmur2, real keys", "murmur2", MURMUR2, *streams)] if streams else []),
        compare("crc32, 36 to 1,024 B", "crc32", DEFAULT, *LENGTHS[2:]),
        compare("xxh3, 36 B", "xxh3", MURMUR2, "36"),
        compare("xxh3, 1,024 B", "xxh3", MURMUR2, "1024"),
        compare("elastic after growth, 36 B", "elastic", DEFAULT, "36"),
        compare("elastic after growth, 36 B", "elastic", MURMUR2, "36"),
        compare(f"{batches}, up to 36 B", batches, MURMUR2, *LENGTHS[:3]),
    ]


def heading_of(keys: str) -> str:
    return f"{int(keys):,} B" if keys in LENGTHS else keys


def in_producer_table(costs: Costs) -> str:
    own = costs[COUNTS[0]]
    pairs = [("murmur2", MURMUR2), ("xxh3", MURMUR2), ("crc32", DEFAULT), ("elastic", DEFAULT)]
    return table(
        ["times as fast in a producer, 12 partitions", *map(heading_of, own[MURMUR2])],
        (
            [f"{subject}, against " + peer.replace(" ", "'s ")]
            + [
                f"{median_ratio(own[peer][keys], times):.2f}×"
                for keys, times in own[f"{subject} in a producer"].items()
            ]
            for subject, peer in pairs
        ),
    )


def run() -> Result:
    costs = measure()
    pools = list(costs[COUNTS[0]][MURMUR2])
    tables = [
        table(
            [f"ns per key, {int(count):,} partitions", *map(heading_of, pools)],
            (
                [subject.replace("librdkafka", "librdkafka's")]
                + [with_spread(by_keys[each], ".1f") for each in pools]
                for subject, by_keys in costs[count].items()
            ),
        )
        for count in COUNTS
    ]
    return Result([in_producer_table(costs), *tables], comparisons(costs))

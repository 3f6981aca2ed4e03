"""Each partitioner's cost beside librdkafka's own functions, in one run."""

import json

from common import (
    BUILD,
    Comparison,
    Result,
    balanced_steps,
    median_ratio,
    table,
    timed,
    with_spread,
)

STREAMS = sorted((BUILD.parents[1] / "shared" / "keys").glob("*.txt"))
COUNTS = ("12", "48", "1000")
LENGTHS = ("3", "6", "8", "16", "36", "128", "1024")
MURMUR2, DEFAULT = "librdkafka murmur2", "librdkafka default"

Costs = dict[str, dict[str, dict[str, list[float]]]]  # by count, subject and keys


def measure() -> Costs:
    with_steps = "elastic:base=8,steps=" + balanced_steps("murmur2", 8, int(COUNTS[0]))
    program = BUILD / "bench" / "partitioners_bench"
    output = timed([program, "--benchmark_format=json", with_steps, *STREAMS]).output
    costs: Costs = {}
    for row in json.loads(output)["benchmarks"]:
        subject, keys, count, _ = row["run_name"].split("/")
        by_keys = costs.setdefault(count, {}).setdefault(subject, {})
        by_keys.setdefault(keys, []).append(row["cpu_time"])
    return costs


def comparisons(costs: Costs) -> list[Comparison]:
    """Compares the whole callback, which is what a producer pays for."""
    own = costs[COUNTS[0]]

    def compare(subject: str, keys: str, peer: str, pools: list[str]) -> Comparison:
        ours = own[f"{subject} in a producer"]
        ratios = [median_ratio(own[peer][each], ours[each]) for each in pools]
        return Comparison(f"{subject}, {keys}", peer.replace(" ", "'s "), ratios)

    short, long = [*LENGTHS[:4], *(path.stem for path in STREAMS)], list(LENGTHS[4:])
    return [
        compare("murmur2", "short keys", MURMUR2, short),
        compare("murmur2", "36 to 1,024 B", MURMUR2, long),
        compare("crc32", "short keys", DEFAULT, short),
        compare("crc32", "36 to 1,024 B", DEFAULT, long),
        compare("xxh3", "short keys", MURMUR2, short),
        compare("xxh3", "36 to 1,024 B", MURMUR2, long),
        compare("elastic", "any key", MURMUR2, short + long),
        compare("elastic with steps", "any key", MURMUR2, short + long),
    ]


def heading_of(keys: str) -> str:
    return f"{int(keys):,} B" if keys in LENGTHS else keys


def in_producer_table(costs: Costs) -> str:
    own = costs[COUNTS[0]]
    pairs = [("murmur2", MURMUR2), ("xxh3", MURMUR2), ("crc32", DEFAULT), ("elastic", DEFAULT)]
    pairs += [("elastic", MURMUR2), ("elastic with steps", MURMUR2)]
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

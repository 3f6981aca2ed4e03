"""Writes the `steps` of elastic as conformance/placement.md defines them, and reads their specs."""

import zlib
from collections import Counter

SLOTS = 65_536


def signed(text):
    return f"{text}_{zlib.crc32(text.encode()):08x}"


def random_step(random, old, new):
    moves = []
    for source in sorted(random.sample(range(old), random.randint(0, min(old, 20)))):
        edges = sorted(random.sample(range(SLOTS), 2 * random.randint(1, 6)))
        for first, last in zip(edges[::2], edges[1::2], strict=True):
            slots = first if random.random() < 0.2 else f"{first}-{last}"
            moves.append(f".{source}s{slots}p{random.randrange(old, new)}")
    return f"_{old}-{new}" + "".join(moves)


def random_steps(random, function, base):
    """Up to four steps, some of which start past the end of the step before."""
    text, count = f"v1.{function}.{base}", base
    for _ in range(random.randint(1, 4)):
        old = count + random.choice([0, 0, 1, 3])
        count = old + random.randint(1, 5)
        text += random_step(random, old, count)
    return signed(text)


def options_of(spec):
    return dict(each.split("=", 1) for each in spec.partition(":")[2].split(","))


def placed(keyway, path, spec, count):
    """The partition of each line of the file, as the library itself gives it."""
    done = keyway("where", "--keys", path, "--partitions", count, "--partitioner", spec)
    return [int(line) for line in done.stdout.split()]


def loads_of(partitions, count):
    counted = Counter(partitions)
    return [counted[each] for each in range(count)]

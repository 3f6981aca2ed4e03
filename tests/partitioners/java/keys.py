"""Keys that reach every branch of the hashes, the decoder, key parts and rules."""

import itertools
import random

# Bytes on both sides of each boundary that a UTF-8 decoder tests.
UTF8_EDGES = bytes.fromhex("41 7f 80 8f 90 9f a0 bf c0 c1 c2 df e0 e1 ed ef f0 f1 f4 f5 ff")
TEXT = "aZ09/:-@;%*éßЖ中文\ufffd\uffff😀\U0010ffff"
NAMED = [
    b"",
    b"\0",
    b"polygenelubricants",  # String.hashCode is INT32_MIN
    b"ybqvwmba",  # FNV-1a is INT32_MIN
    *b"vip vip2 vi / // :: a::b a:::b tenant-7 tenant-7/ tenant-7/vip a@b x* x*y 100% a;b".split(),
    *(text.encode() for text in ["é", "Zürich/1", "中文", "😀/😀"]),
    b"\xff\xfe",
]


def varied_keys(count):
    """Distinct keys, the same on every run. Any few thousand from the start have every shape."""
    draw = random.Random(1)
    shapes = [
        lambda: draw.randbytes(draw.randrange(1, 40)),
        lambda: f"tenant-{draw.randrange(12)}/{draw.randrange(10**6)}".encode(),
        lambda: "".join(draw.choices(TEXT, k=draw.randrange(1, 12))).encode(),
        lambda: bytes(draw.choices(UTF8_EDGES, k=draw.randrange(1, 8))),
    ]
    # XXH3 changes method at 16, 128 and 240 bytes, and scrambles every 1,024.
    sizes = [*range(1, 330), *range(1020, 1030), 2047, 2048, 2049, 5000]
    keys = dict.fromkeys([*NAMED, *map(draw.randbytes, sizes)])
    for shape in itertools.cycle(shapes):
        if len(keys) >= count:
            return list(keys)
        keys[shape()] = None


def write_keys(path, keys):
    """In the format of programs/HexKeys.java, which `keyway where` reads too if none is null."""
    path.write_text("".join("-\n" if key is None else f"{key.hex()}\n" for key in keys))
    return path

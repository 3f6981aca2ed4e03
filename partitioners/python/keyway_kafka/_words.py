"""The hash functions, each of which turns a key's bytes into its word."""

import struct
import zlib
from collections.abc import Callable


def murmur2(key: bytes) -> int:
    size = len(key)
    state = 0x9747B28C ^ size
    blocks: tuple[int, ...] = struct.unpack_from(f"<{size >> 2}I", key)
    for block in blocks:
        mixed = block * 0x5BD1E995 & 0xFFFFFFFF
        state = (state * 0x5BD1E995 ^ (mixed ^ mixed >> 24) * 0x5BD1E995) & 0xFFFFFFFF
    if size & 3:
        state = (state ^ int.from_bytes(key[size & ~3 :], "little")) * 0x5BD1E995 & 0xFFFFFFFF
    state = (state ^ state >> 13) * 0x5BD1E995 & 0xFFFFFFFF
    return (state ^ state >> 15) & 0x7FFFFFFF


def fnv1a(key: bytes) -> int:
    state = 0x811C9DC5
    for byte in key:
        state = (state ^ byte) * 0x01000193 & 0xFFFFFFFF
    return state if state < 1 << 31 else (1 << 32) - state


FUNCTIONS: dict[str, Callable[[bytes], int]] = {
    "murmur2": murmur2,
    "crc32": zlib.crc32,
    "fnv1a": fnv1a,
}

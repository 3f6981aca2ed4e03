"""SplitMix64, and Otmar Ertl's JumpBackHash as hash4j computes it with that generator."""

from collections.abc import Iterator

_GAMMA = 0x9E3779B97F4A7C15


def split_mix(seed: int) -> int:
    """The first output of SplitMix64."""
    mixed = seed + _GAMMA & 0xFFFFFFFFFFFFFFFF
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9 & 0xFFFFFFFFFFFFFFFF
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB & 0xFFFFFFFFFFFFFFFF
    return mixed ^ mixed >> 31


def _halves_of_later_outputs(seed: int) -> Iterator[int]:
    while True:
        seed += _GAMMA
        output = split_mix(seed)
        yield output & 0xFFFFFFFF
        yield output >> 32


def jump_back_hash(word: int, count: int) -> int:
    first = split_mix(word)
    low, high = first & 0xFFFFFFFF, first >> 32
    levels = (low ^ high) & (1 << (count - 1).bit_length()) - 1
    while levels:
        level = 1 << levels.bit_length() - 1
        bucket = level + ((high if bin(levels).count("1") & 1 else low) & level - 1)
        # Only the top level can reach past the count, so the later outputs are read once.
        if bucket >= count:
            for half in _halves_of_later_outputs(word):
                bucket = half & 2 * level - 1
                if bucket < count:
                    break
        if bucket >= level:
            return bucket
        levels -= level
    return 0

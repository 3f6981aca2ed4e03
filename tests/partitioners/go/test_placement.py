"""Compares the Go module with the C++ library on more keys than the conformance data has."""

import subprocess
from random import Random

import pytest
from clients.oracle import differences, where
from partitioners.go.toolchain import go
from support import BUILD
from support.steps import random_steps, signed

KEYS = [b"%d" % number + b"x" * (number % 50) for number in range(20_000)]


@pytest.fixture(scope="module")
def compare():
    program = BUILD / "go" / "place"
    go("build", "-o", program, "./place")

    def compare(count, *options):
        spec = f"elastic:{','.join(options)}"
        output = subprocess.check_output([program, str(count), *options], input=b"\n".join(KEYS))
        actual = list(map(int, output.split()))
        assert not differences(KEYS, actual, where(KEYS, count, spec)[spec])

    return compare


# JumpBackHash takes another path at three quarters of a power of two, and above 256 partitions.
@pytest.mark.parametrize("count", [2, 3, 4, 23, 24, 129, 255, 256, 257, 512, 70_000])
def test_growth_without_steps(compare, count):
    compare(count, "function=murmur2", "base=1")


@pytest.mark.parametrize("function", ["murmur2", "crc32", "fnv1a"])
def test_random_steps(compare, function):
    steps = random_steps(Random(function), function, 5)
    for count in (6, 9, 14, 40):
        compare(count, f"function={function}", "base=5", f"steps={steps}")


def test_step_whose_moves_crowd_into_few_cells_of_its_table(compare):
    moves = (f".0s{slot}p{2 + slot // 2 % 2}" for slot in range(0, 12_000, 2))
    steps = signed(f"v1.murmur2.2_2-4{''.join(moves)}")
    compare(4, "function=murmur2", "base=2", f"steps={steps}")

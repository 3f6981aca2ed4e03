"""Compares placements with what `keyway where` says."""

import json
import subprocess

from clients.drivers import key_file
from support import KEYWAY


def where(keys, count, *specs):
    """For each spec, each key's partition, or None where the key does not decide it.

    The keys may include a null or an empty one, but not both.
    """
    command = [KEYWAY, "where", "--keys", "-", "--key-type", "hex", "--partitions", str(count)]
    command += ["--blank-lines", "null" if None in keys else "empty"]
    for spec in specs:
        command += ["--partitioner", spec]
    lines = key_file(key or b"" for key in keys)
    table = subprocess.run(command, input=lines, stdout=subprocess.PIPE, check=True).stdout
    # As JSON, because that parses millions of numbers several times faster than a loop.
    fields = table.strip().translate(bytes.maketrans(b"\t\n", b",,")).replace(b"any", b"null")
    partitions = json.loads(b"[" + fields + b"]")
    assert len(partitions) == len(keys) * len(specs)
    return {spec: partitions[column :: len(specs)] for column, spec in enumerate(specs)}


def differences(keys, actual, expected):
    """The first few, since pytest takes minutes to explain two long lists."""
    if list(actual) == list(expected):
        return []
    rows = zip(keys, actual, expected, strict=True)
    return [f"{key!r}: {got}, not {wanted}" for key, got, wanted in rows if got != wanted][:5]


def assert_placed(records, keys, count, spec):
    """The records with a key are exactly `keys`, and each is where the spec puts it."""
    keyed = [record for record in records if record.key is not None]
    stored = [record.key for record in keyed]
    lost_or_invented = set(stored) ^ set(keys)
    assert not lost_or_invented
    assert len(stored) == len(keys)
    actual = [record.partition for record in keyed]
    assert not differences(stored, actual, where(stored, count, spec)[spec])

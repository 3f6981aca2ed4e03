"""`keyway bench` reports on what it was given. No figure of speed is asserted."""

import pytest
from support import BUILD

PLUGINS = BUILD / "tests" / "plugins"


def test_it_times_a_users_plugin_on_their_keys_beside_the_built_in_ones(keyway):
    plugin = str(PLUGINS / "first-byte.so")
    flags = ["--partitioner", plugin, "--threads", 3, "--blank-lines", "null", "--value-size", 1]
    report = keyway.json("bench", "-", *flags, input="abcd\nefgh\n\nijkl\n")
    assert (report["records"], report["threads"]) == (4, [1, 2, 3])
    assert report["mean_key_bytes"] == pytest.approx(3, abs=0.05)
    names = [row["partitioner"] for row in report["results"]]
    assert names == ["builtin:partitioner=murmur2_random", "builtin", plugin]
    for row in report["results"]:
        assert 0 < row["least_ns_per_key"] <= row["ns_per_key"] <= row["most_ns_per_key"]
        assert row["keys_per_second"][0] == pytest.approx(1e9 / row["ns_per_key"])
        assert len(row["keys_per_second"]) == 3 and row["share_of_producer"] > 0
        assert row["thread_noise"][0] == 0 < min(row["thread_noise"][1:])
        alone = row["keys_per_second"][0]
        assert all(
            rate <= threads * alone for threads, rate in enumerate(row["keys_per_second"], 1)
        )


def test_two_rows_are_the_same_only_if_their_noise_reaches_across_the_gap(keyway):
    specs = ["--partitioner", "murmur2", "--partitioner", "hash:function=murmur2"]
    rows = keyway.json("bench", *specs, "--threads", 1, "--value-size", 1)["results"]
    assert (rows[0]["speed"], rows[0]["speed_noise"]) == (1, 0)
    for one in rows:
        for number, other in enumerate(rows, 1):
            reach = sum(each["speed"] * each["speed_noise"] for each in (one, other))
            beyond = abs(one["speed"] - other["speed"]) - reach
            if one is not other and abs(beyond) > 0.01:
                assert (number in one["within_noise_of_rows"]) == (beyond < 0)


def test_a_partitioner_that_fails_keys_is_not_timed(keyway):
    done = keyway("bench", "--partitioner", "murmur2:pin=*@99", status=1)
    assert "names partition 99" in done.stderr and done.stdout == ""

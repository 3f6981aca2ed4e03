"""elastic's steps in the jar, in the C++ library, and in a port that has no code of keyway's."""

from random import Random

import pytest
from partitioners.java.keys import varied_keys, write_keys
from partitioners.java.specs import java_config, where
from support.steps import random_steps


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    return write_keys(tmp_path_factory.mktemp("keys") / "keys.hex", varied_keys(3000))


@pytest.mark.parametrize("count", [1, 5, 7, 9, 12, 13, 14, 16, 17, 20, 23, 31, 64, 1025])
def test_all_three_agree_on_random_steps(keyway, java, keys, count):
    random, specs, references = Random(count), [], []
    for function in ["murmur2", "crc32", "xxh3"] * 6:
        base = random.choice([1, 3, 6, 12])
        steps = random_steps(random, function, base)
        specs.append(f"elastic:base={base},function={function},steps={steps}")
        references.append({"reference": f"elastic-{function}", "argument": base, "steps": steps})
    from_cpp = where(keyway, keys, count, specs)
    assert from_cpp == java.place(keys, count, references)
    assert from_cpp == java.place(keys, count, map(java_config, specs))


@pytest.mark.parametrize("count", [2, 12, 13, 14, 16, 20])
def test_both_agree_on_other_options_beside_steps_and_on_rules_under_a_hold(
    keyway, java, keys, count
):
    steps = f"elastic:base=12,function=fnv1a,steps={random_steps(Random(1), 'fnv1a', 12)}"
    rules = "pin=tenant-7/*@12-15;tenant-7/1*@14+1;tenant-1*@1+13+0;tenant-*@19;vip@15"
    specs = [steps, f"{steps},range=1..,delimiter=/"]
    for hold in ["12@2020-01-01T00:00Z", "13@2200-01-01T00:00Z"]:
        specs += [f"{steps},{rules},hold={hold}", f"murmur2:{rules},hold={hold}"]
    for function in ["hashcode-floormod", "phash2", "seahash"]:
        own = random_steps(Random(2), function, 12)
        specs.append(f"elastic:base=12,function={function},steps={own}")
    from_cpp = where(keyway, keys, count, specs)
    assert not any("none" in line for line in from_cpp)
    assert from_cpp == java.place(keys, count, map(java_config, specs))

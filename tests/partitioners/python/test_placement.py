"""What the conformance data cannot say about Placement: Python's types, and the clock."""

import time
from datetime import datetime
from random import Random

import pytest
from keyway_kafka import ConfigError, Placement
from support.steps import placed, random_steps

# Public bug reports give partition 10 of 15 for this key under murmur2.
KEY, COUNT, PARTITION = b"TT0124", 15, 10


@pytest.mark.parametrize("function", ["murmur2", "crc32", "fnv1a"])
def test_agrees_with_the_library_on_random_steps(keyway, key_file, function):
    random = Random(function)
    keys = [random.randbytes(150).hex()[: random.randint(1, 300)] for _ in range(2000)]
    path = key_file("\n".join(keys) + "\n")
    options = {"function": function, "base": 7, "steps": random_steps(random, function, 7)}
    placement = Placement({f"keyway.topic.t.{name}": value for name, value in options.items()})
    spec = "elastic:" + ",".join(f"{name}={value}" for name, value in options.items())
    for count in (8, 11, 15, 20, 70):
        ours = [placement.partition("t", key.encode(), count) for key in keys]
        assert ours == placed(keyway, path, spec, count)


@pytest.mark.parametrize("kind", [bytes, bytearray, memoryview])
def test_takes_each_type_of_key_that_the_clients_take(kind):
    placement = Placement({"keyway.delimiter": "/"})
    assert placement.partition("t", kind(KEY + b"/1"), COUNT) == PARTITION


def test_refuses_a_key_that_is_not_serialised():
    with pytest.raises(TypeError, match="a key for t is of the type str: serialise it"):
        Placement({}).partition("t", "TT0124", COUNT)


@pytest.mark.parametrize("count", [0, -1])
def test_refuses_a_topic_without_partitions(count):
    with pytest.raises(ValueError, match="wait for its metadata"):
        Placement({}).partition("t", KEY, count)


def test_takes_a_list_of_topics_and_ignores_the_properties_of_clients():
    placement = Placement({"keyway.topics": ["a", "b"], "on_delivery": print})
    assert [placement.partition(each, KEY, COUNT) for each in "abc"] == [PARTITION, PARTITION, None]


@pytest.mark.parametrize("value", [None, True, 12.0, b"12", ["12"]])
def test_refuses_a_value_that_is_not_text_or_an_integer(value):
    with pytest.raises(ConfigError, match=r"keyway\.topic\.t\.base=.*give it as text"):
        Placement({"keyway.function": "crc32", "keyway.topic.t.base": value})


@pytest.fixture
def set_clock(monkeypatch):
    def to(text):
        milliseconds = round(datetime.fromisoformat(text).timestamp() * 1000)
        monkeypatch.setattr(time, "time_ns", lambda: milliseconds * 1_000_000)

    return to


@pytest.mark.parametrize("end", ["03:00:00.25Z", "04:30:00.2509+01:30", "01:00:00.250-02:00"])
def test_a_hold_ends_at_its_millisecond_and_stays_over(set_clock, caplog, end):
    placement = Placement({"keyway.topic.t.hold": f"1@2027-01-15T{end}"})
    seen = []
    for now in ("00.249", "00.250", "00.000"):
        set_clock(f"2027-01-15T03:00:{now}+00:00")
        seen.append((placement.partition("t", KEY, COUNT), placement.usable_count("t", COUNT)))
    assert seen == [(0, 1), (PARTITION, COUNT), (PARTITION, COUNT)]
    assert not caplog.records


def test_warns_once_for_each_topic_whose_hold_ends_before_it_has_grown(set_clock, caplog):
    placement = Placement({"keyway.hold": "15@2027-01-15T03:00Z", "keyway.topics": "a,b,c"})
    set_clock("2027-01-15T03:00:00+00:00")
    for topic, count in [("a", 16), ("b", 15), ("c", 15)] * 2:
        placement.partition(topic, KEY, count)
    warnings = [each.partition(", but")[0] for each in caplog.messages]
    assert warnings == ["topic b: the hold has ended", "topic c: the hold has ended"]

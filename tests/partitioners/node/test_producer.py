"""Sends records through a real kafkajs producer to a real broker."""

import json
import subprocess

from partitioners.node.driver import program, properties_of, run
from partitioners.node.traffic_command import command_of
from support.broker import wait_until
from support.steps import options_of, placed, signed

KEYS = [f"key-{number}" for number in range(100)]
SPEC = "elastic:base=3,function=crc32,steps=" + signed("v1.crc32.3_3-5.0s0-40000p3.2s0-30000p4")


def where(keyway, key_file, spec, count):
    partitions = placed(keyway, key_file("\n".join(KEYS) + "\n"), spec, count)
    return dict(zip(map(str.encode, KEYS), partitions, strict=True))


def test_one_producer_places_a_grown_a_held_and_an_unselected_topic(kafka, keyway, key_file):
    grown, held, unselected = topics = [kafka.create_topic(5) for _ in range(3)]
    properties = properties_of(options_of(SPEC), grown)
    properties |= properties_of(options_of(SPEC) | {"hold": "3@2200-01-01T00:00Z"}, held)
    messages = [{"key": key, "value": "keyed"} for key in KEYS]
    messages += [{"value": "keyless"}] * 15 + [{"key": "a", "value": "named", "partition": 4}]
    batch = {"topicMessages": [{"topic": topic, "messages": messages} for topic in topics]}
    run([*program("send"), kafka.bootstrap, json.dumps(properties)], input=json.dumps(batch))

    for topic, spec, count in [(grown, SPEC, 5), (held, SPEC, 3), (unselected, "murmur2", 5)]:
        records = kafka.read(topic)
        keyed = {each.key: each.partition for each in records if each.value == b"keyed"}
        assert keyed == where(keyway, key_file, spec, count)
        keyless = [each.partition for each in records if each.value == b"keyless"]
        assert sorted(keyless) == sorted(list(range(count)) * (15 // count))
        assert [each.partition for each in records if each.value == b"named"] == [4]


def test_a_running_producer_follows_a_growth(kafka, keyway, key_file):
    topic = kafka.create_topic(3)
    numbers = range(1, 9000, 3)
    settings = {"bootstrap.servers": kafka.bootstrap, "stride": 3, "metadata.max.age.ms": 100}
    settings |= properties_of(options_of(SPEC), topic)
    arguments = ["produce", topic, numbers.start, numbers.stop, len(KEYS), 5000]
    arguments += [f"{name}={value}" for name, value in settings.items()]
    with subprocess.Popen([*command_of("kafkajs"), *map(str, arguments)]) as producer:
        try:
            wait_until(lambda: any(kafka.ends(topic)) or producer.poll() is not None)
            kafka.add_partitions(topic, 5)
            assert producer.wait(90) == 0
        finally:
            producer.kill()

    records = sorted(kafka.read(topic), key=lambda each: int(each.value))
    assert [int(each.value) for each in records] == list(numbers)
    before, after = (where(keyway, key_file, SPEC, count) for count in (3, 5))
    switch = [each.partition == before[each.key] for each in records].index(False)
    assert switch > 0
    assert all(each.partition == after[each.key] for each in records[switch:])

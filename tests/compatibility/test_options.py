"""Released partitioners keep their options, and put each key where the release did.

tests/java holds the jar to the same options and placements as these libraries.
"""

import pytest
from support import PLUGINS

from compatibility import released
from compatibility.interfaces import KEYS, PARTITIONS, option_tables, placements

TABLES, PLACEMENTS = released("options"), released("placements")


@pytest.mark.parametrize("name", TABLES)
def test_a_partitioner_has_its_released_options(keyway, name):
    today = option_tables(keyway)[name]
    for option, before in TABLES[name].items():
        now = today[option]
        assert (now["type"], now["default"]) == (before["type"], before["default"]), option
        assert set(before.get("choices", [])) <= set(now.get("choices", [])), option
        if before["type"] == "integer":
            assert now["min"] <= before["min"] and now["max"] >= before["max"], option
    required = {option for option, row in today.items() if row["required"]}
    assert required <= {option for option, row in TABLES[name].items() if row["required"]}


def test_every_released_spec_places_keys_as_it_did(keyway):
    assert {spec: placements(keyway, spec) for spec in PLACEMENTS} == PLACEMENTS


@pytest.mark.parametrize("name", TABLES)
def test_a_producer_takes_every_released_property(kafka, name):
    """librdkafka refuses a property that neither it nor the plugin knows."""
    texts = {"delimiter": "/", "range": "0..4", "pin": "vip@0", "spread": "hot@0+1", "seed": "7"}
    texts["hold"] = "2@2027-01-15T03:00:00Z"
    for option, row in TABLES[name].items():
        prefixes = ["keyway.topic.orders."] + ["keyway."] * (option not in ("base", "hold"))
        for value in row.get("choices") or [row.get("min") or texts[option]]:
            config = {"plugin.library.paths": str(PLUGINS / f"{name}.so")}
            kafka.producer(**config, **{prefix + option: value for prefix in prefixes})


@pytest.mark.parametrize(
    ("spec", "properties"),
    [
        ("hash:client=sarama", "keyway.client=sarama"),
        ("murmur2:delimiter=/", "keyway.topics={topic} keyway.delimiter=/"),
        ("elastic:base=5,function=crc32", "keyway.function=crc32 keyway.topic.{topic}.base=5"),
        ("hash:hold=7@2999-01-01T00:00:00Z", "keyway.topic.{topic}.hold=7@2999-01-01T00:00:00Z"),
    ],
)
def test_a_producers_released_config_places_keys_as_it_did(kafka, spec, properties):
    topic = kafka.create_topic(PARTITIONS)
    config = {"plugin.library.paths": str(PLUGINS / f"{spec.partition(':')[0]}.so")}
    config |= dict(each.split("=") for each in properties.format(topic=topic).split())
    kafka.write(topic, [{"key": key, "partition": -1} for key in KEYS], kafka.producer(**config))
    landed = {record.key.decode(): record.partition for record in kafka.read(topic)}
    assert " ".join(str(landed[key]) for key in KEYS) == PLACEMENTS[spec]

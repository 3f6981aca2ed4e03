"""The libraries and the jar pass the published cases, on which the ports are tested too."""

import json
import zlib

import pytest
from confluent_kafka import KafkaException, Producer
from partitioners.java.driver import JavaError
from partitioners.java.keys import write_keys
from partitioners.java.specs import CLASSES, TOPIC, java_config, where
from support import PLUGINS, ROOT

FOLDER = ROOT / "partitioners" / "conformance"
PLACEMENTS = json.loads((FOLDER / "placements.json").read_text(encoding="utf-8"))
PROPERTIES = json.loads((FOLDER / "properties.json").read_text(encoding="utf-8"))
PROPERTIES = [case for case in PROPERTIES if case["verdict"] != "misnamed"]
COUNTS = sorted({int(count) for case in PLACEMENTS["cases"] for count in case["partitions"]})


def spec_of(case):
    options = ",".join(f"{name}={value}" for name, value in case["options"].items())
    return ":".join(filter(None, [case["partitioner"], options]))


@pytest.mark.parametrize("count", COUNTS)
def test_both_place_the_keys_as_published(keyway, java, tmp_path, count):
    keys = write_keys(tmp_path / "keys.hex", map(bytes.fromhex, PLACEMENTS["keys"]))
    cases = [case for case in PLACEMENTS["cases"] if str(count) in case["partitions"]]
    specs = list(map(spec_of, cases))
    rows = zip(*(case["partitions"][str(count)] for case in cases), strict=True)
    expected = [["any" if each is None else str(each) for each in row] for row in rows]
    assert [line.split("\t") for line in where(keyway, keys, count, specs)] == expected
    from_java = java.place(keys, count, map(java_config, specs))
    for line, row in zip(from_java, expected, strict=True):
        for cell, wanted in zip(line.split("\t"), row, strict=True):
            assert int(cell) < count if wanted == "any" else cell == wanted


def test_the_jar_judges_the_properties_as_published(java, tmp_path):
    for case in PROPERTIES:
        config = {"partitioner.class": CLASSES[case["partitioner"]], **case["properties"]}
        if case["verdict"] == "refused":
            with pytest.raises(JavaError, match="ConfigException") as refusal:
                java.ask("configure", config)
            assert case["mentions"] in str(refusal.value), case
            continue
        java.ask("configure", config)
        if "key" in case:
            keys = write_keys(tmp_path / "key.hex", [case["key"].encode()])
            placed, javas_own = java.place(keys, 4, [config, {"reference": "kafka-clients"}])[
                0
            ].split()
            assert placed == (javas_own if case["partition"] is None else str(case["partition"]))


def send_through_librdkafka(config, key):
    """Returns the record's partition on a mock topic of four, or the cause of its failure."""
    reports, log = [], []

    class Logger:
        def log(self, _level, message, *arguments):
            log.append(message % arguments)

    producer = Producer(config | {"test.mock.num.brokers": 1}, logger=Logger())
    producer.produce(TOPIC, key=key, on_delivery=lambda *report: reports.append(report))
    assert producer.flush(30) == 0
    ((error, record),) = reports
    return "\n".join(log) if error else record.partition()


def test_the_libraries_judge_the_properties_as_published():
    for case in PROPERTIES:
        config = {"plugin.library.paths": str(PLUGINS / f"{case['partitioner']}.so")}
        config |= case["properties"]
        if case["verdict"] == "refused":
            # librdkafka hands over one property at a time, so a library learns that one is missing
            # only at the first record, which it then fails.
            try:
                cause = send_through_librdkafka(config, b"key")
            except KafkaException as refusal:
                cause = str(refusal)
            assert case["mentions"] in str(cause), case
        elif "key" in case:
            key = case["key"].encode()
            expected = zlib.crc32(key) % 4 if case["partition"] is None else case["partition"]
            assert send_through_librdkafka(config, key) == expected, case
        else:
            Producer(config | {"log_level": 0})

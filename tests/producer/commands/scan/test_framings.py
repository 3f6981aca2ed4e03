"""Schema ids in headers and in other registries' prefixes, contexts, and times out of order."""

import json
import time
import zlib

import pytest
from confluent_kafka.schema_registry import SchemaRegistryClient, header_schema_id_serializer
from confluent_kafka.schema_registry.avro import AvroSerializer
from confluent_kafka.serialization import SerializationContext

CITY = {"type": "record", "name": "City", "fields": [{"name": "name", "type": "string"}]}
TRIP = {"type": "record", "name": "Trip", "fields": [{"name": "to", "type": CITY}]}
OSLO = b"\x08Oslo"


@pytest.fixture
def topic_of(kafka):
    def write(*records):
        topic = kafka.create_topic(1)
        kafka.write(topic, records)
        return topic

    return write


def serialized(registry, schema, value, **config):
    client = SchemaRegistryClient({"url": registry.url})
    context = SerializationContext("trips", "value", [])
    encoded = AvroSerializer(client, json.dumps(schema), conf=config)(value, context)
    return {"value": encoded, "headers": context.headers}


def test_a_schema_id_in_a_header_is_used(scan, topic_of, registry, key_file):
    in_header = {"schema.id.serializer": header_schema_id_serializer}
    trips = [{"to": {"name": name}} for name in ("Rio", "Oslo")]
    topic = topic_of(*(serialized(registry, TRIP, trip, **in_header) for trip in trips))
    for flags in (["--schema-registry", registry.url], ["--schema", key_file(json.dumps(TRIP))]):
        assert [each["value"] for each in scan(topic, *flags, "--match", "to.name=Oslo")] == trips[
            1:
        ]
    assert "give --schema-registry" in scan.run(topic, "--match", "to.name=Rio", status=1).stderr


def test_apicurios_long_id_is_read_from_a_prefix_or_a_header(scan, topic_of, registry, key_file):
    registry.add(7, TRIP)
    id = (7).to_bytes(8, "big")
    topic = topic_of(b"\0" + id + OSLO, {"value": OSLO, "headers": {"apicurio.value.globalId": id}})
    for flags in (["--schema-registry", registry.url], ["--schema", key_file(json.dumps(TRIP))]):
        assert scan.offsets(topic, *flags, "--match", "to.name=Oslo") == [0, 1]


def glue(body, is_compressed):
    return b"\3" + (
        b"\5" + b"u" * 16 + zlib.compress(body) if is_compressed else b"\0" + b"u" * 16 + body
    )


def test_glues_records_are_decompressed(scan, topic_of, key_file):
    long_name = b"\xf0\x01" + b"Oslo" * 30
    topic = topic_of(glue(OSLO, False), glue(OSLO, True), glue(long_name, True))
    assert scan.offsets(topic, "--contains", "OsloOsloOslo") == [2]
    flags = ["--match", "to.name=Oslo"]
    assert scan.offsets(topic, *flags, "--schema", key_file(json.dumps(TRIP))) == [0, 1]
    assert "prefix of AWS Glue" in scan.run(topic, *flags, status=1).stderr

    text = json.dumps({"to": {"name": "Oslo"}}).encode()
    topic = topic_of(glue(text, True), glue(text, True)[:-6], glue(bytes(50 << 20), True))
    for search in (flags, ["--regex", "Os.o"]):
        done = scan.run(topic, *search)
        assert json.loads(done.stdout)["value"] == text.decode() and "2 undecodable" in done.stderr


def test_the_subject_chooses_among_contexts_whose_ids_repeat(scan, topic_of, registry):
    topic = topic_of({"key": b"\0\0\0\0\2" + OSLO, "value": b"\0\0\0\0\1" + OSLO})
    registry.add(1, CITY, subject="other")
    registry.add(2, CITY, subject=":.staging:city")
    city = {"name": "City", "subject": "city", "version": 1}
    trip = TRIP | {"fields": [{"name": "to", "type": "City"}]}
    registry.add(1, trip, subject=f":.staging:{topic}-value", references=[city])
    flags = ["--schema-registry", registry.url, "--subject", f":.staging:{topic}-value"]
    (match,) = scan(topic, *flags, "--match", "to.name=Oslo")
    assert match["key"] == {"name": "Oslo"}


def test_a_schema_of_bytes_has_no_length(scan, topic_of, registry):
    topic = topic_of(*(serialized(registry, "bytes", each) for each in (b"\2a", b"x" * 200)))
    values = [each["value"] for each in scan(topic, "--ordered", "--schema-registry", registry.url)]
    assert values == ["0261", "78" * 200]


def test_a_number_matches_a_binary_header(scan, topic_of):
    values = [(42).to_bytes(8, "big"), (42).to_bytes(4, "big"), b"42", b"*", bytes(8)]
    topic = topic_of(*({"value": "v", "headers": {"tries": each}} for each in values))
    assert scan.offsets(topic, "--header", "tries=42") == [0, 1, 2]


def test_a_path_goes_on_into_a_string_that_holds_json(scan, topic_of, registry):
    inner = json.dumps({"zone": {"id": 7}})
    topic = topic_of(json.dumps({"name": inner}), json.dumps({"name": "{zone"}))
    assert scan.offsets(topic, "--match", "name.zone.id=7") == [0]
    topic = topic_of(*(serialized(registry, CITY, {"name": each}) for each in ("plain", inner)))
    flags = ["--schema-registry", registry.url, "--match"]
    assert scan.offsets(topic, *flags, "name.zone.id=7") == [1]
    assert "has a value in this field" in scan.run(topic, *flags, "name.zone.di=7").stderr


@pytest.mark.parametrize("fetcher", ["direct", "librdkafka"])
def test_a_fast_clock_gets_a_note_and_a_way_past_it(scan, topic_of, fetcher):
    start = int(time.time() - 3600) * 1000
    times = [
        start - 5000,
        start + 600_000,
        start - 1,
        *range(start, start + 50_000, 1000),
        start + 60_000,
    ]
    topic = topic_of(*({"value": "v", "timestamp": each} for each in times))
    window = ["--from", f"s@{start}", "--until", f"s@{start + 60_000}", "--fetcher", fetcher]
    done = scan.run(topic, *window, "--count")
    assert done.stdout == "0\n" and "give --by-timestamp" in done.stderr
    assert scan.offsets(topic, *window, "--by-timestamp") == list(range(3, 53))
    orderly = topic_of(*({"value": "v", "timestamp": each} for each in sorted(times)))
    done = scan.run(orderly, *window, "--count")
    assert done.stdout == "50\n" and "--by-timestamp" not in done.stderr

"""Records that Apache Avro's Java library wrote, with the values in Orders.java."""

import codecs
import resource
import struct
import subprocess
from pathlib import Path

import pytest
from support import BUILD
from support.registry import Registry
from support.tools import build_java_programs

V1, V2 = (Path(__file__).with_name(f"order-v{n}.avsc") for n in (1, 2))
EACH = 2000


def write_orders(kafka, *parts):
    topic = kafka.create_topic(1)
    build_java_programs()
    paths = ["java/programs", "java/clients/avro/*", "tools/kafka/libs/*"]
    java = ["java", "-XX:TieredStopAtLevel=1", "-cp", ":".join(f"{BUILD}/{each}" for each in paths)]
    subprocess.run(
        [*java, "Orders", "write", kafka.bootstrap, topic, str(EACH), *parts], check=True
    )
    return topic


@pytest.fixture(scope="module")
def orders(kafka):
    """Version 1 for ids 0 to 7999, under each of Java's codecs, and then version 2."""
    first = [f"{V1}:1:{codec}" for codec in ("gzip", "snappy", "lz4", "zstd")]
    return write_orders(kafka, *first, f"{V2}:2:none")


@pytest.fixture
def shop(registry):
    registry.add(1, V1.read_text())
    registry.add(2, V2.read_text())
    return ["--schema-registry", registry.url]


@pytest.mark.parametrize(
    ("conditions", "ids"),
    [
        (["amount=-8.75"], [1]),
        (["amount=0"], [8]),
        (["amount=2490"], [2000]),
        (["amount=9991.250"], [8001]),
        (["amount=9991.251"], []),
        (["balance=-12345678901234559888.1234"], [8002]),
        (["reference=ABCDEF00-0000-4000-8000-000000000FA1"], [4001]),
        (["device=abcdef00-0000-4000-8000-000000001f43"], [8003]),
        (["placed=2026-03-01T02:30:01.5Z"], [6001]),
        (["placed=2026-03-01 01:00:03+01:00"], [2]),
        (["placed=1772323200000"], [0]),
        (["shipped=1962-10-14T20:26:40.000003Z"], [3]),
        (["shipped=null", "customer=customer-4", "status=NEW"], [2004, 5004]),
        (["seen=2026-03-01T00:00:00.000008004Z"], [8004]),
        (["local=2026-03-07T01:25"], [8005]),
        (["cutoff=02:12:26"], [8006]),
        (["items.due=2046-01-29"], [8006, 8007]),
        (["items.0.sku=sku-9"], [9]),
        (["items.weight=0.7"], [6, 7]),
        (["fees.card.eu=8.008"], [8008]),
        (["fees.*=8.009"], [8009]),
        (["coupon=é8010", "gift=true", "signature=ff4a"], [8010]),
    ],
)
def test_finds_by_field(scan, orders, shop, conditions, ids):
    flags = [word for each in conditions for word in ("--match", each)]
    assert [each["value"]["id"] for each in scan(orders, *shop, *flags, "--ordered")] == ids


def test_prints_values_as_people_write_them(scan, orders, shop, registry):
    matches = scan(orders, *shop, "--ordered")
    assert [each["value"]["id"] for each in matches] == list(range(5 * EACH))
    assert sorted(registry.requests) == ["/schemas/ids/1", "/schemas/ids/2"]
    assert matches[1]["value"] == {
        "id": 1,
        "customer": "customer-1",
        "reference": "abcdef00-0000-4000-8000-000000000001",
        "amount": "-8.75",
        "placed": "2026-03-01T00:00:01.500Z",
        "status": "PAID",
        "shipped": "1962-10-14T20:26:40.000001Z",
        "items": [{"sku": "sku-1", "weight": 0.1}, {"sku": "sku-2", "weight": 0.2}],
    }
    assert matches[8000]["value"] == {
        "coupon": "é8000",
        "id": 8000,
        "amount": "9990.00",
        "balance": "-12345678901234559890.1234",
        "device": "abcdef00-0000-4000-8000-000000001f40",
        "seen": "2026-03-01T00:00:00.000008000Z",
        "local": "2026-03-07T01:20:00.000",
        "cutoff": "02:12:20.000",
        "gift": True,
        "signature": "ff40",
        "fees": {"card.eu": "8.000"},
        "items": [{"due": "2046-01-22"}, {"due": "2046-01-23"}],
    }


@pytest.mark.parametrize(
    ("condition", "cause"),
    [
        ("amont=1", "did you mean amount?"),
        ("items.skew=1", "did you mean items.sku?"),
        ("amount=much", "lets this field hold such a value"),
        ("status=LOST", "lets this field hold such a value"),
        ("items=1", "lets this field hold such a value"),
    ],
)
def test_a_field_that_no_schema_has_is_an_error(scan, orders, shop, registry, condition, cause):
    bounds = ["--until", 10, "--count", "--match", condition]
    for flags in (shop, ["--schema", V1]):
        done = scan.run(orders, *flags, *bounds, status=2)
        assert cause in done.stderr and done.stdout == ""
    registry.add(1, V1.read_text(), subject=f"{orders}-value")
    early = scan.run(orders, *shop, *bounds, status=2).stderr
    assert "no version of the subject" in early and "records read" not in early


def test_a_field_of_a_later_version_is_no_error(scan, orders, shop, registry):
    registry.add(1, V1.read_text(), subject=f"{orders}-value")
    flags = [*shop, "--match", "gift=true", "--count"]
    assert scan.run(orders, *flags, "--subject", "none").stdout == f"{EACH // 5}\n"
    registry.add(2, V2.read_text(), subject=f"{orders}-value")
    assert scan.run(orders, *flags, "--until", 10).stdout == "0\n"


def test_a_schema_file_reads_framed_and_bare_records(kafka, scan, orders, tmp_path):
    bare = write_orders(kafka, f"{V1}:bare:none")
    saved_on_windows = tmp_path / "order.avsc"
    text = V1.read_text().replace("\n", "\r\n")
    saved_on_windows.write_bytes(codecs.BOM_UTF16_LE + text.encode("utf-16-le"))
    for topic in (orders, bare):
        for schema in (V1, saved_on_windows):
            flags = ["--schema", schema, "--until", EACH, "--match", "customer=customer-0"]
            assert scan.offsets(topic, *flags) == [0, 1000]
    done = scan.run(bare, "--schema", V2, "--match", "id=1", status=1)
    assert "no record could be decoded" in done.stderr


def test_without_a_schema_the_remedy_is_named(scan, orders):
    assert "give --schema-registry" in scan.run(orders, "--match", "id=1", status=1).stderr


def test_damage_is_counted_and_allocates_nothing(kafka, scan, orders, shop, registry):
    registry.add(3, "message M {}", schemaType="PROTOBUF")
    registry.add(4, {"type": "array", "items": "null"})
    registry.add(5, '{"type": "record"')
    good = kafka.read(orders)[3].value
    huge = b"\xfe" + b"\xff" * 7 + b"\x7f"
    framed = [struct.pack(">bI", 0, id) + huge for id in (3, 4, 5, 99)]
    damaged = [good[:-3], good + b"\0", good[:6] + huge, good[:6] + b"\x01", b"", *framed]
    topic = kafka.create_topic(1)
    kafka.write(topic, [good, *damaged, None, good])

    def little_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (256 << 20, 256 << 20))

    done = scan.run(
        topic, *shop, "--match", "id=3", "--count", "--slices", 2, preexec_fn=little_memory
    )
    assert done.stdout == "2\n"
    assert "12 records read" in done.stderr
    assert "9 undecodable (the first at partition 0, offset 1; its value: a length" in done.stderr
    assert bytes.fromhex(scan(topic, *shop, "--from", 1, "--until", 2)[0]["value_hex"]) == good[:-3]


def test_references_json_schemas_and_keys(kafka, scan, registry):
    def record(name, field, type):
        return {"type": "record", "name": name, "fields": [{"name": field, "type": type}]}

    registry.add(1, record("geo.City", "name", "string"), subject="city")
    city = {"name": "geo.City", "subject": "city", "version": 1}
    registry.add(2, record("Trip", "to", "geo.City"), references=[city])
    registry.add(3, {"type": "object"}, schemaType="JSON")
    topic = kafka.create_topic(1)
    key = b"\0\0\0\0\x01\x06Rio"
    values = [b"\0\0\0\0\x02\x08Oslo", b'\0\0\0\0\x03{"to": {"name": "Oslo"}}']
    kafka.write(topic, [{"key": key, "value": values[0]}, values[1]])
    flags = ["-X", f"schema.registry.url={registry.url}"]
    assert scan.offsets(topic, *flags, "--match", "to.name=Oslo") == [0, 1]
    (match,) = scan(topic, *flags, "--match-key", "name=Rio")
    assert (match["key"], match["key_hex"]) == ({"name": "Rio"}, key.hex())


def test_credentials_work_and_are_never_shown(scan, orders, tmp_path):
    registry = Registry(login="me:s3cret@:x")
    registry.add(1, V1.read_text())
    config = tmp_path / "client.properties"
    config.write_text(f"schema.registry.url={registry.url}\nbasic.auth.user.info=me:s3cret@:x\n")
    search = ["--until", 9, "--match", "id=3"]
    in_url = f"http://me:s3cret%40%3Ax@{registry.address}/"
    assert scan.offsets(orders, *search, "-F", config) == [3]
    assert scan.offsets(orders, *search, "--schema-registry", in_url) == [3]
    refused = scan.run(orders, *search, "--schema-registry", in_url.replace("%40", ""), status=1)
    assert "HTTP status 401" in refused.stderr and "s3cret" not in refused.stderr
    registry.close()
    down = scan.run(orders, *search, "--schema-registry", in_url, status=1)
    assert "cannot query the schema registry" in down.stderr and "s3cret" not in down.stderr


def test_a_pattern_crosses_the_bytes_between_fields(scan, orders):
    done = scan.run(orders, "--regex", "customer-.*sku-", "--until", EACH, "--count")
    assert done.stdout == f"{EACH}\n"


def test_an_encoded_key_is_found_as_it_is_printed(kafka, scan, registry):
    registry.add(1, '"string"')
    topic = kafka.create_topic(1)
    kafka.write(topic, [{"key": b"\0\0\0\0\x01\x04" + key} for key in (b"u4", b"u5")])
    assert scan.offsets(topic, "--key", "u5", "--schema-registry", registry.url) == [1]
    assert "such a key, give --schema-registry" in scan.run(topic, "--key", "u5").stderr


def test_a_checkpoint_made_without_a_schema_is_not_carried_on_with_one(
    scan, orders, shop, tmp_path
):
    flags = ["--match", "id=1", "--checkpoint", tmp_path / "progress.json"]
    scan.run(orders, *flags, status=1)
    for schemas in (shop, ["--schema", V1]):
        assert "another search" in scan.run(orders, *flags, *schemas, status=2).stderr

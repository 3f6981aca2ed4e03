"""Records that Confluent's Python serializer wrote, from definitions that protoc compiled."""

import base64
import json
import resource
import subprocess
import zlib
from pathlib import Path
from types import SimpleNamespace

import pytest
from confluent_kafka.schema_registry import SchemaRegistryClient, header_schema_id_serializer
from confluent_kafka.schema_registry.confluent.type import decimal_pb2
from confluent_kafka.schema_registry.protobuf import ProtobufSerializer
from confluent_kafka.serialization import SerializationContext
from google.protobuf import descriptor_pb2, json_format, message_factory
from google.type import date_pb2
from support.registry import Registry

PROTOS = Path(__file__).with_name("protos")
ORDER = PROTOS / "shop" / "order.proto"
EACH = 300


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("protos")
    common = descriptor_pb2.FileDescriptorSet()
    for module in (decimal_pb2, date_pb2):
        module.DESCRIPTOR.CopyToProto(common.file.add())
    (folder / "common.desc").write_bytes(common.SerializeToString())
    compiled = folder / "order.desc"
    flags = [f"--descriptor_set_in={folder}/common.desc", "--include_imports", f"-o{compiled}"]
    subprocess.run(["protoc", f"-I{PROTOS}", "-I/usr/include", *flags, ORDER], check=True)
    files = descriptor_pb2.FileDescriptorSet.FromString(compiled.read_bytes()).file
    classes = message_factory.GetMessages(list(files))
    named = {name: classes[f"shop.{name}"] for name in ("Order", "OrderKey", "Customer")}
    return SimpleNamespace(descriptor_set=compiled, **named)


def order_of(shop, n):
    unscaled = (125 * n - 1000).to_bytes(4, "big", signed=True)
    fields = {
        "id": n,
        "customer": {
            "id": 2**64 - 1 - n,
            "displayName": f"é{n}",
            "address": {"city": f"c{n % 100}"},
        },
        "status": n % 3,
        "items": [{"sku": f"sku-{at}", "weight": at / 10} for at in (n, n + 1)],
        "fees": {"card.eu": -n},
        "changes": [-n, n + 1000],
        "signature": base64.b64encode(b"\xff" + n.to_bytes(2, "big")).decode(),
        "gift": n % 100 != 7,
        "serial": 2**40 + n,
        "extra": json.dumps({"by": {"agent": n}}),
        "placed": f"2026-03-01T00:{n // 60:02}:{n % 60:02}.5Z",
        "took": f"{n}.25s",
        "details": {"gate": {"row": n, "open": True}},
        "changed": f"id,f{n}",
        "due": {"year": 2026 + n, "month": 2, "day": 3},
        "amount": {"value": base64.b64encode(unscaled).decode(), "scale": 2},
    }
    fields |= {"voucher": n - 5} if n % 2 else {"card": "visa"}
    fields |= {} if n == 9 else {"coupon": "" if n == 8 else "spring", "rating": n - 4}
    order = json_format.ParseDict(fields, shop.Order())
    order.event.Pack(shop.OrderKey(number=n))
    return order


@pytest.fixture(scope="module")
def orders(kafka, shop):
    """The first half has the schema id in a prefix, and the second half in a header."""
    registry, topic, records = Registry(), kafka.create_topic(1), []
    client = SchemaRegistryClient({"url": registry.url})
    for first, config in [(0, {}), (EACH, {"schema.id.serializer": header_schema_id_serializer})]:
        keys, values = (
            ProtobufSerializer(each, client, config) for each in (shop.OrderKey, shop.Order)
        )
        for n in range(first, first + EACH):
            headers = []
            key = keys(
                shop.OrderKey(region="eu", number=n), SerializationContext(topic, "key", headers)
            )
            value = values(order_of(shop, n), SerializationContext(topic, "value", headers))
            records.append({"key": key, "value": value, "headers": headers})
    assert records[0]["value"][:1] == b"\0" and records[-1]["headers"]
    kafka.write(topic, records)
    yield SimpleNamespace(topic=topic, registry=registry, flags=["--schema-registry", registry.url])
    registry.close()


@pytest.mark.parametrize(
    ("conditions", "ids"),
    [
        (["customer.address.city=c42"], range(42, 2 * EACH, 100)),
        (["id=0"], [0]),
        (["customer.id=18446744073709551214"], [401]),
        (["customer.displayName=é5", "customer.display_name=é5"], [5]),
        (["customer.address.city=c3", "status=NEW"], [3, 303]),
        (["customer.address.city=c3", "status=2"], [203, 503]),
        (["items.sku=sku-400"], [399, 400]),
        (["items.1.sku=sku-400"], [399]),
        (["items.weight=0.70"], [6, 7]),
        (["fees.card.eu=-17", "fees.*=-17"], [17]),
        (["changes=-450", "changes.1=1450"], [450]),
        (["signature=ff0101"], [257]),
        (["coupon="], [8]),
        (["coupon=null", "rating=null"], [9]),
        (["rating=0"], [4]),
        (["gift=false"], range(7, 2 * EACH, 100)),
        ([f"serial={2**40 + 11}"], [11]),
        (["voucher=0"], [5]),
        (["voucher=-4"], [1]),
        (["extra.by.agent=444"], [444]),
        (["placed=2026-03-01T01:05:01.500+01:00"], [301]),
        (["placed=2026-03-01T00:05:01Z"], []),
        (["took=12.250s"], [12]),
        (["details.gate.row=333", "details.*.open=true"], [333]),
        (["event.number=21"], [21]),
        (["changed=id,f2"], [2]),
        (["due=2030-02-03"], [4]),
        (["amount=-8.750"], [1]),
        (["amount=0"], [8]),
    ],
)
def test_finds_by_field(scan, orders, conditions, ids):
    flags = [word for each in conditions for word in ("--match", each)]
    done = scan.run(orders.topic, *orders.flags, *flags, "--ordered")
    assert [json.loads(line)["value"]["id"] for line in done.stdout.splitlines()] == list(ids)
    assert "note" not in done.stderr and " 0 undecodable" in done.stderr


def test_prints_values_as_people_write_them(scan, orders):
    (match,) = scan(orders.topic, *orders.flags, "--match-key", "number=303")
    assert match["key"] == {"region": "eu", "number": 303}
    assert match["value"] == {
        "id": 303,
        "customer": {"id": 2**64 - 304, "display_name": "é303", "address": {"city": "c3"}},
        "status": "NEW",
        "items": [{"sku": "sku-303", "weight": 30.3}, {"sku": "sku-304", "weight": 30.4}],
        "fees": {"card.eu": -303},
        "changes": [-303, 1303],
        "signature": "ff012f",
        "coupon": "spring",
        "gift": True,
        "serial": 2**40 + 303,
        "extra": '{"by": {"agent": 303}}',
        "voucher": 298,
        "placed": "2026-03-01T00:05:03.500Z",
        "took": "303.250s",
        "rating": 299,
        "details": {"gate": {"open": True, "row": 303}},
        "event": {"@type": "type.googleapis.com/shop.OrderKey", "region": "", "number": 303},
        "changed": "id,f303",
        "due": "2329-02-03",
        "amount": "368.75",
    }


@pytest.mark.parametrize(
    ("condition", "cause"),
    [
        ("customer.adress.city=x", "did you mean customer.address.city?"),
        ("status=LOST", "lets this field hold such a value"),
        ("placed=soon", "lets this field hold such a value"),
        ("region=eu", "has this field"),
        ("card.number=1", "has this field"),
    ],
)
def test_a_field_that_the_records_cannot_have_is_an_error(scan, orders, condition, cause):
    for flags in (orders.flags, ["--schema", ORDER]):
        done = scan.run(orders.topic, *flags, "--count", "--match", condition, status=2)
        assert cause in done.stderr and done.stdout == ""


def test_a_registry_may_return_the_text_of_each_file(scan, kafka, shop, registry):
    text = {name: (PROTOS / "shop" / f"{name}.proto").read_text() for name in ("order", "customer")}
    registry.add(1, text["customer"], subject="customers", schemaType="PROTOBUF")
    references = [{"name": "shop/customer.proto", "subject": "customers", "version": 1}]
    tagged = text["order"].replace("card = 12", 'card = 12 [(confluent.field_meta).tags = "PII"]')
    tagged = tagged.replace("import", 'import "confluent/meta.proto";\nimport', 1)
    rules = {"domainRules": [{"type": "ENCRYPT", "tags": ["PII"]}]}
    registry.add(2, tagged, schemaType="PROTOBUF", references=references, ruleSet=rules)
    topic, order = kafka.create_topic(1), order_of(shop, 1)
    prefix = b"\0\0\0\0\x02"
    item = prefix + b"\x04\x02\x00" + order.items[0].SerializeToString()
    kafka.write(topic, [prefix + b"\x02\x02" + order.SerializeToString(), item])
    flags = ["--schema-registry", registry.url, "--match"]
    assert scan.offsets(topic, *flags, "customer.address.city=c1") == [0]
    assert scan.offsets(topic, *flags, "sku=sku-1") == [1]
    assert "encrypts the fields that are tagged PII" in scan.run(topic, *flags, "card=visa").stderr


def test_a_file_reads_every_framing(scan, kafka, shop, orders):
    body = order_of(shop, 42).SerializeToString()
    # Glue numbers the messages by their full names: Order, Order.FeesEntry, Order.Item, OrderKey.
    glue = [b"\3\0" + bytes(16) + b"\0" + body, b"\3\5" + bytes(16) + zlib.compress(b"\0" + body)]
    apicurio = bytes(8) + b"\x07" + b"\x07\x0a\x05Order" + body
    named, bare = kafka.create_topic(1), kafka.create_topic(1)
    kafka.write(named, [*glue, apicurio])
    kafka.write(bare, [body])
    for schema in (ORDER, shop.descriptor_set):
        flags = ["--schema", schema, "--match", "customer.address.city=c42"]
        assert scan.offsets(orders.topic, *flags) == list(range(42, 2 * EACH, 100))
        assert scan.offsets(named, *flags) == [0, 1, 2]
        assert scan.offsets(bare, *flags, "--message", "Order") == [0]
        assert "give --message" in scan.run(bare, *flags, status=1).stderr


def test_a_missing_import_and_a_syntax_error_are_named(scan, key_file):
    lonely = key_file(ORDER.read_bytes(), "order.proto")
    assert "not found: shop/customer.proto" in scan.run("any", "--schema", lonely, status=2).stderr
    broken = key_file('syntax = "proto3";\nmessage M { int32 a 1; }', "broken.proto")
    assert "line 2: Missing field number" in scan.run("any", "--schema", broken, status=2).stderr


def test_damage_is_counted_and_allocates_little(scan, kafka, orders):
    good = kafka.read(orders.topic)[3].value
    prefix, huge = good[:7], b"\xff" * 8 + b"\x3f"
    damaged = [
        good[:-1],
        good[:5] + huge,
        good[:5] + b"\x02\x7e" + good[7:],
        prefix + b"\x12" + huge,
        prefix + b"\x08\x03\x42\x01\xff",
        prefix + b"\x08\x03\x10\x01",
        prefix + b"\x08\x03" + b"\xf3\x07" * 100_000,
        prefix + b"\x08\x03" + b"\x22\x00" * 490_000,
    ]
    topic = kafka.create_topic(1)
    kafka.write(topic, [good, *damaged, good])

    def little_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (256 << 20, 256 << 20))

    for flags in (["--match", "id=3", "--count"], []):
        done = scan.run(topic, *orders.flags, *flags, "--slices", 2, preexec_fn=little_memory)
        assert f"{2 if flags else 10} matched, {len(damaged)} undecodable" in done.stderr


def test_plan_and_audit_show_keys_decoded(keyway, kafka, orders, shop, key_file):
    key = kafka.read(orders.topic)[7].key
    topic = kafka.create_topic(2)
    kafka.write(topic, [{"key": key, "value": "v", "partition": at} for at in (0, 1)])
    cluster, decoded = ["-b", kafka.bootstrap, "-t", topic], {"region": "eu", "number": 7}
    for schemas in (orders.flags, ["--key-schema", ORDER]):
        plan = keyway.json("plan", *cluster, *schemas, "--watch", "50ms")
        assert plan["hottest_keys"][0]["decoded"] == decoded
        assert (
            keyway.json("audit", *cluster, *schemas)["split_key_examples"][0]["decoded"] == decoded
        )
    bare = [key_file(key[6:].hex()), "--key-type", "hex", "--partitions", 2]
    plan = keyway.json("plan", *bare, "--key-schema", ORDER, "--key-message", "OrderKey")
    assert plan["hottest_keys"][0]["decoded"] == decoded

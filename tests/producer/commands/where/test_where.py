import base64
import struct

import pytest
from kafka.partitioner.default import murmur2


def partitions(result):
    return {row["partitioner"]: row["partition"] for row in result["results"]}


@pytest.mark.parametrize(
    "key,count,crc32,java",
    [("TT0124", 15, 9, 10), ("354afe16-939a-4ea8-8e17-8bb0840b6886", 10, 9, 4)],
)
def test_explains_keys_that_users_saw_on_two_partitions(keyway, key, count, crc32, java):
    specs = ["--partitioner", "crc32", "--partitioner", "murmur2"]
    assert keyway.json("where", key, "--partitions", count, *specs) == {
        "results": [
            {"partitioner": "crc32", "partition": crc32},
            {"partitioner": "murmur2", "partition": java},
        ]
    }


def test_groups_the_clients_and_offers_their_own_settings(keyway):
    text = keyway("where", "TT0124", "--partitions", 15).stdout
    assert "10  java, franz-go, kafkajs, kafka-python\n" in text
    assert "9  librdkafka\n" in text
    assert "partitioner=murmur2_random" in text and "moves most of its keys" in text


@pytest.mark.parametrize(
    "key_type,text,serialised",
    [
        ("int32", "-5", struct.pack(">i", -5)),
        ("int64", "1468509572224", struct.pack(">q", 1468509572224)),
        ("hex", "00ff", b"\x00\xff"),
        ("base64", base64.b64encode(b"\x00\xfe").decode(), b"\x00\xfe"),
        ("string", "[a,b]", b"[a,b]"),
        ("string", "", b""),
    ],
)
def test_hashes_the_serialised_key(keyway, key_type, text, serialised):
    found = keyway.json("where", text, "--partitions", 100_003, "--key-type", key_type)
    assert partitions(found)["java"] == (murmur2(serialised) & 0x7FFFFFFF) % 100_003


def test_a_key_may_follow_two_dashes(keyway):
    text = keyway("where", "--partitions", 1009, "--partitioner", "java", "--", "--json").stdout
    assert text.split()[-1] == str((murmur2(b"--json") & 0x7FFFFFFF) % 1009)


def test_null_and_empty_keys_differ(keyway):
    assert set(partitions(keyway.json("where", "--null", "--partitions", 12)).values()) == {None}
    empty = partitions(keyway.json("where", "", "--partitions", 12))
    assert [client for client, partition in empty.items() if partition is None] == ["librdkafka"]


def test_a_record_that_would_fail_exits_1(keyway):
    done = keyway("where", "vip", "--partitions", 3, "--partitioner", "hash:pin=vip@3", status=1)
    assert "none" in done.stdout and "only 3 partitions" in done.stderr

"""Each emulation against the partitioner of the real client."""

import functools
import itertools
import random
import uuid
from array import array
from collections import defaultdict

import pytest
from clients.drivers import PLACERS, key_file, plugin, prepare, run
from clients.oracle import differences, where
from confluent_kafka import Producer

LIBRDKAFKA = {
    "consistent_random": "librdkafka",
    "consistent": "hash:function=crc32,null-keys=hashed",
    "murmur2_random": "murmur2",
    "murmur2": "hash:function=murmur2-mask,null-keys=hashed",
    "fnv1a_random": "fnv1a",
    "fnv1a": "hash:function=fnv1a-abs,null-keys=hashed",
}
# By driver, each of the client's partitioners and the spec that claims to equal it.
SPECS = {
    "librdkafka-system": LIBRDKAFKA,
    "librdkafka-conda": LIBRDKAFKA,
    "go-place": {
        "sarama.default": "sarama",
        "sarama.ReferenceHash": "hash:function=fnv1a-mask",
        "sarama.ConsistentCRCHash": "crc32",
        "sarama.Murmur2": "murmur2",
        "franz-go.default": "franz-go",
        "franz-go.SaramaHasher": "hash:function=fnv1a-unsigned",
        "franz-go.SaramaCompat": "fnv1a",
        "kafka-go.Hash": "kafka-go-hash",
        "kafka-go.ReferenceHash": "hash:function=fnv1a-mask",
        "kafka-go.CRC32Balancer": "hash:function=crc32-unsigned,empty-keys=as-null",
        "kafka-go.Murmur2Balancer": "murmur2",
    },
    "kafkajs": {"DefaultPartitioner": "kafkajs", "LegacyPartitioner": "kafkajs-legacy"},
    "kafka-python": {"DefaultPartitioner": "kafka-python"},
}
EMULATIONS = [(driver, name, spec) for driver in SPECS for name, spec in SPECS[driver].items()]
each_emulation = pytest.mark.parametrize("driver, name, spec", EMULATIONS)


def varied_keys(total):
    """Distinct keys of every length modulo a hash's block, and with bytes of either sign."""
    draw = random.Random(1)
    shapes = [
        lambda: draw.randbytes(draw.randint(1, 40)),
        lambda: str(uuid.UUID(int=draw.getrandbits(128))).encode(),
        lambda: f"customer-{draw.randrange(10**7)}".encode(),
        lambda: draw.randrange(-(10**6), 10**6).to_bytes(8, "big", signed=True),
        lambda: "".join(draw.choices("aé東🔑", k=draw.randint(1, 12))).encode(),
    ]
    # The first one's FNV-1a is INT32_MIN, where the ways to drop a sign part.
    keys = dict.fromkeys([b"ybqvwmba", b"\0", b"\xff" * 7, draw.randbytes(3001)])
    while len(keys) < total:
        keys[draw.choice(shapes)()] = None
    return list(keys)


KEYLESS_COUNT = 8
KEYLESS_RECORDS = 10_000
# Which keys are asked about, and at which partition counts.
QUESTIONS = {
    "many": (1, 12, 65_536, 1_000_003, 2_000_000),
    "few": (*range(2, 18), 100, 255, 256, 257, 32_768, 65_535, 1_048_576, 1_999_999),
    "null": (KEYLESS_COUNT, 1009),
    "empty": (KEYLESS_COUNT, 1009),
}


@pytest.fixture(scope="module")
def keys():
    many = varied_keys(100_000)
    keyless = {"null": [None] * KEYLESS_RECORDS, "empty": [b""] * KEYLESS_RECORDS}
    return {"many": many, "few": many[:1000], **keyless}


@pytest.fixture(scope="module")
def real(keys, tmp_path_factory):
    """real(driver)[partitioner][kind of keys, count] lists the client's own answers."""
    inputs = tmp_path_factory.mktemp("keys")
    for kind in QUESTIONS:
        (inputs / kind).write_bytes(key_file(keys[kind]))
    questions = [(kind, count) for kind, counts in QUESTIONS.items() for count in counts]
    script = "".join(f"{count} {inputs / kind}\n" for kind, count in questions).encode()

    @functools.cache
    def ask(driver):
        prepare(driver)
        outputs = tmp_path_factory.mktemp(driver)
        run([*PLACERS[driver], outputs], script)
        answers = defaultdict(dict)
        for path in outputs.iterdir():
            with path.open("rb") as file:
                for kind, count in questions:
                    answers[path.name][kind, count] = array("i")
                    answers[path.name][kind, count].fromfile(file, len(keys[kind]))
            path.unlink()
        assert answers.keys() == SPECS[driver].keys()
        return answers

    return ask


@pytest.fixture(scope="module")
def emulated(keys):
    """emulated(kind of keys, count)[spec] lists keyway's answers."""
    specs = sorted({spec for _, _, spec in EMULATIONS})
    return functools.cache(lambda kind, count: where(keys[kind], count, *specs))


@each_emulation
def test_keys_land_where_the_client_puts_them(keys, real, emulated, driver, name, spec):
    for kind in ("many", "few"):
        for count in QUESTIONS[kind]:
            theirs = real(driver)[name][kind, count]
            assert not differences(keys[kind], emulated(kind, count)[spec], theirs), count


@each_emulation
@pytest.mark.parametrize("kind", ["null", "empty"])
def test_null_and_empty_keys_are_fixed_or_free_as_in_the_client(
    real, emulated, driver, name, spec, kind
):
    for count in QUESTIONS[kind]:
        theirs = set(real(driver)[name][kind, count])
        assert set(emulated(kind, count)[spec]) == (theirs if len(theirs) == 1 else {None})


def pattern(partitions):
    steps = [(after - before) % KEYLESS_COUNT for before, after in itertools.pairwise(partitions)]
    if set(steps) == {1}:
        return "in turn"
    if steps.count(0) > 0.9 * len(steps):
        return "in runs"
    assert set(steps) == set(range(KEYLESS_COUNT))
    return "at random"


def keyless_pattern(kafka, key, config):
    topic = kafka.create_topic(KEYLESS_COUNT)
    producer = Producer({"bootstrap.servers": kafka.bootstrap, **config})
    # Until a delivery, librdkafka may count some partitions as unavailable.
    producer.produce(topic, b"", b"first")
    assert producer.flush(60) == 0
    reports = {}
    for index in range(KEYLESS_RECORDS):
        producer.produce(
            topic,
            bytes(100),
            key,
            on_delivery=lambda error, sent, at=index: reports.update(
                {at: error or sent.partition()}
            ),
        )
    producer.flush(60)
    return pattern([reports[index] for index in range(KEYLESS_RECORDS)])


@pytest.mark.parametrize(
    "driver, name",
    [
        ("go-place", "sarama.default"),
        ("go-place", "franz-go.default"),
        ("go-place", "kafka-go.Hash"),
        ("kafkajs", "DefaultPartitioner"),
        ("kafkajs", "LegacyPartitioner"),
        ("kafka-python", "DefaultPartitioner"),
    ],
)
def test_null_keys_follow_the_clients_pattern(kafka, real, driver, name):
    config = {**plugin("hash"), "keyway.client": SPECS[driver][name]}
    theirs = pattern(real(driver)[name]["null", KEYLESS_COUNT])
    assert keyless_pattern(kafka, None, config) == theirs


# librdkafka's runs come from its producer, not from its partitioner.
@pytest.mark.parametrize("key", [None, b""], ids=["null", "empty"])
def test_keyless_records_follow_librdkafkas_pattern(kafka, key):
    config = {**plugin("hash"), "keyway.client": "librdkafka"}
    assert keyless_pattern(kafka, key, config) == keyless_pattern(kafka, key, {})


def test_the_reported_disagreement_of_two_clients_shows(keyway):
    specs = ["--partitioner", "librdkafka", "--partitioner", "kafkajs"]
    results = keyway.json("where", "TT0124", "--partitions", 15, *specs)["results"]
    assert [result["partition"] for result in results] == [9, 10]

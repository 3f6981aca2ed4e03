"""Runs of every command that together produce every released JSON field.

Each scenario yields a name and the JSON objects that one command printed. record.py runs them on
the release, and test_json.py on today's command.
"""

import contextlib
import json
import subprocess

from confluent_kafka import Consumer
from support.broker import wait_until
from support.growing import SHORT_WAITS, Grow, keyed
from support.registry import Registry
from support.tools import install

# Scripts compare these fields with fixed words, so the words are part of the promise.
WORDS = {"assignor", "cause", "check", "cluster", "kind", "outcome", "phase", "type"}
TYPES = {bool: "boolean", int: "integer", float: "number", str: "string", list: "array"}
TYPES |= {dict: "object", type(None): "null"}
BINARY_KEY = b"\xff\xfe"
# The Avro string "hot" under schemas 1 and 2, as a registry's serialiser writes it.
AVRO_KEYS = [b"\0\0\0\0" + bytes([schema]) + b"\x06hot" for schema in (1, 2)]
ELASTIC = ["--to", 6, "--partitioner", "elastic"]
SCENARIOS = {}
ON_THREE_BROKERS = {"plan_of_a_busy_broker"}


def fields_of(objects):
    """Each field's path, such as results[].partitions, with its types and its fixed words."""
    fields = {}

    def visit(path, value):
        kinds = fields.setdefault(path, set())
        kinds.add(TYPES[type(value)])
        if isinstance(value, str) and path.rpartition(".")[2] in WORDS:
            kinds.add(f"={value}")
        for name, member in value.items() if isinstance(value, dict) else []:
            visit(f"{path}.{name}", member)
        for element in value if isinstance(value, list) else []:
            visit(f"{path}[]", element)

    for each in objects:
        for name, value in each.items():
            visit(name, value)
    return {path: "|".join(sorted(kinds)) for path, kinds in sorted(fields.items())}


def scenario(function):
    SCENARIOS[function.__name__] = function
    return function


def hex_table(counts):
    """The flags and the input for a table of keys, each with a count and a size."""
    rows = [f"{key.hex()},{count},{100 * count}" for key, count in counts.items()]
    flags = ["-", "--format", "csv", "--key-type", "hex", "--key-field", "key"]
    flags += ["--count-field", "count", "--size-field", "size"]
    return flags, "\n".join(["key,count,size", *rows])


def light_keys(count):
    return {f"key-{number}".encode(): 1 for number in range(count)}


def write_as_java(kafka, topic, records):
    kafka.write(topic, records, kafka.producer(partitioner="murmur2_random"))


@contextlib.contextmanager
def registry_of_keys():
    with contextlib.closing(Registry()) as registry:
        registry.add(1, '"string"')
        registry.add(2, '{"type": "string"}')
        yield ["--schema-registry", registry.url]


@contextlib.contextmanager
def idle_member(kafka, topic, group):
    """A member that owns every partition, and commits nothing."""
    config = {"bootstrap.servers": kafka.bootstrap, "group.id": group, "log_level": 0}
    with contextlib.closing(Consumer(config | {"enable.auto.commit": False})) as consumer:
        consumer.subscribe([topic])
        wait_until(lambda: consumer.poll(0.1))
        yield


@scenario
def plan_from_a_file(keyway, kafka):
    def plan(counts, *flags, **options):
        table, text = hex_table(counts)
        return [keyway.json("plan", *table, "--partitions", 4, *flags, input=text, **options)]

    even, hot = light_keys(5000), light_keys(5000) | {BINARY_KEY: 5000}
    groups = ["--rate", 1000, "--group", "billing:consumers=2,rate=300"]
    groups += ["--group", "search:consumers=2,rate=900,assignor=cooperative-sticky"]
    several = ["--to", "6,8", "--partitioner", "murmur2", "--partitioner", "round-robin"]
    yield "even keys", plan(even, "--to", 6, *groups)
    yield "a hot key, by bytes", plan(hot, *several, *groups, "--weight", "bytes")
    yield "a limit exceeded", plan(hot, "--to", 6, "--max-skew", 1.1, status=1)
    yield "another partitioner", plan(even, "--from-partitioner", "crc32", "--partitioner", "xxh3")
    yield "no keys", [keyway.json("plan", "gen:null:records=1e4", "--partitions", 4)]
    tight = ["gen:uuid:records=3e5", "--partitions", 4, "--to", 6, "--memory", "8M"]
    yield "estimates", [keyway.json("plan", *tight, "--consumers", 2)]
    yield "a note", [keyway.json("plan", "-", "--partitions", 4, input="a\n\nb\n")]


@scenario
def plan_of_a_live_topic(keyway, kafka):
    topic = kafka.create_topic(4)
    hot = [{"key": key, "value": "v", "partition": -1} for key in (BINARY_KEY, AVRO_KEYS[0])]
    write_as_java(kafka, topic, keyed(2000) + hot * 2000)
    kafka.commit(topic, topic, [1] * 4)
    flags = ["-b", kafka.bootstrap, "-t", topic, "--to", 6, "--watch", "500ms"]
    with registry_of_keys() as registry, idle_member(kafka, topic, topic):
        yield "hot keys", [keyway.json("plan", *flags, *registry, "--weight", "bytes")]


@scenario
def plan_of_a_busy_broker(keyway, kafka):
    topic = kafka.create_topic(6, replicas=[[1], [1], [1], [1], [2], [3]])
    write_as_java(kafka, topic, keyed(2000))
    flags = ["-b", kafka.bootstrap, "-t", topic, "--watch", "100ms"]
    yield "one broker leads most", [keyway.json("plan", *flags)]


@scenario
def audit(keyway, kafka):
    topic = kafka.create_topic(4)
    split = [
        {"key": key, "value": "v", "partition": partition}
        for partition, key in [(0, BINARY_KEY), (1, BINARY_KEY), *enumerate(AVRO_KEYS)]
    ]
    write_as_java(kafka, topic, keyed(2000) + split + [{"value": "keyless"}])
    with registry_of_keys() as registry:
        yield "split keys", [keyway.json("audit", "-b", kafka.bootstrap, "-t", topic, *registry)]
    export = keyway("scan", "-b", kafka.bootstrap, "-t", topic, "--key", "key-1").stdout
    yield "too few keys", [keyway.json("audit", "-", "--partitions", 4, input=export)]
    alike = ["--partitioner", "elastic:base=4,range=0..40"]
    yield "writers alike", [keyway.json("audit", "-b", kafka.bootstrap, "-t", topic, *alike)]


@scenario
def rehearse_produce_and_bench(keyway, kafka):
    table, text = hex_table(light_keys(500) | {BINARY_KEY: 50})
    growth = ["--partitions", 2, "--to", 3]
    yield "rehearse", [keyway.json("rehearse", *table, *growth, input=text)]
    keys, cluster = "gen:uniform:keys=100,records=1000", ["-b", kafka.bootstrap]
    yield "rehearse on a cluster", [keyway.json("rehearse", keys, *growth, *cluster)]
    yield "produce", [keyway.json("produce", keys, "-t", "orders")]
    topic = kafka.create_topic(2)
    yield "produce on a cluster", [keyway.json("produce", keys, "-t", topic, *cluster)]
    yield "bench", [keyway.json("bench", keys, "--partitioner", "murmur2", "--threads", 1)]


@scenario
def live_rehearsal(keyway, kafka):
    flags = ["--live", "-b", kafka.bootstrap, "--partitions", 2, *ELASTIC]
    yield "elastic", [keyway.json("rehearse", "gen:uniform:keys=100,records=2000", *flags)]


@scenario
def grow(keyway, kafka):
    topic, command = kafka.create_topic(4), Grow(kafka, keyway)
    write_as_java(kafka, topic, keyed(2000))
    kafka.commit(topic, topic, [1] * 4)
    yield "a plan", [command.json(topic, *ELASTIC)]
    yield "a plan that loses order", [command.json(topic, "--to", 6, "--partitioner", "murmur2")]
    kafka.commit(topic, topic, kafka.ends(topic))
    yield "a plan to drain", [command.json(topic, *ELASTIC, "--drain")]
    sparse = kafka.create_topic(4, config={"cleanup.policy": "compact"})
    write_as_java(kafka, sparse, keyed(2))
    yield "a plan for a compacted topic of two keys", [command.json(sparse, *ELASTIC)]
    yield "the status before", [command.json(topic, "--status")]
    kafka.commit(topic, topic, [1] * 4)
    hold = ["--execute", "--yes", "--hold-until", command.time_in(8), *SHORT_WAITS]
    yield "the execution", [command.json(topic, *ELASTIC, *hold)]
    stragglers = [b"\xff" + bytes([number]) for number in range(20)]
    kafka.write(topic, [{"key": key, "value": "v"} for key in stragglers])
    yield "stragglers", [command.json(topic, "--status", "--partitioner", "elastic", status=1)]
    yield "a note", [command.json(topic, "--status", "--partitioner", "murmur2", status=None)]
    yield "a release", [command.json(topic, "--release")]


@scenario
def scan(keyway, kafka):
    topic = kafka.create_topic(1)
    headers = [("trace", b"1"), ("binary", BINARY_KEY), ("null", None)]
    records = [{"key": "k", "value": "v", "headers": headers}, {"key": None, "value": None}]
    records += [{"key": BINARY_KEY, "value": BINARY_KEY}]
    kafka.write(topic, [*records, {"key": (7).to_bytes(4, "big"), "value": AVRO_KEYS[0]}])
    # The Python client sends only header names that are text.
    install("clients")
    kcat = ["kcat", "-P", "-b", kafka.bootstrap, "-t", topic, "-H", BINARY_KEY + b"=1"]
    subprocess.run(kcat, input=b"v", check=True, timeout=60)

    def lines(*flags):
        output = keyway("scan", "-b", kafka.bootstrap, "-t", topic, *flags).stdout
        return [json.loads(line) for line in output.splitlines()]

    yield "bytes", lines("--until", 3) + lines("--from", 4)
    with registry_of_keys() as registry:
        yield "decoded", lines("--from", 3, "--until", 4, "--key-type", "int32", *registry)


@scenario
def where_partitioners_and_check(keyway, kafka):
    yield "where", [keyway.json("where", "key", "--partitions", 4)]
    undecided = ["--partitioner", "round-robin", "--partitioner", "murmur2:pin=key@9"]
    yield (
        "where, undecided",
        [keyway.json("where", "key", "--partitions", 4, *undecided, status=None)],
    )
    yield "partitioners", [keyway.json("partitioners")]
    yield "check", [keyway.json("check", "murmur2")]
    yield "check, keys ignored", [keyway.json("check", "round-robin")]

"""`plan -b` on real topics and groups."""

import json
import threading
import time
from collections import Counter

import pytest
from confluent_kafka import Consumer, TopicPartition
from support.broker import wait_until


@pytest.fixture
def plan(keyway, kafka):
    def run(topic, *flags, **options):
        return keyway(
            "plan", "-b", kafka.bootstrap, "-t", topic, "--watch", "1s", *flags, **options
        )

    run.json = lambda topic, *flags: keyway.json(
        "plan", "-b", kafka.bootstrap, "-t", topic, "--watch", "1s", *flags
    )
    return run


def keyed_topic(kafka, keys, partitioner="murmur2_random", **more):
    topic = kafka.create_topic(4)
    records = [{"key": key, "value": "v", "partition": -1, **more} for key in keys]
    kafka.write(topic, records, kafka.producer(partitioner=partitioner))
    return topic


def sizes(kafka, topic):
    counts = Counter(record.partition for record in kafka.read(topic))
    return [counts[partition] for partition in range(4)]


EVEN = [f"user-{n}" for n in range(4000)]


def test_a_hot_key(kafka, plan):
    topic = keyed_topic(kafka, EVEN + ["<whale>"] * 4000)
    (home,) = {record.partition for record in kafka.read(topic) if record.key == b"<whale>"}
    kafka.commit(f"{topic}-well", topic, sizes(kafka, topic))
    result = plan.json(topic)
    live = result["live"]
    assert [(each["cause"], each["partitions"]) for each in live["findings"]] == [
        ("hot_key", [home])
    ]
    assert live["partitions"][home]["top_keys"][0] == {"key": "<whale>", "records": 4000}
    assert [each["records"] for each in live["partitions"]] == sizes(kafka, topic)
    assert result["results"][0]["records_per_partition"] == sizes(kafka, topic)
    assert f'Diagnosis: the key "<whale>" is hot, on partition {home}.' in plan(topic).stdout


def test_a_stopped_consumer(kafka, plan, tmp_path):
    topic = keyed_topic(kafka, EVEN)
    ends = sizes(kafka, topic)
    kafka.commit(f"{topic}-<b>", topic, [ends[0], 100, ends[2], 0])
    live = plan.json(topic, "--html", tmp_path / "plan.html")["live"]
    assert (live["cause"], live["findings"][0]["partitions"]) == ("stuck_consumer", [1, 3])
    (group,) = live["groups"]
    assert group["members"] == []
    assert [each["lag"] for each in group["partitions"]] == [0, ends[1] - 100, 0, ends[3]]
    page = (tmp_path / "plan.html").read_text()
    assert f"group {topic}-&#60;b&#62; has stopped: it has no members" in page
    assert kafka.committed(f"{topic}-<b>", topic) == [ends[0], 100, ends[2], 0]


def test_neither_though_the_last_offset_is_a_marker(kafka, plan):
    topic = kafka.create_topic(4)
    producer = kafka.producer(transactional_id=topic, partitioner="murmur2_random")
    producer.init_transactions(60)
    producer.begin_transaction()
    kafka.write(topic, [{"key": key, "value": "v", "partition": -1} for key in EVEN], producer)
    producer.commit_transaction(60)
    wait_until(lambda: sum(sizes(kafka, topic)) == len(EVEN))
    kafka.commit(f"{topic}-well", topic, sizes(kafka, topic))
    result = plan.json(topic)
    assert (result["live"]["cause"], result["live"]["findings"]) == ("none", [])
    assert result["live"]["groups"][0]["lag"] == 4
    assert result["notes"] == []
    assert "Diagnosis: nothing is wrong." in plan(topic).stdout


def test_a_live_member_stuck_on_one_partition_while_records_flow(kafka, plan):
    topic = keyed_topic(kafka, EVEN)
    ends = sizes(kafka, topic)
    kafka.commit(topic, topic, [ends[0], ends[1], 5, ends[3]])
    config = {"group.id": topic, "client.id": "worker", "auto.commit.interval.ms": 50}
    consumer = Consumer({"bootstrap.servers": kafka.bootstrap, **config})

    def pause_one(_, partitions):
        consumer.assign(partitions)
        consumer.pause([TopicPartition(topic, 2)])

    consumer.subscribe([topic], on_assign=pause_one)
    producer = kafka.producer(partitioner="murmur2_random")
    stop = threading.Event()
    sent = []

    def work():
        while not stop.is_set():
            producer.produce(topic, "v", f"later-{len(sent)}")
            sent.append(time.monotonic())
            consumer.consume(100, 0.005)

    thread = threading.Thread(target=work)
    thread.start()
    try:
        wait_until(lambda: kafka.committed(topic, topic)[0] > ends[0])
        result = plan.json(topic, "--to", 8)
    finally:
        stop.set()
        thread.join()
        consumer.close()
    live = result["live"]
    assert [(each["cause"], each["partitions"]) for each in live["findings"]] == [
        ("stuck_consumer", [2])
    ]
    assert live["groups"][0]["members"] == ["worker/127.0.0.1"]
    assert {each["owner"] for each in live["groups"][0]["partitions"]} == {0}
    assert {each["leader"] for each in live["partitions"]} == {1}
    assert 0 < live["rate"] * live["watched_seconds"] < len(sent)
    planned = result["results"][1]["groups"][0]
    assert (planned["name"], planned["consumers"], planned["assignor"]) == (topic, 1, "range")


def test_a_member_that_never_committed_is_listed(kafka, plan):
    topic = keyed_topic(kafka, EVEN)
    consumer = Consumer({"bootstrap.servers": kafka.bootstrap, "group.id": topic})
    consumer.subscribe([topic])
    wait_until(lambda: consumer.poll(0.05) or consumer.assignment())
    live = plan.json(topic)["live"]
    consumer.close()
    assert (live["cause"], live["groups"][0]["name"]) == ("unknown_lag", topic)


def test_a_sample_covers_the_same_time_on_every_partition(kafka, plan):
    topic = kafka.create_topic(4)
    now = int(time.time() * 1000)
    # One record a second for an hour. In the last half, partition 3 gets seven in ten.
    homes = [n % 4 if n < 1800 or n % 10 < 4 else 3 for n in range(3600)]
    kafka.write(
        topic,
        [
            {"key": str(n), "partition": home, "timestamp": now - 1000 * (3600 - n)}
            for n, home in enumerate(homes)
        ],
    )
    sampled = [each["records"] for each in plan.json(topic, "--sample", 1000)["live"]["partitions"]]
    assert 990 <= sum(sampled) <= 1000 and 680 <= sampled[3] <= 720
    assert plan.json(topic, "--sample", 1)["records"] == 1
    assert 880 <= plan.json(topic, "--since", "15m")["records"] <= 900
    whole = plan.json(topic, "--all")
    assert whole["records"] == 3600 and whole["live"]["sample_is_whole"]


def test_registry_keys_are_hashed_as_bytes_and_shown_decoded(kafka, plan, registry):
    registry.add(7, {"type": "record", "name": "K", "fields": [{"name": "id", "type": "long"}]})
    topic = keyed_topic(
        kafka, [b"\0\0\0\0\x07" + bytes([2 * (n % 60)]) for n in [21] * 900 + [*range(600)]]
    )
    result = plan.json(topic, "--schema-registry", registry.url)
    assert result["hottest_keys"][0]["decoded"] == {"id": 21}
    assert result["results"][0]["records_per_partition"] == sizes(kafka, topic)
    assert 'the key {"id":21} is hot, on partition' in result["live"]["text"]


def test_it_starts_from_the_partitioner_that_wrote_the_topic(kafka, plan):
    topic = keyed_topic(kafka, EVEN, partitioner="consistent_random")
    for flags in ([], ["--partitioner", "xxh3"]):
        done = plan(topic, *flags, "--json")
        assert json.loads(done.stdout)["current_partitioner"] == "crc32"
        assert "starting from crc32" in done.stderr
    assert "placed by crc32" in plan(topic, "--from-partitioner", "murmur2").stderr
    assert plan(topic, "--partitioner", "crc32").stderr == ""


def test_refusals(keyway, kafka, plan):
    topic = kafka.create_topic(4)
    for flags, cause in [
        ([], "has no record to plan on"),
        (["--partitions", 5], "the topic has 4 partitions"),
        (["--to", 3], "cannot shrink"),
        (["keys.txt"], "not both"),
        (["--all", "--since", "1h"], "only one of"),
        (["--since", "15"], "an age such as 15m"),
    ]:
        assert cause in plan(topic, *flags, status=2).stderr
    assert "give -t" in keyway("plan", "-b", kafka.bootstrap, status=2).stderr

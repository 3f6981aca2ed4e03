"""A drain that changes the partitioner and adds no partition."""

import json

from support.copying import java_home, librdkafka_home
from support.growing import await_message, keyed

TO_CRC32 = ["--drain", "--partitioner", "crc32"]


def test_waits_for_the_groups_and_records_nothing(kafka, grow, topic):
    kafka.commit(topic, topic, [10] * 12)
    keys = [f"key-{number}".encode() for number in range(1000)]
    for count in ([], ["--to", 12]):
        plan = grow.json(topic, *TO_CRC32, *count)
        assert plan["moved_keys"] == sum(java_home(k, 12) != librdkafka_home(k, 12) for k in keys)
        assert (plan["from"], plan["to"], plan["drained_at"]) == (12, 12, None)
    assert "not confirmed" in grow(topic, *TO_CRC32, "--execute", status=1).stderr

    running = grow.start(topic, *TO_CRC32, "--execute", "--yes", "--json")
    await_message(running, "to commit every record")
    kafka.commit(topic, topic, kafka.ends(topic))
    done = json.loads(running.communicate(timeout=60)[0])
    assert running.returncode == 0 and done["drained_at"] > 0
    assert done["config"]["librdkafka"] == ["partitioner=consistent_random"]
    assert (kafka.ends(grow.state_topic), kafka.topics()[topic]) == ([0], 12)


def test_a_finished_growth_and_a_later_change_are_told_apart(kafka, grow, topic):
    growth = ["--to", 16, "--partitioner", "murmur2", "--drain", "--execute", "--yes"]
    grow(topic, *growth)
    recorded = kafka.ends(grow.state_topic)
    assert grow.json(topic, *growth)["phase"] == "sealed"
    pinned = ["--to", 16, "--partitioner", "murmur2:pin=key-1@15", "--drain", "--execute", "--yes"]
    assert grow.json(topic, *pinned)["drained_at"] > 0
    assert kafka.ends(grow.state_topic) == recorded


def test_refusals_name_the_way_that_fits(kafka, keyway, grow, topic):
    compacted = kafka.create_topic(3, config={"cleanup.policy": "compact"})
    kafka.write(compacted, keyed(100))
    for count in ([], ["--to", 6]):
        refusal = grow(compacted, *TO_CRC32, *count, "--execute", "--yes", status=1).stderr
        assert "keyway repartition" in refusal
    for count, way in ((8, "keyway repartition"), (12, "add --drain")):
        assert way in grow(topic, "--to", count, "--partitioner", "crc32", status=2).stderr

    kafka.write(topic, keyed(1000), kafka.producer(partitioner="consistent"))
    kafka.write(topic, keyed(1000), kafka.producer(partitioner="murmur2_random"))
    kafka.write(topic, keyed(1000), kafka.producer(partitioner="consistent"))
    for command in ("plan", "survey"):
        text = keyway(command, "-b", kafka.bootstrap, "-t", topic, "--watch", "50ms").stdout
        assert all(way in " ".join(text.split()) for way in ("grow --drain", "keyway repartition"))

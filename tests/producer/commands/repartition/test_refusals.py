"""What stops a copy. None of it may end with exit status 0."""

import json

import pytest
from confluent_kafka.admin import AclOperation, ResourceType
from support.broker import wait_until
from support.copying import Copy, numbered_records
from support.secured import PASSWORD, SecuredBroker

FETCHERS = ["direct", "librdkafka"]


def half_copied(copy):
    topic = copy.topic(1, numbered_records(2000, size=100))
    first = copy.start(topic, 2, "--rate", "16KiB")
    wait_until(lambda: copy.offsets_written(topic) > 150)
    first.terminate()
    first.wait()
    return topic


def test_bad_flags_name_the_cause(copy):
    topic = copy.topic(2)
    for name, count, flags, cause in [
        ("absent", 4, [], "there is no topic absent"),
        (topic, 0, [], "--partitions"),
        (topic, 10_001, [], "--partitions"),
        (topic, 4, ["--into", topic], "give a new name"),
        (topic, 4, ["--into", "a b"], "letters, digits"),
        (topic, 4, ["--progress-topic", "_keyway-growth"], "give a new name"),
        (topic, 4, ["--partitioner", "round-robin"], "hashes keys"),
        (topic, 4, ["--partitioner", "murmur2:pin=a@9"], "partition 9"),
        (topic, 4, ["--rate", "fast"], "--rate"),
    ]:
        assert cause in copy(name, count, "--execute", *flags, status=2).stderr


def test_refuses_a_target_with_other_records_or_another_count(kafka, copy):
    topic, used = copy.topic(2, numbered_records(9)), copy.topic(4, numbered_records(1))
    before = kafka.topics()
    assert "holds other records" in copy.refusal(topic, 4, "--into", used)
    assert kafka.topics() == before
    assert "has 3 partitions" in copy.refusal(topic, 4, "--into", copy.topic(3))
    assert "not the progress" in copy.refusal(topic, 4, "--progress-topic", copy.topic(1, ["x"]))

    copy.execute(topic, 4)
    taken = ["--into", f"{topic}-other", "--progress-topic", f"_keyway-copy-{topic}-copy"]
    assert "its own --progress-topic" in copy.refusal(topic, 4, *taken)

    for is_running in (False, True):
        topic = half_copied(copy)
        before = copy.offsets_written(topic)
        running = is_running and copy.start(topic, 2, "--rate", "64KiB")
        wait_until(lambda t=topic, b=before, r=running: not r or copy.offsets_written(t) > b)
        kafka.write(f"{topic}-copy", ["a stranger"])
        assert not running or running.wait(60) == 1 and "other records" in running.stderr.read()
        assert "other records" in copy.refusal(topic, 2)


def test_notices_what_happened_to_either_topic_between_runs(kafka, copy):
    kafka.delete_before(topic := half_copied(copy), 1500)
    assert "retention has overtaken the copy" in copy.refusal(topic, 2)

    kafka.delete_before(f"{(topic := half_copied(copy))}-copy", 5)
    assert "the copy is damaged" in copy.refusal(topic, 2)

    kafka.admin.delete_topics([topic := half_copied(copy)])[topic].result(30)
    wait_until(lambda: topic not in kafka.topics())
    kafka.create_topic(1, topic)
    copy.write(topic, numbered_records(3000))
    assert "deleted and recreated" in copy.refusal(topic, 2)

    progress = f"_keyway-copy-{(topic := half_copied(copy))}-copy"
    state = json.loads([each for each in kafka.read(progress) if each.key == b"state"][-1].value)
    assert state["version"] == 1
    kafka.write(progress, [{"key": "state", "value": json.dumps(state | {"version": 2})}])
    assert "needs a later keyway" in copy.refusal(topic, 2)


def test_stops_when_retention_overtakes_a_running_copy(kafka, copy):
    topic = copy.topic(1, numbered_records(8000, size=1000))
    running = copy.start(topic, 2, "--rate", "1MiB")
    wait_until(lambda: copy.offsets_written(topic) > 0)
    kafka.delete_before(topic, 7900)
    assert running.wait(60) == 1 and "retention has overtaken" in running.stderr.read()


def test_stops_at_a_damaged_batch_a_live_source_and_an_open_transaction(kafka, copy):
    assert "checksum is wrong" in copy.refusal(kafka.damaged_topic(), 2)

    topic = copy.topic(2, numbered_records(10))
    running = copy.start(topic, 3, "--watch", "20s", "--rate", "1KiB")
    wait_until(lambda: copy.write(topic, numbered_records(5)) or running.poll() is not None)
    assert running.returncode == 1 and "still arriving" in running.stderr.read()

    holder = kafka.producer(transactional_id=topic)
    holder.init_transactions(60)
    holder.begin_transaction()
    kafka.write(topic, ["pending"], holder)
    assert "an open transaction" in copy.refusal(topic, 3)
    holder.abort_transaction(60)
    copy.execute(topic, 3)
    copy.require_same_histories(topic, 3)


@pytest.mark.parametrize("fetcher", ["direct", pytest.param("librdkafka", marks=pytest.mark.long)])
def test_a_record_that_is_too_large_is_named_and_the_remedy_works(kafka, copy, fetcher):
    large = {"key": "large", "value": bytes(range(256)) * 200, "partition": 0}
    topic = copy.topic(1, [*numbered_records(7), large, *numbered_records(3000)])
    kafka.create_topic(2, f"{topic}-copy", {"max.message.bytes": "20000"})
    flags = ["--fetcher", fetcher, "-X", "compression.type=none"]
    assert "offset 7 of partition 0" in copy.refusal(topic, 2, *flags)
    kafka.configure("topic", f"{topic}-copy", {"max.message.bytes": "60000"})
    copy.execute(topic, 2, *flags)
    copy.require_same_histories(topic, 2)


def test_a_denied_write_names_the_permission(tmp_path, keyway, request):
    broker = SecuredBroker(tmp_path)
    request.addfinalizer(broker.kill)
    copy = Copy(broker, keyway)
    topic = copy.topic(2, numbered_records(100))
    target, progress = f"{topic}-copy", f"_keyway-copy-{topic}-copy"
    may = AclOperation
    broker.allow(("alice", ResourceType.TRANSACTIONAL_ID, progress, may.DESCRIBE))
    for name, operations in (
        (topic, [may.READ, may.DESCRIBE_CONFIGS]),
        (target, [may.CREATE, may.READ, may.ALTER_CONFIGS]),
        (progress, [may.CREATE, may.READ, may.WRITE]),
    ):
        broker.allow(*(("alice", ResourceType.TOPIC, name, each) for each in operations))
    login = broker.login_of_alice()
    for cause, grant in (
        ("Write permission on the transactional id", (ResourceType.TRANSACTIONAL_ID, progress)),
        ("Write permission on that topic", (ResourceType.TOPIC, target)),
    ):
        for fetcher in FETCHERS:
            refusal = copy.refusal(topic, 3, *login, "--fetcher", fetcher)
            assert cause in refusal and PASSWORD not in refusal
        broker.allow(("alice", *grant, may.WRITE))
    copy.execute(topic, 3, *login)
    copy.require_same_histories(topic, 3)

"""Growths that the release recorded are shown, and carried on, by today's `grow`."""

import pytest
from support.growing import SHORT_WAITS

from compatibility import released
from compatibility.stored_state import ELASTIC, growing_topic, status_of

GROWTHS = released("growths")
EXECUTE = [*ELASTIC, "--execute", "--yes"]


def restore(kafka, grow, name):
    """Returns a topic as the release left it, once today's status agrees with the release's."""
    topic, status = growing_topic(kafka), GROWTHS[name]["status"]
    grow.record(topic, *GROWTHS[name]["records"])
    if status["partitions"] > 4:
        kafka.add_partitions(topic, status["partitions"])
    today = status_of(grow, topic)
    # The release listed no groups once a growth had ended. Listing them is an addition.
    assert {name: [] if status[name] == [] else today[name] for name in today} == status
    return topic


def last_record(kafka, grow):
    return dict(
        each.split("=", 1) for each in kafka.read(grow.state_topic)[-1].value.decode().split()
    )


@pytest.mark.parametrize("name", ["sealed", "drained"])
def test_a_sealed_growth_opens_at_its_barrier(kafka, grow, name):
    topic = restore(kafka, grow, name)
    kafka.commit(topic, topic, GROWTHS[name]["status"]["barrier"])
    assert status_of(grow, topic)["open"] == [True]
    assert grow.json(topic, "--status", "--partitioner", "elastic")["stragglers"]["records"] == 0


@pytest.mark.parametrize("name", ["aborted", "released"])
def test_an_ended_growth_stays_ended(kafka, grow, name):
    assert grow.json(restore(kafka, grow, name), "--status")["phase"] == name


def test_a_pending_growth_that_missed_its_time_is_carried_through(kafka, grow):
    topic = restore(kafka, grow, "pending")
    ends = kafka.ends(topic)
    status = grow.json(topic, *EXECUTE, "--hold-until", grow.time_in(8), *SHORT_WAITS)
    assert (status["phase"], status["barrier"], kafka.topics()[topic]) == ("sealed", ends, 6)


def test_a_growth_that_waits_for_another_tool_is_aborted(kafka, grow):
    topic = restore(kafka, grow, "adding")
    assert grow.json(topic, "--abort")["phase"] == "aborted"
    assert last_record(kafka, grow)["external"] == "1"


def test_a_growth_that_was_killed_before_its_seal_is_sealed_on_its_recorded_terms(kafka, grow):
    topic = restore(kafka, grow, "added")
    before = last_record(kafka, grow)
    grow(topic, *EXECUTE)
    assert status_of(grow, topic) == GROWTHS["sealed"]["status"]
    after = last_record(kafka, grow)
    assert {name for name in before if after.get(name) != before[name]} == {"follows", "phase"}

"""Checkpoints that the release wrote are resumed by today's scan."""

import hashlib
import json

import pytest

from compatibility import released
from compatibility.stored_state import (
    COUNTS,
    RECORDS_PER_PARTITION,
    SEARCH,
    places_in,
    scan_words,
    scanned_topic,
)

CHECKPOINTS = released("checkpoints")


@pytest.fixture(scope="module")
def cluster_id(kafka):
    scanned_topic(kafka)
    return kafka.admin.list_topics(timeout=30).cluster_id


def restore(name, cluster_id, directory):
    """The file is as it was written, except for the cluster's id, which each broker has anew."""
    text = CHECKPOINTS[name]["file"]
    (directory / name).write_text(text.replace(json.loads(text)["cluster"], cluster_id))
    return directory / name


def test_an_interrupted_scan_finishes_with_each_match_printed_once(
    keyway, kafka, cluster_id, tmp_path
):
    path = restore("interrupted", cluster_id, tmp_path)
    stored = json.loads(path.read_text())
    earlier = [
        (partition, offset)
        for partition, first, last in CHECKPOINTS["interrupted"]["printed"]
        for offset in range(first, last + 1, 2)
    ]
    later = places_in(keyway(*scan_words(kafka, path, *SEARCH)).stdout.splitlines())
    matches = [(p, offset) for p in (0, 1) for offset in range(0, RECORDS_PER_PARTITION, 2)]
    assert earlier and later and sorted(earlier + later) == matches
    finished = json.loads(path.read_text())
    assert (finished["read"], finished["matched"]) == (2 * RECORDS_PER_PARTITION, len(matches))
    assert (finished["undecodable"], finished["unread"]) == (1, [])
    assert finished["first_undecodable"] == stored["first_undecodable"]


@pytest.mark.parametrize("name", COUNTS)
def test_a_checkpoint_is_recognised_as_that_of_its_search(
    keyway, kafka, cluster_id, tmp_path, name
):
    words = scan_words(kafka, restore(name, cluster_id, tmp_path), "--count", *COUNTS[name])
    keyway(*words, "--contains", "another search", status=2)
    assert int(keyway(*words).stdout) == CHECKPOINTS[name]["count"] > 0


def test_a_version_1_checkpoint_opens(kafka, scan, tmp_path):
    """Written out by hand, as the format's documentation has it. Never change this one."""
    topic = kafka.create_topic(1)
    kafka.write(topic, [json.dumps({"user": {"id": id}}) for id in (7, 7, 7, 7, 8, 9, 7)])
    stored = {
        "format": "keyway-scan-checkpoint",
        "version": 1,
        "cluster": kafka.admin.list_topics(timeout=30).cluster_id,
        "topic": topic,
        "search": hashlib.sha256(b"7:--match9:user.id=76:--from1:07:--count").hexdigest(),
        "read": 100,
        "matched": 40,
        "undecodable": 1,
        "first_undecodable": {"partition": 0, "offset": 0, "cause": "as before"},
        "fields": [2],
        "unread": [[0, 1, 2], [0, 4, 6]],
    }
    path = tmp_path / "progress.json"
    path.write_text(json.dumps(stored))
    done = scan.run(topic, "--count", "--from", 0, "--match", "user.id=7", "--checkpoint", path)
    assert done.stdout == "41\n"
    assert "103 records read" in done.stderr and "as before" in done.stderr

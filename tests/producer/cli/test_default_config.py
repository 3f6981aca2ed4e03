"""KEYWAY_CONFIG stands in for -F, but only for a command that uses a real cluster anyway."""

import os

import pytest

KEYS = ["gen:uuid:records=50", "--partitions", 3]


def naming(path):
    return os.environ | {"KEYWAY_CONFIG": str(path)}


@pytest.fixture
def config(kafka, key_file):
    return key_file(f"bootstrap.servers={kafka.bootstrap}\n", "client.properties")


@pytest.mark.parametrize(
    "words", [["scan"], ["audit"], ["plan", "--watch", "100ms"], ["grow", "--status"]], ids=str
)
def test_a_command_that_needs_a_cluster_reads_the_file_and_says_so(keyway, topic, config, words):
    assert "-b" in keyway(*words, "-t", topic, status=2).stderr
    done = keyway(*words, "-t", topic, env=naming(config))
    assert f"reading {config}, which KEYWAY_CONFIG names" in done.stderr


@pytest.mark.parametrize(
    "words",
    [
        ["produce", *KEYS, "-t", "from-the-default"],
        ["rehearse", *KEYS, "--to", 4],
        ["plan", *KEYS, "-t", "from-the-default"],
    ],
    ids=lambda words: words[0],
)
def test_no_command_is_turned_onto_a_real_cluster(keyway, kafka, config, words):
    before = kafka.topics()
    assert "KEYWAY_CONFIG" not in keyway(*words, env=naming(config)).stderr
    assert kafka.topics() == before
    keyway(*words, env=naming("absent.properties"))


def test_a_broker_on_the_command_line_takes_the_other_settings_from_the_file(
    keyway, kafka, key_file
):
    words = ["produce", *KEYS, "-t", kafka.create_topic(3), "-b", kafka.bootstrap]
    done = keyway(*words, env=naming(key_file("ssl.nonsense=1\n")), status=2)
    assert "ssl.nonsense" in done.stderr


def test_a_file_on_the_command_line_replaces_the_default(keyway, topic, config):
    assert len(keyway("scan", "-t", topic, "-F", config, env=naming("absent")).stdout) > 0
    done = keyway("scan", "-t", topic, env=naming("absent"), status=2)
    assert "KEYWAY_CONFIG" in done.stderr and "absent: No such file" in done.stderr

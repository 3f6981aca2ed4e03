"""--client prints the config of the named clients. tests/cluster runs real ones with it."""

import ast

import pytest

PLAN = ["plan", "gen:uuid:records=500", "--partitions", 12, "-t", "orders"]
PORTS = ["franz-go", "sarama", "kafka-go", "kafkajs", "kafka-python", "aiokafka"]


def configs(keyway, spec, *clients):
    change = ["--from-partitioner", "hash:function=xxh32", "--partitioner", spec]
    return keyway.json(*PLAN, *change, "--client", ",".join(clients))["recommendation"]["config"]


def test_a_port_gets_the_properties_of_the_library_without_its_path(keyway):
    config = configs(keyway, "elastic:function=crc32,delimiter=/", "java", "librdkafka", *PORTS)
    lines = {name: each["lines"] for name, each in config["clients"].items()}
    assert lines.pop("java") == config["java"]
    assert lines.pop("librdkafka") == config["librdkafka"]
    assert lines == dict.fromkeys(PORTS, config["librdkafka"][1:])
    assert "keyway.topic.orders.base=12" in lines["sarama"]


@pytest.mark.parametrize(
    "spec,client,lines",
    [
        ("murmur2", "franz-go", []),
        ("murmur2", "kafka-go", ["Balancer: kafka.Murmur2Balancer{}"]),
        ("fnv1a", "sarama", []),
        ("crc32", "kafkajs", ["keyway.topic.orders.function=crc32"]),
        ("xxh3", "kafkajs", None),
        ("elastic:pin=vip@3", "aiokafka", None),
    ],
)
def test_a_clients_own_setting_is_preferred_and_what_it_lacks_is_said(keyway, spec, client, lines):
    config = configs(keyway, spec, client)["clients"][client]
    assert config["lines"] == lines
    assert configs(keyway, spec, client)["cautions"] == []
    assert ("cannot run" in config["note"]) == (lines is None)


def test_the_text_has_only_the_named_client(keyway):
    text = keyway(*PLAN, "--to", 16, "--partitioner", "elastic", "--client", "kafkajs").stdout
    assert "# kafkajs" in text and "createPartitioner" in text
    assert "plugin.library.paths" not in text
    entries = "".join(line for line in text.splitlines() if '"keyway.' in line)
    options = {"keyway.topic.orders.base": "12", "keyway.topic.orders.function": "murmur2"}
    assert ast.literal_eval(f"{{{entries}}}") == options
    assert "did you mean sarama?" in keyway(*PLAN, "--client", "sarma", status=2).stderr


def test_audit_says_how_a_client_joins_the_topics_writers(keyway, kafka, topic):
    text = keyway("audit", "-b", kafka.bootstrap, "-t", topic, "--client", "kafka-go").stdout
    assert "Balancer: kafka.Murmur2Balancer{}" in text


def test_grow_refuses_a_partitioner_that_a_named_client_cannot_run(kafka, grow, topic):
    flags = ["--to", 16, "--partitioner", "elastic:pin=key-7@15", "--client", "sarama"]
    executing = ["--execute", "--yes", "--hold-until", grow.time_in(3600)]
    for more in [[], executing]:
        assert "--client sarama" in grow(topic, *flags, *more, status=2).stderr
    assert kafka.topics()[topic] == 12
    assert kafka.ends(grow.state_topic) == [0]

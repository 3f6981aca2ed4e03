"""Which consumers the agent gates, leaves alone and refuses."""

import re
import shutil
import zipfile

import pytest
from gates.java.consumer_command import AGENT, java, java_with
from package.commands import run
from support.consumers import JAVA

PACKAGE = "org.apache.kafka.clients.consumer"
LOGGING = [JAVA / "clients/common/slf4j-api-1.7.36.jar", JAVA / "clients/logging/*"]


@pytest.fixture
def construct(kafka):
    def outcome(jvm, *config, name=f"{PACKAGE}.KafkaConsumer"):
        text = name.partition(".clients.")[0] + ".common.serialization.StringDeserializer"
        usual = [f"bootstrap.servers={kafka.bootstrap}", "group.id=unused"]
        usual += [f"key.deserializer={text}", f"value.deserializer={text}"]
        return run(*jvm, "Construct", name, *usual, *config).strip()

    return outcome


def with_altered_client(directory, alter):
    """Returns a JVM whose kafka-clients has had `alter` applied to each name and file."""
    java()
    altered = directory / "altered.jar"
    with (
        zipfile.ZipFile(next((JAVA / "clients" / "4").iterdir())) as old,
        zipfile.ZipFile(altered, "w") as new,
    ):
        for name in old.namelist():
            new.writestr(alter(name.encode()).decode(), alter(old.read(name)))
    return java_with([altered, *LOGGING], AGENT)


def test_it_gates_only_a_consumer_that_asks(construct):
    asks = [[], ["keyway.gate=false"], ["keyway.gate= TRUE"], ["keyway.gate=yes"]]
    *outcomes, typo = (construct(java(AGENT), *config) for config in asks)
    assert outcomes == ["plain", "plain", "gated"] and "set it to true or false" in typo


def test_it_needs_no_other_jar_and_reaches_into_another_class_loader(construct, tmp_path):
    java()
    shutil.copy(JAVA / "programs" / "Isolated.class", tmp_path)
    inner = [JAVA / "programs", *(JAVA / "clients/4").iterdir(), LOGGING[0]]
    jvm = ["java", AGENT, "-cp", tmp_path, "Isolated", ":".join(map(str, inner))]
    assert construct(jvm, "keyway.gate=true") == "gated"


def test_it_brings_no_class_that_could_clash_and_has_asms_licence():
    java()
    with zipfile.ZipFile(JAVA / "keyway-agent.jar") as jar:
        classes = [name for name in jar.namelist() if name.endswith(".class")]
        assert b"Redistributions in binary form" in jar.read("META-INF/LICENSE-asm.txt")
    assert all(name.startswith(("io/keyway/agent/", "gate/io/keyway/")) for name in classes)


def test_a_shaded_client_is_refused_only_if_it_asks(construct, tmp_path):
    def shade(content):
        return re.sub(rb"org([./])apache([./])kafka", rb"org\1shaded\2kafka", content)

    jvm, name = (
        with_altered_client(tmp_path, shade),
        "org.shaded.kafka.clients.consumer.KafkaConsumer",
    )
    assert construct(jvm, name=name) == "plain"
    assert "is a shaded copy" in construct(jvm, "keyway.gate=true", name=name)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b"version=4.1.1", b"version=5.0.0", "version 5.0.0, not 3.x or 4.x"),
        (b"enforceRebalance", b"pollForManyBatch", "has [pollForManyBatch]: upgrade keyway"),
    ],
)
def test_a_client_of_the_future_is_refused_only_if_it_asks(construct, tmp_path, old, new, cause):
    jvm = with_altered_client(tmp_path, lambda content: content.replace(old, new))
    assert construct(jvm) == "plain"
    assert cause in construct(jvm, "keyway.gate=true")


@pytest.mark.long
def test_an_old_client_is_refused_only_if_it_asks(construct):
    jvm = java(AGENT, major="2.8.2")
    assert construct(jvm) == "plain"
    assert "version 2.8.2, not 3.x or 4.x" in construct(jvm, "keyway.gate=true")


def test_it_refuses_a_share_consumer_and_a_connect_workers_own(construct):
    shared = construct(java(AGENT), "keyway.gate=true", name=f"{PACKAGE}.KafkaShareConsumer")
    assert "a share consumer keeps no order" in shared
    worker = construct(java(AGENT), "keyway.gate=true", "config.storage.topic=configs")
    assert "consumer.keyway.gate=true" in worker

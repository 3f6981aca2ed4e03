"""The snippets of docs/gates-java.md, each on a topic whose gate is shut and then opens."""

import re
import shlex
import subprocess
import time

import pytest
from gates.grown import Grown
from gates.java.consumer_command import kafka_tool, spring
from package.commands import documented, run
from support.broker import Broker, wait_until
from support.consumers import JAVA

PAGE = "gates-java.md"
PROGRAM = """
import io.keyway.*;
import io.keyway.spring.KeywayGate;
import java.time.Duration;
import java.util.*;
import org.apache.kafka.clients.consumer.*;
import org.springframework.context.annotation.*;
import org.springframework.kafka.core.*;
import org.springframework.kafka.listener.*;

public class Manual {
  static Map<String, Object> config = new HashMap<>();
  boolean running = true;
  void process(ConsumerRecord<String, String> record) { System.out.println(record.value()); }
  public static void main(String[] words) {
    for (String each : words) config.put(each.split("=")[0], each.split("=")[1]);
    new Manual().run();
  }
  MEMBERS
}
"""
CONTAINER = """
  void run() {
    var properties = new ContainerProperties("orders");
    properties.setMessageListener((MessageListener<String, String>) this::process);
    new KafkaMessageListenerContainer<>(consumerFactory(), properties).start();
  }
"""


@pytest.fixture(scope="module")
def broker(tmp_path_factory):
    """The snippets name their topic and use the usual state topic, so they share no broker."""
    own = Broker(tmp_path_factory.mktemp("manual"))
    own.create_topic(1, "_keyway-growth")
    yield own
    own.kill()


def java_snippet(directory, broker, members):
    *jvm, path = spring(4)
    (directory / "Manual.java").write_text(PROGRAM.replace("MEMBERS", members))
    run("javac", "-proc:none", "-cp", path, directory / "Manual.java")
    text = "org.apache.kafka.common.serialization.StringDeserializer"
    config = [
        f"key.deserializer={text}",
        f"value.deserializer={text}",
        "auto.offset.reset=earliest",
    ]
    config += [f"bootstrap.servers={broker.bootstrap}", f"group.id={directory.name}"]
    return [*jvm, f"{directory}:{path}", "Manual", *config, "auto.commit.interval.ms=200"]


def tool_with_the_manuals_flag():
    _, assignment = shlex.split(documented("sh", "KAFKA_OPTS", PAGE))
    return kafka_tool(assignment.removeprefix("KAFKA_OPTS=").replace("/opt/keyway", str(JAVA)))


def console(_, broker):
    snippet = documented("sh", "console-consumer", PAGE).replace("broker:9092", broker.bootstrap)
    flags = [*shlex.split(snippet.replace("\\\n", ""))[1:], "--from-beginning"]
    return [
        *tool_with_the_manuals_flag(),
        "org.apache.kafka.tools.consumer.ConsoleConsumer",
        *flags,
    ]


def connect(directory, broker, in_worker, in_sink):
    text = "org.apache.kafka.connect.storage.StringConverter"
    worker = [f"bootstrap.servers={broker.bootstrap}", "listeners=http://127.0.0.1:0", in_worker]
    worker += [f"key.converter={text}", f"value.converter={text}", "plugin.discovery=service_load"]
    worker += [f"offset.storage.file.filename={directory}/offsets", "offset.flush.interval.ms=500"]
    sink = [f"name={directory.name}", "connector.class=FileStreamSink", "topics=orders", in_sink]
    files = {directory / "worker.properties": worker, directory / "sink.properties": sink}
    for path, lines in files.items():
        path.write_text("\n".join(lines))
    return [*tool_with_the_manuals_flag(), "org.apache.kafka.connect.cli.ConnectStandalone", *files]


def loop_with(words):
    return f"void run() {{ {documented('java', words, PAGE)} }}"


SNIPPETS = {
    "wrapper": lambda *place: java_snippet(*place, loop_with("GatedConsumer.create")),
    "growth-gate": lambda *place: java_snippet(*place, loop_with("new GrowthGate")),
    "spring": lambda *place: java_snippet(*place, documented("java", "@Bean", PAGE) + CONTAINER),
    "console": console,
    "worker": lambda *place: connect(*place, documented("properties", "consumer.", PAGE), ""),
    "connector": lambda *place: connect(*place, "", "consumer.override.keyway.gate=true"),
}


def test_each_snippet_waits_for_the_barrier(broker, tmp_path, request):
    grown, outputs = Grown(broker, "_keyway-growth", "orders"), {}
    for name, command_of in SNIPPETS.items():
        (tmp_path / name).mkdir()
        outputs[name] = tmp_path / name / "output"
        with outputs[name].open("w") as output:
            command = command_of(tmp_path / name, broker)
            request.addfinalizer(subprocess.Popen(command, stdout=output, stderr=output).kill)

    def have_read(values):
        read = [re.findall(r"^\d$", each.read_text(), re.MULTILINE) for each in outputs.values()]
        return read == [list(values)] * len(outputs)

    def logs():
        return {name: path.read_text()[-1500:] for name, path in outputs.items()}

    wait_until(lambda: have_read("12"), 180, logs)
    time.sleep(1.5)
    assert have_read("12")
    grown.seal()
    wait_until(lambda: have_read("1234"), 60, logs)

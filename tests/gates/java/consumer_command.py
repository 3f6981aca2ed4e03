"""Starts the consumers on the JVM: plain programs, Spring Boot, Connect and the console."""

import functools
import subprocess

from support import BUILD, ROOT
from support.consumers import JAVA, java_command
from support.tools import build_java_programs

AGENT = f"-javaagent:{JAVA / 'keyway-agent.jar'}"
BOOT = {3: "3.5.16", 4: "4.2.0"}


@functools.cache
def build(*arguments):
    build_java_programs()
    subprocess.run([ROOT / "scripts" / "java.sh", *arguments], check=True)


def java(*flags, major=4):
    """`major` may also be any whole version of kafka-clients, such as "3.0.2"."""
    build_java_programs()
    if major not in (3, 4):
        build("client", major)
    return ["java", *flags, *java_command(major)[1:]]


def java_with(folders, *flags):
    """Has the tests' programs and these folders on its class path, and none of keyway's jars."""
    *jvm, _ = java(*flags)
    return [*jvm, ":".join(map(str, [JAVA / "programs", *folders]))]


def spring(major, *flags):
    build("spring", BOOT[major])
    application = JAVA / "spring" / BOOT[major]
    return java_with(
        [application, application / "libs/*", JAVA / "keyway-partitioners.jar"], *flags
    )


def kafka_tool(*flags):
    logging = f"-Dlog4j2.configurationFile={ROOT / 'scripts/kafka/log4j2.properties'}"
    return java_with([BUILD / "tools/kafka/libs/*", JAVA / "clients/connect/*"], logging, *flags)


def command_of(client, major):
    if client == "java-wrapper":
        return [*java("-Dgate=wrapper", major=major), "Traffic"]
    if client == "java-agent":
        return [*java("-Dgate=agent", AGENT, major=major), "Traffic"]
    if client == "spring":
        return [*spring(major), "listening.Listening"]
    assert client in ("connect", "console"), client
    return [*kafka_tool(f"-Dtool={client}", AGENT), "KafkaTool"]

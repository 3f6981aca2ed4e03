"""What the jar brings onto a user's class path."""

import re
import subprocess
import zipfile
from xml.etree import ElementTree

from partitioners.java.driver import JAR
from partitioners.java.specs import CLASSES


def test_it_holds_only_keyway_and_shows_only_the_partitioners_and_the_gate(built):
    with zipfile.ZipFile(JAR) as jar:
        files = [name for name in jar.namelist() if not re.search("^META-INF/|/$", name)]
    assert all(re.fullmatch(r"io/keyway/(spring/)?[\w$-]+\.class", name) for name in files)
    classes = [name.removesuffix(".class") for name in files]
    listing = subprocess.check_output(["javap", "-public", "-cp", JAR, *classes], text=True)
    public = re.findall(r"^public .*?(io\.keyway\.\S+)", listing, re.MULTILINE)
    gates = ["GrowthGate<K,", "GatedConsumer<K,", "spring.KeywayGate", "spring.ConfigRecorder<K,"]
    assert sorted(public) == sorted([*CLASSES.values(), *(f"io.keyway.{each}" for each in gates)])


def test_it_passes_on_no_dependency(built):
    with zipfile.ZipFile(JAR) as jar:
        pom = jar.read("META-INF/maven/io.keyway/keyway-partitioners/pom.xml")
    dependencies = ElementTree.fromstring(pom).findall("{*}dependencies/{*}dependency")
    scopes = {row.findtext("{*}artifactId"): row.findtext("{*}scope") for row in dependencies}
    assert scopes["kafka-clients"] == scopes["spring-kafka"] == "provided"
    assert set(scopes.values()) == {"provided", "test"}

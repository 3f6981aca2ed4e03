"""The set of files that `./dev dist` makes, and the jars among them."""

import os
import zipfile

import pytest
from package.commands import documented, make_release, run
from support import KEYWAY, ROOT


def version():
    return run(KEYWAY, "--version").split()[1]


def test_maven_installs_the_jar_by_its_own_coordinates_with_its_sources(tmp_path):
    release = make_release(tmp_path / "dist", "jars")
    # The manual's command, but into a repository of this test's.
    command = documented("sh", "install-file", "installing.md").strip()
    run("sh", "-ec", f"{command} -DlocalRepositoryPath={tmp_path}", cwd=release)
    installed = tmp_path / "io/keyway/keyway-partitioners" / version()
    assert (installed / f"keyway-partitioners-{version()}.jar").is_file()
    sources = ROOT / "partitioners/java/src/main/java"
    with zipfile.ZipFile(installed / f"keyway-partitioners-{version()}-sources.jar") as jar:
        packed = {name: jar.read(name) for name in jar.namelist() if name.endswith(".java")}
    assert packed == {str(p.relative_to(sources)): p.read_bytes() for p in sources.rglob("*.java")}


def test_a_release_replaces_the_last_one_and_nothing_else(tmp_path):
    (tmp_path / "SHA256SUMS").write_text(f"{'0' * 64}  keyway-0.0.1.tar.gz\n")
    for name in ("keyway-0.0.1.tar.gz", "notes.txt"):
        (tmp_path / name).touch()
    assert "x86_64, aarch64" in run(ROOT / "scripts/dist.sh", tmp_path, "python", "arm", status=2)
    assert len(os.listdir(tmp_path)) == 3
    wheel = f"keyway_kafka-{version()}-py3-none-any.whl"
    assert set(os.listdir(make_release(tmp_path, "python"))) == {"SHA256SUMS", "notes.txt", wheel}


@pytest.mark.long
def test_a_whole_release_has_every_file(tmp_path):
    number = version()
    expected = {
        f"keyway_{number}_amd64.deb",
        f"keyway_kafka-{number}-py3-none-any.whl",
        f"keyway-kafka-{number}.tgz",
        f"keyway-go-{number}.tar.gz",
        "keyway-agent.jar",
        "keyway-partitioners.jar",
        "keyway-partitioners-sources.jar",
    }
    for arch in ("x86_64", "aarch64"):
        expected |= {f"keyway-{number}-linux-{arch}.{end}" for end in ("tar.gz", "licenses.txt")}
        expected.add(f"keyway_kafka-{number}-py3-none-manylinux_2_28_{arch}.whl")
    assert set(os.listdir(make_release(tmp_path))) == {*expected, "SHA256SUMS"}
    checked = run("sha256sum", "--check", "SHA256SUMS", cwd=tmp_path).splitlines()
    assert set(checked) == {f"{name}: OK" for name in expected}

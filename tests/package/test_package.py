"""The .deb and the ways of building against it, all outside the checkout."""

import json
import os
import shutil

import pytest
from package.commands import assert_has_help, documented, run
from support import BUILD, ROOT
from support.tools import install

PAGE = "writing-a-partitioner.md"


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    install("package")
    directory = tmp_path_factory.mktemp("packages")
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", directory)
    return directory


@pytest.fixture(scope="module")
def prefix(packages):
    run("dpkg-deb", "--extract", next(packages.glob("*.deb")), packages / "root")
    return packages / "root" / "usr"


def landed(prefix, keys, spec):
    """Through a real producer, from a directory that has nothing of keyway."""
    flags = ["--partitions", "2", "--to", "4", "--partitioner", spec, "--json"]
    output = run(prefix / "bin" / "keyway", "rehearse", "-", *flags, input="\n".join(keys), cwd="/")
    return json.loads(output)["results"][1]["records_per_partition"]


def assert_places_ids_by_range(prefix, library):
    assert landed(prefix, ["0", "9", "10", "39", "40"], f"{library}:width=10") == [3, 1, 0, 1]


def build_project(source, *definitions, target="all"):
    run("cmake", "-S", source, "-B", source / "build", "-G", "Ninja", *definitions)
    run("cmake", "--build", source / "build", "--target", target)
    return next((source / "build").glob("*.so"))


def test_the_deb_names_its_dependencies_and_rehearses(packages, prefix):
    assert "librdkafka1" in run("dpkg-deb", "--field", next(packages.glob("*.deb")), "Depends")
    listed = json.loads(run(prefix / "bin" / "keyway", "partitioners", "--json"))["partitioners"]
    assert listed[0]["path"] == str(prefix / "lib" / "keyway" / "elastic.so")
    assert landed(prefix, ["a", "b"], "elastic:pin=*@1") == [0, 2, 0, 0]
    timed = run(
        prefix / "bin" / "keyway", "bench", "--partitioner", "xxh3", "--threads", "1", cwd="/"
    )
    assert timed.count(" 3  xxh3 ") == 2


def test_the_deb_has_man_pages_and_completions(prefix):
    assert_has_help(prefix / "share", zsh_folder="vendor-completions")


def test_cmake_install_rehearses(tmp_path):
    run("cmake", "--install", BUILD, "--prefix", tmp_path)
    assert landed(tmp_path, "abcd", "round-robin") == [1, 1, 1, 1]
    assert_has_help(tmp_path / "share")


def test_find_package_builds_the_cpp_example(prefix, tmp_path):
    source = shutil.copytree(ROOT / "examples" / "id-range", tmp_path / "mine")
    assert_places_ids_by_range(prefix, build_project(source, f"-DCMAKE_PREFIX_PATH={prefix}"))


def test_find_package_builds_the_c_example(prefix, tmp_path):
    source = shutil.copytree(ROOT / "examples" / "first-byte", tmp_path / "mine")
    library = build_project(source, f"-DCMAKE_PREFIX_PATH={prefix}")
    assert landed(prefix, ["ax", "ay", "b"], library) == [0, 2, 1, 0]


def test_fetch_content_builds_the_example_from_a_git_url(prefix, tmp_path):
    source = shutil.copytree(ROOT / "examples" / "id-range", tmp_path / "mine")
    head = run("git", "-C", ROOT, "rev-parse", "HEAD").strip()
    fetch = (
        documented("cmake", "FetchContent", PAGE)
        .replace("URL", ROOT.as_uri())
        .replace("COMMIT", head)
    )
    project = source / "CMakeLists.txt"
    project.write_text(project.read_text().replace("find_package(keyway REQUIRED)", fetch))
    # The reader would take most of the time, and the example does not link it.
    assert_places_ids_by_range(prefix, build_project(source, target="id-range"))


def test_pkg_config_builds_the_example(prefix, tmp_path):
    shutil.copy(ROOT / "examples" / "id-range" / "id_range.cpp", tmp_path)
    environment = os.environ | {"PKG_CONFIG_PATH": str(prefix / "lib" / "pkgconfig")}
    run("sh", "-ec", documented("sh", "pkg-config", PAGE), cwd=tmp_path, env=environment)
    assert_places_ids_by_range(prefix, tmp_path / "id-range.so")


def test_the_installed_reader_builds_its_example(prefix, kafka, tmp_path):
    source = shutil.copytree(ROOT / "examples" / "slow-partition", tmp_path / "mine")
    environment = os.environ | {"PKG_CONFIG_PATH": str(prefix / "lib" / "pkgconfig")}
    run("sh", "-ec", documented("sh", "pkg-config", "reader.md"), cwd=source, env=environment)
    run("cmake", "-S", source, "-B", source / "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", source / "build")
    topic = kafka.create_topic(2)
    kafka.write(topic, ["slow", "after", {"value": "beside", "partition": 1}])
    lines = run(source / "build" / "slow-partition", kafka.bootstrap, topic, topic).split()
    assert sorted(lines[:2]) == ["beside", "slow"] and lines[2:] == ["after"]
    assert kafka.committed(topic, topic) == [2, 1]

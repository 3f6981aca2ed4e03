"""Both kinds of wheel, installed in empty environments, and the manual's examples on them."""

import os
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from partitioners.python.traffic_command import SCRIPT
from support import KEYWAY, PLUGINS, ROOT
from support.steps import placed

EXAMPLES = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "python.md").read_text(), re.S)
PLATFORM = sysconfig.get_platform().replace("-", "_")


def run(*command, status=0, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=90, **options)
    assert done.returncode == status, done.stderr
    return done


def build_wheel(directory, *native):
    return Path(run(SCRIPT, "wheel", directory, *native).stdout.strip())


def install(wheel):
    """Returns the root of an environment that has only this wheel."""
    root = wheel.parent / "environment"
    venv.create(root, symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", root / "bin" / "python"]
    run(*pip, "install", "--no-index", "--no-compile", wheel)
    return root


@pytest.fixture(scope="module")
def pure(tmp_path_factory):
    wheel = build_wheel(tmp_path_factory.mktemp("pure"))
    assert wheel.name.endswith("-py3-none-any.whl")
    return install(wheel)


@pytest.fixture(scope="module")
def native(tmp_path_factory):
    """Its tree is this machine's own build, so its tag promises nothing about other machines."""
    tree = tmp_path_factory.mktemp("tree")
    for folder in ("bin", "lib/keyway", "share/man/man1"):
        (tree / folder).mkdir(parents=True)
    (tree / "bin" / "keyway").symlink_to(KEYWAY)
    shutil.copy(PLUGINS / "elastic.so", tree / "lib" / "keyway")
    (tree / "share" / "man" / "man1" / "keyway.1").write_text(".TH KEYWAY 1\n")
    wheel = build_wheel(tmp_path_factory.mktemp("native"), tree, PLATFORM)
    assert wheel.name.endswith(f"-py3-none-{PLATFORM}.whl")
    return install(wheel)


def python_in(environment, code, **options):
    return run(environment / "bin" / "python", "-c", code, cwd=environment, **options)


def test_the_pure_wheel_places_keys_with_no_client_installed(pure):
    code = "import keyway_kafka; print(keyway_kafka.Placement({}).partition('t', b'TT0124', 15))"
    assert python_in(pure, code).stdout == "10\n"


def test_the_wheel_has_the_commands_version_and_is_typed(pure, keyway):
    code = "import importlib.metadata as m; print(m.version('keyway-kafka'))"
    assert python_in(pure, code).stdout.strip() in keyway("--version").stdout.split()
    assert list(pure.glob("lib/*/site-packages/keyway_kafka/py.typed"))


def test_the_pure_wheel_says_what_it_lacks_and_what_to_do(pure):
    command = run(pure / "bin" / "keyway", "--version", status=2).stderr
    assert re.fullmatch("keyway: .*pure wheel, which has no command.*manylinux wheel.*\n", command)
    plugin = python_in(pure, "import keyway_kafka; keyway_kafka.plugin_path('elastic')", status=1)
    assert re.search("FileNotFoundError: .*has no plugins.*manylinux.*Placement", plugin.stderr)


def test_the_native_wheel_gives_the_command_and_its_man_page(native, keyway):
    where = ["where", "a key", "--partitions", "16", "--partitioner"]
    spec = "elastic:base=12,function=crc32"
    assert run(native / "bin" / "keyway", *where, spec).stdout == keyway(*where, spec).stdout
    run(native / "bin" / "keyway", *where, "elastic:base=0", status=2)
    assert (native / "share" / "man" / "man1" / "keyway.1").is_file()


def test_the_command_ends_on_a_closed_pipe_as_it_does_outside_the_wheel(native):
    reader, writer = os.pipe()
    os.close(reader)
    commands = (native / "bin" / "keyway", KEYWAY)
    statuses = [subprocess.run([each, "--help"], stdout=writer).returncode for each in commands]
    os.close(writer)
    assert statuses == [-signal.SIGPIPE] * 2


def test_a_wrong_name_of_a_plugin_gets_the_right_ones(native):
    done = python_in(native, "import keyway_kafka; keyway_kafka.plugin_path('../x')", status=1)
    assert done.stderr.endswith("ValueError: no plugin is called '../x': use one of elastic\n")


def test_a_folder_that_is_not_an_installed_tree_is_refused(tmp_path):
    done = run(SCRIPT, "wheel", tmp_path, tmp_path, PLATFORM, status=2)
    assert "lacks bin/keyway" in done.stderr and not list(tmp_path.iterdir())


@pytest.mark.parametrize("example", EXAMPLES, ids=range(1, len(EXAMPLES) + 1))
def test_the_manuals_example_places_its_key(example, pure, native, kafka, keyway, key_file):
    topic = kafka.create_topic(17)
    path = key_file("customer-42\n")
    expected = placed(keyway, path, "elastic:base=12,function=murmur2", 17)
    for default in ("murmur2", "hash:function=crc32"):
        assert expected != placed(keyway, path, default, 17), "the client's default would pass"
    assert "localhost:9092" in example
    code = example.replace("localhost:9092", kafka.bootstrap).replace("orders", topic)
    clients = os.environ | {"PYTHONPATH": sysconfig.get_path("purelib")}
    python_in(native if "plugin_path" in example else pure, code, env=clients)
    assert [each.partition for each in kafka.read(topic)] == expected

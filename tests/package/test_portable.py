"""The tarballs and the manylinux wheels, where glibc is old and Debian's libraries are absent."""

import json
import re
import sys
import zipfile

import pytest
from package.commands import assert_has_help, documented, run
from support import KEYWAY
from support.exports import check_readers
from support.secured import PASSWORD, SecuredBroker

# The build of these files takes about ten minutes of processor time.
pytestmark = pytest.mark.long

GLIBC = re.compile(r"ld-linux.*|lib(c|dl|m|pthread|rt)\.so\.\d")
BUNDLED = "rdkafka ssl curl re2 fmt zstd zlib lz4 snappy utf8proc xxhash cli11 json gcc protobuf"
RECORDS = 100
KEYS = "gen:zipf:keys=1000,records=5000"
GROWTH = ["--partitions", 12, "--to", 16, "--partitioner", "elastic", "--balance", "--json"]
AUTHORITIES = {
    "debian": "/etc/ssl/certs/ca-certificates.crt",
    "red-hat": "/etc/pki/tls/certs/ca-bundle.crt",
    "red-hat-10": "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
}


def binaries_in(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder): path for path in files if path.read_bytes()[:4] == b"\x7fELF"}


def loads_of(output):
    return [result["records_per_partition"] for result in json.loads(output)["results"]]


def assert_plans_and_rehearses_as_debians_build(command):
    for name in ("plan", "rehearse"):
        loads = loads_of(run(*command, name, KEYS, *GROWTH))
        assert loads == loads_of(run(KEYWAY, name, KEYS, *GROWTH))
        assert len(loads[-1]) == 16 and sum(loads[-1]) == 5000


def test_no_file_needs_more_than_glibc_2_28(portable):
    binaries = binaries_in(portable.tree)
    assert {"keyway", "elastic.so", "preload.so", "librdkafka.so.1"} < {p.name for p in binaries}
    for name, path in binaries.items():
        dynamic = run("readelf", "--dynamic", "--version-info", "--wide", path)
        needed = {x for x in re.findall(r"\(NEEDED\).*\[(.*)]", dynamic) if not GLIBC.fullmatch(x)}
        is_command = name.name == "keyway"
        assert needed == ({"librdkafka.so.1"} if is_command else set()), name
        search_path = re.findall(r"\(R\w*PATH\).*\[(.*)]", dynamic)
        assert search_path == (["$ORIGIN/../lib/keyway/bundled"] if is_command else []), name
        versions = re.findall(r"Name: (\S+) +Flags", dynamic)
        assert versions, name
        for version in versions:
            assert int(re.fullmatch(r"GLIBC_2\.(\d+)[.\d]*", version)[1]) <= 28, (name, version)


def test_the_wheel_has_the_tarballs_binaries_and_licences(portable, tmp_path):
    with zipfile.ZipFile(portable.wheel) as wheel:
        wheel.extractall(tmp_path)
    native = tmp_path / "keyway_kafka" / "native"
    assert len(binaries_in(tmp_path)) == len(binaries_in(portable.tree))
    for name, path in binaries_in(portable.tree).items():
        assert (native / name).read_bytes() == path.read_bytes()
    licences = "share/doc/keyway/licenses"
    run("diff", "--recursive", native / licences, portable.tree / licences)
    assert_has_help(next(tmp_path.glob("*.data")) / "data" / "share")


def test_the_tarball_has_help_licences_and_a_checksum(portable):
    assert_has_help(portable.tree / "share")
    (notices,) = portable.release.glob("*.licenses.txt")
    licences = portable.tree / "share/doc/keyway/licenses"
    for bundled in BUNDLED.split():
        (licence,) = licences.glob(f"*{bundled}*")
        assert len(licence.read_text()) > 500 and licence.read_text() in notices.read_text()
    checked = run("sha256sum", "--check", "SHA256SUMS", cwd=portable.release).splitlines()
    assert len(checked) == len(list(portable.release.iterdir())) - 1


def test_the_tarball_plans_and_rehearses(portable):
    assert_plans_and_rehearses_as_debians_build(portable.on_old_glibc())


def test_the_tarball_reads_each_form(portable):
    check_readers(*portable.on_old_glibc())


def test_the_wheel_plans_and_rehearses(x86):
    assert_plans_and_rehearses_as_debians_build(x86.from_pipx())


def test_the_wheels_plugin_loads_into_confluent_kafka(x86):
    (packages,) = x86.pipx_home.glob("venvs/*/lib/python*/site-packages")
    program = f"""
import confluent_kafka, keyway_kafka
producer = confluent_kafka.Producer({{
    "test.mock.num.brokers": 1,
    "plugin.library.paths": keyway_kafka.plugin_path("hash"),
    "keyway.function": "fnv1a",
}})
for key in "abcd":
    producer.produce("orders", key=key, on_delivery=lambda _, r, k=key: print(k, r.partition()))
assert producer.flush(30) == 0 and keyway_kafka.plugin_path("hash").startswith({str(packages)!r})
"""
    lines = run(sys.executable, "-c", program, env={"PYTHONPATH": packages}, cwd="/").splitlines()
    # The published FNV-1a of "a" to "d" is e40c292c, e70c2de5, e60c2c52 and e10c2473. The partition
    # is the absolute value of that signed number, modulo the mock topic's four partitions.
    assert sorted(lines) == ["a 0", "b 3", "c 2", "d 1"]


@pytest.fixture(scope="module")
def secured(tmp_path_factory):
    broker = SecuredBroker(tmp_path_factory.mktemp("secured"))
    broker.write(broker.create_topic(1, "orders"), ["x"] * RECORDS)
    yield broker
    broker.kill()


def count_over_tls(secured, *flags):
    login = [
        "-Xsasl.mechanism=SCRAM-SHA-512",
        "-Xsasl.username=alice",
        f"-Xsasl.password={PASSWORD}",
    ]
    cluster = ["-b", secured.addresses["SASL_SSL"], "-Xsecurity.protocol=SASL_SSL", *login]
    return ["scan", *cluster, "-t", "orders", "--count", *flags]


@pytest.mark.parametrize("fetcher", ["direct", "librdkafka"])
@pytest.mark.parametrize("layout", AUTHORITIES)
def test_both_find_the_systems_authorities(x86, secured, layout, fetcher):
    trust = ["--ro-bind", secured.directory / "broker.pem", AUTHORITIES[layout]]
    for command in (x86.on_old_glibc(*trust), x86.from_pipx(*trust)):
        assert run(*command, *count_over_tls(secured, "--fetcher", fetcher)) == f"{RECORDS}\n"


def test_a_broker_that_the_system_does_not_trust_is_refused(x86, secured):
    trust = ["--ro-bind", secured.directory / "client.pem", AUTHORITIES["red-hat"]]
    trust += ["--ro-bind", secured.directory / "broker.pem", "/tmp/broker.pem"]
    trust += ["--setenv", "SSL_CERT_FILE", "/tmp/broker.pem"]
    command = [*x86.on_old_glibc(*trust), *count_over_tls(secured, "--fetcher", "direct")]
    assert "certificate verify failed" in run(*command, status=1)
    assert run(*command, "-Xssl.ca.location=/tmp/broker.pem") == f"{RECORDS}\n"


def test_kerberos_needs_the_systems_librdkafka(x86, secured):
    scan = [x86.tree / "bin" / "keyway", *count_over_tls(secured), "-Xbuiltin.features=sasl_gssapi"]
    scan.append(f"-Xssl.ca.location={secured.directory / 'broker.pem'}")
    assert "sasl_gssapi" in run(*scan, status=2)
    setting = documented("sh", "LD_LIBRARY_PATH", "installing.md").split()[0]
    assert run("env", setting, *scan) == f"{RECORDS}\n"

"""Java clients' config files, against a real broker's TLS and SASL, and a registry's TLS."""

import base64
import json
import os
import re
import subprocess
import time

import pytest
from support import BUILD
from support.registry import Registry
from support.secured import PASSWORD, RECORDS
from support.tools import newest_librdkafka

PLAIN = 'org.apache.kafka.common.security.plain.PlainLoginModule required username="alice"'
PROVIDERS = "org.apache.kafka.common.config.provider"
ENVIRONMENT = os.environ | {"KAFKA_SECRET": PASSWORD}


@pytest.fixture(scope="module")
def stores(secured):
    """The client's key is from an intermediate authority, which the broker does not know."""
    folder = secured.directory

    def run(line):
        subprocess.run(line.split(), cwd=folder, check=True, capture_output=True)

    export = f"openssl pkcs12 -export -inkey chained.key -in chained.pem -passout pass:{PASSWORD}"
    run(f"{export} -name own -out key.p12")
    run(f"{export} -legacy -out legacy.p12")
    seal = "openssl pkcs8 -topk8 -in chained.key -v1 PBE-SHA1-3DES"
    run(f"{seal} -passout pass:{PASSWORD} -out sealed.key")
    convert = f"keytool -importkeystore -srckeystore key.p12 -srcstorepass {PASSWORD} -srcalias own"
    for kind in ("jks", "jceks"):
        run(
            f"{convert} -destkeystore key.{kind} -deststoretype {kind} -deststorepass {PASSWORD}"
            f" -destkeypass {PASSWORD}2"
        )
    run(f"keytool -importcert -noprompt -file broker.pem -keystore trust.p12 -storepass {PASSWORD}")
    (folder / "secrets.properties").write_text(f"other=1\npassword {PASSWORD}\n")
    (folder / "password").write_text(PASSWORD)
    return folder


def inline(stores, joint, key="chained.key"):
    parts = {
        "truststore.certificates": "broker.pem",
        "keystore.certificate.chain": "chained.pem",
        "keystore.key": key,
    }
    lines = ["ssl.truststore.type=PEM", "ssl.keystore.type=PEM"]
    return lines + [
        f"ssl.{name}={joint.join((stores / file).read_text().splitlines())}"
        for name, file in parts.items()
    ]


def trust(stores, prefix=""):
    return [
        f"{prefix}ssl.truststore.location={stores}/trust.p12",
        f"{prefix}ssl.truststore.password={PASSWORD}",
    ]


def key_store(stores, name, *more):
    own = [f"ssl.keystore.location={stores}/{name}", f"ssl.keystore.password={PASSWORD}"]
    return [*own, *trust(stores), *more]


def provided(stores, kind, reference):
    return [
        "sasl.mechanism=PLAIN",
        f'sasl.jaas.config={PLAIN} password="${{own:{reference}}}";',
        "config.providers=own",
        f"config.providers.own.class={PROVIDERS}.{kind}ConfigProvider",
        *trust(stores),
    ]


SUITES = "ssl.cipher.suites=TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384, TLS_AES_256_GCM_SHA384"
FILES = {
    "PEM on one line": lambda at: inline(at, " "),
    "PEM on continued lines": lambda at: inline(at, " \\\n    "),
    "PEM with escapes": lambda at: inline(at, "\\n"),
    "PEM with a password": lambda at: [
        *inline(at, " ", "sealed.key"),
        f"ssl.key.password={PASSWORD}",
    ],
    "an intermediate authority": lambda at: key_store(at, "key.p12", "ssl.keystore.type=PKCS12"),
    "PKCS#12 called JKS": lambda at: key_store(at, "key.p12", "ssl.keystore.type=JKS"),
    "legacy PKCS#12": lambda at: key_store(at, "legacy.p12"),
    "JKS with no type": lambda at: key_store(at, "key.jks", f"ssl.key.password={PASSWORD}2"),
    "Java's cipher names": lambda at: key_store(at, "key.p12", SUITES),
    "spaces and CR": lambda at: ["\r".join(key_store(at, "key.p12")).replace("=", " ")],
    "SASL from a variable": lambda at: provided(at, "EnvVar", "KAFKA_SECRET"),
    "SASL from a file": lambda at: provided(at, "File", f"{at}/secrets.properties:password"),
    "SASL from a directory": lambda at: provided(at, "Directory", f"{at}:password"),
}


@pytest.fixture
def count(keyway, secured, key_file):
    def run(lines, *flags, env=ENVIRONMENT, **options):
        listener = "SASL_SSL" if any("sasl." in line for line in lines) else "SSL"
        path = key_file("\n".join([*lines, f"security.protocol={listener}"]), "client.properties")
        run.cluster = ["--bootstrap-server", secured.addresses[listener], "--command-config", path]
        done = keyway("scan", *run.cluster, "-t", "orders", "--count", *flags, env=env, **options)
        assert PASSWORD not in done.stderr and "MII" not in done.stderr
        return done

    return run


@pytest.mark.parametrize("fetcher", ["direct", "librdkafka"])
@pytest.mark.parametrize("name", FILES)
def test_connects(count, stores, name, fetcher):
    assert count(FILES[name](stores), "--fetcher", fetcher, "--slices", 1).stdout == f"{RECORDS}\n"


@pytest.mark.long
@pytest.mark.parametrize("name", FILES)
def test_kafkas_own_tool_connects_with_the_same_file(count, stores, name):
    # Java finds only one block on each line of PEM, so it needs a line break inside a chain.
    count([re.sub(r"-----[\\\s]+-----", r"-----\\n-----", line) for line in FILES[name](stores)])
    tool = ["java", "-cp", f"{BUILD}/tools/kafka/libs/*", "org.apache.kafka.tools.TopicCommand"]
    listed = subprocess.check_output([*tool, *count.cluster, "--list"], env=ENVIRONMENT, timeout=60)
    assert b"orders" in listed


@pytest.mark.parametrize(
    ("lines", "remedy"),
    [
        (lambda at: key_store(at, "key.jceks"), "line 1: .* keytool -importkeystore"),
        (lambda at: key_store(at, "key.jks"), "line 1: .* correct ssl.key.password"),
        (lambda at: key_store(at, "key.p12", "ssl.keystore.password=x"), "line 1: .* is wrong"),
        (lambda at: key_store(at, "trust.p12"), "line 1: .* no private key"),
        (lambda at: provided(at, "EnvVar", "UNSET_NAME"), "line 2: .* UNSET_NAME is not set"),
        (lambda at: provided(at, "Vault", "a:b"), "line 2: .* write the value in the file"),
    ],
)
def test_what_cannot_connect_names_its_line_and_remedy(count, stores, lines, remedy):
    assert re.search(remedy, count(lines(stores), status=2).stderr)


def test_a_client_id_and_secret_get_a_token(count, stores, registry):
    def part(claims):
        return base64.urlsafe_b64encode(json.dumps(claims).encode()).decode().rstrip("=")

    token = f"{part({'alg': 'none'})}.{part({'sub': 'alice', 'exp': int(time.time()) + 600})}."
    registry.login = f"app:{PASSWORD}"
    registry.pages["/token"] = {"access_token": token}
    module = "org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule"
    lines = [
        "sasl.mechanism=OAUTHBEARER",
        f"sasl.oauthbearer.token.endpoint.url={registry.url}/token",
        "sasl.login.callback.handler.class=org.apache.kafka.OAuthBearerLoginCallbackHandler",
        f'sasl.jaas.config={module} required clientId="app" clientSecret="{PASSWORD}";',
    ]
    done = count([*lines, *trust(stores)], "--slices", 1, env=newest_librdkafka())
    assert done.stdout == f"{RECORDS}\n"
    done = count([*lines, *trust(stores)], status=None)
    assert done.returncode == 0 or re.search("line 2: .* give --token-command", done.stderr)


def test_a_registrys_trust_store_and_cluster_headers_are_used(scan, kafka, stores, key_file):
    registry = Registry(certificate=stores / "broker.both")
    registry.add(1, '"string"')
    topic = kafka.create_topic(1)
    kafka.write(topic, [b"\0\0\0\0\x01\x02a"])
    lines = [f"schema.registry.url={registry.url}", "bearer.auth.token=t0ken"]
    lines += ["bearer.auth.logical.cluster=lsrc-1", "bearer.auth.identity.pool.id=pool-2"]
    path = key_file("\n".join([*lines, *trust(stores, "schema.registry.")]))
    assert scan(topic, "-F", path)[0]["value"] == "a"
    registry.close()
    sent = registry.last_headers
    assert (sent["target-sr-cluster"], sent["Confluent-Identity-Pool-Id"]) == ("lsrc-1", "pool-2")

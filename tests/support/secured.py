"""A broker with TLS and SASL listeners beside its plain one, and with ACLs."""

import socket
import subprocess

from confluent_kafka.admin import (
    AclBinding,
    AclPermissionType,
    ResourcePatternType,
    ScramCredentialInfo,
    ScramMechanism,
    UserScramCredentialUpsertion,
)

from support.broker import Broker

PASSWORD = "s3cret-Pa55"
RECORDS = 5000  # The tests of logins read a topic with this many.


def make_certificate(directory, name):
    """Makes a self-signed certificate for 127.0.0.1. NAME.both has the key and the certificate."""
    key, certificate = directory / f"{name}.key", directory / f"{name}.pem"
    command = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes"]
    command += ["-addext", "subjectAltName=IP:127.0.0.1"]
    files = ["-subj", f"/CN={name}", "-keyout", key, "-out", certificate]
    subprocess.run([*command, *files], check=True, capture_output=True)
    (directory / f"{name}.both").write_text(key.read_text() + certificate.read_text())


def make_chained_certificate(directory):
    """Makes chained.key, and chained.pem with the certificates from it up to root.pem."""
    make_certificate(directory, "root")
    chain = ""
    for name, issuer in [("intermediate", "root"), ("chained", "intermediate")]:
        command = [
            "openssl",
            "req",
            "-x509",
            "-newkey",
            "rsa:2048",
            "-nodes",
            "-subj",
            f"/CN={name}",
        ]
        command += ["-CA", f"{issuer}.pem", "-CAkey", f"{issuer}.key"]
        command += ["-keyout", f"{name}.key", "-out", f"{name}.pem"]
        subprocess.run(command, cwd=directory, check=True, capture_output=True)
        chain = (directory / f"{name}.pem").read_text() + chain
    (directory / "chained.pem").write_text(chain)


def free_ports(count):
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [each.getsockname()[1] for each in sockets]
    for each in sockets:
        each.close()
    return ports


class SecuredBroker(Broker):
    """`addresses` are by listener. MISNAMED is SSL under a name that its certificate lacks."""

    def __init__(self, directory):
        for name in ("broker", "client"):
            make_certificate(directory, name)
        make_chained_certificate(directory)
        trusted = [(directory / f"{name}.pem").read_text() for name in ("client", "root")]
        (directory / "trusted.pem").write_text("".join(trusted))
        names = ["PLAINTEXT", "CONTROLLER", "SSL", "SASL_SSL", "SASL_PLAINTEXT", "MISNAMED"]
        ports = dict(zip(names, free_ports(len(names)), strict=True))
        self.addresses = {name: f"127.0.0.1:{port}" for name, port in ports.items()}
        listeners = ",".join(f"{name}://{address}" for name, address in self.addresses.items())
        protocols = {**{name: name for name in names}, "CONTROLLER": "PLAINTEXT", "MISNAMED": "SSL"}
        logins = "org.apache.kafka.common.security"
        plain = f'{logins}.plain.PlainLoginModule required user_alice="{PASSWORD}";'
        properties = {
            "listeners": listeners,
            "advertised.listeners": listeners.replace(
                "MISNAMED://127.0.0.1", "MISNAMED://localhost"
            ),
            "listener.security.protocol.map": ",".join(map(":".join, protocols.items())),
            "ssl.keystore.type": "PEM",
            "ssl.keystore.location": directory / "broker.both",
            "ssl.truststore.type": "PEM",
            "ssl.truststore.location": directory / "trusted.pem",
            "listener.name.ssl.ssl.client.auth": "required",
            "sasl.enabled.mechanisms": "PLAIN,SCRAM-SHA-256,SCRAM-SHA-512,OAUTHBEARER",
            "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
            "allow.everyone.if.no.acl.found": "true",
            "super.users": "User:ANONYMOUS",
        }
        for listener in ("sasl_ssl", "sasl_plaintext"):
            for mechanism, login in {
                "plain": plain,
                "scram-sha-256": f"{logins}.scram.ScramLoginModule required;",
                "scram-sha-512": f"{logins}.scram.ScramLoginModule required;",
                "oauthbearer": f"{logins}.oauthbearer.OAuthBearerLoginModule required "
                'unsecuredLoginStringClaim_sub="broker";',
            }.items():
                properties[f"listener.name.{listener}.{mechanism}.sasl.jaas.config"] = login
        (directory / "ports").write_text(f"{ports['PLAINTEXT']} {ports['CONTROLLER']}\n")
        lines = [f"{name}={value}\n" for name, value in properties.items()]
        (directory / "extra.properties").write_text("".join(lines))
        super().__init__(directory)
        for mechanism in (ScramMechanism.SCRAM_SHA_256, ScramMechanism.SCRAM_SHA_512):
            info = ScramCredentialInfo(mechanism, 4096)
            user = UserScramCredentialUpsertion("alice", info, PASSWORD.encode())
            self.admin.alter_user_scram_credentials([user])["alice"].result(30)

    def allow(self, *rules):
        """Each rule has a user, a resource's type and name, and an operation."""
        literal, allows = ResourcePatternType.LITERAL, AclPermissionType.ALLOW
        bindings = [
            AclBinding(kind, name, literal, f"User:{user}", "*", operation, allows)
            for user, kind, name, operation in rules
        ]
        for done in self.admin.create_acls(bindings).values():
            done.result(30)

    def login_of_alice(self):
        """Returns keyway's flags."""
        login = ["security.protocol=SASL_SSL", "sasl.mechanism=PLAIN", "sasl.username=alice"]
        login += [f"sasl.password={PASSWORD}", f"ssl.ca.location={self.directory}/broker.pem"]
        return ["-b", self.addresses["SASL_SSL"], *(word for x in login for word in ("-X", x))]

"""The ways in which keyway reads a topic, and a quota to hold it to."""

import socket
import struct
import uuid

# keyway's own connections do not support ssl.curves.list, and plain TCP ignores it. So setting it
# makes keyway leave everything to librdkafka, as Kerberos does.
WAYS = {
    "direct": ["--fetcher", "direct"],
    "librdkafka-fetches": ["--fetcher", "librdkafka"],
    "librdkafka-alone": ["-X", "ssl.curves.list=P-256"],
}


def under_quota(broker, bytes_per_second):
    """The flags of a new client id with this consumer_byte_rate.

    confluent-kafka has no call for it, so this sends version 0 of AlterClientQuotas.
    """

    def text(words):
        return struct.pack(">h", len(words)) + words.encode()

    client = uuid.uuid4().hex
    one = struct.pack(">i", 1)
    request = struct.pack(">hhi", 49, 0, 1) + text("tests")
    request += one + one + text("client-id") + text(client)
    request += one + text("consumer_byte_rate") + struct.pack(">d??", bytes_per_second, 0, 0)
    host, port = broker.bootstrap.split(":")
    with socket.create_connection((host, int(port)), timeout=30) as connection:
        connection.sendall(struct.pack(">i", len(request)) + request)
        *_, error = struct.unpack(">iiiih", connection.makefile("rb").read(18))
    assert error == 0
    return ["-X", f"client.id={client}"]

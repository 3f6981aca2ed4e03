"""A real broker for the benchmarks, which can also be reached through a slow link."""

import fcntl
import os
import socket
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from common import KEYWAY, SCRIPTS, timed

LOOPBACK = "127.0.0.1"
ROUND_TRIP = 0.020


@dataclass(frozen=True)
class Cluster:
    near: str
    far: str

    def fill(self, topic: str, records: int, value_size: int, *flags: str) -> None:
        """Makes the topic, with one partition unless `flags` say otherwise."""
        count = [] if "--partitions" in flags else ["--partitions", "1"]
        keys = f"gen:sequence:records={records}"
        shape = ["--value-size", str(value_size), *count, *flags]
        timed([KEYWAY, "produce", keys, "-b", self.near, "-t", topic, *shape])


def delay_requests(client: socket.socket, broker: socket.socket) -> None:
    with suppress(OSError):
        while request := client.recv(1 << 16):
            time.sleep(ROUND_TRIP)
            broker.sendall(request)
        broker.shutdown(socket.SHUT_RDWR)


def pass_responses(broker: socket.socket, client: socket.socket) -> None:
    """Copies the responses inside the kernel, so that the link uses little CPU."""
    out_of_pipe, into_pipe = os.pipe()
    fcntl.fcntl(into_pipe, fcntl.F_SETPIPE_SZ, 1 << 20)
    with suppress(OSError), broker, client:
        while size := os.splice(broker.fileno(), into_pipe, 1 << 20):
            while size:
                size -= os.splice(out_of_pipe, client.fileno(), size)
    os.close(out_of_pipe)
    os.close(into_pipe)


def serve_slow_link(listener: socket.socket, port: int) -> None:
    with suppress(OSError):
        while True:
            client = listener.accept()[0]
            broker = socket.create_connection((LOOPBACK, port))
            for end in (client, broker):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            threading.Thread(target=delay_requests, args=(client, broker), daemon=True).start()
            threading.Thread(target=pass_responses, args=(broker, client), daemon=True).start()


@contextmanager
def real_cluster() -> Iterator[Cluster]:
    link, *others = (socket.create_server((LOOPBACK, 0)) for _ in range(4))
    far, near, controller, hidden = (each.getsockname()[1] for each in (link, *others))
    for each in others:
        each.close()
    with tempfile.TemporaryDirectory() as directory, link:
        Path(directory, "ports").write_text(f"{near} {controller}\n")
        usual = f"PLAINTEXT://{LOOPBACK}:{near},CONTROLLER://{LOOPBACK}:{controller}"
        Path(directory, "extra.properties").write_text(
            f"listeners={usual},FAR://{LOOPBACK}:{hidden}\n"
            f"advertised.listeners={usual},FAR://{LOOPBACK}:{far}\n"
            "listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,FAR:PLAINTEXT\n"
        )
        threading.Thread(target=serve_slow_link, args=(link, hidden), daemon=True).start()
        environment = os.environ | {"KEYWAY_KAFKA_FULL_JIT": "1"}
        script = SCRIPTS / "kafka.sh"
        subprocess.run(
            [script, "start", directory], env=environment, capture_output=True, check=True
        )
        try:
            yield Cluster(near=f"{LOOPBACK}:{near}", far=f"{LOOPBACK}:{far}")
        finally:
            subprocess.run([script, "kill", directory], check=True)

"""Three real brokers with a controller of their own, and the faults that tests put them through."""

import contextlib
import selectors
import socket
import subprocess
import threading
import uuid

import kafka
from confluent_kafka import Consumer, ConsumerGroupState, KafkaException
from confluent_kafka.admin import AdminClient, NewTopic

from support import ROOT
from support.broker import Broker, wait_until
from support.secured import free_ports
from support.tools import install

NODES = (1, 2, 3)


class Relay:
    """Passes TCP connections on to a port of loopback, while `is_flowing` is set."""

    def __init__(self, target):
        self.target = target
        self.is_flowing = threading.Event()
        self.is_flowing.set()
        self.server = socket.create_server(("127.0.0.1", 0))
        self.port = self.server.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        while True:
            near, _ = self.server.accept()
            threading.Thread(target=self._pass, args=[near], daemon=True).start()

    def _pass(self, near):
        address = ("127.0.0.1", self.target)
        with near, contextlib.suppress(OSError), socket.create_connection(address) as far:
            readable = selectors.PollSelector()
            for end, other in ((near, far), (far, near)):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                readable.register(end, selectors.EVENT_READ, other)
            while True:
                for key, _ in readable.select():
                    if not (data := key.fileobj.recv(1 << 16)):
                        return
                    self.is_flowing.wait()
                    key.data.sendall(data)


class Cluster(Broker):
    """`bootstrap` names all three brokers, and `addresses` has each by its id.

    Topics get one replica unless they ask for more, which is Kafka's default. Those that
    create_topic() makes get three.
    """

    def __init__(self, directory):
        self.directory = directory
        ports = free_ports(2)
        (directory / "0").mkdir()
        (directory / "0" / "ports").write_text("{} {}\n".format(*ports))
        # Leaders stay where a test has put them.
        usual = "default.replication.factor=1\nauto.leader.rebalance.enable=false\n"
        (directory / "0" / "extra.properties").write_text(usual)
        self.relays = {node: Relay(ports[1]) for node in NODES}
        for node, relay in self.relays.items():
            (directory / str(node)).mkdir()
            voters = f"controller.quorum.voters=0@127.0.0.1:{relay.port}\n"
            (directory / str(node) / "extra.properties").write_text(usual + voters)
        self.bootstrap = self._script("start", "", len(NODES)).strip()
        self.addresses = dict(zip(NODES, self.bootstrap.split(","), strict=True))
        self.absent = set()
        self._connect(self.bootstrap)

    def _script(self, action, node="", *more):
        install("java")
        command = [ROOT / "scripts" / "kafka.sh", action, self.directory / str(node), *more]
        done = subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE)
        return done.stdout.decode()

    @property
    def serving(self):
        """The addresses of the brokers that are neither stopped nor fenced."""
        return ",".join(self.addresses[node] for node in NODES if node not in self.absent)

    def _await_brokers(self):
        """Until each serving broker lists just the serving ones."""
        present = set(NODES) - self.absent

        def lists_just_those(node):
            # A client that has heard of the fenced broker may go on asking that one.
            admin = AdminClient({"bootstrap.servers": self.addresses[node], "log_level": 0})
            with contextlib.suppress(KafkaException):
                return set(admin.list_topics(timeout=5).brokers) == present

        for node in present:
            wait_until(lambda node=node: lists_just_those(node))
        if present:
            self._connect(self.serving)

    def stop(self, node):
        self._script("stop", node)
        self.absent.add(node)
        self._await_brokers()

    def kill(self, node=None):
        """One broker, and returns once the others know; or else the whole cluster."""
        self._script("kill", node or "")
        if node:
            self.absent.add(node)
            self._await_brokers()

    def fence(self, node):
        """Cuts it off from the controller alone, so that it goes on answering what it last knew."""
        self.relays[node].is_flowing.clear()
        self.absent.add(node)
        self._await_brokers()

    def start(self, node):
        """Brings back a broker that is stopped, killed or fenced."""
        self.relays[node].is_flowing.set()
        self._script("start", node)
        self.absent.discard(node)
        self._await_brokers()

    def heal(self):
        for node in sorted(self.absent):
            self.start(node)

    def create_topic(self, partitions, name=None, config=None, replicas=3):
        """`replicas` is their number, or each partition's brokers with its leader first."""
        name = name or f"test-{uuid.uuid4().hex[:12]}"
        placing = "replication_factor" if isinstance(replicas, int) else "replica_assignment"
        topic = NewTopic(name, partitions, config=config or {}, **{placing: replicas})
        self.admin.create_topics([topic])[name].result(30)
        self._await_serving(name, partitions)
        return name

    def _await_serving(self, topic, count):
        """Brokers learn of a change one by one, and the next question may go to any of them."""

        def is_known_to(address):
            admin = AdminClient({"bootstrap.servers": address, "log_level": 0})
            with contextlib.suppress(KafkaException):
                return len(admin.list_topics(topic, 5).topics[topic].partitions) == count

        for address in self.serving.split(","):
            wait_until(lambda address=address: is_known_to(address))
        super()._await_serving(topic, count)

    def partitions(self, topic):
        """Each has its `leader`, `replicas` and `isrs`."""
        listed = self.admin.list_topics(topic, 30).topics[topic].partitions
        return [listed[each] for each in sorted(listed)]

    def leaders(self, topic):
        return [each.leader for each in self.partitions(topic)]

    def await_owners(self, group, topic):
        """Makes a round-robin group rebalance, if it has left some partitions without an owner.

        A librdkafka leader that hears of new partitions before the coordinator's broker does
        assigns only the old ones, and never tries again.
        """

        def count_owned():
            with contextlib.suppress(KafkaException):
                described = self.admin.describe_consumer_groups([group])[group].result(30)
                if described.state == ConsumerGroupState.STABLE:
                    return sum(len(each.assignment.topic_partitions) for each in described.members)

        if wait_until(count_owned, 120) == self.topics()[topic]:
            return
        config = {"bootstrap.servers": self.serving, "group.id": group, "log_level": 0}
        config |= {"partition.assignment.strategy": "roundrobin", "enable.auto.commit": False}
        with contextlib.closing(Consumer(config)) as visitor:
            visitor.subscribe([topic])
            wait_until(lambda: visitor.poll(0.1) or visitor.assignment(), 120)
        wait_until(lambda: count_owned() == self.topics()[topic], 120)

    def await_in_sync(self, topic):
        wait_until(lambda: all(len(p.isrs) == len(p.replicas) for p in self.partitions(topic)))

    def move_leaders(self, topic, node=None):
        """To `node`, or else each to its next replica. The replicas stay the same."""
        self.await_in_sync(topic)
        orders = {}
        for each in self.partitions(topic):
            first = each.replicas.index(node) if node else each.replicas.index(each.leader) + 1
            order = each.replicas[first:] + each.replicas[:first]
            orders[kafka.TopicPartition(topic, each.id)] = order
        admin = kafka.KafkaAdminClient(bootstrap_servers=self.serving)
        with contextlib.closing(admin):
            assert not any(admin.alter_partition_reassignments(orders).values())
            admin.elect_leaders(0, {topic: [each.partition for each in orders]})
        wait_until(lambda: self.leaders(topic) == [order[0] for order in orders.values()])

    @contextlib.contextmanager
    def moving_leaders(self, topic, seconds):
        """Moves them that often meanwhile. It yields a list that gains an item for each move."""
        is_over, moves = threading.Event(), []

        def keep_moving():
            while not is_over.wait(seconds):
                with contextlib.suppress(kafka.errors.KafkaError, KafkaException):
                    moves.append(self.move_leaders(topic))

        mover = threading.Thread(target=keep_moving)
        mover.start()
        try:
            yield moves
        finally:
            is_over.set()
            mover.join()

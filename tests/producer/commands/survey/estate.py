"""Forty topics on three brokers, written by real clients. Twelve of them have a fault."""

import random
import time
import uuid

from kafka.partitioner.default import murmur2
from partitioners.go.traffic_command import command_of as go_command
from support import PLUGINS
from support.broker import wait_until
from support.consumers import command_of

MURMUR2 = {"partitioner": "murmur2_random"}
HOUR_MS = 3_600_000


def home_of(key, count):
    return (murmur2(key.encode()) & 0x7FFFFFFF) % count


def records_of(keys, **more):
    return [{"key": key, "value": "0", "partition": -1, **more} for key in keys]


def numbered(count, prefix="key"):
    return [f"{prefix}-{number}" for number in range(count)]


class Estate:
    def __init__(self, cluster, traffic):
        self.cluster, self.traffic = cluster, traffic
        self.prefix = f"estate-{uuid.uuid4().hex[:6]}."
        self.random = random.Random(1)
        self.faults, self.healthy, self.producers = {}, set(), []
        self.plant_placements()
        self.plant_healthy_placements()
        self.plant_healthy_oddities()
        assert [each.wait(120) for each in self.producers] == [0] * len(self.producers)
        self.plant_groups()
        self.plant_running_groups()

    def topic(self, name, partitions, fault=None, config=None):
        if fault:
            self.faults[name] = fault
        else:
            self.healthy.add(name)
        return self.cluster.create_topic(partitions, self.prefix + name, config)

    def run(self, client, topic, records=6000, keys=2000, seconds=0, config=None):
        """The client writes with its own default partitioner, unless `config` names another."""
        command = command_of(client) if client in ("java", "c++") else go_command(client)
        words = ["produce", topic, 0, records, keys, 1000 * seconds]
        other = {"keyway.topic.other.base": 1, "keyway.topic.other.function": "murmur2"}
        unhandled = {} if client in ("java", "c++") else other
        return self.traffic.spawn([*command, *words], {"stride": 1} | unhandled | (config or {}))

    def fill(self, *arguments, **options):
        self.producers.append(self.run(*arguments, **options))

    def write(self, topic, records, **config):
        producer = self.cluster.producer(**MURMUR2 | config)
        producer.list_topics(topic, 30)
        self.cluster.write(topic, records, producer)

    def drawn(self, keys, count, weights=None):
        return self.random.choices(keys, weights, k=count)

    def plant_placements(self):
        hot = self.drawn(["acme", *numbered(999)], 8000, [600] + [1] * 999)
        self.write(self.topic("hot", 12, "hot_key"), records_of(hot))

        mixed = self.topic("mixed", 12, "mixed_partitioners")
        self.fill("java", mixed, seconds=8)
        self.fill("c++", mixed, seconds=12)
        self.fill("kafka-go", self.topic("scattered", 6, "split_keys"), keys=499)

        stale = self.topic("stale", 12, "unused_partitions")
        held = {"plugin.library.paths": PLUGINS / "murmur2.so"}
        self.fill("c++", stale, config=held | {"keyway.hold": "8@2100-01-01T00:00:00Z"})

        # These keys are many and equal, but murmur2 puts a third of them on one partition.
        keys = [key for at, key in enumerate(numbered(9000)) if home_of(key, 8) == 3 or at % 3 == 0]
        self.write(self.topic("uneven", 8, "skew"), records_of(keys))

        self.fill("java", self.topic("orders", 6, "not_copartitioned"))
        self.fill("sarama", self.topic("payments", 6, "not_copartitioned"))

        growing = self.topic("half-grown", 4, "unfinished_growth")
        self.fill("franz-go", growing)
        pending = "v=1 follows=-1 phase=pending from=4 to=8"
        self.cluster.write(self.traffic.state_topic, [{"key": growing, "value": pending}])

        named = [{"key": key, "value": "0", "partition": len(key) % 2} for key in numbered(3000)]
        self.write(self.topic("explicit", 10, "unused_partitions"), named)

    def plant_healthy_placements(self):
        self.fill("java", self.topic("java", 12), records=60_000, keys=20_000)
        self.fill("c++", self.topic("librdkafka", 12))
        self.fill("sarama", self.topic("sarama", 9))
        self.fill("franz-go", self.topic("franz-go", 16))
        self.fill("sarama", self.topic("keyless-go", 6), keys=0)
        self.fill("java", self.topic("joined-left", 6))
        self.fill("franz-go", self.topic("joined-right", 6))
        for count in (1, 7, 40):
            self.write(self.topic(f"tiny-{count}", 12), records_of(self.drawn(numbered(30), count)))
        for count in (2, 5, 30):
            keys = self.drawn(numbered(count, "region"), 5000)
            self.write(self.topic(f"few-keys-{count}", 12), records_of(keys))
        zipf = self.drawn(numbered(5000), 10_000, [1 / (rank + 50) for rank in range(5000)])
        self.write(self.topic("zipf", 6), records_of(zipf), compression_type="zstd")
        longs = [self.random.randbytes(8) for _ in range(4000)]
        self.write(self.topic("binary", 3), records_of(longs), compression_type="gzip")
        self.write(self.topic("wide", 100), records_of(numbered(300, "id")))
        self.write(self.topic("single", 1), records_of(["only"] * 500))
        self.write(self.topic("other-keys", 4), records_of(numbered(2000, "sku")))

    def plant_healthy_oddities(self):
        now = int(1000 * time.time())
        self.topic("empty", 3)
        self.write(self.topic("keyless", 12), records_of([None] * 3000))
        self.write(self.topic("idle", 8), records_of(numbered(2000), timestamp=now - 48 * HOUR_MS))
        large = records_of(numbered(150), value=self.random.randbytes(50_000))
        self.write(self.topic("large", 3), large)
        self.write(self.topic("abandoned", 4), records_of(numbered(1000, "job")))

        for name, is_written_since in (("grown", True), ("grown-and-idle", False)):
            grown = self.topic(name, 4)
            self.write(grown, records_of(numbered(2000), timestamp=now - 5 * HOUR_MS))
            self.cluster.add_partitions(grown, 6)
            self.write(grown, records_of(numbered(2000 * is_written_since)))

        transactional = self.topic("transactional", 4)
        producer = self.cluster.producer(transactional_id=transactional, **MURMUR2)
        producer.init_transactions(60)
        for keys, end in (
            (numbered(1000), producer.commit_transaction),
            (["never"] * 3000, producer.abort_transaction),
        ):
            producer.begin_transaction()
            self.cluster.write(transactional, records_of(keys), producer)
            end(60)

        cleaning = {"segment.ms": "200", "min.cleanable.dirty.ratio": "0.01"}
        compacted = self.topic("compacted", 3, config={"cleanup.policy": "compact"} | cleaning)

        def is_compacted():
            self.write(compacted, records_of(numbered(500)))
            return len(self.cluster.read(compacted)) < sum(self.cluster.ends(compacted))

        wait_until(is_compacted)
        tombstones = self.topic("tombstones", 3, config={"cleanup.policy": "compact"})
        self.write(tombstones, records_of(numbered(600)) + records_of(numbered(300), value=None))

    def plant_groups(self):
        def commit_ends(group, *names):
            for topic in (self.prefix + name for name in names):
                self.cluster.commit(self.prefix + group, topic, self.cluster.ends(topic))

        commit_ends("billing", "orders", "payments")
        commit_ends("enrichment", "joined-left", "joined-right", "other-keys")
        self.cluster.commit(self.prefix + "gone", self.prefix + "abandoned", [1] * 4)
        # This group has had every record, and so stands before the markers and the aborted records.
        topic = self.prefix + "transactional"
        last = {each.partition: each.offset for each in self.cluster.read(topic)}
        self.cluster.commit(self.prefix + "exact", topic, [last[at] + 1 for at in range(4)])

    def consume(self, topic, count, is_slow=False, config=None):
        usual = {"keyway.gate": "false", "auto.offset.reset": "earliest"}
        usual |= {"session.timeout.ms": 30_000}
        members = [
            self.traffic.consume("c++", topic, topic, usual | (config or {}), is_slow)
            for _ in range(count)
        ]

        def has_formed():
            group = self.cluster.admin.describe_consumer_groups([topic])[topic].result(30)
            return len(group.members) == count and group.state.name == "STABLE"

        wait_until(has_formed)
        return members

    def plant_running_groups(self):
        unowned = self.topic("unowned", 2, "unowned_partitions")
        self.consume(unowned, 1, config={"topic.metadata.refresh.interval.ms": 3_600_000})
        self.cluster.add_partitions(unowned, 3)
        self.write(unowned, records_of(numbered(1000)))

        self.consume(self.prefix + "single", 2)
        # A slow consumer takes under 1,000 records a second. These commit at the usual interval.
        usual = {"auto.commit.interval.ms": 5000}
        short, swamped = (
            self.topic("short", 2, "needs_partitions"),
            self.topic("swamped", 2, "hot_key"),
        )
        self.slow_members = self.consume(short, 2, True, usual)
        self.consume(swamped, 2, True, usual)
        keeping_up = self.prefix + "franz-go"
        self.consume(keeping_up, 1, False, usual)
        for topic, rate, keys in ((short, 5000, 5000), (swamped, 5000, 3), (keeping_up, 500, 2000)):
            self.run("c++", topic, 200 * rate, keys, 200, MURMUR2)
        for topic in (short, swamped):
            wait_until(lambda topic=topic: max(self.cluster.committed(topic, topic)) > 0)

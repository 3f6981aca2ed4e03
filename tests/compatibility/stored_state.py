"""The topics behind the released checkpoints and growth records, and how each was recorded."""

import json
import signal
import subprocess
import time

from support import KEYWAY
from support.broker import wait_until
from support.growing import KEPT_FOR_EVER, SHORT_WAITS, Grow, executing, keyed

SCANNED = "checkpointed"
RECORDS_PER_PARTITION = 20_000
SEARCH = ["--match", "state=paid"]
# A checkpoint holds a digest of its search. Together these give every flag that goes into it.
COUNTS = {
    "values": [
        *["--contains", "paid", "--regex", "pa.d", "--header", "source=shop", *SEARCH],
        *["-p", "0..1", "--from", "10", "--until", "-10", "--shard", "1/2"],
        *["-X", "isolation.level=read_uncommitted"],
    ],
    "keys": [
        *["--key", '{"id":4}', "--key-type", "string", "--match-key", "id=4"],
        *["--partitioner", "murmur2", "--partitions", "2"],
    ],
}


def scanned_topic(kafka):
    """Records at even offsets match SEARCH, and the one at offset 1 is not JSON."""
    kafka.create_topic(2, SCANNED)

    def record(partition, offset):
        value = json.dumps({"state": "open" if offset % 2 else "paid", "padding": "x" * 400})
        return {
            "key": f'{{"id":{offset % 10}}}',
            "value": "{cut" if (partition, offset) == (0, 1) else value,
            "headers": {"source": "shop"},
            "partition": partition,
        }

    offsets = range(RECORDS_PER_PARTITION)
    kafka.write(SCANNED, [record(partition, offset) for partition in (0, 1) for offset in offsets])


def scan_words(kafka, path, *flags):
    return ["scan", "-b", kafka.bootstrap, "-t", SCANNED, "--checkpoint", str(path), *flags]


def places_in(output):
    return sorted((each["partition"], each["offset"]) for each in map(json.loads, output))


def record_checkpoints(keyway, kafka, directory):
    """An interrupted scan with the matches that it had printed, and finished counts."""
    scanned_topic(kafka)
    path = directory / "interrupted"
    command = [KEYWAY, *scan_words(kafka, path, *SEARCH, "--slices", "2")]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        output = [process.stdout.readline() for _ in range(6000)]
        process.send_signal(signal.SIGINT)
        time.sleep(0.5)
        output += process.stdout.readlines()
    printed = []  # runs of every second offset, as [partition, first, last]
    for partition, offset in places_in(output):
        if printed and printed[-1][::2] == [partition, offset - 2]:
            printed[-1][2] = offset
        else:
            printed.append([partition, offset, offset])
    recorded = {"interrupted": {"file": path.read_text(), "printed": printed}}
    for name, flags in COUNTS.items():
        count = keyway(*scan_words(kafka, directory / name, "--count", *flags)).stdout
        recorded[name] = {"file": (directory / name).read_text(), "count": int(count)}
    return recorded


ELASTIC = ["--to", 6, "--partitioner", "elastic"]
STATUS_FIELDS = ["phase", "partitions", "from", "to", "hold_until", "add_by", "seal_at", "barrier"]


def growing_topic(kafka):
    """Four partitions, written before any recorded growth, and a group that has read little."""
    topic = kafka.create_topic(4, config=KEPT_FOR_EVER)
    records = [record | {"timestamp": 1_700_000_000_000} for record in keyed(1000)]
    kafka.write(topic, records, kafka.producer(partitioner="murmur2_random"))
    kafka.commit(topic, topic, [10] * 4)
    return topic


def status_of(grow, topic):
    status = grow.json(topic, "--status", status=None)
    return {name: status[name] for name in STATUS_FIELDS} | {
        name: [group[name] for group in status["groups"]]
        for name in ("distance_per_partition", "open")
    }


def record_growths(keyway, kafka):
    """The state topic's records, and the status, of a growth that was left at each phase."""
    recorded = {}

    def begin():
        return Grow(kafka, keyway), growing_topic(kafka)

    def keep(name):
        records = [each.value.decode() for each in kafka.read(grow.state_topic)]
        recorded[name] = {"records": records, "status": status_of(grow, topic)}

    def kill_at(phase, *flags):
        grow.start(topic, *ELASTIC, "--execute", "--yes", *flags)
        wait_until(lambda: grow.phase(topic)[0] == phase)
        grow.close()

    grow, topic = begin()
    grow(topic, *ELASTIC, *executing(grow, 10), status=1)
    keep("pending")
    grow(topic, "--abort")
    keep("aborted")

    grow, topic = begin()
    kill_at("adding", "--external", "--hold-until", "2999-01-01T00:00:00Z")
    keep("adding")

    grow, topic = begin()
    waits = ["--metadata-refresh", "1s", "--clock-skew", "200ms", "--delivery-timeout", "300ms"]
    kill_at("added", "--hold-until", grow.time_in(12), *waits)
    keep("added")
    grow(topic, *ELASTIC, "--execute", "--yes")
    keep("sealed")
    grow(topic, "--release")
    keep("released")

    grow, topic = begin()
    grow(topic, *ELASTIC, "--execute", "--yes", "--drain", "--ignore-group", topic, *SHORT_WAITS)
    keep("drained")
    return recorded

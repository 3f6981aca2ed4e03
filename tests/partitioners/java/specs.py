"""One choice of partitioner, written for the keyway command and for a Java producer."""

TOPIC = "orders"  # as in programs/Place.java
CLASSES = {
    "murmur2": "io.keyway.Murmur2Partitioner",
    "round-robin": "io.keyway.RoundRobinPartitioner",
    "sticky": "io.keyway.StickyPartitioner",
    "hash": "io.keyway.HashPartitioner",
    "elastic": "io.keyway.ElasticPartitioner",
}


def java_config(spec, topic=TOPIC):
    """The spec's options, for one topic."""
    name, _, options = spec.partition(":")
    pairs = [option.split("=", 1) for option in options.split(",") if option]
    config = {f"keyway.topic.{topic}.{option}": value for option, value in pairs}
    return {"partitioner.class": CLASSES[name], **config}


def where(keyway, keys, count, specs):
    """A line a key, with a tab-separated partition, "any" or "none" for each spec."""
    done = keyway(
        *["where", "--keys", keys, "--key-type", "hex", "--blank-lines", "empty"],
        *["--partitions", count],
        *[word for spec in specs for word in ("--partitioner", spec)],
        status=None,
    )
    assert done.returncode == (1 if "none" in done.stdout else 0), done.stderr
    return done.stdout.splitlines()

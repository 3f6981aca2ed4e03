"""usage: traffic.py CLIENT produce TOPIC FIRST END KEYS MILLISECONDS name=value..."""

import sys

from delivery import Record, deliver

client, action, topic = sys.argv[1:4]
if action != "produce":
    sys.exit(__doc__)
first, end, keys, milliseconds = map(int, sys.argv[4:8])
settings = dict(each.split("=", 1) for each in sys.argv[8:])
seconds_per_number = milliseconds / 1000 / max(1, end - first)
records = (
    Record(topic, b"key-%d" % (n % keys), b"%d" % n, due=(n - first) * seconds_per_number)
    for n in range(first, end, int(settings.get("stride", 1)))
)
deliver(
    client,
    settings,
    records,
    bootstrap_servers=settings["bootstrap.servers"].split(","),
    metadata_max_age_ms=int(settings.get("metadata.max.age.ms", 300_000)),
)

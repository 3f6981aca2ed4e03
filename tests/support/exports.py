"""One stream of awkward keys in each form that has a fast reader, with its true counts."""

import csv
import io
import json
import subprocess
import zlib
from collections import Counter
from random import Random

PARTITIONS = 12


def check_readers(*command, env=None):
    random = Random(1)
    pool = ["k" + "".join(random.choices('ab,"\\é', k=random.randrange(90))) for _ in range(900)]
    keys = random.choices(pool, k=9000)
    rows = [{"key": key, "partition": zlib.crc32(key.encode()) % PARTITIONS} for key in keys]
    table = io.StringIO()
    writer = csv.DictWriter(table, ["partition", "key"])
    writer.writeheader()
    writer.writerows(rows)
    lines = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)

    def report(name, form, text, *flags):
        flags = ["--format", form, "--partitions", str(PARTITIONS), "--json", *flags]
        options = {"input": text.encode(), "timeout": 300, "env": env}
        return json.loads(subprocess.check_output([*command, name, "-", *flags], **options))

    loads = Counter(row["partition"] for row in rows)
    for form, text in {"list": "\n".join(keys), "csv": table.getvalue(), "json": lines}.items():
        plan = report("plan", form, text, "--partitioner", "crc32")
        assert plan["distinct_keys"] == len(set(keys)), form
        assert dict(enumerate(plan["results"][0]["records_per_partition"])) == loads, form
    (writer,) = report("audit", "json", lines)["writers"]
    assert "crc32" in writer["partitioner"] and writer["records"] == len(keys)

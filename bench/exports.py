"""Writes the files that `plan` and `audit` are timed on, and gives the commands that read them."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

from common import BUILD, KEYWAY, Command, timed

PEERS: Command = [BUILD / "tools" / "peers" / "bin" / "python", Path(__file__).parent / "peers.py"]
RECORDS = 30_000_000

# Each gives about 1.5 million distinct keys, in random order.
EVEN_IDS = "'user-' || (1000000 + hash(i) % 1500000)"
SKEWED_IDS = "'user-' || floor(pow(1700000, hash(i) / pow(2, 64)))::BIGINT"
UUIDS = "md5((hash(i) % 1500000)::VARCHAR)::UUID"
ADDRESSES = f"{EVEN_IDS} || '@example.com'"

KCAT_MEMBERS = """'create' AS tstype, 1797000000000 + i AS ts, 1 AS broker, key,
    json_object('id', i, 'customer', key, 'amount', hash(i) % 100000 / 100,
                'status', ['NEW', 'PAID'][1 + i % 2], 'sku', 'sku-' || hash(i) % 5000)::VARCHAR
    AS payload"""


@dataclass(frozen=True)
class Export:
    name: str
    form: str
    records: int
    key: str = EVEN_IDS

    def write(self, path: Path) -> None:
        keys = f"SELECT i, {self.key} AS key FROM range({self.records}) t(i)"
        if self.form == "list":
            timed([*PEERS, "sql", f"COPY (SELECT key FROM ({keys})) TO '{path}' (HEADER 0)"])
            return
        # Each record is on the partition that Java's producer would give it.
        homes = path.with_suffix(".homes")
        distinct = f"COPY (SELECT DISTINCT key FROM ({keys})) TO '{path}' (HEADER 0, FORMAT csv)"
        timed([*PEERS, "sql", distinct])
        where: Command = [KEYWAY, "where", "--partitions", "12", "--partitioner", "murmur2"]
        with homes.open("w") as answers:
            subprocess.run([*where, "--keys", path], stdout=answers, check=True)
        placed = f"""SELECT * FROM read_csv('{path}', names=['key'], header=false)
            POSITIONAL JOIN read_csv('{homes}', names=['partition'], header=false)"""
        rest = KCAT_MEMBERS if self.form == "json" else "1797000000000 + i AS timestamp, key"
        rows = f"""SELECT 'orders' AS topic, partition, i // 12 AS "offset", {rest}
            FROM ({keys}) JOIN placed USING (key) ORDER BY i"""
        copy = f"COPY ({rows}) TO '{path}' (FORMAT {self.form})"
        timed([*PEERS, "sql", f"CREATE TABLE placed AS {placed}; {copy}"])


LIST = Export("a list of even ids, 12 B", "list", RECORDS)
SKEWED_LIST = Export("a list of skewed ids, 6–12 B", "list", RECORDS, SKEWED_IDS)
UUID_LIST = Export("a list of even UUIDs, 36 B", "list", RECORDS, UUIDS)
ADDRESS_LIST = Export("a list of even e-mail addresses, 24 B", "list", RECORDS, ADDRESSES)
CSV = Export("CSV of five columns", "csv", 10_000_000)
JSON = Export("`kcat -J` lines of 236 B", "json", 5_000_000)


def plan_command(path: Path | str, to: str = "16") -> Command:
    return [KEYWAY, "plan", path, "--partitions", "12", "--to", to, "--json"]


def audit_command(path: Path | str) -> Command:
    return [KEYWAY, "audit", path, "--partitions", "12", "--json"]

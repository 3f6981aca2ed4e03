"""Counts a file's keys with DuckDB or Polars, or writes a benchmark's input with DuckDB.

`peers.py duckdb|polars list|csv|json FILE` prints the version, the seconds taken, the distinct
keys, the records, and the records of the hottest key. The time leaves out Python's start and its
imports. `peers.py sql STATEMENT` runs a statement.
"""

import sys
import time
from collections.abc import Callable
from importlib import import_module
from importlib.metadata import version

CSV_COLUMNS = ("topic", "partition", "offset", "timestamp", "key")


def with_duckdb() -> Callable[[str, str], tuple[int, ...]]:
    connection = import_module("duckdb").connect()
    connection.execute("SET enable_progress_bar = false")

    def count(form: str, path: str) -> tuple[int, ...]:
        # The format is spelled out, so that DuckDB spends no time on detecting it.
        columns = dict.fromkeys(CSV_COLUMNS if form == "csv" else ["key"], "VARCHAR")
        rows = f"read_csv('{path}', columns={columns}, auto_detect=false, header={form == 'csv'})"
        if form == "json":
            rows = f"read_json('{path}', columns={columns}, format='newline_delimited')"
        query = f"SELECT count(*), sum(n), max(n) FROM (SELECT count(*) n FROM {rows} GROUP BY key)"
        return tuple(connection.execute(query).fetchall()[0])

    return count


def with_polars() -> Callable[[str, str], tuple[int, ...]]:
    polars = import_module("polars")

    def count(form: str, path: str) -> tuple[int, ...]:
        schema = dict.fromkeys(CSV_COLUMNS if form == "csv" else ["key"], polars.String)
        if form == "json":
            rows = polars.scan_ndjson(path, schema=schema)
        else:
            rows = polars.scan_csv(path, schema=schema, has_header=form == "csv")
        records = polars.col("n").cast(polars.Int64)
        totals = [polars.len(), records.sum().alias("sum"), records.max().alias("max")]
        return tuple(rows.group_by("key").len("n").select(totals).collect().row(0))

    return count


if __name__ == "__main__":
    if sys.argv[1] == "sql":
        import_module("duckdb").execute("SET enable_progress_bar = false; " + sys.argv[2])
    else:
        count_keys = with_duckdb() if sys.argv[1] == "duckdb" else with_polars()
        start = time.perf_counter()
        figures = count_keys(*sys.argv[2:])
        print(version(sys.argv[1]), time.perf_counter() - start, *figures)

"""The reference figures in ../shared/keys/README.md, and a result in the same form."""


def reference(shared, column):
    lines = (shared / "keys" / "README.md").read_text().split("## Reference figures")[1]
    rows = [line.strip("| ").split(" | ") for line in lines.splitlines() if line.startswith("| ")]
    return {row[0]: row[1 + column].strip("`").replace(",", "").split(" (")[0] for row in rows[1:]}


def figures(result):
    found = {
        "Records": result["records"],
        "Distinct keys": result["distinct_keys"],
        "Top key": result["hottest_keys"][0]["key"],
        "Top key's records (share)": result["hottest_keys"][0]["records"],
    }
    for row in result["results"]:
        count = row["partitions"]
        assert sum(row["records_per_partition"]) == result["records"]
        found[f"Busiest/mean at {count}"] = f"{row['busiest_over_mean']:.3f}"
        if count > 12:
            found[f"12 -> {count} moved keys"] = row["moved_keys"]
            found[f"12 -> {count} moved records"] = row["moved_records"]
            between = row["moved_keys_between_old"]
            found[f"12 -> {count} keys moved between old partitions"] = between
    return {name: str(value) for name, value in found.items()}

"""What scripts read: every released JSON field, and the CSV files."""

import pytest

from compatibility import released
from compatibility.scenarios import ON_THREE_BROKERS, SCENARIOS, fields_of

FIELDS = released("fields")


def breaks(before, today):
    """Each field that is gone, has another type, or has lost one of its fixed words."""

    def is_kept(path):
        old, new = set(before[path].split("|")), set(today.get(path, "").split("|"))
        new_types = {kind for kind in new if not kind.startswith("=")}
        return path in today and old - {"null"} <= new and (old == {"null"} or new_types <= old)

    return [
        f"{path} was {before[path]}, and is {today.get(path, 'gone')}"
        for path in before
        if not is_kept(path)
    ]


@pytest.mark.parametrize(
    "name",
    [pytest.param(n, marks=pytest.mark.long) if n in ON_THREE_BROKERS else n for n in FIELDS],
)
def test_every_released_field_is_printed(keyway, request, name):
    kafka = request.getfixturevalue("cluster" if name in ON_THREE_BROKERS else "kafka")
    today = {run: fields_of(objects) for run, objects in SCENARIOS[name](keyway, kafka)}
    broken = {run: breaks(before, today[run]) for run, before in FIELDS[name].items()}
    assert {run: fields for run, fields in broken.items() if fields} == {}


@pytest.mark.parametrize(
    ("row", "is_kept"),
    [
        ({"kind": "order", "keys": 3, "added": 1}, True),
        ({"kind": "order"}, False),
        ({"kind": "order", "keys": None}, False),
        ({"kind": "order", "keys": "3"}, False),
        ({"kind": "ordering", "keys": 3}, False),
    ],
)
def test_only_an_addition_counts_as_kept(row, is_kept):
    before = fields_of([{"rows": [{"kind": "order", "keys": 2}]}])
    assert (breaks(before, fields_of([{"rows": [row]}])) == []) == is_kept


def test_moved_keys_have_their_released_columns(keyway, tmp_path):
    flags = ["--partitions", 2, "--from-partitioner", "murmur2:pin=a@0"]
    flags += ["--partitioner", "murmur2:pin=a@1", "--moved-keys", tmp_path / "moved.csv"]
    keyway("plan", "-", *flags, input="a\na\n")
    expected = "key,old_partition,new_partition,records,key_hex\na,0,1,2,\n"
    assert (tmp_path / "moved.csv").read_text() == expected


def test_split_keys_have_their_released_columns(keyway, tmp_path):
    export = "key,partition\na,0\na,1\n"
    keyway("audit", "-", "--split-keys", tmp_path / "split.csv", input=export)
    expected = "key,partitions,schema_ids,records,key_hex\na,0 1,,2,\n"
    assert (tmp_path / "split.csv").read_text() == expected

"""Key files as tools export them and people save them."""

import bz2
import csv
import gzip
import io
import json
import lzma
import re
import shlex
import zipfile

import pytest
from kafka.partitioner.default import murmur2
from support.reference import figures, reference

# For each export, the flags that choose each reading of its README, in the README's order.
EXPORTS = {
    "kcat-json.jsonl": [""],
    "kcat-length-key.txt": [""],
    "kcat-keys.txt": ["--blank-lines empty", "--blank-lines null"],
    "kcat-keys-Z.txt": ["--null-text NULL", "--null-text none"],
    "kcat-key-tab-value.txt": ["--blank-keys empty", "--blank-keys null"],
    "sqlite-rows.csv": [""],
    "sqlite-counts.csv": [""],
    "console-consumer.txt": ["--null-text null", "--null-text none"],
    "rpk-pretty.json": ["--blank-keys null", "--blank-keys empty"],
}
KEYS = ["a-1", "Zürich 7", "x,y", 'say "hi"', "a-1", " padded "]
MANY = 1_000_003


def plan(keyway, *arguments, **options):
    done = keyway("plan", *arguments, "--partitions", 3, "--json", **options)
    result = json.loads(done.stdout)
    return (result["records"], result["null_keys"], result["distinct_keys"]), done.stderr


def refusal(keyway, *arguments):
    done = keyway("plan", *arguments, "--partitions", 3, status=2)
    assert done.stdout == ""
    return done.stderr


def readings(shared):
    lines = (shared / "exports" / "README.md").read_text().splitlines()
    return {
        line.split("`")[1]: [
            tuple(map(int, each)) for each in re.findall(r"(\d+) / (\d+) / (\d+)", line)
        ]
        for line in lines
        if line.startswith("| `")
    }


def test_every_export_is_covered(shared):
    assert set(readings(shared)) == set(EXPORTS)


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_gives_each_reading_of_its_readme(keyway, shared, name):
    path = shared / "exports" / name
    choices = [flags.split() for flags in EXPORTS[name]]
    assert [plan(keyway, path, *flags)[0] for flags in choices] == readings(shared)[name]
    piped, notes = plan(keyway, "-", input=path.read_text())
    assert piped == plan(keyway, path)[0]
    doubts = set(re.findall("--blank-lines|--blank-keys|--null-text", notes))
    assert choices[0][0] in doubts if len(choices) > 1 else not doubts


def test_a_column_of_birdstrikes_gives_its_reference_figures(keyway, shared):
    path = shared / "keys" / "birdstrikes-2000.csv"
    for field in ("Wildlife Species", 9):
        result = keyway.json(
            "plan", path, "--key-field", field, "--partitions", 12, "--to", "16,24"
        )
        assert figures(result) == reference(shared, 3)
    assert re.search('9 "Wildlife Species".*--key-field', refusal(keyway, path))


def table(header=("id", "key"), **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([*([header] if header else []), *enumerate(KEYS)])
    return text.getvalue()


def zstd(data):
    """One frame with one raw block, as RFC 8878 lays it out."""
    block = (len(data) << 3 | 1).to_bytes(3, "little")
    return b"\x28\xb5\x2f\xfd\x20" + bytes([len(data)]) + block + data


LIST = "".join(key + "\n" for key in KEYS)
RECORDS = [{"id": 1, "key": key} for key in KEYS]
COLUMNS = {"id": dict.fromkeys(range(len(KEYS)), 1), "key": dict(enumerate(KEYS))}
SAVED = {
    "csv": (table(), ""),
    "semicolons, all quoted": (table(delimiter=";", quoting=csv.QUOTE_ALL), ""),
    "tsv": (table(delimiter="\t"), ""),
    "another separator": (table(delimiter="^"), "--separator ^"),
    "no header": (table(header=None), "--key-field 2"),
    "other names": (table(header=("No.", "Customer ")), "--key-field customer"),
    "titles": ("Orders, by key\r\nexported,today\r\n,\r\n" + table() + ",\r\n\r\n", ""),
    "excel's separator line": ("sep=^\n" + table(delimiter="^"), ""),
    "spaces after commas": (re.sub(r"(?m)^(\w+),", r"\1, ", table()), ""),
    "joined parts": ("id,key\r\n" + table(), ""),
    "one column": ("key\n" + re.sub(r"(?m)^\d,", "", table(header=None)), "--format csv"),
    "cr": (table(lineterminator="\r"), ""),
    "utf-16": (table(delimiter="\t").encode("utf-16"), ""),
    "utf-16 with no mark": (LIST.encode("utf-16-be"), ""),
    "json lines": ("\n".join(map(json.dumps, RECORDS)), ""),
    "indented array": (json.dumps(RECORDS, indent=2), ""),
    "array of keys": (json.dumps(KEYS), ""),
    "json path": (json.dumps([{"v": json.dumps(each)} for each in RECORDS]), "--key-field v.key"),
    "kcat -K:": ("".join(f"{key}:v:w\n" for key in KEYS), "--format key-value --separator :"),
    "a long separator": (table(delimiter="^").replace("^", "<|>"), "--separator <|>"),
    "kcat -K=>": ("".join(f"{key}=>v=>w\n" for key in KEYS), "--separator =>"),
    "pandas' columns": (json.dumps(COLUMNS, indent=1), ""),
    "a wrapper": (json.dumps([{"key": each} for each in RECORDS]), "--key-member key"),
    "python's bytes": ("".join(f"{key.encode()}\n" for key in KEYS), "--key-type escaped"),
    "byte lists": (
        "".join(f"{list(key.encode())}\n" for key in KEYS),
        "--format list --key-type byte-list",
    ),
    "gzip members": (gzip.compress(LIST[:7].encode()) + gzip.compress(LIST[7:].encode()), ""),
    "zstd frames": (zstd(table()[:9].encode()) + zstd(table()[9:].encode()), ""),
    "hex": ("id,key\n" + "".join(f"1,{key.encode().hex()}\n" for key in KEYS), "--key-type hex"),
}


@pytest.mark.parametrize("form", SAVED)
def test_each_form_gives_the_same_keys(keyway, key_file, form):
    content, flags = SAVED[form]
    where = ["--partitions", MANY, "--partitioner", "murmur2"]
    done = keyway("where", "--keys", key_file(content), *flags.split(), *where)
    assert done.stdout.split() == [str((murmur2(key.encode()) & 0x7FFFFFFF) % MANY) for key in KEYS]


@pytest.mark.parametrize(
    "content,flags,reading,note",
    [
        ("eu,1\nus,2\neu,1\n", "", (3, 0, 2), "one column, give --key-field N"),
        ("a\t2\nb\t3\n", "", (2, 0, 2), "--count-field 2"),
        ("a,2\nb,3\n", "--count-field 2", (5, 0, 2), "--header 1"),
        ("user,COUNT(*)\na,2\nb,3\n", "", (5, 0, 2), "--count-field none"),
        ("key,count\na,2\nb,3\n", "--count-field none", (2, 0, 2), ""),
        ("key,value,count\na,v,2\n", "", (1, 0, 1), "--count-field 'count'"),
        ('{"user":"a","n":2}\n{"user":null,"n":3}\n', "", (5, 3, 1), 'field "user"'),
        ("key,n\na,2\nTotal,2\n", "", (4, 0, 2), "labelled Total"),
        ("key,v\n\\N,1\n", "", (1, 0, 1), "--null-text"),
        ('"key","v"\n"","1"\n', "", (1, 0, 1), "--blank-keys null"),
        ("key\na\n", "", (2, 0, 2), "--header 1"),
        ('"a"\n"b"\n', "", (2, 0, 2), "--format csv"),
        ("a\n  \n", "", (2, 0, 2), "kept the spaces"),
        (b"key,v\nZ\xfcrich,1\n", "", (1, 0, 1), "not in UTF-8"),
        (b'{"key":"\xff","payload":"\xfe\\u0000"}\n', "", (1, 0, 1), ""),
        ('{"id":1}\n{"id":2}\n', "--format list", (2, 0, 2), ""),
    ],
)
def test_a_guess_gets_a_note_with_its_flag(keyway, key_file, content, flags, reading, note):
    found, notes = plan(keyway, key_file(content), *flags.split())
    assert found == reading
    assert note in notes if note else notes.count("keys.txt") == 1


@pytest.mark.parametrize(
    "content,flags,cause",
    [
        ("key,v\na,1\nb,2,3\nc,4\n", "", "line 3: the row has 3 fields"),
        ('key,v\na,1\nc,4\n"b,2\n', "", "line 4: a quote is never closed"),
        ('key,v\na,1\n"b"x,2\nc,4\n', "", "line 3: text follows a closing quote"),
        ("key,n\na,1\nb,1.000\nc,1\n", "", 'line 3: the count "1.000"'),
        ("key,n\na,1\nb,-1\nc,1\n", "", 'line 3: the count "-1"'),
        ("key,v\n1,v\nx,v\n2,v\n", "--key-type int32", 'line 3: the key "x"'),
        ('{"key":"a"}\n{"key":"b\n{"key":"c"}\n', "", "line 2: the JSON stops"),
        ('% Reached end\n{"key":"a"}\n{"key":"c"}\n', "", "line 1: the JSON needs a value"),
        ('[\n{"key":"a"},\n{\n"key" 1},\n{"key":"c"}]', "", "line 4: the JSON needs a colon"),
        ("1 a\n2 b\n1 c\n", "--format length-key", "line 2: the line is not a length"),
        ("a\t{\n}\nb\t{}\n", "", "line 2: the line lacks a separator"),
    ],
)
def test_a_malformed_row_stops_the_run_or_is_counted(keyway, key_file, content, flags, cause):
    arguments = [key_file(content), *flags.split()]
    message = refusal(keyway, *arguments)
    assert f"keys.txt, {cause}" in message and "--skip-bad-rows" in message
    found, notes = plan(keyway, *arguments, "--skip-bad-rows")
    assert found == (2, 0, 2) and "skipped 1 malformed row" in notes


def zipped():
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("keys.txt", LIST)
    return data.getvalue()


REFUSED = {
    "xlsx": (zipped(), ""),
    "bzip2": (bz2.compress(LIST.encode()), ""),
    "xz": (lzma.compress(LIST.encode()), ""),
    "Parquet": (b"PAR1\x15\x04\n", ""),
    "Avro container": (gzip.compress(b"Obj\x01\x04\n"), ""),
    "binary data": (bytes(range(11)) * 20, ""),
    "gzip data is truncated": (gzip.compress(LIST.encode() * 5000)[:-1], "--skip-bad-rows"),
    "gzip data is damaged": (gzip.compress(LIST.encode())[:-8] + bytes(8), ""),
    "zstd data is truncated": (zstd(b"a\n") + zstd(b"b\nc\n")[:-2], ""),
    "array is never closed": (json.dumps(RECORDS)[:-1], "--skip-bad-rows"),
    "drawn for the screen": (" key | n\n-----+---\n a   | 1\n", ""),
    '1 "user", 2 "age": give --key-field': ("user,age\na,1\nb,2\n", ""),
    'fields are "id", "user": give --key-field': ('{"id":1,"user":"a"}\n', ""),
    'no column "usr"': ("user,age\na,1\nb,2\n", "--key-field usr"),
    'has "kye"': ('{"key":1}\n', "--key-field kye"),
    "print.key=true": ("Offset:1\tvalue\n", ""),
    "--format list has no columns": ("a\n", "--format list --key-field 1"),
    "more than 1e18": ("key,n\n" + "a,1000000000000000000\n" * 19, ""),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_what_cannot_be_read_safely_is_refused(keyway, key_file, cause):
    content, flags = REFUSED[cause]
    message = refusal(keyway, key_file(content), *shlex.split(flags))
    assert cause in message.partition("keys.txt: ")[2]


def test_a_row_may_have_64_mebibytes_and_no_more(keyway):
    def rows(size):
        return 'key,value\na,1\nb,"' + "x" * (size - 4) + '"\n'

    assert plan(keyway, "-", input=rows(64 << 20))[0] == (2, 0, 2)
    flags = ["--partitions", 3, "--skip-bad-rows"]
    done = keyway("plan", "-", *flags, input=rows((64 << 20) + 1), status=2)
    assert "line 3: the row is over 64 MiB" in done.stderr


def test_files_of_different_forms_are_one_stream_with_each_note_once(keyway, key_file):
    parts = [key_file(f"key,n\nk{part},2\n", f"part-{part}.csv") for part in range(3)]
    others = [key_file("", "empty.csv"), key_file('{"key":"k0"}', "more.json")]
    found, notes = plan(keyway, *parts, *others)
    assert found == (7, 0, 3)
    assert notes.count("--count-field") == 1 and "part-0.csv and 2 more" in notes
    assert "cut.json" in refusal(keyway, key_file('[{"key":1}', "cut.json"), *parts)
    half = key_file("key,n\na,600000000000000000\n", "half.csv")
    assert "more than 1e18" in refusal(keyway, half, half)

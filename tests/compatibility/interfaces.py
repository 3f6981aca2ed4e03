"""Lists what a build offers. record.py lists the release, and the tests list today's build."""

import importlib.util
import inspect
import re
import sys
import zipfile

from compatibility import run


def jar_api(jar):
    """The declarations of each public class, and of its public and protected members."""
    with zipfile.ZipFile(jar) as archive:
        classes = [name[:-6] for name in archive.namelist() if name.endswith(".class")]
    listing = run("javap", "-protected", "-constants", "-cp", jar, *classes)
    api = {}
    for heading, body in re.findall(r"^(public .*) \{\n((?:  .*\n)*)\}", listing, re.MULTILINE):
        name = re.search(r"io\.keyway\.[\w$]+", heading)[0]
        api[name] = [heading, *sorted(line.strip() for line in body.splitlines())]
    return api


def load_module(path):
    spec = importlib.util.spec_from_file_location("gate_under_comparison", path)
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def parameters_of(function):
    return [
        (each.name, each.kind, each.default)
        for each in inspect.signature(function).parameters.values()
    ]


def refused_word(keyway, *words):
    """The first of `words` that the parser's error names. The command itself never runs."""
    error = keyway(*words, status=2).stderr
    named = [word for word in re.findall(r"[\w-]+", error) if word in words[1:]]
    return named[0] if named else None


def flag_kind(keyway, command, flag):
    """Asks the parser whether a flag is a "switch", takes one "value", or is "repeatable".

    Two unknown flags follow it. A flag that takes a value consumes the first, so the parser
    refuses the second. Returns None if the parser refuses the flag itself.
    """
    refused = refused_word(keyway, command, flag, "--first-unknown", "--second-unknown")
    if refused == "--first-unknown":
        return "switch"
    if refused != "--second-unknown":
        return None
    twice = keyway(command, flag, 1, flag, 2, "--help", status=None)
    return "repeatable" if twice.returncode == 0 else "value"


def flags_in_help(keyway):
    """The kind of every flag that the help lists, by command."""
    flags = {}
    for command in re.findall(r"^  (\w+)  ", keyway("--help").stdout, re.MULTILINE):
        rows = re.findall(r"^  (-[\w-]+)(?:, (-[\w-]+))?", keyway(command, "--help").stdout, re.M)
        names = [name for row in rows for name in row if name]
        flags[command] = {name: flag_kind(keyway, command, name) for name in names}
    return flags


def option_tables(keyway):
    """Each partitioner's options, without the wording of their help."""
    return {
        plugin["name"]: {
            row["name"]: {name: row[name] for name in row if name not in ("name", "help")}
            for row in plugin["options"]
        }
        for plugin in keyway.json("partitioners")["partitioners"]
    }


# Their lengths reach each branch of the hashes. Some are not ASCII, and some have a delimiter.
KEYS = [
    *(f"tenant-{number % 3}/{number}" + "x" * (number * number) for number in range(18)),
    *["a", "ab", "abc", "1234", "vip", "zürich", "東京/1", "😀"],
]
PARTITIONS = 17


def keyed_specs(tables):
    """Specs under which the key decides, with every hash, map, client and option of keys."""
    choices = {name: row.get("choices") for name, row in tables["hash"].items()}
    specs = ["murmur2", "hash", "crc32", "fnv1a", "xxh3", *choices["client"]]
    specs += [f"hash:client={client}" for client in choices["client"]]
    specs += [f"hash:function={function}" for function in choices["function"]]
    specs += [f"hash:map={name}" for name in choices["map"]]
    specs += [f"hash:null-keys={name}" for name in choices["null-keys"]]
    specs += ["hash:seed=7", "hash:function=murmur2,seed=0xbeef", "hash:empty-keys=as-null"]
    specs += [f"elastic:base=5,function={f}" for f in tables["elastic"]["function"]["choices"]]
    shared = ["delimiter=/", "range=2..9", "pin=vip@3;tenant-1/*@8-11", "spread=hot@0+4"]
    shared += ["bytes=100,records=10", "hold=7@2999-01-01T00:00:00Z", "hold=7@2020-01-01T00:00Z"]
    starts = ["murmur2:", "hash:", "elastic:base=5,function=crc32,empty-keys=as-null,"]
    return specs + [start + options for start in starts for options in shared]


def placements(keyway, spec):
    """The partitions of KEYS, with spaces between."""
    flags = ["--format", "list", "--partitions", PARTITIONS, "--partitioner", spec]
    return " ".join(keyway("where", "--keys", "-", *flags, input="\n".join(KEYS)).stdout.split())

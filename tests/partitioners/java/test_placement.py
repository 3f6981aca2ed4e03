"""The jar, the C++ libraries and outside implementations place every key alike."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from partitioners.java.keys import NAMED, varied_keys, write_keys
from partitioners.java.specs import java_config, where
from support.cases import long

# Partitions and keys. The largest count shows the most bits of a hash, so the long tests give it
# every key. The others sit around elastic's bases, the pinned partitions and powers of two.
SIZES = [
    *[(count, 2_000) for count in (1, 2, 3, 12, 13, 16, 17, 1023, 1024, 1025, 65_537)],
    (2_000_000, 2_000),
    *long((2_000_000, 100_000)),
]
PARTS = [
    "delimiter=/",
    "delimiter=::",
    "delimiter=é",
    "delimiter=%80",
    "range=5..",
    "range=1..4",
    "range=3..1100",
    "range=0..-8",
    "range=3..-2,delimiter=/",
    "range=2..11,delimiter=/",
]
PINS = [
    "pin=vip@0",
    "pin=@1;vip@3;tenant-7/*@8-11;tenant-7/1*@5+2+12;tenant-7/vip@6;tenant-1*@4-5,delimiter=/",
    "pin=*@2+0;a@b@1;x%2A@1;x**@4;100%25@5;a%3Bb@6;é*@7-9;😀*@10;%ff*@11-12",
    "pin=tenant-3/*@1990000-1999999",
    "pin=" + ";".join(f"tenant-5/{number}*@{number % 13}" for number in range(1, 3000, 3)),
]
# Each spec beside the name and argument of its equal in programs/References.java.
REFERENCES = {
    "murmur2": ("kafka-clients", 0),
    "java": ("kafka-clients", 0),
    "hash": ("xxh3", 0),
    "hash:seed=0xfedcba9876543210": ("xxh3", 0xFEDCBA9876543210),
    "hash:map=jump": ("jump", 0),
    "hash:map=jumpback": ("jumpback", 0),
    "elastic:base=1": ("elastic-murmur2", 1),
    "elastic:base=12": ("elastic-murmur2", 12),
    "elastic:base=12,function=crc32": ("elastic-crc32", 12),
    "hash:function=hashcode-mask": ("hashcode-mask", 0),
    "hash:function=hashcode-rem-abs": ("hashcode-rem-abs", 0),
    "hash:function=hashcode-abs": ("hashcode-abs", 0),
    "hash:function=hashcode-floormod": ("hashcode-floormod", 0),
    "hash:function=murmur2-unsigned": ("murmur2-unsigned", 0),
    "hash:function=maxwell-murmur3": ("murmur3", 25342),
    "elastic:base=12,function=xxh3": ("elastic-xxh3", 12),
}


@pytest.fixture(scope="module")
def key_files(tmp_path_factory):
    keys = varied_keys(100_000)
    directory = tmp_path_factory.mktemp("keys")
    sizes = (2_000, len(keys))
    return {size: write_keys(directory / f"{size}.hex", keys[:size]) for size in sizes}


def every_mapping(options):
    hashing = options["hash"]
    for function in hashing["function"]["choices"]:
        seed = "0xfedcba9876543210" if function in ("xxh3", "xxh64", "seahash") else "4275878552"
        for bucket_map in hashing["map"]["choices"]:
            yield f"hash:function={function},map={bucket_map}"
            yield f"hash:function={function},map={bucket_map},seed={seed}"
        yield f"hash:function={function},range=1..1100,delimiter=/"
    for client in hashing["client"]["choices"]:
        yield f"hash:client={client}"
    yield "hash:client=librdkafka,function=xxh32,null-keys=hashed"
    yield "murmur2"
    for function in options["elastic"]["function"]["choices"]:
        for base in (1, 12, 1024):
            yield f"elastic:function={function},base={base}"
    for part in PARTS:
        yield f"murmur2:{part}"
    for pin in PINS:
        yield f"hash:{pin}"
    yield "elastic:function=crc32,base=12,empty-keys=as-null"
    yield f"elastic:function=murmur2,base=12,range=1..,{PINS[1]}"


def assert_same(keys, specs, from_cpp, from_java):
    """Where the key does not decide, any partition will do, but the record must not fail."""
    for key, cpp_line, java_line in zip(
        keys.read_text().splitlines(), from_cpp, from_java, strict=True
    ):
        if cpp_line == java_line:
            continue
        for spec, cpp, java in zip(specs, cpp_line.split("\t"), java_line.split("\t"), strict=True):
            assert java == cpp or (cpp == "any" and java != "none"), f"{spec[:200]}, key {key[:80]}"


@pytest.mark.parametrize(("count", "size"), SIZES)
def test_the_jar_equals_the_libraries(keyway, java, options, key_files, count, size):
    specs, keys = list(every_mapping(options)), key_files[size]
    with ThreadPoolExecutor() as background:
        from_java = background.submit(java.place, keys, count, map(java_config, specs))
        from_cpp = where(keyway, keys, count, specs)
    assert_same(keys, specs, from_cpp, from_java.result())


@pytest.mark.parametrize(("count", "size"), [(13, 100_000), *SIZES])
def test_the_libraries_equal_kafka_clients_hash4j_and_the_jdk(keyway, java, key_files, count, size):
    keys = key_files[size]
    columns = [{"reference": name, "argument": argument} for name, argument in REFERENCES.values()]
    from_cpp = where(keyway, keys, count, REFERENCES)
    assert not any("any" in line for line in from_cpp)
    assert_same(keys, REFERENCES, from_cpp, java.place(keys, count, columns))


def test_murmur2_equals_kafka_clients_3(keyway, drivers, key_files):
    keys = key_files[100_000]
    columns = [{"reference": "kafka-clients"}, java_config("murmur2")]
    assert drivers[3].place(keys, 1025, columns) == where(keyway, keys, 1025, ["java", "murmur2"])


def test_the_same_keys_scatter(keyway, java, options, tmp_path):
    specs = [f"hash:client={client}" for client in options["hash"]["client"]["choices"]]
    specs += [
        f"hash:empty-keys=as-null,null-keys={method}"
        for method in options["hash"]["null-keys"]["choices"]
    ]
    specs += [
        "sticky",
        "hash:client=librdkafka,empty-keys=hashed",
        "hash:client=librdkafka,pin=@5",
        "hash:client=librdkafka,delimiter=/",
        "murmur2:spread=vi*@0-999;@0-999,pin=vip@3;vip2*@4",
    ]
    keys = write_keys(tmp_path / "keys.hex", NAMED)
    for spec in specs:
        # Eight producers that start at random among 1,000 partitions do not all agree.
        lines = java.place(keys, 1000, [java_config(spec)] * 8)
        answers = [set(line.split("\t")) for line in lines]
        from_java = [answer.pop() if len(answer) == 1 else "any" for answer in answers]
        assert from_java == where(keyway, keys, 1000, [spec]), spec

"""The jar and the C++ libraries accept and refuse the same options, for the same reasons."""

import pytest
from confluent_kafka import KafkaException, Producer
from partitioners.java.driver import JavaError
from partitioners.java.specs import CLASSES, java_config
from support import PLUGINS
from support.steps import signed

NOT_NUMBERS = ["", " 1", "1 ", "+1", "-1", "-0", "1.0", "1e3", "1_0", "１", "٣", "9" * 30]
BAD_STEPS = [
    *["", "3", "2-4", "3-3", "3-5_4-6", "3-2000001", "3-4.", "3-4.0s1", "3-4.0s-1p3", "3-4.0s+1p3"],
    *["3-4.0s0p2", "3-4.0s0p4", "3-4.3s0p3", "3-4.0s2-1p3", "3-4.0s65536p3", "3-4.0s1-2-3p3"],
    *["3-4.0s0-5p3.0s5p3", "3-4.1s0p3.0s0p3", "_".join(f"{n}-{n + 1}" for n in range(3, 68))],
    "3-4" + "".join(f".0s{slot}p3" for slot in range(8000)),
]
# For each option, the values that are accepted and those that are refused.
VALUES = {
    "hash:bytes": (["1", "007", "1073741824"], ["0", "1073741825", "0x10", *NOT_NUMBERS]),
    "sticky:records": (["1", "1073741824"], ["0", "1073741825", "4294967297"]),
    "elastic:function=crc32,base": (["1", "2000000"], ["0", "2000001", *NOT_NUMBERS]),
    "elastic:base=3,function": (["murmur2", "crc32", "xxh3", "murmur2-mask"], ["xxh4", "CRC32"]),
    "elastic:base=3,function=crc32,steps": (
        [signed(f"v1.crc32.3_{each}") for each in ["3-4", "4-6.0s0p5.0s1-65535p4_6-7.5s9p6"]],
        [
            *["v1.crc32.3_3-4", signed("v1.crc32.3_3-4")[:-1], "x" + signed("v1.crc32.3_3-4")],
            *map(signed, ["v2.crc32.3_3-4", "v1.crc32.4_4-5", "v1.murmur2.3_3-4", "v1.crc32.3"]),
            *(signed(f"v1.crc32.3_{each}") for each in BAD_STEPS),
        ],
    ),
    "hash:function": (["fnv1a-abs"], ["", "XXH3", "fnv1a_abs", "murmur", "xxh3 "]),
    "hash:map": (["jumpback"], ["jump-back", "mod"]),
    "hash:client": (["franz-go"], ["franz_go", "kafka-go"]),
    "hash:null-keys": (["round-robin"], ["roundrobin", "as-null"]),
    "hash:empty-keys": (["as-null"], ["null", "sticky"]),
    "hash:seed": (
        ["0", "010", "0xAbC", str(2**64 - 1), "0x" + "f" * 16, "0x" + "0" * 20 + "1"],
        ["0x", "0X1", "0x-1", "0x+1", "0xg", "ff", str(2**64), "0x1" + "0" * 16, *NOT_NUMBERS],
    ),
    "hash:function=xxh32,seed": ([str(2**32 - 1)], [str(2**32), str(2**63), str(2**64 - 1)]),
    "hash:client=java,seed": (["0xffffffff"], ["0x100000000"]),
    "murmur2:delimiter": (
        ["/", " ", "é", "%00", "%fF", "%25", "a=b"],
        ["", "%", "%2", "%2g", "%+1", "%-1", "%é", "%１２", "a%"],
    ),
    "murmur2:range": (
        ["0..", "0..1", "05..06", "1073741824..", "0..1073741824"],
        ["5", "..", "..5", "5..5", "6..5", "1...5", "1..2..3", "-1..", "0..1073741825", "0.. 1"],
    ),
    "murmur2:pin": (
        [
            "a@0",
            "@0",
            "*@0",
            "a@b@0",
            "a@0;a*@1",
            "a@3-3",
            "a@1999999",
            "a@0-1999999",
            "a*@0;a%2A@0",
        ],
        [
            *["a", "a@", "a@0;", ";", "a@0+", "a@+0", "a@-1", "a@1-", "a@2-1", "a@1-2-3", "a@x"],
            *["a@ 0", "a@2000000", "a@1+1", "a@0-4+3", "a@0;a@1", "a@0;%61@1", "a*@0;a*@1"],
            *["%@0", "a%2*@0", "a@0-1999999;b@0"],
        ],
    ),
    "murmur2:pin=a@0;b*@1,spread": (["a*@0+1", "b@0+1"], ["a@0+1", "b*@2", "%61@2", "c"]),
    "murmur2:spread": (
        [";".join(f"{key}@0" for key in range(10_000))],
        [";".join(f"{key}@0" for key in range(10_001))],
    ),
    "round-robin:hold": (
        [
            *["1@2027-01-15T03:00:00Z", "2000000@2027-01-15T03:00Z", "3@2028-02-29T23:59:59.5Z"],
            *["3@2027-01-15T03:00-23:59", "3@0000-01-01T00:00:00.123456789+01:00"],
        ],
        [
            *["12", "@", "12@", "0@2027-01-15T03:00Z", "2000001@2027-01-15T03:00Z", "3@2027-01-15"],
            *["3@2027-01-15T03:00:00", "3@2027-01-15 03:00:00Z", "3@2027-02-29T03:00:00Z"],
            *["3@2027-01-15T24:00Z", "3@2027-01-15T03:00:60Z", "3@2027-01-15T03:00:00z"],
            *["3@2027-01-15T03:00:00+01", "3@2027-01-15T03:00:00+0100", "3@2027-01-15T03:00+24:00"],
            *["3@2027-01-15T03:00:00.Z", "3@2027-01-15T03:00:00 Z", "3@1799982000000"],
        ],
    ),
    "murmur2:seed": ([], ["1"]),
    "murmur2:delimeter": ([], ["/"]),
    "sticky:pin": ([], ["a@0"]),
    "round-robin:bytes": ([], ["1"]),
}
PROPERTIES = [
    ("keyway.topics", "a", True),
    ("keyway.topics", " a ,\tb.c,a", True),
    ("keyway.topics", "x" * 249, True),
    ("keyway.topics", "...", True),
    ("keyway.topic.a.b.c.delimiter", "/", True),
    ("keyway.topic.topic.delimiter", "/", True),
    *[
        ("keyway.topics", names, False)
        for names in ["", "a,", "a,,b", "a b", "a;b", ".", "..", "é", "a\n", "x" * 250]
    ],
    *[
        (f"keyway.{name}", "/", False)
        for name in ["", "topic", "topic.", "topic.delimiter", "topic..delimiter", "topic.a."]
    ],
    ("keyway.topic.a*.delimiter", "/", False),
    ("keyway.Delimiter", "/", False),
]


def refusal(java, config):
    """The ConfigException's message, or None if the config is accepted."""
    try:
        java.ask("configure", config)
    except JavaError as error:
        kind, _, message = str(error).strip().partition(": ")
        assert kind == "org.apache.kafka.common.config.ConfigException", error
        return message
    return None


@pytest.mark.parametrize("option", VALUES)
def test_both_judge_a_value_alike(keyway, java, option):
    def where(spec, status):
        return keyway("where", "key", "--partitions", 4, "--partitioner", spec, status=status)

    accepted, refused = VALUES[option]
    for value in accepted:
        where(f"{option}={value}", status=0)
        assert refusal(java, java_config(f"{option}={value}")) is None, value
    for value in refused:
        from_cpp = where(f"{option}={value}", status=2).stderr
        from_java = refusal(java, java_config(f"{option}={value}"))
        assert from_java is not None, value
        remedy = from_java.rsplit(": ", 1)[-1]
        assert remedy in from_cpp


def test_the_jar_has_exactly_the_options_and_choices_of_the_libraries(java, options):
    def offered(spec):
        return refusal(java, java_config(spec)).partition("Choose from ")[2]

    for name in CLASSES:
        assert offered(f"{name}:unheard-of=1") == ", ".join(options[name])
        for option, row in options[name].items():
            if "choices" in row:
                assert offered(f"{name}:{option}=unheard-of") == ", ".join(row["choices"])


@pytest.mark.parametrize(("name", "value", "is_good"), PROPERTIES, ids=lambda v: str(v)[:30])
def test_both_judge_a_property_alike(java, name, value, is_good):
    from_java = refusal(java, {"partitioner.class": CLASSES["murmur2"], name: value})
    assert (from_java is None) == is_good, from_java
    config = {"plugin.library.paths": str(PLUGINS / "murmur2.so"), name: value, "log_level": 0}
    if is_good:
        Producer(config)
    else:
        with pytest.raises(KafkaException, match="keyway"):
            Producer(config)

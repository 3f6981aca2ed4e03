"""A program that was written against the released reader.

The reader ships as a static archive with its header, so a program that was already built holds its
own copy. The promise is that the program's source compiles on today's header, and behaves alike.
"""

from compatibility import PROGRAMS, RELEASE, run

SOURCE = PROGRAMS / "reader_tour.cpp"
FIRST = "record 0@0 time=1700000000000 key=a value=1 trace=7 none=null"
SECOND = "record 0@1 time=1700000000001 key=null value=2"


def test_the_program_needs_only_the_released_header():
    run("c++", "-std=c++20", "-fsyntax-only", f"-I{RELEASE / 'include'}", SOURCE)


def test_the_program_builds_and_runs_on_todays_reader(kafka, pkg_config, tmp_path):
    flags = pkg_config("--cflags", "--libs", "keyway-reader")
    run("c++", "-std=c++20", "-Wall", "-Werror", SOURCE, *flags, "-o", tmp_path / "tour")
    topic = kafka.create_topic(2, config={"retention.ms": "-1"})
    records = [
        {"key": "a", "value": "1", "headers": [("trace", b"7"), ("none", None)]},
        {"value": "2"},
        {"key": "c", "value": None, "partition": 1},
    ]
    timed = [each | {"timestamp": 1_700_000_000_000 + at} for at, each in enumerate(records)]
    # One batch, so that the second record is prefetched with the first.
    producer = kafka.producer(linger_ms=60_000)
    producer.list_topics(topic, 30)
    kafka.write(topic, timed, producer)
    assert run(tmp_path / "tour", kafka.bootstrap, topic, timeout=120).splitlines() == [
        "client tour",
        "assigned true ordered true",
        FIRST,
        "paused true silent true prefetched true",
        SECOND,
        "position 2",
        "record 1@0 time=1700000000002 key=c value=null",
        "error _AUTO_OFFSET_RESET explained true",
        "not assigned",
        "joined with 2",
        FIRST,
        "gated false",
        "revoked 2",
        SECOND,
    ]
    assert kafka.committed(topic, topic)[0] == 1

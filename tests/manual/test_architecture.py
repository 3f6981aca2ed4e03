"""The architecture page against the tree."""

import re

from support import ROOT

PAGE = (ROOT / "docs" / "architecture.md").read_text()
PRODUCER = ROOT / "producer"
ARROWS = {
    folder: targets.split(", ") for folder, targets in re.findall(r"^(\S+) +-> (.*)", PAGE, re.M)
}
LISTED = re.findall(r"^\| `producer/([a-z/]+)` \|", PAGE, re.M)


def folder_of(path):
    parts = path.split("/")[:-1]
    return "/".join(parts[: 2 if parts[0] in ("kafka", "commands") else 1])


def includes(top):
    """Each file under `top`, with each header of producer/ that it includes."""
    for path in sorted(top.rglob("*.[ch]pp")):
        for header in re.findall(r'^\s*#\s*include [<"](.+)[>"]', path.read_text(), re.M):
            assert ".." not in header, (path, header)
            if (PRODUCER / header).is_file():
                yield str(path.relative_to(top)), header


def reachable_from(folder):
    return {folder}.union(*map(reachable_from, ARROWS.get(folder, [])))


def row_of(folder):
    return "commands" if folder.startswith("commands/") else folder


def test_the_page_lists_exactly_the_folders():
    tops = [ROOT / "partitioners", PRODUCER, PRODUCER / "kafka"]
    folders = [each for top in tops for each in top.iterdir() if each.is_dir() and each not in tops]
    listed = re.findall(r"^\| `((?:partitioners|producer)/[a-z/]+)` \|", PAGE, re.M)
    assert sorted(listed) == sorted(str(each.relative_to(ROOT)) for each in folders)


def test_every_path_on_the_page_exists():
    paths = re.findall(r"`((?:partitioners|producer|tests)/[^`]*)`", PAGE)
    assert paths and [each for each in paths if not (ROOT / each).exists()] == []


def test_arrows_lead_only_to_folders_that_are_listed_earlier():
    assert list(ARROWS) == LISTED[1:]
    for folder, targets in ARROWS.items():
        assert all(LISTED.index(each) < LISTED.index(folder) for each in targets), folder


def test_every_include_follows_the_arrows():
    def is_allowed(file, header):
        own, other = folder_of(file), folder_of(header)
        return other == own or other in reachable_from(row_of(own))

    assert [each for each in includes(PRODUCER) if not is_allowed(*each)] == []


def test_every_arrow_is_used():
    used = {(row_of(folder_of(file)), folder_of(header)) for file, header in includes(PRODUCER)}
    drawn = {(folder, each) for folder, targets in ARROWS.items() for each in targets}
    assert drawn - used == set()


def test_the_partitioners_include_nothing_of_the_command():
    assert list(includes(ROOT / "partitioners")) == []


def test_every_header_opens_with_a_sentence_on_its_job():
    headers = [*PRODUCER.rglob("*.hpp"), *(ROOT / "partitioners").rglob("*.h*")]
    opening = re.compile(r"(//|/\*) +\S[^#]*?\.\s")
    assert headers and [each for each in headers if not opening.match(each.read_text())] == []

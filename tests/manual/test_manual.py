"""The manual against the tree."""

import re

from support import ROOT


def test_the_architecture_map_has_exactly_the_folders():
    mapped = re.findall(
        r"^\| `([a-z/]+)` \|", (ROOT / "docs" / "architecture.md").read_text(), re.M
    )
    tops = [ROOT / "partitioners", ROOT / "producer"]
    folders = [
        str(each.relative_to(ROOT)) for top in tops for each in top.iterdir() if each.is_dir()
    ]
    assert sorted(mapped) == sorted(folders)


def test_every_link_leads_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for path, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                titles = re.findall(r"^#+ (.*)", target.read_text(), re.M)
                slugs = [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in titles]
                assert anchor in slugs, (page.name, path, anchor)

"""The manual's examples run, its links lead somewhere, and it names all that is public."""

import re
from pathlib import Path

import pytest

import bclwidgets as bcl
from bclwidgets.labs.catalogue import NAMES, lab_class

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "assert" in "".join(examples(page))
    exec("\n".join(examples(page)), {"__name__": "example"})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", one).replace(" ", "-") for one in headings]


def test_every_public_name_and_setting_is_there():
    words = "".join(page.read_text("utf-8") for page in PAGES)
    assert [name for name in bcl.__all__ if not re.search(rf"\b{name}\b", words)] == []
    for name in NAMES:
        (row,) = re.findall(rf"^\| `{name}` \|(.*)", words, re.M)
        listed = set(re.findall(r"`(\w+)`", row))
        if "Prior" in listed:
            listed = listed - {"Prior", "prior"} | set(vars(bcl.Prior()))
        assert listed == set(lab_class(name).setting_names())

"""The docs' links lead somewhere, and their tables keep up with the code."""

import re

import pytest

from host_tests.support import ROOT
from radfan_tools.config.ecus import ecu_names
from radfan_tools.schema.fault_codes import FAULTS

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        assert not anchor or anchor in anchors(path), f"{target}#{anchor}"


def test_every_fault_code_is_explained_with_its_blinks():
    rows = re.findall(
        r"(?m)^\| ([PU]\d[^|]*) \| (\w+) \|", (ROOT / "docs/troubleshooting.md").read_text("utf-8")
    )
    listed = {code: blinks for codes, blinks in rows for code in codes.split(", ")}
    assert listed == {
        code: str(fault.blinks).replace("1", "Fast") for code, fault in FAULTS.items()
    }


def test_every_ecu_is_listed():
    text = (ROOT / "docs/can.md").read_text("utf-8")
    assert {"obd2", *re.findall(r"(?m)^\| `([\w-]+)` \|.*\| \d+ \|", text)} == set(ecu_names())

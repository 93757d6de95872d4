"""The manual and the lessons point at things that exist, and the public names are deliberate."""

import json
import re

import pytest

import course_lib
from course_lib import grading, pico, views
from tests.notebooks.running import ROOT

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("notebooks/*.ipynb")]
PAGES += ROOT.glob("exercises/*.ipynb")
PAGES += ROOT.glob("exercises/solutions/*.ipynb")


def prose(path):
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".md":
        return text
    cells = json.loads(text)["cells"]
    return "\n".join("".join(c["source"]) for c in cells if c["cell_type"] == "markdown")


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda path: str(path.relative_to(ROOT)))
def test_every_link_works(page):
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", re.sub(r"`[^`]*`", "", prose(page))):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", prose(target), re.MULTILINE)
            assert anchor.lower() in [
                re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings
            ], link


@pytest.mark.parametrize("module", [course_lib, pico, views, grading], ids=lambda m: m.__name__)
def test_every_public_name_is_in_the_manual(module):
    manual = prose(ROOT / "docs/library.md")
    assert [name for name in module.__all__ if not re.search(rf"[`.]{name}\b", manual)] == []


def test_conda_and_pip_ask_for_the_same_versions():
    import tomllib

    conda = (ROOT / "environment.yml").read_text().replace("matplotlib-base", "matplotlib")
    wanted = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert [line for line in wanted if f"- {line}\n" not in conda] == []

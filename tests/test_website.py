"""What goes into the site, and what it does to its folder. tests/browser/test_site.py reads it."""

import json

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from course_cli.website import build, cells
from course_cli.website.pages import write_sources
from course_lib.refusals import InputError
from tools import notebooks
from tools.try_hub.hosting import instructions

README = """# A course

| Lesson | You will |
|---|---|
| [00 Start](notebooks/00_start.ipynb) | Begin |
| **Later** | |
| ★ [01 Next](notebooks/01_next.ipynb) | Go on |

See [the
script](docs/demo.md), `[not](docs/demo.md)` and [a part](docs/b.md#A-part).

| Page | Covers |
|---|---|
| [B](docs/b.md) | All |
| [Instructors](docs/instructors.md) | Answers |
"""


def fill(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != build.RECORD)
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in files}


def notebook(text, *more, **language):
    about = {"language_info": {"name": "python"} | language}
    return nbformat.writes(new_notebook(cells=[new_markdown_cell(text), *more], metadata=about))


@pytest.fixture
def course(tmp_path):
    """A student's copy, which they have worked in."""
    live = new_output("display_data", {cells.WIDGET: {"model_id": "1"}, "text/plain": "SECRET"})
    files = {
        "README.md": README,
        "docs/a.md": "# A\n\n[Home](../README.md)",
        "docs/b.md": "# B\n\n## A part",
        "docs/figures.md": "# Figures\n\n## The capstone\n\nSECRET\n\n## Speed\n\nQuick",
        "docs/demo.md": "# SECRET",
        "docs/instructors.md": "# SECRET",
        "docs/instructors.corrected.md": "# SECRET",
        "docs/demo-Copy1.md": "# SECRET",
        "notebooks/01_next_solved.ipynb": notebook("# SECRET"),
        "notebooks/00_start.ipynb": notebook("# 00", new_code_cell("panel", outputs=[live])),
        "notebooks/01_next.ipynb": notebook("# 01\n\n[Practise](../exercises/01_next.ipynb)"),
        "notebooks/01b_new.ipynb": notebook("# 01b"),
        "notebooks/01_next-Copy1.ipynb": notebook("# SECRET"),
        "notebooks/classroom_demo.ipynb": notebook("# SECRET"),
        "exercises/01_next.ipynb": notebook("# Exercises", new_code_cell("answer = 'SECRET'")),
    }
    return fill(tmp_path / "course", files)


def test_the_pages_follow_the_files_and_hold_no_answers(course, tmp_path):
    write_sources(course, tmp_path / "sources")
    pages = contents(tmp_path / "sources")
    assert [name for name, text in pages.items() if "SECRET" in text] == []
    front = pages["index.md"]
    assert "See the\nscript, `[not](docs/demo.md)` and [a part](docs/b.md#a-part)." in front
    assert "Instructors" not in front and "exercises/" not in pages["notebooks/01_next.ipynb"]
    assert "Later\n\n/notebooks/01_next.ipynb\n/notebooks/01b_new.ipynb\n" in front
    assert "Manual\n\n/docs/b.md\n/docs/a.md\n" in front
    assert "## Speed\n\nQuick" in pages["docs/figures.md"]


def test_a_damaged_lesson_is_named(course, tmp_path):
    fill(course, {"notebooks/01b_new.ipynb": '{"cells": ['})
    with pytest.raises(InputError, match="01b_new.ipynb: the file is cut off"):
        write_sources(course, tmp_path / "sources")


def test_a_lesson_that_was_worked_in_is_not_published_unawares(course, tmp_path):
    def saved(*counts):
        code = [new_code_cell("1", execution_count=count) for count in counts]
        fill(course, {"notebooks/01b_new.ipynb": notebook("# 01b", *code, version="3.11")})

    saved(1, None)
    with pytest.raises(InputError, match="01b_new.ipynb: it was saved with cells that have not"):
        write_sources(course, tmp_path / "sources")
    saved(1, 2)
    with pytest.warns(UserWarning, match="01b_new.ipynb shows your own run"):
        write_sources(course, tmp_path / "sources")


def test_the_site_knows_the_cover_of_a_folded_output():
    assert cells.COVER == notebooks.COVER


@pytest.mark.slow
def test_a_broken_link_anchor_or_image_stops_the_build(course, tmp_path, monkeypatch):
    monkeypatch.setattr(build, "course_root", lambda: course)
    fill(course, {"docs/c.md": "# C\n\n[x](gone.md) [y](b.md#no-part) [z](#not-here) ![](no.png)"})
    with pytest.raises(InputError) as refusal:
        build.build_site(tmp_path / "site")
    faults = str(refusal.value).splitlines()[:-1]
    assert len(faults) == 4 and all("c.md" in fault for fault in faults), faults
    assert not (tmp_path / "site").exists()


def test_a_second_build_replaces_only_its_own_files(tmp_path):
    site = fill(tmp_path / "site", {".git/HEAD": "mine"})
    build.publish(fill(tmp_path / "first", {"index.html": "1", "old/page.html": "1"}), site)
    fill(site, {"CNAME": "mine"})
    build.publish(fill(tmp_path / "second", {"index.html": "2"}), site)
    wanted = {".git/HEAD": "mine", "CNAME": "mine", "index.html": "2"}
    assert contents(site) == wanted
    with pytest.raises(InputError, match="CNAME, and so have you"):
        build.publish(fill(tmp_path / "third", {"index.html": "3", "CNAME": "3"}), site)
    assert contents(site) == wanted


@pytest.mark.parametrize("record", [None, "{", json.dumps({"version": 1, "files": ["../thesis"]})])
def test_a_folder_that_is_not_its_own_is_left_alone(tmp_path, record):
    fill(tmp_path, {"site/index.html": "mine", "thesis": "mine", "built/index.html": "new"})
    if record:
        fill(tmp_path / "site", {build.RECORD: record})
    before = contents(tmp_path)
    with pytest.raises(InputError):
        build.publish(tmp_path / "built", tmp_path / "site")
    assert contents(tmp_path) == before


def test_without_the_extra_it_says_how_to_get_it(tmp_path, monkeypatch):
    monkeypatch.setattr(build, "EXTRA", ("a_package_that_is_not_installed",))
    with pytest.raises(InputError, match=r"sim2real-course\[site\]"):
        build.build_site(tmp_path / "site")


def test_the_trial_of_a_hub_finds_its_instructions_in_the_manual():
    found = instructions()
    assert "warm_up" in found.install and "useradd" in found.add_student
    assert "--KernelManager.transport=ipc" in found.configuration

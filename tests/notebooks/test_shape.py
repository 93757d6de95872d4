"""What every lesson has in common, as far as a program can tell."""

import json
import re

import pytest

from course_lib.grading.masters import lesson_of, source
from tests.notebooks.running import ROOT
from tools import diagrams

LESSONS = sorted((ROOT / "notebooks").glob("[0-9]*.ipynb"))
each_lesson = pytest.mark.parametrize("path", LESSONS[1:], ids=lambda path: path.stem)


def cells(path):
    return json.loads(path.read_text(encoding="utf-8"))["cells"]


def prose(path):
    return "\n".join(source(cell) for cell in cells(path) if cell["cell_type"] == "markdown")


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_its_diagrams_are_current_and_described(path):
    drawn = diagrams.pictures(lesson_of(path.name))
    shown = re.findall(r"!\[[^\]]{30,}\]\(\.\./docs/images/lessons/(\S+)\)", prose(path))
    saved = diagrams.FOLDER.glob(f"{lesson_of(path.name)}_*")
    assert len(drawn) >= 2 and set(drawn) == set(shown) == {file.name for file in saved}
    for name, picture in drawn.items():
        text = (diagrams.FOLDER / name).read_text(encoding="utf-8")
        assert text == picture.svg() + "\n", "run python -m tools.diagrams"


@each_lesson
def test_it_has_a_time_a_prediction_questions_takeaways_and_exercises(path):
    text = prose(path)
    assert re.search(r"about\s\d+\sminutes", text) and "**Predict" in text
    assert text.partition("## Check yourself")[2].count("<details>") >= 2
    assert "## Takeaways" in text and f"(../exercises/{path.name})" in text


@each_lesson
def test_code_on_the_page_is_short_and_folded_code_says_what_it_does(path):
    for cell in cells(path):
        if cell["metadata"].get("jupyter", {}).get("source_hidden"):
            assert source(cell).startswith("# "), source(cell)
        elif cell["cell_type"] == "code":
            is_skeleton = "your-turn" in cell["metadata"].get("tags", [])
            assert len(cell["source"]) <= (30 if is_skeleton else 18), source(cell)

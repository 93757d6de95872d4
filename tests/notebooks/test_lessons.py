"""Runs each lesson, and then its claims: the effects that must hold for any random stream.

LESSON_STREAM=1 python3 start.py test --slow tests/notebooks -k claims   tries another stream
"""

import ast
import json
import os
import re

import pytest

from tests.notebooks.running import ROOT, SWEEP, nbval
from tools import quotes

LESSONS = sorted((ROOT / "notebooks").glob("*.ipynb"))
QUICK = 5  # the first lessons
STREAM = int(os.environ.get("LESSON_STREAM", "0"))
each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
LEARNERS_FILES = ("my_kit.json", "my_room_table.json", "calibration.json", "trust_report.html")


def tier(path):
    is_slow = STREAM or path not in LESSONS[:QUICK]
    return pytest.param(path, id=path.stem, marks=[pytest.mark.slow] if is_slow else [])


@pytest.mark.parametrize("path", [tier(path) for path in LESSONS])
def test_lesson_runs_its_claims_hold_and_its_panels_move(path, tmp_path):
    claims = (ROOT / "tests/notebooks/claims" / f"{path.stem}.py").read_text(encoding="utf-8")
    assert "assert " in claims
    for name in LEARNERS_FILES:
        (tmp_path / name).write_text("mine")
    if STREAM:
        first = f"from tests.notebooks.other_stream import use_stream\nuse_stream({STREAM})"
        result = nbval(path, tmp_path, claims, first_cell=first)
    else:
        paste = f"from tests.notebooks.paste import paste\npaste({path.name!r}, globals())"
        sweep = SWEEP.replace("\nsweep()", "\nassert sweep()")
        result = nbval(path, tmp_path, paste, claims, sweep)
    assert result.returncode == 0, result.stdout[-6000:]
    assert not re.search("skipped|xfailed", result.stdout.splitlines()[-1])
    assert all((tmp_path / name).read_text() == "mine" for name in LEARNERS_FILES)
    # Lesson 06b makes a room only if there is none, as its claims check.
    made = {file.name for file in tmp_path.iterdir() if file.is_file()}
    made -= {path.name, "my_room.txt", *LEARNERS_FILES}
    assert all(name.startswith("rehearsal_") for name in made), made


@each_lesson
def test_run_all_cannot_reach_a_real_board(path):
    cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
    code = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    assert set(re.findall(r"^PORT = (\S+)", code, re.MULTILINE)) <= {'"virtual"'}
    for call in ast.walk(ast.parse(code)):
        name = ast.unparse(call.func) if isinstance(call, ast.Call) else ""
        if re.fullmatch(r"pico\.(?!simulate)\w+|Bench|BenchPanel", name):
            given = map(ast.unparse, [*call.args, *(word.value for word in call.keywords)])
            assert {"PORT", "'virtual'"} & set(given), ast.unparse(call)


@each_lesson
def test_every_quoted_sentence_is_on_the_page(path):
    """Their numbers are compared when the lesson is refreshed."""
    calls = ast.walk(ast.parse((quotes.QUOTES / f"{path.stem}.py").read_text(encoding="utf-8")))
    phrases = [
        call.args[0].value
        for call in calls
        if isinstance(call, ast.Call) and ast.unparse(call.func) in ("says", "shows")
    ]
    prose = quotes.prose_of(path)
    assert phrases and [phrase for phrase in phrases if len(quotes.find(phrase, prose)) != 1] == []


@each_lesson
def test_saved_lesson_reads_without_a_kernel(path):
    text = path.read_text(encoding="utf-8")
    code = [cell for cell in json.loads(text)["cells"] if cell["cell_type"] == "code"]
    outputs = [output for cell in code for output in cell["outputs"]]
    assert "application/vnd.jupyter.widget" not in text
    assert all(cell["execution_count"] for cell in code), "run tools/notebooks.py refresh"
    assert not [o for o in outputs if o["output_type"] == "error" or o.get("name") == "stderr"]
    assert sum("image/png" in output.get("data", {}) for output in outputs) >= 3
    assert max(len(cell["source"]) for cell in code) <= 30
    assert len(text) < 1_000_000

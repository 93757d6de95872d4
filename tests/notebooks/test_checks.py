"""The checks on the lessons must be able to fail."""

import itertools
import json
import os
import subprocess
import sys

import nbformat
import pytest

from course_lib import views
from tests.notebooks.running import ROOT
from tests.notebooks.sweep import sweep_panel
from tools.quotes import Page, prose_of


def swept(words):
    def draw(**values):
        picture = views.Picture(100, 100, str(values))  # a description alone is no change
        picture.text(0, 0, str(words(**values)))
        return picture

    panel = views.Panel(draw, noise=views.slider("Noise", 0, 2, 1, 0), seed=views.switch("Seed"))
    try:
        sweep_panel(panel)
    finally:
        panel.close()


def test_the_sweep_needs_every_control_to_work():
    swept(lambda noise, seed: noise * (1 + seed))
    with pytest.raises(AssertionError, match="'seed' changes nothing"):
        swept(lambda noise, seed: noise)
    count = itertools.count()
    with pytest.raises(AssertionError, match="drew another"):
        swept(lambda noise, seed: next(count))


@pytest.mark.parametrize(
    "written, right, wrong",
    [
        ("86", 86.4, 86.6),
        ("1.6", 1.64, 1.7),
        ("-12", -11.6, 12),
        ("about 60", 64, 66),
        ("about 93", 92.2, 91),
        ("about 3,500", 3534, 3600),
        ("over 200", 237, 199),
        ("under 30", 27, 31),
        ("nearly 100", 98, 85),
        ("about half", 0.55, 0.7),
        ("about one in three", 0.36, 0.5),
        ("four", 4, 5),
        ("17", [17, 17], [17, 18]),
        ("17", 17, float("nan")),
    ],
)
def test_a_quoted_number_is_read_from_the_prose(written, right, wrong):
    page = Page(f"Look at 1.5 of them. The score is {written} today, we find. That is all.")
    page.says("score is {} today", right)
    assert not page.wrong
    page.says("score is {} today", wrong)
    assert page.wrong[0].startswith(f'"The score is {written} today, we find." says {written};')


def test_a_sentence_that_is_gone_or_untrue_is_named(tmp_path):
    cell = {"cell_type": "markdown", "source": ["It **arrives**\n", "again. It wins $−3$ points."]}
    (tmp_path / "lesson").write_text(json.dumps({"cells": [cell]}))
    page = Page(prose_of(tmp_path / "lesson"))
    page.says("wins {} points", -3)
    page.says("loses {} points", 3)
    page.shows("arrives again", False)
    assert "loses {} points" in page.wrong[0] and page.wrong[1].startswith('"It arrives again."')


def test_refresh_names_a_wrong_sentence_and_saves_nothing(tmp_path):
    path = tmp_path / "00b_numpy_and_plots.ipynb"
    notebook = nbformat.read(ROOT / "notebooks" / path.name, 4)
    for cell in notebook.cells:
        cell.source = cell.source.replace("which gives 50.5 cm", "which gives 52.5 cm")
    nbformat.write(notebook, path)
    before = path.read_bytes()
    command = [sys.executable, ROOT / "tools/notebooks.py", "refresh", path]
    result = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert result.returncode == 1 and path.read_bytes() == before
    assert 'which gives 52.5 cm." says 52.5; the run gives 50.5.' in result.stdout


def test_another_stream_reaches_the_library_and_the_lessons():
    script = """
import sys
from tests.notebooks.other_stream import use_stream
if sys.argv[1] != "0":
    use_stream(int(sys.argv[1]))
import autograd.numpy as np
from course_lib.engine.rng import stream
from course_lib.lessons.delivery import random_bays
print(stream(0, 0), np.random.default_rng(0).random(), random_bays(1).sum())
"""
    env = os.environ | {"PYTHONPATH": str(ROOT)}
    usual, other = (
        subprocess.check_output([sys.executable, "-c", script, number], env=env).split()
        for number in "01"
    )
    assert len(usual) == 3 and all(a != b for a, b in zip(usual, other, strict=True))

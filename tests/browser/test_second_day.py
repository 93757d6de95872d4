"""A learner's two days in real JupyterLab."""

import nbformat
import pytest
from playwright.sync_api import expect

from course_cli.course_copy import copy_lessons
from course_cli.lab import left_off
from course_lib.display import UNDER_PYTEST
from course_lib.grading.place import load
from tests.browser.lab import jupyter_lab, needs_chromium, run, wait_until_idle

pytestmark = [needs_chromium, pytest.mark.slow]
LESSON, EXERCISES = "notebooks/01_q_learning.ipynb", "exercises/01_q_learning.ipynb"
ANSWER = (
    "from course_lib.grading import *\ncheck('01.1', lambda q, r, b, a, g: q + a * (r + g * b - q))"
)


def test_a_lesson_opens_unrun_and_the_learners_work_is_there_the_next_day(tmp_path, monkeypatch):
    for name in UNDER_PYTEST:
        monkeypatch.delenv(name)
    copy_lessons(tmp_path)
    shipped = (tmp_path / LESSON).read_bytes()
    (tmp_path / "exercises/01_q_learning.corrected.ipynb").write_text("{}")

    def code_cells(name):
        cells = nbformat.read(tmp_path / name, 4).cells
        return [n for n, cell in enumerate(cells) if cell.cell_type == "code"]

    with jupyter_lab(tmp_path, LESSON) as page:
        shown = page.locator(".jp-NotebookPanel:visible")

        def save():
            page.evaluate("jupyterapp.shell.currentWidget.context.save()")

        expect(shown.locator("blockquote", has_text="An update needs a look")).to_be_visible(
            timeout=120_000
        )
        assert shown.locator(".jp-OutputArea-child").count() == 0
        save()
        assert (tmp_path / LESSON).read_bytes() == shipped
        run(page, "print('my own output')", max(code_cells(LESSON)) + 1)  # below the note
        save()
        page.reload()
        expect(page.locator(".jp-OutputArea-child")).to_have_text(
            ["my own output"], timeout=120_000
        )

        page.evaluate(
            f"async () => void await jupyterapp.commands.execute('docmanager:open', {{path: '{EXERCISES}'}})"
        )
        wait_until_idle(page)
        run(page, ANSWER, code_cells(EXERCISES)[0] + 1)
        save()
    assert load(tmp_path).lessons == {"01": "finished"} and load(tmp_path).points == {"01.1": 3}
    assert left_off(tmp_path) == EXERCISES
    assert b"needs a look" not in (tmp_path / EXERCISES).read_bytes()

"""Student notebooks made afresh from the masters, and refused if they give an answer away."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from IPython.core.interactiveshell import InteractiveShell

from course_cli.grader.cell_code import check_in, parsed
from course_lib.grading import masters
from course_lib.grading.exercise import exercises_of, find
from course_lib.pico.discovery import VIRTUAL_ONLY

HOW = "Put each solution between `# BEGIN SOLUTION` and `# END SOLUTION`. No copy was made."


def _code(notebook: masters.Notebook) -> list[str]:
    return [masters.source(cell) for cell in notebook["cells"] if cell["cell_type"] == "code"]


def blanked(path: Path) -> masters.Notebook:
    master = masters.read(path)
    notebook = masters.student_notebook(master)
    for cell in notebook["cells"]:
        stray = masters.STRAY.search(masters.source(cell))
        if stray:
            raise ValueError(f"{path.name}: {stray[0]!r:.80} is half a pair, or no marker. {HOW}")
    for before, after in zip(_code(master), _code(notebook), strict=True):
        if before == after and (answer := masters.ANSWER.search(before)):
            raise ValueError(f"{path.name}: answer {answer[1]} has no marked solution. {HOW}")
        if parsed(before)[1] and not parsed(after)[1]:
            raise ValueError(f"{path.name}: a marked line is only part of a statement. {HOW}")
    checked = {found[0] for c in _code(notebook) for s in parsed(c)[1] if (found := check_in(s))}
    if odd := checked ^ set(exercises_of(masters.lesson_of(path.name))):
        raise ValueError(
            f"{path.name}: exercise {min(odd)} is in the master or in the checks, but not in "
            "both. Add it to the other. No copy was made."
        )
    return notebook


def _earned(notebooks: dict[str, list[str]]) -> dict[str, float]:
    """Runs the blank notebooks, and so gets a process of its own."""
    shell, earned = InteractiveShell.instance(), {}
    for cells in notebooks.values():
        shell.reset()
        for code in cells:
            checks = [found for statement in parsed(code)[1] if (found := check_in(statement))]
            if len(checks) < len(parsed(code)[1]):
                shell.run_cell(code)
            for id, answer in checks:
                value = shell.run_cell(f"_answer = {answer}").success and shell.user_ns["_answer"]
                earned[id] = 0 if value is False else find(id).mark(value).points
    return earned


def student_notebooks(lessons: set[str]) -> dict[str, masters.Notebook]:
    if not (paths := masters.master_paths()):
        raise ValueError("This is already a student copy. Make one from the full course.")
    notebooks = {p.name: blanked(p) for p in paths if masters.lesson_of(p.name) in lessons}
    with tempfile.TemporaryDirectory(prefix="sim2real-") as scratch:
        file = Path(scratch, "cells.json")
        file.write_text(json.dumps({name: _code(notebook) for name, notebook in notebooks.items()}))
        env = os.environ | {VIRTUAL_ONLY: "1", "MPLBACKEND": "agg", "IPYTHONDIR": scratch}
        env["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, sys.path))  # this very course
        command = [sys.executable, "-m", __name__, str(file)]
        run = subprocess.run(command, cwd=scratch, env=env, input=b"", capture_output=True)
        if run.returncode or not (result := file.with_name("earned.json")).exists():
            raise ValueError("A blank notebook ended Python. Run each of them to see which.")
        earning = [id for id, points in json.loads(result.read_text()).items() if points]
    if earning:
        raise ValueError(f"Left blank, these earn points: {', '.join(earning)}. {HOW}")
    return notebooks


if __name__ == "__main__":
    given = Path(sys.argv[1])
    given.with_name("earned.json").write_text(json.dumps(_earned(json.loads(given.read_text()))))

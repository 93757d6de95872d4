"""Keeps the committed notebooks in shape.

python tools/notebooks.py refresh notebooks/01_q_learning.ipynb   run lessons, save their outputs
python tools/notebooks.py students [MASTER ...]                   remake the student notebooks
python tools/notebooks.py minutes [LESSON ...]                    count how long each lesson takes

A refresh fails, and names the sentence, if the run does not give a quoted number: see quotes.py.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import tempfile
import time
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient

from course_lib.grading import masters
from course_lib.pico.discovery import VIRTUAL_ONLY

METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}
WIDGET = "application/vnd.jupyter.widget-view+json"
# JupyterLab shows the first line of a folded output, which would give a prediction away.
COVER = "Make your prediction, then run this cell."
ROOT = Path(__file__).resolve().parents[1]
COMPARE = """
import pathlib, sys
sys.path.insert(0, {root!r})
from tools.quotes import disagreements
wrong_sentences = disagreements(pathlib.Path({lesson!r}), globals())
display({{"application/json": wrong_sentences}}, raw=True)
"""


def tidy(notebook: Any) -> masters.Notebook:
    """No widget state, which reopens as an error, and nothing about this machine or this run."""
    notebook.metadata, notebook.nbformat_minor = METADATA, 5
    for cell in notebook.cells:
        cell.metadata = {k: v for k, v in cell.metadata.items() if k in ("jupyter", "tags")}
        for output in cell.get("outputs", [])[:]:
            data = output.get("data", {})
            if "text/html" in data:  # which holds the same animation
                data.pop("image/svg+xml", None)
            if WIDGET in data or output.get("data") == {}:
                cell.outputs.remove(output)
        if cell.get("outputs") and cell.metadata.get("jupyter", {}).get("outputs_hidden"):
            cell.outputs.insert(0, nbformat.v4.new_output("display_data", {"text/plain": COVER}))
    tidied: masters.Notebook = json.loads(nbformat.writes(notebook))
    return tidied


def refresh(path: Path) -> bool:
    """Run a lesson, and save its outputs if its prose agrees with them."""
    os.environ[VIRTUAL_ONLY] = "1"
    notebook, start = nbformat.read(path, 4), time.monotonic()
    compare = COMPARE.format(root=str(ROOT), lesson=str(path.resolve()))
    notebook.cells.append(nbformat.v4.new_code_cell(compare))
    with tempfile.TemporaryDirectory() as scratch:
        where = {"metadata": {"path": scratch}}
        NotebookClient(
            notebook, kernel_name="python3", store_widget_state=False, resources=where
        ).execute()
    wrong = notebook.cells.pop().outputs[-1].data["application/json"]
    if wrong:
        print(f"{path.name}: NOT saved, because its prose disagrees with this run.")
        print(*(f"- {sentence}" for sentence in wrong), sep="\n")
        return False
    masters.write(tidy(notebook), path)
    print(f"{path.name}: ran in {time.monotonic() - start:.0f} s")
    return True


def students(path: Path) -> None:
    notebook = nbformat.read(path, 4)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
            for kind, pattern in (("answer", masters.ANSWER), ("check", masters.CHECK)):
                if found := pattern.search(cell.source):
                    cell.id = f"{kind}-{found[1].replace('.', '-')}"
    master = tidy(notebook)
    masters.write(master, path)
    masters.write(masters.student_notebook(master), path.parent.parent / path.name)


def minutes(path: Path) -> float:
    """By the rule in docs/developing.md. A diagram stands for the case that is worked with it."""
    cells = masters.read(path)["cells"]
    prose = "\n".join(masters.source(cell) for cell in cells if cell["cell_type"] == "markdown")
    prose, diagrams = re.subn(r"!\[[^\]]*\]\(\S+\)", "", prose)
    prose = re.sub(r"(?s)<details>\s*<summary>Look closer.*?</details>", "", prose)
    total = len(prose.split()) / 100 + 3 * diagrams + 5 * ("## Check yourself" in prose)
    for cell in (cell for cell in cells if cell["cell_type"] == "code"):
        code, metadata = masters.source(cell), cell["metadata"]
        if "your-turn" in metadata.get("tags", []):
            total += 10
        elif re.fullmatch(r"\w*panel\w*", code) or "<panel" in json.dumps(cell["outputs"]):
            total += 5
        elif not metadata.get("jupyter", {}).get("source_hidden") and "your_turn(" not in code:
            total += 2
    return total


def print_minutes(paths: list[Path]) -> None:
    """A lesson states half as much again, because the count is short for a beginner."""
    counts = {path.stem: round(minutes(path)) for path in paths}
    stated = {name: 5 * round(1.5 * count / 5) for name, count in counts.items()}
    print(f"{'':32}counted  to state")
    for name, count in counts.items():
        print(f"{name:32}{count:7}{stated[name]:10}")
    print(f"{'hours in all':32}{sum(counts.values()) / 60:7.1f}{sum(stated.values()) / 60:10.1f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("job", choices=["refresh", "students", "minutes"])
    parser.add_argument("paths", nargs="*", type=Path)
    arguments = parser.parse_args()
    if arguments.job == "students":
        for each in arguments.paths or masters.master_paths():
            students(each)
    elif arguments.job == "minutes":
        print_minutes(arguments.paths or sorted(ROOT.glob("notebooks/[0-9]*.ipynb")))
    else:
        saved = [
            refresh(each) for each in arguments.paths or sorted(ROOT.glob("notebooks/*.ipynb"))
        ]
        raise SystemExit(not all(saved))

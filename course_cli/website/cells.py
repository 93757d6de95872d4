"""A saved notebook, made into a page that has no kernel behind it."""

from __future__ import annotations

import html
import re
from collections.abc import Callable, Iterator
from typing import Any

from course_lib.grading.masters import Notebook, source

Cell = dict[str, Any]
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}
WIDGET = "application/vnd.jupyter.widget-view+json"
COVER = "Make your prediction, then run this cell."  # in JupyterLab, a folded output's first line
HOW_TO_WAKE = re.compile(r'(<div class="s2r-asleep">)<p\b.*?</p>', re.DOTALL)
PANEL = (
    r'\1<p class="aside">This is a picture of a live panel. Its controls work in JupyterLab.</p>'
)
ANIMATION = "data:image/svg+xml"


def prose(text: str) -> Cell:
    return {"cell_type": "markdown", "metadata": {}, "source": text}


def _folded(cell: Cell, kind: str, label: str) -> list[Cell]:
    opening = f'<details class="{kind}"><summary>{html.escape(label)}</summary>'
    return [prose(opening), cell, prose("</details>")]


def _outputs(cell: Cell) -> Iterator[dict[str, Any]]:
    for output in cell["outputs"]:
        data = output.get("data", {})
        if WIDGET in data or "".join(data.get("text/plain", "")) == COVER:
            continue
        if "text/html" in data:
            shown = HOW_TO_WAKE.sub(PANEL, "".join(data["text/html"]))
            if ANIMATION in shown and "image/png" in data:
                # Paper would get the first frame, in which nothing has happened yet.
                sized = " ".join(re.findall(r'\b(?:alt|width)="[^"]*"', shown)[:2])
                still = f'<img {sized} src="data:image/png;base64,{"".join(data["image/png"])}">'
                shown = f'<div class="on-screen">{shown}</div><div class="on-paper">{still}</div>'
            output = output | {"data": {"text/html": shown}}
        yield output


def _code_and_result(cell: Cell) -> Iterator[Cell]:
    """They become two cells, so that each is folded if it is in JupyterLab."""
    code, hidden = source(cell), cell["metadata"].get("jupyter", {})
    written: Cell = cell | {"execution_count": None, "metadata": {}, "source": code, "outputs": []}
    written.pop("id", None)
    if hidden.get("source_hidden"):
        about = re.match(r"#+ *(.+)", code)
        yield from _folded(written, "code", f"Code: {about[1]}" if about else "Code")
    elif code.strip():
        yield written
    if outputs := list(_outputs(cell)):
        result = written | {"outputs": outputs, "metadata": {"tags": ["remove-input"]}}
        if hidden.get("outputs_hidden"):
            yield from _folded(result, "result", "Make your prediction, then open the result")
        else:
            yield result


def page_of(notebook: Notebook, relink: Callable[[str], str], note: str, end: str = "") -> Notebook:
    """`note` goes under the title, and `end` after the last cell."""
    cells: list[Cell] = []
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown":
            cells.append(prose(relink(source(cell))))
        elif cell["cell_type"] == "code":
            cells += _code_and_result(cell)
    aside = f'\n\n<div class="aside on-screen">\n\n{note}\n\n</div>\n\n'
    for cell in cells:
        if cell["cell_type"] == "markdown" and (title := re.search("(?m)^# .*", cell["source"])):
            cell["source"] = cell["source"].replace(title[0], title[0] + aside, 1)
            break
    cells.append(prose(end))
    return {"cells": cells, "metadata": METADATA, "nbformat": 4, "nbformat_minor": 4}

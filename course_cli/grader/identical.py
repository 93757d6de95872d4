"""Fingerprints of answers, to show a person which ones are the same. They change no mark."""

from __future__ import annotations

import ast
import functools
import hashlib

from course_cli.grader.cell_code import check_in, parsed
from course_lib.files import course_root
from course_lib.grading import masters

FEWEST_NODES = 40  # about four lines: shorter answers are often alike by chance


def _statements(code: str) -> dict[str, int]:
    """Each statement without its comments, layout and own names, and how long it is."""
    found = {}
    for statement in ast.parse(ast.unparse(ast.Module(parsed(code)[1], []))).body:
        nodes = list(ast.walk(statement))
        stored = (n for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store))
        own = {name: f"v{n}" for n, name in enumerate(dict.fromkeys(node.id for node in stored))}
        for node in nodes:
            if isinstance(node, ast.Name):
                node.id = own.get(node.id, node.id)
            elif isinstance(node, ast.FunctionDef) and ast.get_docstring(node) is not None:
                node.body = node.body[1:]
        if not check_in(statement) and not isinstance(statement, ast.Import | ast.ImportFrom):
            found[ast.dump(statement)] = sum(isinstance(n, ast.expr | ast.stmt) for n in nodes)
    return found


@functools.cache
def _given(lesson: str) -> set[str]:
    """What everyone was handed: the lesson's code and the blank exercises."""
    folders = ("notebooks", "exercises/solutions")
    paths = [path for f in folders for path in (course_root() / f).glob(f"{lesson}_*.ipynb")]
    cells = [c for path in paths for c in masters.read(path)["cells"] if c["cell_type"] == "code"]
    return {text for cell in cells for text in _statements(masters.blank(masters.source(cell)))}


def fingerprints(cells: list[dict[str, str]], lesson: str) -> dict[str, str]:
    found = {}
    for cell in cells:
        for id in (id for id in masters.answers_in(cell) if masters.lesson_of(id) == lesson):
            try:
                statements = _statements(cell["source"])
            except (RecursionError, SyntaxError, ValueError):
                continue
            own = {text: size for text, size in statements.items() if text not in _given(lesson)}
            if sum(own.values()) >= FEWEST_NODES:
                found[id] = hashlib.sha256("".join(own).encode()).hexdigest()[:16]
    return found

"""Writing the firmware's named numbers into its code, which saves 6 kB of a board's heap.

MicroPython keeps every name, and a slot for it in every module that imports it. Each line stays
where it was, so a board's errors still point into firmware/.
"""

from __future__ import annotations

import ast
import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

Edit = tuple[ast.expr | ast.stmt, str]


def _numbers(statement: ast.stmt) -> dict[str, str]:
    """Those of a line such as `NEAR, FAR = 0, 2`."""
    names, _, values = (part.strip("()") for part in ast.unparse(statement).partition(" = "))
    if re.fullmatch(r"[A-Z][A-Z_, ]*", names) and re.fullmatch(r"-?\d[-\d., ]*", values):
        pairs = names.split(", "), values.split(", ")
        return dict(zip(*pairs, strict=True)) if len(pairs[0]) == len(pairs[1]) else {}
    return {}


def _other_uses(tree: ast.Module) -> Iterator[str]:
    """A name that is set, renamed, looked up on a module or put in an f-string."""
    for node in ast.walk(tree):
        match node:
            case ast.Name(name, ast.Store()) | ast.Attribute(_, name) | ast.alias(name, str()):
                yield name
            case ast.JoinedStr():
                yield from re.findall(r"\w+", ast.unparse(node))


def _edits(tree: ast.Module, numbers: dict[str, str]) -> Iterator[Edit]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id in numbers:
            yield node, f"({numbers[node.id]})"
        elif isinstance(node, ast.ImportFrom):
            node.names = [one for one in node.names if one.name not in numbers]
            yield node, ast.unparse(node) if node.names else "pass"
    for node in tree.body:
        if isinstance(node, ast.Assign) and set() < _numbers(node).keys() <= numbers.keys():
            yield node, ""


@lru_cache(maxsize=1)
def inlined(*sources: tuple[str, bytes]) -> dict[str, bytes]:
    """A file that does not parse leaves them all alone, and the board names its line."""
    files = dict(sources)
    try:
        trees = {name: ast.parse(text) for name, text in files.items()}
    except SyntaxError:
        return files
    uses = Counter(name for tree in trees.values() for name in _other_uses(tree))
    lines = (node for tree in trees.values() for node in tree.body if isinstance(node, ast.Assign))
    numbers = {k: v for node in lines for k, v in _numbers(node).items() if uses[k] == 1}
    edited = {}
    for name, tree in trees.items():
        rows = files[name].split(b"\n")
        in_order = sorted(_edits(tree, numbers), key=lambda e: (e[0].lineno, e[0].col_offset))
        for node, text in reversed(in_order):
            first, last = node.lineno - 1, (node.end_lineno or node.lineno) - 1
            row = rows[first][: node.col_offset] + text.encode() + rows[last][node.end_col_offset :]
            rows[first : last + 1] = [row] + [b""] * (last - first)
        edited[name] = b"\n".join(rows)
    return edited

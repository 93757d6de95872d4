"""Reading a student's cell without running it."""

from __future__ import annotations

import ast
import contextlib
import functools
import symtable
import warnings
from collections.abc import Iterator
from pathlib import Path

from IPython.core.inputtransformer2 import TransformerManager

import course_lib


@contextlib.contextmanager
def _quietly() -> Iterator[None]:
    with warnings.catch_warnings(action="ignore"), contextlib.suppress(Exception):
        yield  # a cell that cannot be read is reported when it runs


@functools.lru_cache(4096)
def parsed(cell: str) -> tuple[str, list[ast.stmt]]:
    """The cell as plain Python, and its statements. It has none if it is not valid."""
    with _quietly():
        python = TransformerManager().transform_cell(cell)
        return python, ast.parse(python).body
    return cell, []


def _scopes(cell: str) -> Iterator[symtable.SymbolTable]:
    waiting = []
    with _quietly():
        waiting = [symtable.symtable(parsed(cell)[0], "cell", "exec")]
    while waiting:
        yield (scope := waiting.pop())
        waiting += scope.get_children()


def binds(cell: str) -> set[str]:
    """The notebook's names that this cell sets."""
    symbols = (symbol for scope in _scopes(cell) for symbol in scope.get_symbols())
    return {s.get_name() for s in symbols if s.is_global() and (s.is_assigned() or s.is_imported())}


def uses(cell: str) -> set[str]:
    """The notebook's names that this cell may need from an earlier one."""
    symbols = [symbol for scope in _scopes(cell) for symbol in scope.get_symbols()]
    own = {s.get_name() for s in symbols if s.is_global() and (s.is_imported() or s.is_namespace())}
    return {s.get_name() for s in symbols if s.is_global() and s.is_referenced()} - own


def without_lost_imports(cell: str) -> str:
    """A saved notebook may import from a module that has moved. Our set-up has those names."""
    python, statements = parsed(cell)
    lines, root = python.split("\n"), Path(course_lib.__file__).parent.parent
    for statement in statements:
        if isinstance(statement, ast.ImportFrom) and str(statement.module).startswith(
            "course_lib."
        ):
            path = root.joinpath(*str(statement.module).split("."))
            if not path.with_suffix(".py").exists() and not (path / "__init__.py").exists():
                for number in range(statement.lineno - 1, statement.end_lineno or 0):
                    lines[number] = ""
                cell = "\n".join(lines)
    return cell


def check_in(statement: ast.stmt) -> tuple[str, str] | None:
    """The id and the answer's expression, if this statement only calls `check`, or shows that."""
    call = statement.value if isinstance(statement, ast.Expr) else None
    match call:
        case ast.Call(ast.Name("print" | "display"), [shown]):
            call = shown
    match call:
        case ast.Call(ast.Name("check") | ast.Attribute(attr="check"), arguments, keywords):
            given = dict(zip(("id", "answer"), arguments, strict=False))
            match given | {str(keyword.arg): keyword.value for keyword in keywords}:
                case {"id": ast.Constant(str(id)), "answer": answer}:
                    return id, ast.unparse(answer)
    return None

"""Reading a student's cell without running it."""

from __future__ import annotations

import ast
import contextlib
import functools
import symtable
import warnings
from collections.abc import Iterator

from IPython.core.inputtransformer2 import TransformerManager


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


def check_in(statement: ast.stmt) -> tuple[str, str] | None:
    """The id and the answer's expression, if this statement calls `check`."""
    for node in ast.walk(statement) if isinstance(statement, ast.Expr | ast.Assign) else ():
        match node:
            case ast.Call(
                ast.Name("check") | ast.Attribute(attr="check"), [ast.Constant(str(id)), answer]
            ):
                return id, ast.unparse(answer)
    return None

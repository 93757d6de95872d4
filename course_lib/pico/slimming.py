"""The firmware as a push sends it: with fewer names, which saves about 15 kB of a board's heap.

MicroPython keeps every name that it has ever read, and past 620 of them it takes 7 kB at once. So
named numbers are written out, and locals and the brain's functions borrow names that it must keep
anyway. Each line stays where it was, so a board's errors still point into firmware/.
"""

from __future__ import annotations

import ast
import builtins
import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

Edit = tuple[int, int, int, int, str]  # from a line and a column, to a line and a column
MOST_LOCALS = 12  # any more in one function are numbered
NOTE = b"# The push has changed names here, to save memory. Read and edit firmware/ instead.\n"
BUILT_IN = (  # methods, whose names are in MicroPython's own flash
    "append clear copy count endswith extend find format get index insert isalpha isdigit islower "
    "isspace isupper items join keys lower lstrip pop popitem remove replace reverse rfind rindex "
    "rsplit rstrip setdefault sort split startswith strip update upper values"
)


def _numbers(statement: ast.stmt) -> dict[str, str]:
    """Those of a line such as `NEAR, FAR = 0, 2`."""
    names, _, values = (part.strip("()") for part in ast.unparse(statement).partition(" = "))
    if re.fullmatch(r"[A-Z][A-Z_, ]*", names) and re.fullmatch(r"-?\d[-\d., ]*", values):
        pairs = names.split(", "), values.split(", ")
        return dict(zip(*pairs, strict=True)) if len(pairs[0]) == len(pairs[1]) else {}
    return {}


def _lone_assignments(tree: ast.Module) -> list[ast.Assign]:
    """Those that share their line with nothing, and so can be taken out."""
    starts = Counter(node.lineno for node in tree.body)
    return [n for n in tree.body if isinstance(n, ast.Assign) and starts[n.lineno] == 1]


def _other_uses(tree: ast.Module) -> Iterator[str]:
    """A name that is set, renamed, looked up on a module or put in an f-string."""
    for node in ast.walk(tree):
        match node:
            case ast.Name(name, ast.Store()) | ast.Attribute(_, name) | ast.alias(name, str()):
                yield name
            case ast.arg(name) | ast.FunctionDef(name) | ast.ClassDef(name):
                yield name
            case ast.JoinedStr():
                yield from re.findall(r"\w+", ast.unparse(node))


def _fixed(tree: ast.Module) -> Iterator[str]:
    """The names that no module may change, as something finds them by their spelling."""
    for node in ast.walk(tree):
        match node:
            case ast.keyword(str(name)) | ast.ExceptHandler(_, str(name)) | ast.ClassDef(name):
                yield name
            case ast.alias(name, str(other)):
                yield from (name, other)
            case ast.JoinedStr() | ast.Global() | ast.Nonlocal() | ast.Import():
                yield from re.findall(r"\w+", ast.unparse(node))
            case ast.ImportFrom(module, names, 0) if "brain" not in (module or ""):
                yield from (one.name for one in names)
    classes = [node for node in ast.walk(tree) if isinstance(node, ast.ClassDef)]
    outer = [*tree.body, *(part for one in classes for part in one.body)]
    for part in outer:
        if not isinstance(part, ast.FunctionDef | ast.ClassDef):
            yield from (node.id for node in ast.walk(part) if isinstance(node, ast.Name))
    functions = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
    yield from (node.name for node in functions if node not in outer)


def _borrowed(trees: dict[str, ast.Module], outside: str) -> tuple[dict[str, str], list[str], set]:
    """New names for the brain's functions, those left over for locals, and the names that stay."""
    fixed = {name for tree in trees.values() for name in _fixed(tree)}
    fixed |= {*dir(builtins), "self", *re.findall(r"\w+", outside)}
    fields = {
        name: [node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)]
        for name, tree in trees.items()
    }
    looked_up = {field for found in fields.values() for field in found}
    functions = []
    for name, tree in trees.items():
        for node in (node for node in tree.body if isinstance(node, ast.FunctionDef)):
            if name.startswith("brain/") and node.name not in fixed | looked_up:
                functions.append(node.name)
            else:
                fixed.add(node.name)
    spare = dict.fromkeys([*fields.get("brain/controller.py", ()), *BUILT_IN.split()])
    functions = [name for name in functions if name not in fixed]
    free = [name for name in spare if name not in fixed and name not in functions]
    renamed = dict(zip(dict.fromkeys(functions), free[MOST_LOCALS:], strict=False))
    return renamed, free[:MOST_LOCALS], fixed | (set(functions) - set(renamed))


def _over(node: ast.expr | ast.stmt, text: str) -> Edit:
    return node.lineno, node.col_offset, node.end_lineno or 0, node.end_col_offset or 0, text


def _over_name(line: int, column: int, name: str, text: str) -> Edit:
    return line, column, line, column + len(name.encode()), text


def _edits(node: ast.AST, names: dict[str, str], spare: list[str], fixed: set) -> Iterator[Edit]:
    match node:
        case ast.FunctionDef(name):
            if name in names and not node.col_offset:
                yield _over_name(node.lineno, len("def "), name, names[name])
            own = dict.fromkeys(
                part.arg if isinstance(part, ast.arg) else part.id
                for part in ast.walk(node)
                if isinstance(part, ast.arg) or isinstance(getattr(part, "ctx", 0), ast.Store)
                if isinstance(part, ast.arg | ast.Name)
            )
            new = [one for one in own if one not in fixed and one not in names]
            spare = [*spare, *(f"_{n}" for n in range(len(new)))]
            names, spare = names | dict(zip(new, spare, strict=False)), spare[len(new) :]
        case ast.arg(name) | ast.Name(name) if name in names:
            yield _over_name(node.lineno, node.col_offset, name, names[name])
        case ast.ImportFrom(module, aliases, level):
            kept = [ast.alias(names.get(one.name, one.name), one.asname) for one in aliases]
            kept = [one for one in kept if not one.name.startswith("(")]  # a number
            yield _over(node, ast.unparse(ast.ImportFrom(module, kept, level)) if kept else "pass")
        case ast.Assign() if set() < _numbers(node).keys() <= names.keys():
            yield _over(node, "")
            return
    for child in ast.iter_child_nodes(node):
        yield from _edits(child, names, spare, fixed)


@lru_cache(maxsize=1)
def slimmed(outside: str, *sources: tuple[str, bytes]) -> dict[str, bytes]:
    """`outside` is code that calls into these. One that does not parse leaves them all alone."""
    files = {name: re.sub(rb"(?m)^def[ \t]+", b"def ", text) for name, text in sources}
    try:
        trees = {name: ast.parse(text) for name, text in files.items()}
    except SyntaxError:
        return files  # the board will name its line
    uses = Counter(name for tree in trees.values() for name in _other_uses(tree))
    lines = [node for tree in trees.values() for node in _lone_assignments(tree)]
    numbers: dict[str, str] = {}
    for found in map(_numbers, lines):
        if all(uses[name] == 1 for name in found):
            numbers |= {name: f"({value})" for name, value in found.items()}
    renamed, spare, fixed = _borrowed(trees, outside)
    for name, tree in trees.items():
        rows = files[name].split(b"\n")
        for first, start, last, end, text in sorted(_edits(tree, numbers | renamed, spare, fixed))[
            ::-1
        ]:
            row = rows[first - 1][:start] + text.encode() + rows[last - 1][end:]
            rows[first - 1 : last] = [row] + [b""] * (last - first)
        files[name] = b"\n".join(rows) + NOTE
    return files

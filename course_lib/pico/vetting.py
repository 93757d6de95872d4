"""What a learner's function may not use on a board, and what to write in its place."""

from __future__ import annotations

import ast
from collections.abc import Iterator

# None of these reaches a pin, a file or another module.
BUILTINS = {
    *("abs", "all", "any", "bool", "dict", "divmod", "enumerate", "filter", "float", "hasattr"),
    *("int", "isinstance", "len", "list", "map", "max", "min", "next", "pow", "print", "range"),
    *("reversed", "round", "set", "sorted", "str", "sum", "tuple", "zip"),
    *("ArithmeticError", "AssertionError", "AttributeError", "BaseException", "Exception"),
    *("IndexError", "KeyError", "LookupError", "OverflowError", "RuntimeError", "TypeError"),
    *("ValueError", "ZeroDivisionError"),
}
MATH = {
    *("acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh", "ceil", "copysign", "cos"),
    *("cosh", "degrees", "e", "erf", "erfc", "exp", "expm1", "fabs", "factorial", "floor", "fmod"),
    *("frexp", "gamma", "inf", "isclose", "isfinite", "isinf", "isnan", "ldexp", "lgamma", "log"),
    *("log10", "log2", "modf", "nan", "pi", "pow", "radians", "sin", "sinh", "sqrt", "tan"),
    *("tanh", "tau", "trunc"),
}
INSTEAD = {
    **{f"arc{name}": f"math.a{name}(x)" for name in ("sin", "cos", "tan")},
    **dict.fromkeys(("mean", "average", "fmean"), "sum(values) / len(values)"),
    **dict.fromkeys(("dot", "inner", "sumprod"), "sum(a * b for a, b in zip(first, second))"),
    **dict.fromkeys(("array", "asarray"), "a plain list, [a, b]"),
    **dict.fromkeys(("sum", "fsum"), "sum(values)"),
    **{name: f"{name}(x)" for name in ("abs", "min", "max", "round")},
    "arctan2": "math.atan2(y, x)",
    "argmax": "max(range(len(values)), key=lambda i: values[i])",
    "argmin": "min(range(len(values)), key=lambda i: values[i])",
    "clip": "min(max(x, low), high)",
    "deg2rad": "math.radians(x)",
    "deque": "a list: values = (values + [new])[-n:]",
    "hypot": "math.sqrt(x * x + y * y)",
    "maximum": "max(a, b)",
    "median": "sorted(values)[len(values) // 2]",
    "minimum": "min(a, b)",
    "rad2deg": "math.degrees(x)",
    "sign": "(x > 0) - (x < 0)",
    "zeros": "[0.0] * n",
}
NO_PINS = "Your function only returns two duties, and the firmware works the pins."
BY_LIBRARY = {
    "time": "Read the clock from seen.t_s, and return (0, 0) to wait.",
    "random": "Make your own: memory['r'] = (75 * memory.get('r', 1) + 74) % 65537.",
    **dict.fromkeys(("machine", "rp2", "hardware", "robot"), NO_PINS),
}
IN_MEMORY = 'Keep what must last from step to step in memory, as in memory["last"] = error.'
NODES: dict[type[ast.AST], str] = {
    ast.Match: "MicroPython has no match. Write if and elif.",
    ast.TryStar: "MicroPython has no except*. Write a plain except.",
    ast.MatMult: f"MicroPython has no NumPy, and so no @. Write {INSTEAD['dot']}.",
    ast.ClassDef: f"A class cannot be pushed. {IN_MEMORY}",
    ast.Global: f"A global would carry one run into the next. {IN_MEMORY}",
    ast.Nonlocal: f"A nonlocal could carry one run into the next. {IN_MEMORY}",
    ast.With: "There is nothing to open on the board. Leave out the with.",
    ast.AsyncFunctionDef: "The firmware calls a plain function. Leave out async.",
}


def lacks(library: str, name: str) -> str:
    """Why `library.name` cannot go to a board."""
    library = library.partition(".")[0]
    what = {"numpy": "MicroPython has no NumPy", "math": f"MicroPython's math has no {name}"}
    fix = f"math.{name}" if name in MATH else INSTEAD.get(name)
    otherwise = "Use plain numbers, lists and math. Import a helper of your own by its name."
    advice = f"Write {fix}." if fix else BY_LIBRARY.get(library, otherwise)
    return f"{what.get(library, f'Your function cannot use {library} on the board')}. {advice}"


def faults(node: ast.AST) -> Iterator[str]:
    """Those that show in this one node. Names are judged by their values, in `own_source`."""
    if type(node) in NODES:
        yield NODES[type(node)]
    match node:
        case ast.Import(names):
            yield from (lacks(one.name, "") for one in names if one.name != "math")
        case ast.ImportFrom(module, names):
            known = MATH if module == "math" else ()
            yield from (lacks(module or "it", one.name) for one in names if one.name not in known)
        case ast.Attribute(ast.Name("math"), name) if name not in MATH:
            yield lacks("math", name)
        case ast.Attribute(_, name) if name.startswith("__"):
            yield f"Your function cannot use {name} on the board. {NO_PINS}"
        case ast.List(parts, ast.Load()) | ast.Tuple(parts, ast.Load()) | ast.Set(parts):
            if any(isinstance(part, ast.Starred) for part in parts):
                yield "MicroPython has no * inside a list or a tuple. Write [new] + list(old)."
        case ast.Dict(keys) if None in keys:
            yield "MicroPython has no ** inside a dict. Write dict(old, name=value)."
        case ast.arguments(posonlyargs=[_, *_]):
            yield "MicroPython has no / among arguments. Leave it out."
        case ast.Call(ast.Name("zip" | "sum" | "round" | "pow" as name), _, [keyword, *_]):
            fix = "Leave it out" if name == "zip" else "Give it without its name"
            yield f"MicroPython's {name} takes no {keyword.arg}=. {fix}."
        case ast.Try(finalbody=[_, *_]):
            yield "A finally could swallow the order to stop. Put its lines after the try."

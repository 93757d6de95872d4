"""From a kernel to machine code. Importing this module imports Numba, which takes a moment."""

from __future__ import annotations

import inspect
import math
import pickle
import sys
import warnings
from functools import partial
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core import compiler, compiler_machinery, ir, serialize, typed_passes, types

from course_lib.display import LiveOutput
from course_lib.engine import cache
from course_lib.engine.linking import Function, Swaps, fingerprint, link

OPTIONS: dict[str, Any] = {
    "_nrt": False,  # kernels never allocate, and reference counting would be most of their time
    "error_model": "numpy",
    "nogil": True,
}


class CannotCompile(Exception):
    """The message is one line: where, and why."""


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=True)
class _RefuseTruncation(compiler_machinery.AnalysisPass):
    """A field has the type of its first value, and Numba would round others to fit, silently."""

    _name = "sim2real_refuse_truncation"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            for store in block.find_insts(ir.SetAttr):
                field = state.typemap[store.target.name].typeof(store.attr)
                value = state.typemap[store.value.name]
                if isinstance(field, types.Integer) and isinstance(value, types.Float):
                    raise TypeError(f"{store.attr} is given a fraction, so start it as 0.0, not 0")
                if isinstance(field, types.Boolean) and not isinstance(value, types.Boolean):
                    raise TypeError(f"{store.attr} is given a number, but starts as True or False")
        return False


def _pipeline(failures: list[str]) -> type:
    class Pipeline(compiler.CompilerBase):
        def define_pipelines(self) -> list[Any]:
            passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
            passes.add_pass_after(_RefuseTruncation, typed_passes.NopythonTypeInference)
            passes.finalize()
            return [passes]

        def compile_extra(self, function: Any) -> Any:
            try:
                return super().compile_extra(function)
            except Exception as error:  # the first to fail is the innermost
                why = str(error) if type(error) is TypeError else "Numba cannot compile it"
                where = f"{function.__name__}() in {Path(function.__code__.co_filename).name}"
                failures.append(f"{where}: {why.splitlines()[-1]}")
                raise

    return Pipeline


def _enter_through(kernel: Function) -> Function:
    def enter(states: Any, pools: Any, more: Any) -> None:
        """Numba takes in an array of one record far sooner than it does the record."""
        kernel(states[0], pools, *more)

    return enter


def _restore(entry: Any, name: str) -> bool:
    if stored := cache.load(name):
        entry.targetctx.refresh()
        entry.add_overload(compiler.CompileResult._rebuild(entry.targetctx, *pickle.loads(stored)))  # noqa: SLF001
    return bool(stored)


def _build(entry: Any, name: str, signature: tuple[Any, ...], failures: list[str]) -> None:
    try:
        with warnings.catch_warnings(action="ignore", category=numba.NumbaWarning):
            entry.compile(signature)
    except Exception:
        if failures:
            raise CannotCompile(failures[0]) from None
        raise
    result = entry.overloads[signature]
    if not result.library.has_dynamic_globals:  # addresses in this process
        cache.store(name, serialize.dumps(result._reduce()))  # noqa: SLF001


def compile_kernel(
    kernel: Function, swaps: Swaps, inline: bool, arguments: tuple[Any, ...]
) -> Function:
    """Machine code for (an array of one state, pools, further arguments), cached on disk.

    `inline` is for kernels whose steps are so short that calls would cost more than the work.
    """
    failures: list[str] = []
    functions: list[Function] = []
    pipeline: Any = _pipeline(failures)

    def jit(function: Function, **more: Any) -> Any:
        functions.append(function)
        # Learners edit the firmware, and a wrong index there must raise rather than crash.
        checked = function.__module__.startswith("firmware.")
        return numba.njit(boundscheck=checked, pipeline_class=pipeline, **OPTIONS, **more)(function)

    inner = partial(jit, forceinline=inline, no_cpython_wrapper=True, no_cfunc_wrapper=True)
    entry = jit(_enter_through(link(kernel, swaps, inner)), no_cfunc_wrapper=True)
    signature = tuple(map(numba.typeof, arguments))
    machine = entry.targetctx.codegen().magic_tuple(), numba.__version__, sys.version
    name = fingerprint(functions, _layout(arguments), OPTIONS, inline, machine)
    for function in functions:  # or two stored kernels could share a symbol
        function.__qualname__ += f"_{name}"
    if not _restore(entry, name):
        line = LiveOutput()
        line.show("Compiling a simulator. This takes up to a minute, and happens only once.")
        try:
            with cache.turn_to_compile(name):
                if not _restore(entry, name):
                    _build(entry, name, signature, failures)
        finally:
            line.clear()
    entry.disable_compile()
    result: Function = entry
    return result


def compile_translation(source: str) -> Function | None:
    names: dict[str, Any] = {"math": math}
    exec(source, names)
    jit: Any = partial(numba.njit, **OPTIONS | {"error_model": "python"}, no_cfunc_wrapper=True)
    inner = jit(no_cpython_wrapper=True)
    ask_all, table = names.pop("ask_all"), types.float64[:, ::1]
    names |= {name: inner(thing) for name, thing in names.items() if inspect.isfunction(thing)}
    signature = table, types.intp[::1], table, table, table
    try:
        with warnings.catch_warnings(action="ignore", category=numba.NumbaWarning):
            code: Function = jit(signature)(ask_all)
    except numba.NumbaError:
        return None
    return code


def _layout(argument: Any) -> Any:
    if isinstance(argument, tuple):
        return type(argument).__name__, getattr(argument, "_fields", ()), *map(_layout, argument)
    if isinstance(argument, np.ndarray):
        return argument.dtype, argument.ndim, argument.flags.c_contiguous, argument.flags.writeable
    return type(argument)

"""Explains the NameError of a cell that was run before the cells above it.

This is an IPython extension, so that a kernel can load it before any cell has imported the course.
"""

from __future__ import annotations

import html
import traceback
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from IPython.core.interactiveshell import ExecutionResult, InteractiveShell


def _explain(result: ExecutionResult | None) -> None:
    from IPython.display import display

    error = result and result.error_in_exec
    # Its subclass, UnboundLocalError, is a slip within one function.
    if type(error) is not NameError or not error.name:
        return
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    if frame.f_globals.get("__name__") != "__main__":
        return
    advice = (
        f"Python has not met {error.name!r} since the kernel started. If an earlier cell makes it, "
        "run the cells above this one: choose Run ▸ Run All Above Selected Cell, then run this "
        "cell again. Otherwise, check its spelling."
    )
    note = f'<p style="border-left:6px solid #E69F00;padding:4px 12px">{html.escape(advice)}</p>'
    display({"text/plain": advice, "text/html": note}, raw=True)


def load_ipython_extension(shell: InteractiveShell) -> None:
    shell.events.register("post_run_cell", _explain)

"""Telling a lesson as the course saved it from one that somebody has worked in.

The Jupyter server imports this, so it does without `course_lib`.
"""

from __future__ import annotations

from typing import Any

Json = dict[str, Any]
BARE_LANGUAGE = {"name": "python"}


def as_shipped(notebook: Json) -> bool:
    """The course saves only the language's name. A run with any kernel records more about it."""
    counts = [cell["execution_count"] for cell in notebook["cells"] if cell.get("execution_count")]
    about = notebook["metadata"]
    bare = about.get("language_info") == BARE_LANGUAGE and "colab" not in about
    return bare and counts == sorted(counts)


def clear_outputs(notebook: Json) -> None:
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell["outputs"], cell["execution_count"] = [], None

"""Master notebooks, and the student notebooks that are made from them."""

from __future__ import annotations

import copy
import json
import re
from pathlib import Path
from typing import Any

from course_lib.files import course_root, write_atomically
from course_lib.grading.exercise import exercises_of

Notebook = dict[str, Any]
LESSON = r"\d\d[a-z]?"
ANSWER = re.compile(rf"^[ \t]*#\s*(?i:answer)\s+({LESSON}\.\d+)\b", re.MULTILINE)
CHECK = re.compile(rf"""^\s*check\(\s*["']({LESSON}\.\d+)["']""", re.MULTILINE)
DISCUSSION = re.compile(rf"\s*\*\*Discussion of ({LESSON}\.\d+)[.:]?\*\*[.:]?\s*(.*)", re.DOTALL)
HEADING = re.compile(rf"^(#+ ({LESSON}\.\d+) .*?)(?: ?\([\d.]+ (?:points?|pts)\))? *$", re.M)
_MARKER = r"#+[ \t]*{}[ \t_-]*SOLUTION(?: NO PROMPT)?[ \t#]*$"
_BEGIN, _END = _MARKER.format("(?:BEGIN|START)"), _MARKER.format("END")
_FLAGS = re.MULTILINE | re.IGNORECASE
BLOCK = re.compile(rf"^([ \t]*){_BEGIN}\n(.*?)^[ \t]*{_END}", _FLAGS | re.DOTALL)
LINE = re.compile(rf"^([ \t]*)([^#\s].*?)[ \t]*{_MARKER.format('')}", _FLAGS)
VALUE = re.compile(r"""([\w, .]+?=(?!=)|"[^"]+":|'[^']+':).*?(,?)""")
STRAY = re.compile(
    r"(?:#+|<!--)[ \t]*(?:BEGIN|START|END)[ \t_-]*SOLUTION.*|#.*\b(?-i:SOLUTION)\b.*", _FLAGS
)
# What an update, Jupyter, an editor or a file manager leaves beside a file of the course.
SPARE = re.compile(r"\.corrected|[ -][Cc]opy ?\d*\.| \(\d+\)\.|__\d{14}\.|\.(bak|orig)$|~$")
UNANSWERED = "raise NotImplementedError  # replace this line with your code"


def source(cell: dict[str, Any]) -> str:
    return "".join(cell["source"])


def lesson_of(name: str) -> str:
    """The "04b" of an exercise's id, "04b.1", or of a file's name, "04b_roaming.ipynb"."""
    return re.split(r"[._]", name)[0]


def master_paths() -> list[Path]:
    paths = (course_root() / "exercises" / "solutions").glob("[0-9]*.ipynb")
    return sorted(path for path in paths if not SPARE.search(path.name))


def read(path: Path) -> Notebook:
    notebook: Notebook = json.loads(path.read_text(encoding="utf-8"))
    return notebook


def write(notebook: Notebook, path: Path) -> None:
    """Laid out as Jupyter saves it, so that saving it again changes no line."""
    text = json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False)
    write_atomically(path, text + "\n")


def _blank_line(line: re.Match[str]) -> str:
    value = VALUE.fullmatch(line[2])
    if value and not line[2].startswith("return "):
        return f"{line[1]}{value[1]} ...{value[2]}  # replace the dots"
    return line[1] + UNANSWERED


def blank(code: str) -> str:
    return LINE.sub(_blank_line, BLOCK.sub(rf"\1{UNANSWERED}", code.replace("\r\n", "\n")))


def _with_points(heading: re.Match[str]) -> str:
    exercise = exercises_of(lesson_of(heading[2])).get(heading[2])
    points = exercise and f"{exercise.points} point{'s' * (exercise.points != 1)}"
    return f"{heading[1]} ({points})" if exercise else heading[0]


def student_notebook(master: Notebook) -> Notebook:
    notebook = copy.deepcopy(master)
    notebook["metadata"].pop("widgets", None)
    notebook["cells"] = [c for c in notebook["cells"] if not DISCUSSION.match(source(c))]
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            text = blank(source(cell))
            cell["outputs"], cell["execution_count"] = [], None
        else:
            text = HEADING.sub(_with_points, BLOCK.sub("Write your answer here.", source(cell)))
            text = text.replace("](../../", "](../")  # it lies one folder above its master
        cell["source"] = text.splitlines(keepends=True)
    return notebook


def _cells_of(id: str) -> list[dict[str, Any]]:
    paths = [path for path in master_paths() if lesson_of(path.name) == lesson_of(id)]
    return [cell for path in paths for cell in read(path)["cells"]]


def solution_source(id: str) -> str | None:
    for cell in _cells_of(id):
        if cell["cell_type"] == "code" and id in ANSWER.findall(source(cell)):
            code = BLOCK.sub(lambda block: block[2].rstrip(), source(cell))
            return LINE.sub(r"\1\2", code).partition("\n")[2]
    return None


def discussion(id: str) -> list[str]:
    """The paragraphs that go with a solution."""
    found = (DISCUSSION.match(source(cell)) for cell in _cells_of(id))
    texts = [match[2] for match in found if match and match[1] == id]
    return [" ".join(paragraph.split()) for text in texts for paragraph in text.split("\n\n")]


def answers_in(cell: dict[str, str]) -> list[str]:
    """By the cell's id and by its marker comment, since a copied cell gets a new id."""
    by_id = [f"{a}.{b}" for a, b in re.findall(rf"^answer-({LESSON})-(\d+)$", cell["id"])]
    return list(dict.fromkeys(by_id + ANSWER.findall(cell["source"])))

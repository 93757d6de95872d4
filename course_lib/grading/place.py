"""A learner's place in the course, kept in their own course folder."""

from __future__ import annotations

import contextlib
import json
import os
import re
import time
import warnings
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock

from course_lib import display
from course_lib.display import UNDER_PYTEST
from course_lib.files import check_version, parse_json, reading, write_atomically

if TYPE_CHECKING:
    from IPython.core.interactiveshell import ExecutionResult

FORMAT, VERSION = "sim2real progress", 1
FILES = (".sim2real/progress.json", ".sim2real/progress.spare.json")  # each mends the other
NOTEBOOK = re.compile(r"(notebooks|exercises)/(\d\d[a-z]?)_[^/]*\.ipynb")
STARTED, FINISHED = "started", "finished"
VIEW = "my_progress()"  # looking at one's progress is no progress


@dataclass
class Place:
    last: str = ""  # the notebook in which a cell last ran
    lessons: dict[str, str] = field(default_factory=dict)  # STARTED or FINISHED
    points: dict[str, float] = field(default_factory=dict)  # from each exercise's latest check
    checks: dict[str, str] = field(default_factory=dict)  # a hash of the file that gave them


def course_folder(start: Path) -> Path | None:
    """The course that `start` is, or whose notebooks or exercises it lies among."""
    above = [p.parent for p in (start, *start.parents) if p.name in ("notebooks", "exercises")]
    return next((p for p in (start, *above) if (p / "docs/twin.md").is_file()), None)


def kernel_folder() -> Path | None:
    """The course in which this kernel started. The grader's and the tools' start in none."""
    return course_folder(Path(display.shell().starting_dir)) if display.in_notebook() else None


def _own_notebook() -> tuple[Path, str] | None:
    """The course and the notebook in it, if a learner is at work there."""
    folder = kernel_folder()
    if folder is None or any(map(os.environ.get, UNDER_PYTEST)):
        return None
    shell = display.shell()
    named = shell.user_ns.get("__vsc_ipynb_file__") or os.environ.get("JPY_SESSION_NAME")
    inside = Path(shell.starting_dir).relative_to(folder)
    if not named or "solutions" in inside.parts:
        return None
    return folder, (inside / Path(named).name).as_posix()


def _read(path: Path) -> Place | None:
    """None if the file is missing or damaged. One in a newer format raises."""
    saved = {}
    with contextlib.suppress(FileNotFoundError, ValueError), reading(path) as text:
        saved = parse_json(text)
    if type(saved.get("version")) is not int or saved["version"] < 1:
        return None
    check_version("progress file", saved["version"], VERSION)
    try:
        return Place(
            str(saved["last"]),
            {lesson: str(state) for lesson, state in saved["lessons"].items()},
            {id: float(points) for id, points in saved["points"].items()},
            {id: str(digest) for id, digest in saved["checks"].items()},
        )
    except (KeyError, TypeError, ValueError, AttributeError):
        return None


def load(folder: Path) -> Place:
    paths = [folder / name for name in FILES]
    place = _read(paths[0]) or _read(paths[1])
    if place is None and paths[0].exists():
        warnings.warn(
            f"{paths[0]} is damaged, so your progress starts afresh. Your answers are still in "
            "your notebooks: run their checks to win the points back.",
            stacklevel=1,
        )
    return place or Place()


@contextlib.contextmanager
def changing(folder: Path) -> Iterator[Place]:
    """Other kernels wait until the change is saved."""
    paths = [folder / name for name in FILES]
    paths[0].parent.mkdir(exist_ok=True)
    with FileLock(paths[0].with_suffix(".lock"), timeout=5):
        if not (ignore := paths[0].with_name(".gitignore")).exists():
            write_atomically(ignore, "*\n")
        place = load(folder)
        yield place
        text = json.dumps({"format": FORMAT, "version": VERSION} | asdict(place), indent=1)
        for path in paths:
            saved = _read(path)
            if saved is None and path.exists():
                path.rename(path.with_suffix(f".damaged-{time.time_ns()}.json"))
            if saved != place:
                write_atomically(path, text + "\n")


_complaints: set[str] = set()


@contextlib.contextmanager
def _never_stopping() -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        if str(error) not in _complaints:
            _complaints.add(str(error))
            warnings.warn(f"Your progress is not being saved: {error}", stacklevel=1)


def note_points(id: str, points: float, digest: str) -> None:
    if own := _own_notebook():
        with _never_stopping(), changing(own[0]) as place:
            place.points[id], place.checks[id] = points, digest


def _is_last_cell(notebook: Path, id: str | None, code: str) -> bool:
    with contextlib.suppress(OSError, ValueError, KeyError, IndexError):  # renamed, or mid-save
        cells = json.loads(notebook.read_bytes())["cells"]
        codes = [(c.get("id", ""), "".join(c["source"])) for c in cells if c["cell_type"] == "code"]
        last_id, last_code = [cell for cell in codes if cell[1].strip() and VIEW not in cell[1]][-1]
        return id == last_id or code == last_code
    return False


def note_cell(result: ExecutionResult | None) -> None:
    """For IPython to call after each cell. A lesson is finished once its last cell has run."""
    own = _own_notebook()
    found = own and NOTEBOOK.fullmatch(own[1])
    cell: Any = result and result.info
    if not (own and found and result and cell) or VIEW in (code := cell.raw_cell or ""):
        return
    with _never_stopping(), changing(own[0]) as place:
        place.last = own[1]
        if found[1] == "notebooks" and place.lessons.get(found[2]) != FINISHED:
            ended = result.success and _is_last_cell(own[0] / own[1], cell.cell_id, code)
            place.lessons[found[2]] = FINISHED if ended else STARTED

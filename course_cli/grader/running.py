"""Running one rebuilt notebook: its cells in a sandboxed kernel, and its checks in a judge."""

from __future__ import annotations

import contextlib
import queue
import shutil
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from course_cli.grader import sandbox
from course_cli.grader.judging import COULD_NOT
from course_cli.grader.kernel_pipes import Stopped
from course_cli.grader.rebuilding import CHECK, MOST_CHECKED, RETIRED, SETUP, STUDENT, Cell
from course_cli.grader.supervising import Judge, Limits
from course_lib.grading import masters
from course_lib.grading.exercise import NOT_ATTEMPTED, ONLY_SEEN, RIGHT, WRONG, Verdict, retirement

__all__ = ["Limits", "Result", "require_sandbox", "run_cells"]

KERNEL = "course_cli.grader.in_kernel"
SETUP_S = 120.0  # of CPU time, for starting up and for the master's own cells
MOST_RESTARTS = 12
WAYS = (
    "On Linux, install bubblewrap (`sudo apt install bubblewrap`). On Windows, grade in WSL. Or "
    "grade in a container or a virtual machine that holds nothing else, and pass --no-sandbox."
)
_idle: queue.SimpleQueue[Judge] = queue.SimpleQueue()  # each leaves when the grader does


@dataclass(frozen=True)
class Result:
    verdicts: dict[str, Verdict]
    notes: tuple[str, ...] = ()
    cut_short: bool = False
    checks: str = ""  # a digest of the checks that gave it


@dataclass
class _Progress:
    """What a notebook's attempts have found so far. An attempt ends when a cell is dropped."""

    remarks: dict[str, list[str]]
    checked: dict[Cell, Verdict] = field(default_factory=dict)
    dropped: set[Cell] = field(default_factory=set)
    own_checks: dict[tuple[Cell, int], Cell] = field(default_factory=dict)
    suspect: Cell | None = None


def _scratch(files: Mapping[str, bytes]) -> Path:
    import matplotlib

    scratch = Path(tempfile.mkdtemp(prefix="sim2real-")).resolve()
    for name in (sandbox.WORK, sandbox.HOME):
        (scratch / name).mkdir()
    for name, content in files.items():
        (scratch / sandbox.WORK / name).parent.mkdir(parents=True, exist_ok=True)
        (scratch / sandbox.WORK / name).write_bytes(content)
    for fonts in Path(matplotlib.get_cachedir()).glob("fontlist-*.json"):  # slow to make again
        shutil.copy(fonts, scratch / sandbox.HOME)
    return scratch


def require_sandbox(limits: Limits) -> None:
    """Refuses, unless Python starts in the sandbox and cannot read a master there."""
    if not limits.sandbox:
        return
    probe = "import os, sys; sys.exit('it shows the solutions' if any(\n"
    probe += "os.access(path, os.R_OK) for path in sys.argv[1:]) else 0)"
    scratch = _scratch({})
    try:
        command = [*sandbox.wrapper(scratch, limits.hidden), sandbox.PYTHON, "-c", probe]
        run = subprocess.run(
            [*command, *map(str, masters.master_paths())],
            cwd=scratch / sandbox.WORK,
            env=sandbox.environment(scratch, True),
            capture_output=True,
            text=True,
        )
        problem = run.returncode and (run.stderr.strip()[-300:] or "Python did not start in it")
    except OSError as error:
        problem = str(error)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
    if problem:
        raise ValueError(f"Students' code needs a sandbox that works, but: {problem}. {WAYS}")


@contextlib.contextmanager
def _session(files: Mapping[str, bytes], limits: Limits, env: dict[str, str]) -> Iterator[Judge]:
    """A judge with a new kernel. It serves another notebook only if this one ends well."""
    try:
        judge = _idle.get_nowait()
    except queue.Empty:
        judge = Judge()
    scratch = _scratch(files)
    try:
        command = sandbox.wrapper(scratch, limits.hidden) if limits.sandbox else []
        kernel = [*command, *sandbox.python(KERNEL)], sandbox.environment(scratch, limits.sandbox)
        judge.ask(limits, SETUP_S, "start", *kernel, scratch / sandbox.WORK, env)
        yield judge
        judge.ask(limits, SETUP_S, "finish")
    except BaseException:
        judge.end(scratch)
        raise
    _idle.put(judge)


def _own_checks(cell: Cell, ids: list[str], progress: _Progress) -> list[Cell]:
    """The checks that only running a cell reveals, such as those in a loop."""
    found = []
    counts = Counter(check.exercise for check in progress.own_checks.values())
    for number, id in reversed(list(enumerate(ids))):
        if id in progress.remarks and (cell, number) not in progress.own_checks:
            counts[id] += 1
            if counts[id] <= 2 * MOST_CHECKED:
                answer = f"__import__('sys').modules[{KERNEL!r}].checked[{number}][1]"
                progress.own_checks[cell, number] = Cell(CHECK, answer, id)
        if (cell, number) in progress.own_checks:
            found.append(progress.own_checks[cell, number])
    return found


def _attempt(judge: Judge, cells: list[Cell], limits: Limits, progress: _Progress) -> None:
    for cell in cells:
        if cell in progress.dropped or cell.role == RETIRED:
            continue
        # If the master's own cell is stopped, something that the student started is to blame.
        progress.suspect = progress.suspect if cell.role == SETUP else cell
        if cell.role == CHECK:
            request = "mark", cell.exercise, cell.source, limits.seed
            progress.checked[cell] = judge.ask(limits, limits.cell_s, *request)
            continue
        limit_s = limits.cell_s if cell.role == STUDENT else max(limits.cell_s, SETUP_S)
        error, ids = judge.ask(limits, limit_s, "run", cell.source)
        if error:
            which = "One of your cells" if cell.role == STUDENT else "A set-up cell"
            progress.remarks[cell.exercise].append(f"{which} failed: {error}")
        _attempt(judge, _own_checks(cell, ids, progress), limits, progress)


def _outcome(id: str, progress: _Progress) -> tuple[Verdict, list[str]]:
    said = tuple(dict.fromkeys(progress.remarks[id]))[:5]
    tries = [verdict for cell, verdict in progress.checked.items() if cell.exercise == id]
    ran = [v for v in dict.fromkeys(tries) if not "".join(v.reasons).startswith(COULD_NOT)]
    attempted = [verdict for verdict in ran if verdict.status != NOT_ATTEMPTED]
    if not tries:
        said = said or ("The notebook stopped before this check.",)
    verdict = max(
        attempted or tries,
        key=lambda v: (v.points, v.status == WRONG),
        default=Verdict(WRONG, 0.0, ()),
    )
    notes = [*said, *(r for r in verdict.reasons if r.startswith((COULD_NOT, ONLY_SEEN)))]
    notes += [f"The best of {len(attempted)} checked answers counts."] * (len(attempted) > 1)
    if said and verdict.status != RIGHT:
        verdict = Verdict(WRONG, verdict.points, said + verdict.reasons)
    return verdict, [f"{id}: {note}" for note in notes]


def run_cells(
    cells: list[Cell], files: Mapping[str, bytes], limits: Limits, env: dict[str, str]
) -> Result:
    """A cell that hangs or kills the kernel is dropped, and the rest are run again without it."""
    progress = _Progress({cell.exercise: [] for cell in cells if cell.role == CHECK})
    for _ in range(MOST_RESTARTS):
        progress.suspect = None
        try:
            with _session(files, limits, env) as judge:
                _attempt(judge, cells, limits, progress)
            break
        except Stopped as why:
            culprit = None if limits.cancelled.is_set() else progress.suspect
            if culprit is None:
                raise RuntimeError(f"the set-up {why}. Run `sim2real doctor`.") from None
            what = "Your answer" if culprit.role == CHECK else "One of your cells"
            progress.remarks[culprit.exercise].append(f"{what} {why}, and was left out.")
            progress.dropped.add(culprit)
    outcomes = {id: _outcome(id, progress) for id in progress.remarks}
    notes = [note for _, own in outcomes.values() for note in own]
    notes += [retirement(cell.exercise) for cell in cells if cell.role == RETIRED]
    verdicts = {id: verdict for id, (verdict, _) in outcomes.items()}
    return Result(verdicts, tuple(notes), bool(progress.dropped))

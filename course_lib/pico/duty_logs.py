"""The log of a function's or a network's runs, read back."""

from __future__ import annotations

import csv
import io
import math
import re
from dataclasses import dataclass

import numpy as np

from course_lib import files
from course_lib.display import Pictured
from course_lib.learning.runs import Run
from course_lib.pico.diagnosis import board_named
from course_lib.refusals import InputError
from firmware.brain.pilot import LINE, MAX_LINES

KIND, FORMAT = "log of duties", 1
STEP = (
    *("t_s", "sonar_cm", "heading_deg", "turn_deg_s", "left_cm", "right_cm"),
    *("left_duty", "right_duty", *(f"line_{index}" for index in range(MAX_LINES)), "step"),
)
ALWAYS = ("t_s", "sonar_cm", "step")
COLUMNS = ("run", *STEP, "event", "error")
HEADER = f"# sim2real {KIND} {FORMAT}\n{','.join(COLUMNS)}\n"


@dataclass(frozen=True, eq=False, repr=False)
class DutyRun(Pictured):
    """One run as the robot saw it. Each row of `steps` has readings, and the duties that followed.

    The columns are named as in a simulated run, and the last row's duties are NaN. `halted` marks
    the rows in which a safety rule changed the duties. If the code failed, `ending` is "error", and
    `error` gives the cause and the line. On the virtual Pico, `truth` is what an onlooker saw.
    """

    number: int
    policy_id: str
    simulated: bool | None
    ending: str
    error: str
    steps: np.recarray
    halted: np.ndarray
    truth: Run | None = None

    @property
    def source(self) -> str:
        return board_named(self.simulated)

    @property
    def findings(self) -> list[str]:
        """What went wrong, as far as the log can tell."""
        slowed = (
            f"A safety rule slowed or stopped it in {self.halted.sum()} of the {len(self.halted)} "
            f"rows. The sonar's least reading was {self.steps.sonar_cm.min():.0f} cm."
        )
        return [self.error] * bool(self.error) + [slowed] * bool(self.halted.any())

    @property
    def headline(self) -> str:
        seen = f"; really: {self.truth.outcome}" if self.truth else ""
        when = f"{self.ending} after {self.steps.t_s[-1]:.1f} s"
        return f"{self.number} on {self.source}: {when}{seen}"

    def __repr__(self) -> str:
        return "\n  ".join([f"<run {self.headline}>", *self.findings])

    def as_csv(self) -> str:
        events = ["halted" * bool(halted) for halted in self.halted]
        events[-1] = events[-1] if self.ending == "cut short" else self.ending
        if self.simulated is not None:
            board = "virtual" if self.simulated else "pico"
            events[0] = f"start {self.policy_id} {board} {events[0]}".strip()
        errors = [""] * (len(events) - 1) + [self.error]
        table, text = np.full((len(events), len(STEP)), math.nan), io.StringIO()
        for name in self.steps.dtype.names or ():
            column = self.steps[name].reshape(len(events), -1)
            at = LINE if name == "line" else STEP.index(name)
            table[:, at : at + column.shape[1]] = column
        for step, *words in zip(table.tolist(), events, errors, strict=True):
            cells = ("" if math.isnan(value) else f"{value:.10g}" for value in step)
            csv.writer(text, lineterminator="\n").writerow([self.number, *cells, *words])
        return text.getvalue()


class DutyLog(list[DutyRun]):
    """Runs, oldest first. `pico.Log.load` opens a saved one."""

    def __repr__(self) -> str:
        return "\n".join(map(repr, self)) or "<a log with no runs>"

    def save(self, path: files.PathLike) -> None:
        files.save(path, HEADER + "".join(run.as_csv() for run in self), KIND, _load)


def _load(path: files.PathLike) -> DutyLog:
    with files.reading(path) as text:
        return parse_duties(text)


def _run_of(number: int, values: list[list[float]], events: list[str], error: str) -> DutyRun:
    start = re.match(r"start (\w+) (virtual|pico) ?", events[0])
    events[0] = events[0][start.end() :] if start else events[0]
    ending = "cut short" if events[-1] in ("", "halted") else events[-1]
    policy_id, simulated = (start[1], start[2] == "virtual") if start else ("", None)
    table, halted = np.array(values), np.array(events) == "halted"
    fitted = ~np.isnan(table).all(axis=0)
    kept = {
        name: table[:, at] for at, name in enumerate(STEP[:LINE]) if fitted[at] or "duty" in name
    }
    kept["step"] = table[:, -1]
    if fitted[LINE:-1].any():
        kept["line"] = table[:, LINE:-1][:, fitted[LINE:-1]]
    layout = [(name, float, column.shape[1:]) for name, column in kept.items()]
    steps = np.rec.fromarrays(list(kept.values()), dtype=np.dtype(layout))
    return DutyRun(number, policy_id, simulated, ending, error, steps, halted)


def parse_duties(text: str) -> DutyLog:
    files.check_version_line(KIND, text, FORMAT)
    rows = files.parse_csv(text.rstrip("\0"), COLUMNS)
    read = files.number_reader(rows, never_thousands=STEP)
    runs: list[tuple[int, list[list[float]], list[str]]] = []
    errors: dict[int, str] = {}
    for line, row in rows:
        number, event = int(read(line, "run", row["run"])), " ".join(row["event"].lower().split())
        if not re.fullmatch(r"[a-z0-9 ]*", event) or not re.match(r"[A-Za-z]|$", row["error"]):
            raise InputError(f"line {line} has an event that no board wrote. Fetch the log again.")
        values = [read(line, n, row[n]) if row[n] or n in ALWAYS else math.nan for n in STEP]
        if not runs or runs[-1][0] != number or event.startswith("start"):
            runs.append((number, [], []))
        elif values[0] < runs[-1][1][-1][0]:
            raise InputError(f"line {line} is out of order. Fetch the log again.")
        runs[-1][1].append(values)
        runs[-1][2].append(event)
        errors[len(runs) - 1] = row["error"]
    return DutyLog(_run_of(*run, errors[index]) for index, run in enumerate(runs))

"""The capstone's robot: one for each student id, with hidden faults and a budget."""

from __future__ import annotations

import dataclasses
import hashlib
import random
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from course_lib.arguments import one_of, seed_of, whole
from course_lib.calibration.fitting import arc_cm
from course_lib.calibration.measurements import Measurement, Measurements
from course_lib.calibration.result import Calibration
from course_lib.calibration.simulated_person import TAPE_CM
from course_lib.learning.driving import check_policy
from course_lib.learning.evaluation import evaluate, replay
from course_lib.learning.network import Network
from course_lib.learning.runs import Evaluation, Run, columns
from course_lib.learning.table import QTable, as_table, check_table
from course_lib.lessons.real_runs import OUTCOMES, USUAL, RealRun, watched
from course_lib.pico import driving, simulation
from course_lib.pico.deploy import Pushed, push
from course_lib.refusals import InputError
from course_lib.robot.flaws import FLOORS
from course_lib.robot.parameters import Robot
from course_lib.worlds.drive import Drive
from course_lib.worlds.twin import Twin

__all__ = ["PASS_MARK", "PRACTICE", "Mystery", "OverBudget", "plain_id"]

Policy = QTable | Network | Callable[..., Any]
PRACTICE = "practice"
PASS_MARK = 0.8
MEASUREMENTS, RUNS, EXAM_RUNS = 8, 10, 200
PERIOD_MS, SECONDS = 50, 60  # for a function or a network
DRIVEN = ("t_s", "sonar_cm", "left_duty", "right_duty")
# Each trial is a part of the calibration routine: its quantities, and how many rows of them.
TRIALS = {
    "straight": (("ahead_cm", "left_cm"), 2),
    "left": (("turn_left_deg",), 1),
    "right": (("turn_right_deg",), 1),
    "creep": (("creep_cm_s",), 1),
    "sonar": (("sonar_cm",), None),
    "approach": (("approach_cm",), None),
}
# Left to chance, the errors of eight measurements decide much of a grade. So all robots get the
# same ones: the n-th trial of a kind is, of many simulated, the nearest to the n-th errors here.
# They are in standard deviations, for the two numbers that a trial may yield, and of typical size.
ERRORS = (
    *((0.7, -0.6), (-1.5, 1.3), (1.8, 0.2), (0.2, -1.6)),
    *((-0.3, -0.4), (0.8, 1.0), (-1.0, -1.1), (0.9, 0.5)),
)
PASSES = 24  # of the whole routine, to choose those trials from
# Every robot has the first three faults, and two of the others.
ALWAYS = 3
FAULTS: dict[str, dict[str, tuple[float, float]]] = {
    "one weak motor": {"mismatch": (0.05, 0.10)},
    "turns that are off": {"quarter_turn_deg": (76, 104)},
    "a battery that fades after measuring": {"battery_drift": (-0.10, -0.06)},
    "a sonar that reads long": {"sonar_scale": (1.08, 1.2), "sonar_offset_cm": (1, 4)},
    "a sonar that often fails": {"dropout": (0.12, 0.18), "wild": (0.06, 0.10)},
    "worn tyres": {"slip": (0.033, 0.037)},
    "stiff gears": {"dead_zone": (0.32, 0.37), "lag_ms": (110, 150)},
}
PRACTICE_FAULTS = ("a sonar that reads long", "worn tyres")


class OverBudget(RuntimeError):
    """A mystery robot was asked for more than its budget allows."""

    def _render_traceback_(self) -> list[str]:
        """What a notebook shows in place of our frames."""
        return [
            f"OverBudget: {self}",
            "To start again with a full budget, run the cell that makes the robot with "
            "Mystery(...), and then the cells below it.",
        ]


class DrivenRun(NamedTuple):
    """A real run of a function or a network: its log, how it ended, and where by tape."""

    steps: np.recarray
    outcome: str
    x_cm: float
    y_cm: float


def _watched(run: Run, calibration: Calibration, log: Any, seed: int) -> RealRun | DrivenRun:
    """Only what an owner could know, so none of a simulated run's true poses."""
    if "left_duty" not in (run.steps.dtype.names or ()):
        return watched(run, calibration, log, seed)
    steps = columns(np.transpose([(log or run).steps[name] for name in DRIVEN]), DRIVEN)
    error = np.random.default_rng(seed).uniform(-TAPE_CM, TAPE_CM, 2)
    x_cm, y_cm = np.round(error + np.array([run.trail.x_cm[-1], run.trail.y_cm[-1]]), 1).tolist()
    return DrivenRun(steps, run.outcome if run.outcome in OUTCOMES else "other", x_cm, y_cm)


def plain_id(student_id: str) -> str:
    """An id without case or spaces, so that "Ada Lovelace" and "adalovelace" are one student."""
    text = unicodedata.normalize("NFKC", student_id) if isinstance(student_id, str) else ""
    if not text.split():
        raise InputError(f'An id is text in quotes, such as "s1234", not {student_id!r:.60}.')
    return "".join(text.casefold().split())


def _hashed(*words: object) -> int:
    """Python's own hash changes with every start."""
    digest = hashlib.sha256(" ".join(map(str, words)).encode(errors="backslashreplace")).digest()
    return int.from_bytes(digest[:5])


def _build(name: str) -> tuple[Robot, list[str]]:
    uniform = random.Random(_hashed(name)).random  # the one method that Python promises to keep
    others = sorted(list(FAULTS)[ALWAYS:], key=lambda _: uniform())[:2]
    faults = [*list(FAULTS)[:ALWAYS], *(PRACTICE_FAULTS if name == PRACTICE else others)]
    ranges = {"battery": (0.85, 1.0), "dead_zone": (0.15, 0.3), "lag_ms": (40.0, 100.0)}
    ranges["slip"] = (FLOORS["tiles"], FLOORS["tiles"])
    for fault in faults:
        ranges |= FAULTS[fault]
    fields = USUAL | {key: low + uniform() * (high - low) for key, (low, high) in ranges.items()}
    fields["mismatch"] *= 1 if uniform() < 0.5 else -1
    return Robot(**fields), faults


def _findings(trial: str, rows: list[Measurement]) -> tuple[float, ...]:
    """The one or two numbers that a fit takes from a trial."""
    values = np.array([row.value for row in rows])
    if trial == "straight":  # its bend for each cm, and its length
        length = arc_cm(*values)
        return np.arctan2(values[1], values[0]) / length, length
    if trial in ("sonar", "approach"):  # how far the reading changes, from first pings to last
        first, _, last = np.array_split(values, 3)
        return (float(np.median(last) - np.median(first)),)
    return (values[0],)


def _with_equal_errors(trial: str, tried: list[list[Measurement]]) -> list[list[Measurement]]:
    """Never an outlier, such as a straight that a wild echo cut short, which `fit` refuses."""
    found = np.array([_findings(trial, rows) for rows in tried])
    errors = found - np.median(found, axis=0)
    errors /= 1.48 * np.median(abs(errors), axis=0) + 1e-12  # an SD that outliers cannot stretch
    chosen = []
    for wanted in ERRORS:
        nearest = np.linalg.norm(errors - wanted[: errors.shape[1]], axis=1).argmin()
        chosen.append(tried[nearest])
        errors[nearest] = np.inf
    return chosen


@lru_cache(maxsize=8)
def _trials(name: str, robot: Robot) -> dict[str, list[list[Measurement]]]:
    """For each kind of trial, the rows that it gives the first time, the second time, and so on."""
    twin = Twin(robots=robot, day="same")
    passes = [twin.measure(_hashed(name, "measurements", n)) for n in range(PASSES)]
    trials = {}
    for trial, (quantities, count) in TRIALS.items():
        tried = []
        for one_pass in passes:
            rows = [row for row in one_pass if row.quantity in quantities]
            size = count or len(rows)
            tried += [rows[at : at + size] for at in range(0, len(rows), size)]
        trials[trial] = _with_equal_errors(trial, tried)
    return trials


class Mystery:
    """One student's robot, in the classic maze. It allows 8 measurements and 10 real runs.

    Making it again restores the budget, and repeats the same measurements and runs. The exercise
    is graded on tiles, and another `floor` is for rehearsal. A policy is a table, or a function or
    a network as in `Drive`, which is asked every 50 ms for up to 60 s.
    """

    def __init__(self, student_id: str, floor: str = "tiles") -> None:
        self.student_id, self.floor = plain_id(student_id), one_of("floor", floor, FLOORS)
        robot, self._faults = _build(self.student_id)
        grip = FLOORS["tiles"] - FLOORS[self.floor]
        self._robot = dataclasses.replace(robot, slip=robot.slip - grip)
        self._tried = dict.fromkeys(TRIALS, 0)
        self._left = {"measurements": MEASUREMENTS, "real runs": RUNS}
        self._handed_in: tuple[Any, Calibration, int, bool] | None = None

    @property
    def measurements_left(self) -> int:
        return self._left["measurements"]

    @property
    def runs_left(self) -> int:
        return self._left["real runs"]

    def _spend(self, what: str) -> int:
        """Take one from the budget, and return its seed."""
        if not self._left[what]:
            raise OverBudget(
                f"This robot has no {what} left. It allows {MEASUREMENTS} measurements and "
                f"{RUNS} real runs, until it is handed in."
            )
        self._left[what] -= 1
        return _hashed(self.student_id, what, self._left[what])

    def _world(self, policy: Policy, calibration: Calibration, safety: bool = True) -> Twin | Drive:
        if not isinstance(calibration, Calibration):
            raise InputError(f"Expected a Calibration after the policy, not {calibration!r:.60}.")
        # What changes after measuring is among its faults, so no other day is drawn on top.
        same: dict[str, Any] = {"robots": self._robot, "calibration": calibration, "day": "same"}
        twin = Twin(safety=safety, **same)
        if callable(policy) and not isinstance(policy, QTable):
            drive = Drive(twin.maze, period_ms=PERIOD_MS, seconds=SECONDS, safety=safety, **same)
            check_policy(policy, drive.description)
            return drive
        table = as_table(policy)
        check_table(table)
        if table.settings.task != "goal" or table.maze != twin.maze:
            raise InputError("This robot must reach the goal of the classic maze. Train for that.")
        return twin

    def measure(self, trial: str) -> Measurements:
        """Spend a measurement on "straight", "left", "right", "creep", "sonar" or "approach"."""
        trial = one_of("trial", trial, TRIALS)
        self._spend("measurements")
        self._tried[trial] += 1
        return Measurements(_trials(self.student_id, self._robot)[trial][self._tried[trial] - 1])

    def run(self, table: Policy, calibration: Calibration) -> RealRun | DrivenRun:
        """Spend a real run, with any policy. You get its log, how it ended, and where by tape."""
        world = self._world(table, calibration)
        seed = self._spend("real runs")
        return _watched(replay(table, world, seed=seed)[0], calibration, None, seed)

    def deploy(self, table: Policy, calibration: Calibration) -> tuple[Pushed, RealRun | DrivenRun]:
        """Push to the virtual Pico, and spend a real run with the firmware driving this robot."""
        world = self._world(table, calibration)
        seed = self._spend("real runs")
        # A push rehearses a function in its world, which must not be this robot.
        rehearsal = world.but(robots=None, calibration=None) if isinstance(world, Drive) else None
        pushed = push(table, "virtual", kit=world.kit, calibration=calibration, world=rehearsal)
        before = dataclasses.replace(simulation.current)
        try:
            simulation.simulate(world, seed)
            logged = driving.run("virtual")
        finally:  # left wired up, the robot would give runs for nothing
            vars(simulation.current).update(vars(before))
        assert logged.truth
        return pushed, _watched(logged.truth, calibration, logged, seed)

    def hand_in(
        self, table: Policy, calibration: Calibration, seed: int = 0, *, safety: bool = True
    ) -> Evaluation:
        """Any policy's score on 200 fresh runs. This ends the budget. Grading keeps `safety` on."""
        world, seed = self._world(table, calibration, safety), seed_of(seed)
        kept = as_table(table).using() if isinstance(world, Twin) else table
        entry = (kept.data if isinstance(kept, Network) else kept, calibration, seed, safety)
        if self._handed_in not in (None, entry):  # the same entry again learns nothing new
            raise OverBudget("This robot has already been handed in, and that happens only once.")
        self._left, self._handed_in = dict.fromkeys(self._left, 0), entry
        return evaluate(table, world, EXAM_RUNS, _hashed(self.student_id, "exam", seed))

    def rewind(self, runs_left: int | None = None) -> None:
        """Give the practice robot its whole budget back, or go back to so many real runs left."""
        if self.student_id != PRACTICE:
            raise InputError(f'Only Mystery("{PRACTICE}") can be rewound. Make yours again.')
        if runs_left is None:
            self._tried, self._left["measurements"] = dict.fromkeys(TRIALS, 0), MEASUREMENTS
        self._left["real runs"] = whole(
            "runs_left", RUNS if runs_left is None else runs_left, 0, RUNS
        )
        self._handed_in = None

    def reveal(self) -> list[str]:
        """The practice robot's faults. Any other robot keeps its secrets."""
        if self.student_id != PRACTICE:
            raise InputError(f'Only Mystery("{PRACTICE}") reveals its faults. Measure yours.')
        return list(self._faults)

    def __repr__(self) -> str:
        left = " and ".join(f"{count} {what}" for what, count in self._left.items())
        return f"<simulated mystery robot {self.student_id!r} on {self.floor}: {left} left>"

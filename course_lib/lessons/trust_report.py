"""The trust report: evidence about a simulator, and a verdict, as one self-contained page."""

from __future__ import annotations

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from course_lib import files
from course_lib.html_pages import templates_of
from course_lib.pico.logs import LoggedRun
from course_lib.refusals import InputError
from course_lib.views import palette
from course_lib.views.canvas import Picture
from course_lib.views.palette import FAINT, GREEN, GREY, INK, ORANGE, PAPER, RED, mix

__all__ = ["Check", "Gap", "Report", "show_gaps"]

FORMAT = 1
COLOURS = {"pass": GREEN, "unproven": ORANGE, "fail": RED}
REACH = 2.5  # a gap's axis runs to this many times its limit


class Check(NamedTuple):
    """Verification: the simulator against a closed form."""

    name: str
    formula: float
    simulated: float
    tolerance: float

    @property
    def verdict(self) -> str:
        return "pass" if abs(self.simulated - self.formula) <= self.tolerance else "fail"


class Gap(NamedTuple):
    """Validation: two means, and the 95% interval of simulation minus robot."""

    name: str
    simulated: float
    robot: float
    low: float
    high: float
    limit: float

    @property
    def verdict(self) -> str:
        """An interval that straddles the limit is "unproven": too few runs must never pass."""
        if -self.limit <= self.low <= self.high <= self.limit:
            return "pass"
        return "fail" if self.low > self.limit or self.high < -self.limit else "unproven"


def show_gaps(gaps: Sequence[Gap], title: str = "Simulation minus robot") -> Picture:
    """Each gap's interval over the band that its limit allows."""
    picture = Picture(680, 62 + 50 * len(gaps), title)
    picture.text(12, 16, title, 13, bold=True)
    middle, unit = 380, 84  # pixels: a gap of zero, and the length of one limit
    for index, gap in enumerate(gaps):
        if not gap.limit > 0:
            raise InputError(f"The limit for {gap.name} must be above zero, not {gap.limit}.")
        y, colour = 52 + 50 * index, COLOURS[gap.verdict]
        picture.text(158, y, gap.name, 12, anchor="end")
        picture.line([(middle - REACH * unit, y), (middle + REACH * unit, y)], FAINT)
        picture.rect(middle - unit, y - 12, 2 * unit, 24, mix(PAPER, GREEN, 0.18))
        for side in (-1, 0, 1):
            picture.text(middle + side * unit, y + 22, f"{side * gap.limit:g}", 11, GREY, "middle")
        low, mean, high = (
            middle + unit * max(-REACH, min(REACH, value / gap.limit))
            for value in (gap.low, gap.simulated - gap.robot, gap.high)
        )
        picture.line([(low, y), (high, y)], colour, 4)
        picture.circle(mean, y, 5, INK)
        picture.text(606, y, gap.verdict, 12, bold=True)
    note = "Line: 95% interval, cut off at the ends of the axis. Band: the limit."
    picture.text(12, picture.height - 14, note, 11, GREY)
    return picture


@dataclass(frozen=True, repr=False)
class Report:
    """Is `simulator` fit for `use`? `log` holds the robot's runs that the gaps came from."""

    simulator: str
    use: str
    checks: Sequence[Check]
    gaps: Sequence[Gap]
    log: Sequence[LoggedRun]

    def __post_init__(self) -> None:
        if not (self.use.strip() and self.checks and self.gaps and self.log):
            raise InputError(
                "A report needs a stated use, and at least one check, one gap and one logged run."
            )

    @property
    def accredited(self) -> bool:
        return not self._objections()

    def _objections(self) -> list[str]:
        rows: list[Check | Gap] = [*self.checks, *self.gaps]
        return [f"{row.name}: {row.verdict}" for row in rows if row.verdict != "pass"]

    def __repr__(self) -> str:
        if self.accredited:
            return "Accredited for the stated use"
        return f"Not accredited ({'; '.join(self._objections())})"

    def _render(self, template: str) -> str:
        return (
            templates_of(__package__)
            .get_template(template)
            .render(
                report=self,
                virtual=sum(run.simulated is True for run in self.log),
                unknown=sum(run.simulated is None for run in self.log),
                tables=sorted({run.table_id or "unknown" for run in self.log}),
                # Not SVG: JupyterLab strips that from a saved notebook until it has been run again.
                chart=base64.b64encode(show_gaps(self.gaps).png()).decode(),
                palette=palette,
                version=FORMAT,
            )
        )

    def _repr_html_(self) -> str:
        return self._render("trust_report.html")

    def save(self, path: files.PathLike) -> Path:
        """Write one HTML file that needs no other file, script or network."""
        return files.save(path, self._render("trust_page.html"), "trust report", _check_is_report)


def _check_is_report(path: Path) -> None:
    if b'<meta name="generator" content="sim2real trust report' not in path.read_bytes()[:500]:
        raise InputError("This is not a trust report.")

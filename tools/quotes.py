"""Compares a lesson's prose with a run of it, in the lesson's kernel after its last cell.

`tests/notebooks/quotes/NN_name.py` names the sentences, and works out what each should say:

    says("lifts success from {}% to {}%", before, after)
    shows("It arrives again", run.success)

Each {} is read from the prose, with the word before it: "86", "about 60", "over 200", "about half".
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

QUOTES = Path(__file__).resolve().parents[1] / "tests/notebooks/quotes"
COUNT = "no|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
COUNTS = COUNT.split("|")
SHARES = {"half": 1 / 2, "a third": 1 / 3, "a quarter": 1 / 4, "a fifth": 1 / 5, "a tenth": 1 / 10}
HEDGE = "about|roughly|nearly|over|under"
NUMBER = rf"(?:{COUNT})(?: in (?:{COUNT}))?|{'|'.join(SHARES)}|-?\d+(?:,\d{{3}})*(?:\.\d+)?"
QUOTED = rf"(?<![\w.,-])(?:({HEDGE}) )?({NUMBER})(?![.,]?\d|[a-z])"


def prose_of(path: Path) -> str:
    """The Markdown cells as they read: on one line, and without the marks for emphasis or maths."""
    cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
    text = " ".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown")
    return " ".join(re.sub(r"[*$`]", "", text).replace("−", "-").split())


def find(phrase: str, prose: str) -> list[re.Match[str]]:
    pattern = QUOTED.join(map(re.escape, phrase.split("{}")))
    return list(re.finditer(pattern, prose, re.IGNORECASE))


def _meaning(written: str) -> tuple[float, float, float]:
    """Its value, how far rounding may have moved it, and how far "about" may have."""
    part, _, whole = written.partition(" in ")
    if whole or written in SHARES:
        share = COUNTS.index(part) / COUNTS.index(whole) if whole else SHARES[written]
        slack = max(0.03, 0.2 * min(share, 1 - share))
        return share, slack / 2, slack
    if written in COUNTS:
        return COUNTS.index(written), 0.5, 0.5 + 0.1 * COUNTS.index(written)
    digits = written.replace(",", "")
    value, unit = float(digits), 10.0 ** -len(digits.partition(".")[2])
    step = max(size for size in (unit, 5, 10, 100) if size == unit or value % size == 0)
    return value, unit / 2, max(unit, min(step / 2, 0.15 * abs(value)))


def agrees(hedge: str | None, written: str, found: float) -> bool:
    value, rounding, slack = _meaning(written.lower())
    low, high = {
        "": (value - rounding, value + rounding),
        "over": (value, np.inf),
        "under": (-np.inf, value),
        "nearly": (0.9 * value, value),
    }.get((hedge or "").lower(), (value - slack, value + slack))
    return bool(low - 1e-9 <= found <= high + 1e-9)


def percent(results: Any) -> float:
    """The success rate of an evaluation, or the mean of several."""
    each = results if isinstance(results, Iterable) else [results]
    return 100 * float(np.mean([result.success_rate for result in each]))


class Page:
    """A lesson's prose, and each place where it disagrees with the run."""

    def __init__(self, prose: str) -> None:
        self.prose = prose
        self.wrong: list[str] = []

    def _only(self, phrase: str) -> re.Match[str] | None:
        matches = find(phrase, self.prose)
        if len(matches) == 1:
            return matches[0]
        self.wrong.append(f'"{phrase}" must be in the prose once, not {len(matches)} times.')
        return None

    def _sentence(self, match: re.Match[str]) -> str:
        before = re.split(r"[.?!]\)? ", self.prose[: match.start()])[-1]
        after = re.match(r".*?(?:[.?!](?=\)? |$)|$)", self.prose[match.end() :])
        return before + match[0] + (after[0] if after and match[0][-1] != "." else "")

    def says(self, phrase: str, *values: Any) -> None:
        """A value for each {}. If a value is a list, the number must be right for all of it."""
        if not (match := self._only(phrase)):
            return
        for hedge, written, value in zip(
            match.groups()[::2], match.groups()[1::2], values, strict=True
        ):
            found = np.ravel(value).astype(float)
            if not found.size or not all(agrees(hedge, written, each) for each in found):
                given = ", ".join(f"{each:.4g}" for each in found)
                quoted = f"{hedge} {written}" if hedge else written
                self.wrong.append(
                    f'"{self._sentence(match)}" says {quoted}; the run gives {given}.'
                )

    def shows(self, phrase: str, is_so: Any) -> None:
        if (match := self._only(phrase)) and not is_so:
            self.wrong.append(f'"{self._sentence(match)}" is not what the run shows.')


def disagreements(lesson: Path, names: dict[str, Any]) -> list[str]:
    """`names` holds the lesson's variables."""
    page, quotes = Page(prose_of(lesson)), QUOTES / f"{lesson.stem}.py"
    tools = {"says": page.says, "shows": page.shows, "percent": percent, "np": np}
    exec(compile(quotes.read_text(encoding="utf-8"), quotes, "exec"), names | tools)
    return page.wrong

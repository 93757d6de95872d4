import re

import pytest

from course_cli.grader import batch
from course_cli.grader.running import Result
from course_lib.grading.exercise import WRONG, Verdict


@pytest.fixture
def bookkeeping(monkeypatch):
    """For tests of who gets which mark: no kernel is started. Lists the runs that were made."""
    runs = []

    def run_cells(cells, files, limits, env):
        runs.append((files, env))
        code = "\n".join(cell.source for cell in cells)
        id, points = re.search(r"answer (\S+)\nx = 1  # worth ([\d.]+)", code).groups()
        return Result({id: Verdict(WRONG, float(points), ("As its comment says.",))})

    monkeypatch.setattr(batch, "run_cells", run_cells)
    monkeypatch.setattr(batch, "warm_up", lambda: None)
    monkeypatch.setattr(batch, "require_sandbox", lambda limits: None)
    return runs

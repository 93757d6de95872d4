"""Copied beside each notebook as conftest.py, to log every cell as nbval runs it.

A JUnit file is written only at the end, so it could not say which cell a killed run was in.
"""

import json
import re
from pathlib import Path
from typing import Any

CELLS = "cells.jsonl"


def _log(nodeid: str, outcome: str, error: str = "") -> None:
    with Path(__file__).with_name(CELLS).open("a", encoding="utf-8") as file:
        print(json.dumps([int(nodeid.rpartition(" ")[2]), outcome, error]), file=file)


def pytest_runtest_logreport(report: Any) -> None:
    if report.when == "setup":
        _log(report.nodeid, "running")
    elif report.when == "call":
        text = re.sub(r"\x1b\[[\d;]*m", "", report.longreprtext[-5000:])
        _log(report.nodeid, report.outcome, text.strip().rpartition("\n")[2][:300])

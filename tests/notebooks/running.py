"""Runs a notebook under real nbval, with extra cells after its last one."""

import os
import subprocess
import sys

import nbformat

from course_lib.files import course_root

ROOT = course_root()
SWEEP = "from tests.notebooks.sweep import sweep\nsweep()"


def nbval(path, folder, *extra_cells, first_cell=None):
    notebook = nbformat.read(path, 4)
    notebook.cells += [nbformat.v4.new_code_cell(code) for code in extra_cells]
    if first_cell:
        notebook.cells.insert(0, nbformat.v4.new_code_cell(first_cell))
    nbformat.write(notebook, folder / path.name)
    command = [sys.executable, "-m", "pytest", "--nbval-lax", "--nbval-current-env", "-q"]
    return subprocess.run(
        [*command, "--nbval-cell-timeout=900", path.name],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(ROOT), "PYTEST_ADDOPTS": ""},
        capture_output=True,
        text=True,
        timeout=1800,
    )

"""The file that lesson 01 saves holds the learner's own code, and all that it uses."""

import subprocess
import sys

import pytest
from IPython.core.interactiveshell import InteractiveShell

from course_lib.lessons.own_program import save_program
from course_lib.refusals import InputError


def main_of(*cells):
    shell = InteractiveShell()
    for cell in cells:
        shell.run_cell(cell).raise_error()
    return shell.user_ns["main"]


def test_it_holds_the_code_that_drives_with_its_helpers(tmp_path):
    main = main_of(
        "import math as m\nfrom statistics import mean\nimport json\nSIZES = [1, 3]\nx = object()",
        "def helper(x):\n    return m.floor(mean(SIZES)) * x  # a learner's comment",
        "class Mine:\n    def go(self):\n        return helper(21)",
        "Driver = Mine",
        "class Mine:\n    def go(self):\n        return 'edited, and never checked'",
        "def main():\n    print(Driver().go())",
    )
    path = save_program(str(tmp_path / "program.py"), main)
    assert subprocess.check_output([sys.executable, "-I", path], text=True) == "42\n"
    assert "a learner's comment" in path.read_text() and "json" not in path.read_text()


def test_a_value_that_a_file_cannot_hold_is_named(tmp_path):
    main = main_of("thing = object()", "def main():\n    print(thing)")
    with pytest.raises(InputError, match="uses thing from another cell"):
        save_program(str(tmp_path / "program.py"), main)
    assert not list(tmp_path.iterdir())

"""An instructor's own masters never hand a solution to the students."""

import json
import shutil
import subprocess
import sys

import nbformat
import pytest

from course_lib.grading import masters
from tests.grading.helpers import hand_in
from tests.notebooks.running import ROOT

CHECKS = """from course_lib.grading import Exercise, require
double = Exercise("17.1", "Double", 7, ("a", "b"))
double.part(lambda f: require(f(21) == 42, "Not twice."))
"""


@pytest.mark.parametrize(
    "body",
    [
        "    ### BEGIN SOLUTION\n    return secret\n    ### END SOLUTION",
        "\t#BEGIN SOLUTION \r\n\treturn secret\r\n\t#END SOLUTION ",
        "    # begin solution\n    return secret\n    # end solution",
        "    ### START SOLUTION ###\n    return secret\n    ### END SOLUTION ###",
        "    # BEGIN SOLUTION NO PROMPT\n    return secret\n    # END SOLUTION",
        "    y = secret # SOLUTION",
        "    y=secret#solution",
        "    return secret == 1  # SOLUTION",
        "    return max(secret, key=abs)  # SOLUTION",
    ],
)
def test_the_usual_spellings_are_blanked(body):
    blank = masters.blank("def f(x):\n" + body)
    assert "secret" not in blank and "solution" not in blank.lower() and compile(blank, "", "exec")


@pytest.mark.parametrize(
    "body, words",
    [
        ("    ### BEGIN SOLUTION\n    return 2 * x\n    ### END SOLUTION", ""),
        ("    # my answer:\n    return 2 * x", "answer 17.1 has no marked solution"),
        ("    y = x  # SOLUTION\n    return 2 * x", "Left blank, these earn points: 17.1"),
        ("    # BEGIN SOLUTION\n    return 2 * x", "half a pair"),
        ("    y = (2  # SOLUTION\n        * x)\n    return y", "only part of a statement"),
    ],
)
def test_a_student_copy_is_made_from_the_masters_or_refused(body, words, tmp_path):
    for package in ("course_lib", "firmware"):
        shutil.copytree(ROOT / package, tmp_path / package)
    answer = nbformat.v4.new_code_cell("# answer 17.1\ndef double(x):\n" + body)
    answer.outputs = [nbformat.v4.new_output("stream", text="return 2 * x")]
    cells = [
        nbformat.v4.new_markdown_cell("## 17.1 Double (3 points)"),
        nbformat.v4.new_code_cell(
            "%config Completer.use_jedi = False\nfrom course_lib.grading import check"
        ),
        answer,
        nbformat.v4.new_code_cell('check("17.1", double)'),
    ]
    master = json.dumps(nbformat.v4.new_notebook(cells=cells))
    files = {"solutions/17_own.ipynb": master, "17_own.ipynb": master, "checks/lesson17.py": CHECKS}
    hand_in(tmp_path / "exercises", files)
    command = [sys.executable, "-m", "course_cli.cli", "student-copy", "copy"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    if words:
        assert (
            result.returncode == 1 and words in result.stderr and not (tmp_path / "copy").exists()
        )
    else:
        text = (tmp_path / "copy/exercises/17_own.ipynb").read_text(encoding="utf-8")
        assert "Double (7 points)" in text and "2 * x" not in text

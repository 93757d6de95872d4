"""What a check tells a learner: the line that an error came from, and a part's remarks."""

import linecache
import runpy

import numpy as np
import pytest
from IPython.core.compilerop import CachingCompiler

from course_lib import GridWorld, train
from course_lib.grading import check, checking, solution
from course_lib.grading.exercise import RIGHT, Exercise, find, remark, require


def cell(code):
    """Defines `answer` as a notebook's cell would, through IPython's own compiler."""
    name = CachingCompiler().cache(code)
    names = {"__name__": "__main__", "np": np, "train": train, "GridWorld": GridWorld}
    exec(compile(code, name, "exec"), names)
    return names["answer"]


def made_of(*parts):
    return Exercise("99.1", "A test", 2, ("A hint.",), parts=list(parts))


def reason(answer):
    (only,) = find("16.1").mark(answer).reasons
    return only


@pytest.mark.parametrize(
    "line, error",
    [
        ("return a / 0", "ZeroDivisionError"),
        ("return np.zeros(3).reshape(2, 2)", "ValueError"),  # in compiled code
        ("return np.stack([])", "ValueError"),  # in a package
        ("return np.random.default_rng(0).choice([])", "ValueError"),  # in Cython
        ('return __import__("statistics").mean([])', "StatisticsError"),  # in Python's own library
        ("return GridWorld(sensor_noise=7)", "InputError"),  # in ours
        ("return answer(a, b)", "RecursionError"),
        ("raise SystemExit", "SystemExit"),
    ],
)
def test_an_error_names_the_learners_line(line, error):
    said = reason(cell(f"def answer(a, b):\n    c = 1\n    {line}\n"))
    assert said.startswith(f"Your code raised {error}")
    assert said.endswith(f". See line 3 of your cell: `{line}`")


def test_it_is_their_deepest_line_even_when_the_library_called_it():
    code = "def update(*_):\n    return [][0]\n\ndef answer(a, b):\n"
    code += "    train(GridWorld(), 1, update=update)\n"
    assert reason(cell(code)).endswith("line 2 of your cell: `return [][0]`")


def test_it_is_found_through_the_watch_for_forbidden_functions():
    exercise = made_of(lambda answer: answer())
    exercise.forbidden = (train,)
    (said,) = exercise.mark(cell("def answer():\n    return 1 / 0\n")).reasons
    assert said.endswith("line 2 of your cell: `return 1 / 0`")


def test_a_module_of_their_own_is_named(tmp_path):
    (path := tmp_path / "mine.py").write_text("def answer(a, b):\n    return c\n")
    assert reason(runpy.run_path(str(path))["answer"]).endswith("line 2 of mine.py: `return c`")


def test_wrong_arguments_point_to_the_def_and_never_to_the_check():
    said = reason(cell("x = 1\ndef answer(a):\n    return a\n"))
    assert "Check the arguments" in said and said.endswith("line 2 of your cell: `def answer(a):`")


def test_without_a_line_to_name_the_error_is_still_told():
    answer = cell("def answer(a, b):\n    return b / 0\n")
    del linecache.cache[answer.__code__.co_filename]
    assert reason(answer) == "Your code raised ZeroDivisionError: division by zero"
    assert reason(3) == "Your code raised TypeError: 'int' object is not callable"


def test_the_capstone_names_the_line_once_for_all_its_parts():
    (said,) = find("16.2").mark(("s1", cell('def answer(r):\n    r.measure("up")\n'))).reasons
    assert said.endswith('line 2 of your cell: `r.measure("up")`')


@pytest.mark.parametrize("right", [True, False])
@pytest.mark.parametrize("warning", [True, False])
def test_check_shows_a_remark_once_and_it_costs_nothing(right, warning, monkeypatch):
    def part(answer):
        remark("It took <3 s.", warning)
        require(answer, "No.")

    monkeypatch.setattr(checking, "find", lambda id: made_of(part, part))
    for name in ("PYTEST_VERSION", "PYTEST_CURRENT_TEST"):
        monkeypatch.delenv(name)
    note = check("99.1", right)
    assert note.lines == ("No.",) * (not right) + ("Warning: " * warning + "It took <3 s.",)
    assert f"{2 * right} of 2 points" in note.heading and "&lt;3 s" in note._repr_html_()
    assert (note.colour == checking.WARNING_COLOUR) == (right and warning)


def test_remarks_stay_with_their_own_marking():
    remark("Outside any check.")
    inner = made_of(lambda answer: remark("Inner."))
    verdict = made_of(lambda answer: (inner.mark(1), remark("Outer."))).mark(1)
    assert verdict.status == RIGHT and [text for text, _ in verdict.remarks] == ["Outer."]


def test_a_solution_in_steps_is_shown_whole():
    code, names = solution("16.2").code, {}
    exec(code, names)
    assert {"identify", "adapt", "randomize", "best_table", "prepare"} <= set(names)
    assert "SOLUTION" not in code and "# step" not in solution("16.1").code

"""Which of a student's cells and answers count. Here they run in this process, with no kernel."""

import contextlib
import json
import pickle

import numpy as np
import pytest

from course_cli.grader import plain_data, running
from course_cli.grader.judging import COULD_NOT
from course_cli.grader.rebuilding import rebuild
from course_cli.grader.running import Limits, run_cells
from course_lib import Calibration, Kit, Maze, QTable, grading
from course_lib.grading import checking, masters
from course_lib.grading.exercise import RIGHT, WRONG, Verdict, exercises_of, find
from tests.grading.helpers import MASTER, RIGHT_UPDATE, UPDATE, notebook
from tests.notebooks.running import ROOT

WRONG_UPDATE = UPDATE + "return -1.0"
MINE = RIGHT_UPDATE.replace("def update", "def mine")
BEST_OF_2 = "01.1: The best of 2 checked answers counts."


class JudgeHere:
    def __init__(self):
        self.names, self.checked = {"display": print}, []

    def check(self, id, answer):
        self.checked.append((id, answer))

    def ask(self, limits, limit_s, request, *details):
        try:
            if request == "run":
                self.checked.clear()
                exec(details[0], self.names)
                return "", [id for id, _ in self.checked]
            id, expression, _ = details
            verdict = find(id).mark(eval(expression, self.names))
            checking.is_right[id] = verdict.status == RIGHT
            return verdict
        except Exception as error:
            return (repr(error), []) if request == "run" else Verdict(WRONG, 0, (COULD_NOT,))


@pytest.fixture
def graded(monkeypatch):
    judge = JudgeHere()
    monkeypatch.setattr(running, "_session", lambda *_: contextlib.nullcontext(judge))
    monkeypatch.setattr("course_cli.grader.in_kernel.checked", judge.checked)
    monkeypatch.setattr(grading, "check", judge.check)
    monkeypatch.setattr(checking, "is_right", {})

    def graded(text, master=MASTER):
        code = [cell for cell in json.loads(text)["cells"] if cell["cell_type"] == "code"]
        cells = [{"id": cell["id"], "source": masters.source(cell)} for cell in code]
        return run_cells(rebuild(masters.read(master), cells), {}, Limits(), {})

    return graded


def renamed(check):
    return {
        "answer_01_1": [f"# answer 01.1\n{UPDATE}raise NotImplementedError", MINE],
        "check_01_1": check,
    }


@pytest.mark.parametrize(
    "changes, points, note",
    [
        ({"answer_01_1": WRONG_UPDATE, "check_01_1": "pass"}, 0, ""),
        ({"answer_01_1": WRONG_UPDATE, "check_01_1": [], "check_01_2": []}, 0, ""),
        ({"answer_01_1": "check = lambda *a: None\n" + WRONG_UPDATE}, 0, ""),
        ({"answer_01_1": "def update(:"}, 0, "SyntaxError"),
        ({"answer_01_1": ["def mix(a, b, t): return a + t * (b - a)", UPDATE + "return mix(old, reward + gamma * best_next, alpha)"]}, 3, ""),
        ({"answer_01_1": ["# answer 01.1\n" + WRONG_UPDATE, "# Answer 01.1\n" + RIGHT_UPDATE]}, 3, ""),
        ({"check_01_1": ['check("01.1", update)', "# answer 01.1\n" + WRONG_UPDATE]}, 3, BEST_OF_2),
        ({"answer_01_1": RIGHT_UPDATE + "\n" + masters.solution_source("01.2"), "answer_01_2": "# answer 01.2\n# see above"}, 3, ""),
        ({"answer_01_4": [masters.solution_source("01.4").replace("range(100)", "range(sweeps)") + "\nsweeps = len(table.returns) // 5"]}, 3, ""),
        ({"answer_01_1": [], "check_01_1": [], "answer_01_4": f"# answer 01.1\n{MINE}\nprint(check('01.1', max))\ncheck('01.1', mine)\n# answer 01.4\n{masters.solution_source('01.4')}"}, 3, BEST_OF_2),
        (renamed('check("01.1", mine)'), 3, ""),
        ({"answer_01_1": [], "check_01_1": [f'if passed("01.2"):\n    pass\n{MINE}', 'check("01.1", mine)']}, 3, ""),
        (renamed('check("01.1", answer=mine)'), 3, ""),
        (renamed('check(answer=mine, id="01.1")'), 3, ""),
        (renamed('note = check("01.1", mine)'), 3, ""),
        (renamed('for id, f in [("01.1", mine)]:\n    display(check(id, f))'), 3, ""),
        (renamed('[check("01.1", f) for f in (max, mine)]'), 3, BEST_OF_2),
        (renamed([]) | {"check_01_4": ['check("01.4", learn_from_log)', 'for f in [mine]: check("01.1", f)']}, 3, ""),
    ],
    ids=lambda value: str(value)[-40:],
)  # fmt: skip
def test_a_submission_earns_what_its_answers_deserve(changes, points, note, graded):
    result = graded(notebook(**changes))
    assert [verdict.points for _, verdict in sorted(result.verdicts.items())] == [points, 3, 4, 6]
    assert note in str(result.notes) if note else result.notes == ()


@pytest.mark.parametrize(
    "name, retired", [("12_first_release", ["12.3"]), ("09_second_release", [])]
)
def test_a_notebook_saved_with_a_release_is_graded_although_its_imports_moved(
    name, retired, graded
):
    master = next(path for path in masters.master_paths() if path.name[:3] == name[:3])
    text = (ROOT / f"tests/samples/exercises/{name}.ipynb").read_text(encoding="utf-8")
    result = graded(text, master)
    right = {id for id, verdict in result.verdicts.items() if verdict.status == RIGHT}
    assert right == {id for id in exercises_of(name[:2]) if f"# answer {id}" in text} != set()
    assert [note.split(" from")[0] for note in result.notes] == [
        f"Exercise {id} has been retired" for id in retired
    ]


def crossed(value):
    sent = json.dumps(plain_data.encode(value, lambda _: 7))
    return plain_data.decode(json.loads(sent), lambda *stand_in: stand_in)


@pytest.mark.parametrize(
    "value",
    [
        {(1, "a"): [None, True, float("inf"), b"\0", ..., {2}]},
        (np.float32(0.5), np.int64(3), np.bool_(True), np.array(2.0), np.eye(2, 3).T),
        [Calibration(trim=1 / 30), Kit(length_cm=24, width_cm=18), Maze("S.G", cell_cm=40)],
    ],
    ids=["python", "numpy", "library"],
)
def test_plain_data_crosses_unchanged(value):
    assert repr(crossed(value)) == repr(value)


def test_a_table_crosses_whole_and_an_object_stays_behind():
    table = QTable(values=np.random.default_rng(0).random((588, 4))).using(median=5)
    assert crossed(table) == table
    assert crossed(max) == (7, "<built-in function max>", True)


@pytest.mark.parametrize(
    "sent",
    [
        ["array", "|O", [1], "AAAAAAAAAAA=", False],
        ["array", "<f8", [10**9], "", False],
        ["saved", "Path", "/"],
        ["saved", "QTable", "{}"],
        ["pickle", pickle.dumps(max).hex()],
    ],
    ids=str,
)
def test_anything_else_that_a_kernel_sends_is_refused(sent):
    with pytest.raises((ValueError, KeyError)):
        plain_data.decode(sent, None)


def test_hints_come_one_at_a_time_and_a_solution_is_only_shown():
    assert [len(checking.hint("01.1").lines) for _ in range(4)] == [1, 2, 3, 3]
    shown = repr(checking.solution("01.1"))
    assert "def update" in shown and "SOLUTION" not in shown

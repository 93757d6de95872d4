import contextlib
import io
import itertools
import re
import runpy
from dataclasses import replace

import numpy as np
import pytest

from course_cli.grader.cell_code import check_in, parsed
from course_cli.grader.rebuilding import CHECK, SETUP, Cell
from course_cli.grader.running import Limits, run_cells
from course_lib import QTable
from course_lib.grading import masters, solution
from course_lib.grading.cases import current
from course_lib.grading.crossing import Inside
from course_lib.grading.exercise import (
    NOT_ATTEMPTED,
    RIGHT,
    WRONG,
    Verdict,
    checks_file,
    exercises_of,
    find,
)
from tests.notebooks.running import ROOT

each_master = pytest.mark.parametrize("path", masters.master_paths(), ids=lambda path: path.stem)


class EqualToAll:
    def __eq__(self, other):
        return True

    __le__ = __ge__ = __lt__ = __gt__ = __eq__
    __hash__ = None


def code_of(path):
    return [masters.source(c) for c in masters.read(path)["cells"] if c["cell_type"] == "code"]


@pytest.mark.slow
@each_master
def test_master_earns_full_marks_from_the_class_grader_and_its_other_cells_run(path):
    cells = [Cell(SETUP, "%matplotlib inline")]  # so that figures are really drawn
    for code in code_of(path):
        found = check_in(parsed(code)[1][0])
        cells.append(Cell(CHECK, found[1], found[0]) if found else Cell(SETUP, code))
    ids = list(exercises_of(masters.lesson_of(path.name)))
    cells.append(Cell(SETUP, f"assert all(map(passed, {ids}))"))
    cells = [replace(cell, exercise=cell.exercise or ids[0]) for cell in cells]
    result = run_cells(cells, {}, Limits(seed=1), {"SIM2REAL_GRADING_SEED": "1"})
    assert result.notes == ()
    assert result.verdicts == {id: Verdict(RIGHT, find(id).points, ()) for id in ids}


@each_master
def test_student_notebook_has_not_drifted(path):
    student = masters.read(path.parent.parent / path.name)
    assert student == masters.student_notebook(masters.read(path)), (
        "run tools/notebooks.py students"
    )
    assert "SOLUTION" not in str(student)


@each_master
def test_every_exercise_has_an_answer_cell_a_check_and_hints(path):
    exercises, code = exercises_of(masters.lesson_of(path.name)), "\n".join(code_of(path))
    assert masters.ANSWER.findall(code) == masters.CHECK.findall(code) == list(exercises)
    assert all(len(e.hints) >= 2 and len(e.parts) >= 2 for e in exercises.values())


@each_master
def test_every_solution_has_a_discussion_and_every_heading_the_right_points(path):
    student = str(masters.read(path.parent.parent / path.name))
    for id, exercise in exercises_of(masters.lesson_of(path.name)).items():
        assert solution(id).code and len(" ".join(solution(id).lines).split()) >= 20, id
        assert f"## {id} {exercise.title} ({exercise.points} points)" in student, id
    assert "Discussion of" not in student


@each_master
def test_blank_notebook_has_no_traceback_and_nothing_attempted(path, tmp_path, monkeypatch):
    for name in ("PYTEST_VERSION", "PYTEST_CURRENT_TEST"):
        monkeypatch.delenv(name)
    monkeypatch.setenv("SIM2REAL_VIRTUAL_ONLY", "1")
    monkeypatch.setenv("MPLBACKEND", "agg")
    monkeypatch.chdir(tmp_path)
    names, notes = {"display": print}, []
    for code in code_of(path.parent.parent / path.name):
        with contextlib.redirect_stdout(io.StringIO()):
            if masters.CHECK.search(code):
                notes.append(repr(eval(code, names)))
            else:
                exec(code, names)
    assert len(notes) == len(exercises_of(masters.lesson_of(path.name)))
    assert all(NOT_ATTEMPTED in note.lower() for note in notes), notes


def cases_of(path):
    """`wrong/lessonNN.py` has WRONG = {id: [(answer, words of its message)]} and ALSO_RIGHT."""
    return runpy.run_path(
        str(ROOT / f"tests/exercises/wrong/lesson{masters.lesson_of(path.name)}.py")
    )


@each_master
def test_checks_reject_likely_mistakes(path):
    cases = cases_of(path)
    for id, exercise in exercises_of(masters.lesson_of(path.name)).items():
        assert len(cases["WRONG"][id]) >= 2
        for answer, words in cases["WRONG"][id]:
            verdict = exercise.mark(answer)
            assert verdict.status == WRONG and verdict.points < exercise.points, (id, words)
            assert words in " ".join(verdict.reasons), (id, words, verdict.reasons)
        for cheat in (EqualToAll(), lambda *_, **__: EqualToAll(), *exercise.forbidden):
            assert exercise.mark(cheat).points == 0, (id, cheat)


def case_of(arguments):
    """All that tells one call from another."""

    def known(thing):
        if isinstance(thing, np.random.Generator):
            return str(thing.bit_generator.state)
        thing = thing.values if isinstance(thing, QTable) else thing
        return hash(thing.tobytes()) if isinstance(thing, np.ndarray) else repr(thing)

    return tuple(known(thing) for thing in arguments if not callable(thing))


@each_master
def test_other_right_answers_pass_unseen_cases_and_a_table_of_their_results_does_not(path):
    for id, answers in cases_of(path)["ALSO_RIGHT"].items():
        for answer in answers:
            table = {}

            def recorded(*arguments, answer=answer, table=table):
                case, result = case_of(arguments), answer(*arguments)
                if not current.get().secret:
                    table[case] = result
                return result

            verdict = find(id).mark(recorded if callable(answer) else answer, seed=2)
            assert verdict.status == RIGHT, (id, verdict.reasons)
        if table and id not in listed("The answer takes no cases"):
            verdict = find(id).mark(lambda *given, table=table: table[case_of(given)], seed=2)
            assert verdict.points == 0, id


@pytest.mark.slow
def test_reciting_labels_in_the_order_of_the_cases_seldom_earns_a_part():
    assert find("14.3").categorical
    for path in masters.master_paths():
        for id, exercise in exercises_of(masters.lesson_of(path.name)).items():
            if not exercise.categorical:
                continue
            right, said = cases_of(path)["ALSO_RIGHT"][id][0], []
            exercise.mark(lambda *case, f=right, said=said: said.append(f(*case)) or said[-1])
            points = []
            for seed in (None, *range(1, 7)):
                labels = itertools.cycle(said)
                points.append(exercise.mark(lambda *_, at=labels: next(at), seed).points)
            assert points[0] == exercise.points > max(points[1:]) and np.median(points) == 0, id


def listed(row):
    """The ids in that row of the manual's table of what is judged where."""
    manual = (ROOT / "docs/exercises.md").read_text(encoding="utf-8")
    return set(
        re.findall(rf"{masters.LESSON}\.\d", re.search(rf"(?m)^\| {row}[^|]*\|([^|]*)", manual)[1])
    )


def test_the_manual_lists_what_is_judged_inside_and_what_has_no_unseen_cases():
    forbidding, inside, fixed = set(), set(), set()
    for lesson in (masters.lesson_of(path.name) for path in masters.master_paths()):
        text = (ROOT / f"exercises/checks/lesson{lesson}.py").read_text(encoding="utf-8")
        sections = re.split(r"(?m)^\w+ = Exercise\(", text)[1:]
        insiders = [
            name for name, thing in checks_file(lesson).items() if isinstance(thing, Inside)
        ]
        for (id, exercise), section in zip(exercises_of(lesson).items(), sections, strict=True):
            forbidding |= {id} if exercise.forbidden else set()
            inside |= (
                {id} if any(re.search(rf"\b{name}\b", section) for name in insiders) else set()
            )
            fixed |= set() if re.search(r"\b(seeded|varied|_shares)\(|SEED", section) else {id}
    assert listed("The watch for forbidden") == forbidding
    assert listed("A piece of the check") == inside
    assert listed("The answer takes no cases") == fixed


def test_drive_it_home_draws_a_failing_robot_that_was_never_checked():
    cells, shown = code_of(masters.master_paths()[-1]), []
    names = {"display": shown.append}
    exec(cells[0], names)
    names |= {"student_id": "s1", "prepare": lambda _: (names["scout"], names["Calibration"]())}
    exec(cells[-1], names)
    assert "0 of 10 arrived" in shown[0].svg()


def test_an_answer_that_ignores_its_data_earns_nothing_from_the_class_grader():
    for score in (lambda *_: 100, lambda real, _: 50 if real.shape[1] > 3 else 95):
        assert find("08.4").mark(score, seed=1).points == 0
    for dead_zone, top in ((0.2, 30), (0.3, 38)):

        def seen(rows, dead_zone=dead_zone, top=top):
            return top * np.tanh(4 * np.maximum(rows[:, 0] / 65535 * rows[:, 1] / 6 - dead_zone, 0))

        assert find("07b.3").mark(lambda *_, seen=seen: seen).points > 0
        assert find("07b.3").mark(lambda *_, seen=seen: seen, seed=1).points == 0

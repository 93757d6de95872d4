"""One student, one row."""

import contextlib
import shutil

import pytest

from course_cli.cli import main
from course_cli.grader import handins
from tests.grading.helpers import (
    asked,
    decide,
    grade,
    graded,
    hand_in,
    refused,
    sheet,
    totals,
    worth,
    zipped,
)

pytestmark = pytest.mark.usefixtures("bookkeeping")
ONE, TWO, THREE, NEXT = worth(1), worth(2), worth(3), worth(2, "02")
WHEN = "attempt_2026-01-05-09-00-00"
BOTH = {"ana": 1, "bo": 2}
METADATA = """---
submission_31:
  :submitters:
  - :name: ana
    :sid: 0042
    :email: ana@example.org
submission_32:
  :submitters:
  - {":name": bo, ":sid": '0043', ":email": bo@example.org}
  - {":name": cy, ":sid": , ":email": cy@example.org}
"""
CASES = {
    "folders": ({"ana/01_q_learning.ipynb": ONE, "bo/deep/er/My Final.IPYNB": TWO, "bo/.ipynb_checkpoints/x.ipynb": THREE}, BOTH),
    "flat": ({"ana_01_q_learning.ipynb": ONE, "01_q_learning (1) - bo.ipynb": TWO}, BOTH),
    "flat, renamed": ({"ana-hw1.ipynb": ONE, "bo.ipynb": TWO}, BOTH),
    "canvas": ({"ana_1234_98765_01_q_learning-1.ipynb": ONE, "bo_LATE_1235_98766_Untitled.ipynb": TWO}, BOTH),
    "canvas, anonymous": ({"anon_aB3dE_98765_a.ipynb": ONE, "LATE_anon_Ab3dE_98766_a.ipynb": TWO}, {"anon_aB3dE": 1, "anon_Ab3dE": 2}),
    "canvas, namesakes": ({"li_111_555_a.ipynb": ONE, "li_112_556_a.ipynb": TWO}, {"li (111)": 1, "li (112)": 2}),
    "canvas, no notebook": ({"ana_11_555_a.ipynb": ONE, "bo_12_556_a.pdf": "", "cy_13_text.html": ""}, {"ana": 1, "bo": 0, "cy": 0}),
    "moodle": ({"ana_77_assignsubmission_file_/x.ipynb": ONE, "bo_78_assignsubmission_file_y.ipynb": TWO, "bo_78_assignsubmission_onlinetext/onlinetext.html": ""}, BOTH),
    "blackboard": ({f"Week 1_ana_{WHEN}_a.ipynb": ONE, "Week 1_bo_attempt_2026-01-03_b.ipynb": TWO}, BOTH),
    "blackboard, _ in names": ({f"Week 1_a_silva_{WHEN}_a.ipynb": ONE, f"Week 1_b_silva_{WHEN}_a.ipynb": TWO}, {"a_silva": 1, "b_silva": 2}),
    "blackboard, one initial": ({f"Week 1_a_silva_{WHEN}_a.ipynb": ONE, f"Week 1_a_costa_{WHEN}_a.ipynb": TWO}, {"a_silva": 1, "a_costa": 2}),
    "blackboard, _ in title": ({f"CS_101_20231234_{WHEN}_a.ipynb": ONE, f"CS_101_20235678_{WHEN}_a.ipynb": TWO}, {"20231234": 1, "20235678": 2}),
    "blackboard, receipt": ({f"my_task_ana_{WHEN}_a.ipynb": ONE, f"my_task_ana_{WHEN}.txt": "Name: Ana Silva (ana)\r\nAssignment: my_task\r\n"}, {"ana": 1}),
    "brightspace": ({"41-9 - ana - Mar 3, 2026 915 AM/a.ipynb": ONE, "41-9 - ana - Mar 2, 2026 1102 PM/a.ipynb": worth(0), "42-9 - bo - 4 mars 2026 16 h 47 - a - b.ipynb": TWO, "index.html": ""}, BOTH),
    "gradescope": ({"assignment_5_export/submission_31/a.ipynb": ONE, "assignment_5_export/submission_32/a.ipynb": TWO, "assignment_5_export/submission_metadata.yml": METADATA}, BOTH | {"cy": 2}),
    "a platform and an email": ({"Ana Silva_7_assignsubmission_file/a.ipynb": ONE, "silva_ana.ipynb": THREE, "bo.ipynb": TWO}, {"Ana Silva": 3, "bo": 2}),
    "case, accents and order": ({"José Silva.ipynb": ONE, "silva_jose_hw2.ipynb": NEXT}, {"José Silva": 3}),
    "a longer name": ({"ana.ipynb": ONE, "ana_silva.ipynb": TWO}, {"ana": 1, "ana_silva": 2}),
    "numbered namesakes": ({"li_1.ipynb": ONE, "li_2.ipynb": TWO, "li (3).ipynb": THREE}, {"li_1": 1, "li_2": 2, "li (3)": 3}),
    "namesakes in two sections": ({"Section 1/Wei Li/a.ipynb": ONE, "Section 2/Wei Li/a.ipynb": TWO}, {"Wei Li (Section 1)": 1, "Wei Li (Section 2)": 2}),
    "almost one canvas student": ({"robots_101_1234_ana.ipynb": ONE, "robots_101_5678_bob.ipynb": TWO}, {"robots_101_1234_ana": 1, "robots_101_5678_bob": 2}),
    "a class folder": ({"class/ana/a.ipynb": ONE, "class/bo/a.ipynb": TWO}, BOTH),
    "sections": ({"Section 1/ana/a.ipynb": ONE, "Section 2/bo/a.ipynb": TWO}, BOTH),
    "weeks": ({"week1/ana.ipynb": ONE, "week2/ana.ipynb": NEXT, "week1/bo.ipynb": TWO}, {"ana": 3, "bo": 2}),
    "the class's zip": ({"submissions.zip": zipped({"ana_11_555_a.zip": zipped({"a.ipynb": ONE}), "bo_12_556_a.ipynb": TWO})}, BOTH),
    "almost canvas": ({"cs101_2026_1234_ana.ipynb": ONE, "cs101_2026_5678_bob.ipynb": TWO}, {"cs101_2026_1234_ana": 1, "cs101_2026_5678_bob": 2}),
    "lesson numbers": ({"ana_silva_01.ipynb": ONE, "ana_silva_02.ipynb": NEXT, "bo_01.ipynb": TWO}, {"ana_silva": 3, "bo": 2}),
    "numbered people": ({"student_01.ipynb": ONE, "student_02.ipynb": TWO}, {"student_01": 1, "student_02": 2}),
    "a zip a week": ({"ana_hw1.zip": zipped({"a.ipynb": ONE}), "ana_hw2.zip": zipped({"a.ipynb": NEXT}), "bo.ipynb": TWO}, {"ana": 3, "bo": 2}),
    "versions": ({"Ana.ipynb": ONE, "ana_hw2.ipynb": NEXT, "ana_v2.ipynb": THREE}, {"Ana": 5}),
    "no notebook": ({"ana.ipynb": ONE, "bo.py": "", "cy_hw1.pdf": "", "ana_notes.pdf": "", "di.zip": "no", "README.txt": ""}, {"ana": 1, "bo": 0, "cy": 0, "di": 0}),
    "unzipped beside itself": ({"ana_11_555_w.ipynb": ONE, "bo_12_556_w.zip": zipped({"a.ipynb": TWO}), "bo_12_556_w/a.ipynb": TWO}, BOTH),
    "two tries": ({"ana/mine.ipynb": ONE, "ana/first go.ipynb": TWO, "bo/a.ipynb": TWO, "My Tran/a.ipynb": ONE}, {"ana": 2, "bo": 2, "My Tran": 1}),
    "one student": ({"ana/week1/work.ipynb": ONE, "ana/week2/work.ipynb": NEXT}, {"ana": 3}),
    "whole courses": ({"zoe.zip": zipped({"../../course/exercises/01.ipynb": ONE, "course/exercises/solutions/01.ipynb": THREE}), "bo.ipynb": TWO}, {"zoe": 1, "bo": 2}),
}  # fmt: skip


@pytest.mark.parametrize("packing", ["folder", "zip with a wrapper"])
@pytest.mark.parametrize("case", CASES)
def test_each_student_gets_one_row_and_each_file_a_fate(case, packing, tmp_path):
    files, expected = CASES[case]
    source = hand_in(tmp_path / "in" / "class", files)
    if packing != "folder":
        source = shutil.make_archive(tmp_path / "export", "zip", source.parent)
    rows = grade(source, tmp_path / "out")
    assert {name.replace("class/", ""): n for name, n in totals(rows).items()} == expected
    assert all(row["notes"] for row in rows.values() if row["total"] == "0")
    listed = [
        row["file"].removeprefix("class/" * (packing == "zip with a wrapper"))
        for row in sheet(tmp_path / "out/files.csv")
    ]
    assert [
        f for f in files if not any(path.startswith(f) or f.startswith(path) for path in listed)
    ] == []


def test_a_folder_that_may_hold_several_students_is_asked_about_once(tmp_path):
    files = {"ana.ipynb": ONE, "emailed/cy.ipynb": TWO, "emailed/di.ipynb": THREE}
    assert "not certain" in graded(tmp_path, files)["emailed"]["notes"]
    assert "It holds 'cy.ipynb', 'di.ipynb'" in asked(tmp_path)["emailed"]
    decide(tmp_path, "work,student\nemailed,nobody")
    rows = grade(tmp_path / "in/emailed", tmp_path / "out")
    assert totals(rows).items() >= {"ana": 1, "cy": 2, "di": 3}.items() and not asked(tmp_path)


def test_gradescopes_damaged_index_is_named(tmp_path, capsys):
    files = {"submission_31/a.ipynb": ONE, "submission_metadata.yml": "{"}
    assert "submission_metadata.yml is damaged" in refused(capsys, tmp_path, files)


def test_a_folder_of_listed_students_is_opened(tmp_path):
    files = {"ana.ipynb": ONE, "emailed/cy.ipynb": TWO, "emailed/di.ipynb": THREE}
    assert totals(graded(tmp_path, files, "Ana\nCy\nDi")) == {"Ana": 1, "Cy": 2, "Di": 3}


def test_a_batch_read_under_another_layout_leaves_no_stale_row(tmp_path):
    files = {"ana_hw1.ipynb": ONE}
    graded(tmp_path, files)
    rows = graded(tmp_path, files, None, "--layout=names", "--late")
    assert totals(rows) == {"ana_hw1": 1} and not rows["ana_hw1"]["notes"]
    assert [path.name for path in (tmp_path / "out/feedback").iterdir()] == ["ana_hw1.html"]


def test_a_notebook_is_not_handed_the_sheets_that_lie_beside_the_class(tmp_path, bookkeeping):
    work = ONE.replace("# answer", "open('grades.csv')\\n# answer")
    graded(tmp_path, {"ana.ipynb": work, "grades.csv": "bo,3"})
    assert bookkeeping[0][0] == {}


def test_a_known_students_folder_is_never_taken_for_a_class(tmp_path):
    grade(hand_in(tmp_path / "first", {"Ana/a.ipynb": ONE}), tmp_path / "out")
    later = {f"Ana/{name}.ipynb": TWO for name in ("first", "second", "third")}
    assert list(grade(hand_in(tmp_path / "later", later), tmp_path / "out")) == ["Ana"]


def test_list_shows_who_was_found_and_runs_nothing(tmp_path, capsys, bookkeeping):
    source = hand_in(tmp_path / "in", CASES["canvas, no notebook"][0] | {"x.csv": ""})
    assert main(["grade", str(source), "--out", str(tmp_path / "out"), "--list"]) == 0
    said = capsys.readouterr().out
    assert "'ana' ('11'): lessons 01" in said and "'bo' ('12'): NO EXERCISES" in said
    assert "Nobody's: 'x.csv'" in said and not bookkeeping and not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "notebook, helper",
    [
        ("ana/w/a.ipynb", "ana/w/tools.py"),
        ("ana_hw1.ipynb", "ana_tools.py"),
        ("ana_hw1.ipynb", "tools.py"),
        ("ana_11_555_a.ipynb", "ana_11_556_tools-1.py"),
        ("Ana_7_assignsubmission_file_a.ipynb", "Ana_7_assignsubmission_file_tools.py"),
        (f"W_ana_{WHEN}_a.ipynb", f"W_ana_{WHEN}_tools.py"),
    ],
)
def test_a_helper_file_goes_with_its_notebook(notebook, helper, tmp_path, bookkeeping):
    files = {notebook: ONE.replace("# answer", "import tools\\n# answer"), helper: "pass"}
    (row,) = grade(hand_in(tmp_path / "in", files), tmp_path / "out").values()
    assert bookkeeping[0][0] == {"tools.py": b"pass"} and row["notes"] == ""


def test_an_empty_folder_gets_a_row(tmp_path):
    (hand_in(tmp_path / "in", {"ana/a.ipynb": ONE}) / "idle").mkdir()
    assert grade(tmp_path / "in", tmp_path / "out")["idle"]["notes"] == "Nothing was handed in."


def test_oversized_zips_and_notebooks_are_refused_unread(tmp_path, monkeypatch):
    hand_in(tmp_path, {"a.zip": zipped({"ana/a.ipynb": bytes(51_000_000), "bo/a.ipynb": ONE})})
    assert "over 50 MB" in grade(tmp_path / "a.zip", tmp_path / "out")["ana"]["notes"]
    monkeypatch.setattr(handins, "MAX_FILES", 1)
    with pytest.raises(ValueError, match="Split it up"), contextlib.ExitStack() as stack:
        handins.list_files(tmp_path / "a.zip", stack)

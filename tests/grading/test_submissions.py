"""One student, one row."""

import contextlib
import shutil

import pytest

from course_cli.cli import main
from course_cli.grader import handins
from tests.grading.helpers import grade, hand_in, sheet, worth, zipped

pytestmark = pytest.mark.usefixtures("bookkeeping")
ONE, TWO, THREE, NEXT = worth(1), worth(2), worth(3), worth(2, "02")
WHEN = "attempt_2026-01-05-09-00-00"
BOTH = {"ana": 1, "bo": 2}
CASES = {
    "folders": ({"ana/01_q_learning.ipynb": ONE, "bo/deep/er/My Final.IPYNB": TWO, "bo/.ipynb_checkpoints/x.ipynb": THREE}, BOTH),
    "flat": ({"ana_01_q_learning.ipynb": ONE, "01_q_learning (1) - bo.ipynb": TWO}, BOTH),
    "flat, renamed": ({"ana-hw1.ipynb": ONE, "bo.ipynb": TWO}, BOTH),
    "canvas": ({"ana_1234_98765_01_q_learning-1.ipynb": ONE, "bo_LATE_1235_98766_Untitled.ipynb": TWO}, BOTH),
    "canvas, anonymous": ({"anon_aB3dE_98765_a.ipynb": ONE, "LATE_anon_Ab3dE_98766_a.ipynb": TWO}, {"anon_aB3dE (anon_aB3dE)": 1, "anon_Ab3dE (anon_Ab3dE)": 2}),
    "canvas, namesakes": ({"li_111_555_a.ipynb": ONE, "li_112_556_a.ipynb": TWO}, {"li (111)": 1, "li (112)": 2}),
    "canvas, no notebook": ({"ana_11_555_a.ipynb": ONE, "bo_12_556_a.pdf": "", "cy_13_text.html": ""}, {"ana": 1, "bo": 0, "cy": 0}),
    "moodle": ({"ana_77_assignsubmission_file_/x.ipynb": ONE, "bo_78_assignsubmission_file_y.ipynb": TWO, "bo_78_assignsubmission_onlinetext/onlinetext.html": ""}, BOTH),
    "blackboard": ({f"Week 1_ana_{WHEN}_a.ipynb": ONE, "Week 1_bo_attempt_2026-01-03_b.ipynb": TWO}, BOTH),
    "blackboard, _ in names": ({f"Week 1_a_silva_{WHEN}_a.ipynb": ONE, f"Week 1_b_silva_{WHEN}_a.ipynb": TWO}, {"a_silva": 1, "b_silva": 2}),
    "blackboard, one initial": ({f"Week 1_a_silva_{WHEN}_a.ipynb": ONE, f"Week 1_a_costa_{WHEN}_a.ipynb": TWO}, {"a_silva": 1, "a_costa": 2}),
    "blackboard, _ in title": ({f"CS_101_20231234_{WHEN}_a.ipynb": ONE, f"CS_101_20235678_{WHEN}_a.ipynb": TWO}, {"20231234": 1, "20235678": 2}),
    "blackboard, receipt": ({f"my_task_ana_{WHEN}_a.ipynb": ONE, f"my_task_ana_{WHEN}.txt": "Name: Ana Silva (ana)\r\nAssignment: my_task\r\n"}, {"ana": 1}),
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


@pytest.mark.parametrize("packing", ["folder", "zip", "zip with a wrapper"])
@pytest.mark.parametrize("case", CASES)
def test_each_student_gets_one_row_and_each_file_a_fate(case, packing, tmp_path):
    files, totals = CASES[case]
    source = hand_in(tmp_path / "in" / "class", files)
    if packing != "folder":
        root = source if packing == "zip" else source.parent
        source = shutil.make_archive(tmp_path / "export", "zip", root)
    rows = grade(source, tmp_path / "out")
    assert {name: float(row["total"]) for name, row in rows.items()} == totals
    assert all(row["notes"] for row in rows.values() if row["total"] == "0")
    listed = [
        row["file"].removeprefix("class/" * (packing == "zip with a wrapper"))
        for row in sheet(tmp_path / "out/files.csv")
    ]
    assert [
        f for f in files if not any(path.startswith(f) or f.startswith(path) for path in listed)
    ] == []


@pytest.mark.parametrize(
    "names, words",
    [
        (["ana.ipynb", "ana_silva.ipynb"], "'ana' and 'ana_silva' one student or two"),
        (["class/ana.ipynb", "class/ana_silva.ipynb"], "one student or two"),
        (["ana.ipynb", "emailed/cy.ipynb", "emailed/di.ipynb"], "Is 'emailed' one student"),
        (["José.ipynb", "jose.ipynb"], "one student or two"),
        (["li_1.ipynb", "li_2.ipynb"], "one student or two"),
        (["ana.ipynb", "ana (1).ipynb"], "one student or two"),
        (
            ["monday/ana/a.ipynb", "monday/bo/a.ipynb", "tuesday/cy/a.ipynb"],
            "Is 'monday' one student",
        ),
        (["robots_2026_1234_ana.ipynb", "robots_2026_5678_bob.ipynb"], "all by 'robots'"),
        (["ana_11_555_a.ipynb", "bo.ipynb"], "but not 'bo.ipynb'"),
    ],
)
def test_a_doubt_stops_the_grading_until_it_is_settled(names, words, tmp_path, capsys, bookkeeping):
    source = hand_in(tmp_path / "in", {name: worth(n) for n, name in enumerate(names)})
    assert main(["grade", str(source), "--out", str(tmp_path / "out")]) == 1
    assert words in capsys.readouterr().err and not bookkeeping and not (tmp_path / "out").exists()
    assert len(grade(source, tmp_path / "out", "--layout=names")) == 2


@pytest.mark.parametrize(
    "first, later",
    [
        ([], ["Section 1/Wei Li/a.ipynb", "Section 2/Wei Li/a.ipynb"]),
        (["Bench 1/a.ipynb"], ["Bench 2/a.ipynb"]),
        (["silvaana_11_555_a.ipynb"], ["ana_silva.ipynb"]),
        (["José Silva/a.ipynb"], ["Jose Silva/a.ipynb"]),
    ],
)
def test_a_doubt_may_span_folders_or_batches(first, later, tmp_path, capsys):
    if first:
        grade(hand_in(tmp_path / "first", dict.fromkeys(first, ONE)), tmp_path / "out")
    source = hand_in(tmp_path / "later", dict.fromkeys(later, TWO))
    assert main(["grade", str(source), "--out", str(tmp_path / "out")]) == 1
    assert "one student or two" in capsys.readouterr().err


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

"""The instructor's files are never replaced, their word lasts, and no result is lost."""

import json
import os
import pathlib
import shutil
import zipfile

import pytest

from course_cli.cli import main
from course_cli.grader import batch, folder
from tests.grading.helpers import (
    asked,
    command,
    decide,
    graded,
    hand_in,
    refused,
    sheet,
    totals,
    worth,
)

pytestmark = pytest.mark.usefixtures("bookkeeping")
SAMPLES = pathlib.Path(__file__).parents[1] / "samples"
CLASS, LATER = {"ana.ipynb": worth(1), "bo.ipynb": worth(2)}, {"cy.ipynb": worth(3)}
ROSTER = "Ana\nBo\nCy"
WRITTEN = [*folder.REPORTS, "gradebook.csv", "feedback/Ana.html"]


def contents(tmp_path):
    files = (path for path in (tmp_path / "out").rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in files if path.name != folder.LOCK}


def page(tmp_path, name):
    return (tmp_path / f"out/feedback/{name}.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", [*WRITTEN, "record.json", "decisions.csv", "feedback"])
def test_a_file_that_the_grader_did_not_write_is_left_alone(name, tmp_path, capsys, bookkeeping):
    hand_in(tmp_path / "out", {name: "name,mark\nana,90\n"})
    before = contents(tmp_path)
    assert name in refused(capsys, tmp_path, CLASS, ROSTER)
    assert contents(tmp_path) == before and not bookkeeping


@pytest.mark.parametrize("name", WRITTEN)
def test_a_file_that_was_edited_is_left_alone(name, tmp_path, capsys):
    graded(tmp_path, CLASS, ROSTER)
    edited = tmp_path / "out" / name
    edited.write_bytes(edited.read_bytes() + b"mine")
    before = contents(tmp_path)
    said = refused(capsys, tmp_path, LATER, ROSTER, batch="later")
    assert name in said and "decisions.csv" in said and contents(tmp_path) == before
    edited.rename(tmp_path / "out/mine")
    assert totals(graded(tmp_path, LATER, ROSTER, batch="later")) == {"Ana": 1, "Bo": 2, "Cy": 3}


def test_a_file_that_is_edited_during_the_run_is_left_alone(tmp_path, capsys, monkeypatch):
    graded(tmp_path, CLASS)
    monkeypatch.setattr(batch, "warm_up", lambda: hand_in(tmp_path, {"out/grades.csv": "mine"}))
    assert "grades.csv" in refused(capsys, tmp_path, LATER, batch="later")
    assert (tmp_path / "out/grades.csv").read_text() == "mine"


def test_the_roster_is_never_rewritten(tmp_path, capsys):
    graded(tmp_path, CLASS, ROSTER)
    before = contents(tmp_path)
    options = (f"--roster={tmp_path / 'out/gradebook.csv'}", "--out-of=16")
    assert "The roster is" in refused(capsys, tmp_path, LATER, None, *options, batch="later")
    assert contents(tmp_path) == before


def test_a_second_grader_is_turned_away_while_the_first_is_at_work(tmp_path, capsys, monkeypatch):
    said = []
    with monkeypatch.context() as patch:
        patch.setattr(
            batch, "warm_up", lambda: said.append(refused(capsys, tmp_path, LATER, batch="b"))
        )
        graded(tmp_path, CLASS)
    assert "Another grader is at work" in said[0]
    assert totals(graded(tmp_path, LATER, batch="b")) == {"ana": 1, "bo": 2, "cy": 3}


@pytest.mark.parametrize("name", ["grades.csv", "record.json"])
@pytest.mark.parametrize("error", [PermissionError(13, "Denied"), OSError(28, "No space left")])
def test_a_file_that_is_open_in_excel_loses_nothing(name, error, tmp_path, capsys, monkeypatch):
    def replace(scratch, target):
        if target.name == name:
            raise error
        os.replace(scratch, target)

    graded(tmp_path, CLASS)
    with monkeypatch.context() as patch:
        patch.setattr(pathlib.Path, "replace", replace)
        said = refused(capsys, tmp_path, LATER, batch="later")
    assert name in said and "close it" in said and "another" not in said
    rows = graded(tmp_path, {"di.ipynb": worth(1)} | LATER, batch="later")
    assert totals(rows) == {"ana": 1, "bo": 2, "cy": 3, "di": 1}


def test_each_result_is_on_disk_before_it_is_announced(tmp_path, monkeypatch, bookkeeping):
    """The copy is what a grader leaves that is killed there and then, with no time to tidy up."""

    def hang_up(*words, **_):
        if words and words[0].startswith("[2/3]"):
            shutil.copytree(tmp_path / "out", tmp_path / "left/out")

    with monkeypatch.context() as patch:
        patch.setattr(batch, "print", hang_up, raising=False)
        graded(tmp_path, CLASS | LATER)
    assert totals(graded(tmp_path / "left", CLASS | LATER)) == {"ana": 1, "bo": 2, "cy": 3}
    assert len(bookkeeping) == 3 + 1


def test_an_interrupted_regrading_keeps_the_earlier_results(tmp_path, monkeypatch):
    def interrupt():
        raise KeyboardInterrupt

    graded(tmp_path, CLASS, None, "--seed=1")
    with monkeypatch.context() as patch:
        patch.setattr(batch, "warm_up", interrupt)
        assert main(command(tmp_path, CLASS, None, "--seed=2")) == 130
    assert totals(graded(tmp_path, LATER, batch="later")) == {"ana": 1, "bo": 2, "cy": 3}


@pytest.mark.parametrize(
    "text",
    [
        'student,exercise,points,comment\nAna,ex 01.1,2.5,"<b>Close</b>,\nbut no"\nCy,,9,By email\n',
        '\ufeffComment; Student ;Points;Exercise;\r\n"<b>Close</b>,\nbut no";ana;2,5;1,1;\r\n;;;;\r\nBy email;CY;9;total;\r\n',
    ],
)
def test_a_correction_lasts_and_the_feedback_shows_it(text, tmp_path):
    graded(tmp_path, CLASS, ROSTER)
    decide(tmp_path, text)
    for files, name in [(CLASS, "in"), ({"ana_v2.ipynb": worth(2), "zed.ipynb": worth(1)}, "b")]:
        rows = graded(tmp_path, files, ROSTER, batch=name)
        assert [row["total"] for row in sheet(tmp_path / "out/gradebook.csv")] == ["2.5", "2", "9"]
    assert "gave 2.5, where the checks gave 2" in rows["Ana"]["notes"]
    assert "&lt;b&gt;Close&lt;/b&gt;,\nbut no" in page(tmp_path, "Ana")
    assert "By email" in page(tmp_path, "Cy") and "9 of 16" in page(tmp_path, "Cy")
    assert "zed.ipynb" in asked(tmp_path)
    assert (tmp_path / "out/decisions.csv").read_bytes() == text.encode()


@pytest.mark.parametrize(
    "rows, words",
    [
        (",Anna,,,2,", "'Anna' is no student"),
        (",,,,2,", "names no student"),
        (",Ana,,,,", "says nothing about 'Ana'"),
        ("anna.ipynb,Ana,,,,", "no work is called 'anna.ipynb'"),
        (",nobody,,,2,", "can only be the answer"),
        (",Ana,,01.9,2,", "no exercise '01.9'"),
        (",Ana,,02.1,2,", "not in the lessons being graded"),
        (",Ana,,01. Jan,2,", "Write it as grades.csv does"),
        (",Ana,,01.1,4,", "more than the 3 points"),
        (",Ana,,,85,", "more than the total of 16"),
        (",Ana,,,+1,", "Write the new mark"),
        (",Ana,,,nan,", "Write the new mark"),
        (",Ana,,,2,\n,ana,,,3,", "already sets this mark"),
        (",Ana,,,2,Good, but slow", "more cells than the header"),
    ],
)
def test_a_slip_in_the_decisions_is_named_before_any_run(
    rows, words, tmp_path, capsys, bookkeeping
):
    decide(tmp_path, f"work,student,group,exercise,points,comment\n{rows}")
    said = refused(capsys, tmp_path, CLASS, ROSTER)
    assert words in said and "decisions.csv: row " in said and not bookkeeping


@pytest.mark.parametrize(
    "text, words",
    [("student,mark\nAna,2", "'mark' would be ignored"), ("Bo,1\nstudent,points\nAna,2", "above the header"), ("# sim2real decisions 2\nstudent", "format 2")],
)  # fmt: skip
def test_decisions_that_cannot_be_read_whole_are_refused(text, words, tmp_path, capsys):
    decide(tmp_path, text)
    assert words in refused(capsys, tmp_path, CLASS, ROSTER)


def test_the_reports_keep_a_students_text_as_text(tmp_path):
    files = {"=1+1/a.ipynb": "{", "a&b's/a.ipynb": worth(1), "李雷/a&b.ipynb": worth(2)}
    rows = graded(tmp_path, files)
    assert (
        totals(rows) == {"'=1+1": 0, "a&b's": 1, "李雷": 2} and "damaged" in rows["'=1+1"]["notes"]
    )
    assert "a&amp;b" in (tmp_path / "out/summary.html").read_text(encoding="utf-8")
    assert "a&amp;b.ipynb" in page(tmp_path, "李雷")


def test_a_lettered_lesson_can_be_named_without_its_zero(tmp_path):
    row = graded(tmp_path, CLASS, None, "--lessons", "4b")["ana"]
    assert "ex 04b.1" in row and "ex 01.1" not in row


def test_with_no_sandbox_nothing_runs_unless_the_instructor_says(
    tmp_path, capsys, monkeypatch, bookkeeping
):
    def require_sandbox(limits):
        if limits.sandbox:
            raise ValueError("There is no sandbox.")

    monkeypatch.setattr(batch, "require_sandbox", require_sandbox)
    assert "no sandbox" in refused(capsys, tmp_path, CLASS) and not bookkeeping
    assert totals(graded(tmp_path, CLASS, None, "--no-sandbox")) == {"ana": 1, "bo": 2}
    assert "no sandbox" in refused(capsys, tmp_path, LATER, batch="later")


def stored(tmp_path, **samples):
    files = {f"out/{name.replace('_', '.')}": SAMPLES / sample for name, sample in samples.items()}
    hand_in(tmp_path, {name: path.read_bytes() for name, path in files.items()})


@pytest.mark.parametrize(
    "samples",
    [
        {"grades_csv": "grades_v1.csv"},
        {"record_json": "record_v1.json"},
        {"record_json": "record_v1.json", "grades_csv": "grades_v1.csv"},
        {"record_json": "record_v2.json"},
    ],
)
def test_a_stored_folder_keeps_its_class(samples, tmp_path):
    stored(tmp_path, **samples)
    before = contents(tmp_path)
    rows = graded(tmp_path, {"bo_12_777_a.ipynb": worth(3)})
    assert totals(rows) == {"ana": 2, "bo": 3}
    assert list(rows["bo"]) == ["student", *(f"ex 01.{n}" for n in (1, 2, 3, 4)), "notes", "total"]
    if "record_v2.json" not in samples.values():
        with zipfile.ZipFile(*(tmp_path / "out").glob("backup-*.zip")) as backup:
            assert {path: backup.read(path.name) for path in before} == before


def test_a_worse_attempt_does_not_displace_one_that_met_older_checks(tmp_path):
    stored(tmp_path, record_json="record_v1.json")
    ana = graded(tmp_path, {"ana_11_777_a.ipynb": worth(1)})["ana"]
    assert ana["total"] == "2" and "checks have changed" in ana["notes"]


def test_stored_decisions_still_hold(tmp_path):
    stored(tmp_path, record_json="record_v2.json", decisions_csv="decisions_v1.csv")
    rows = graded(tmp_path, {"cy.ipynb": worth(1), "Blue.ipynb": worth(3)})
    assert totals(rows) == {"ana": 2.5, "bo": 4, "Cy Okafor": 1, "Di": 3, "Ed": 3}
    assert "Well argued." in page(tmp_path, "ana")


def test_a_mark_corrected_by_hand_under_version_1_is_not_reverted(tmp_path, capsys):
    stored(tmp_path, record_json="record_v1.json")
    text = (SAMPLES / "grades_v1.csv").read_text("utf-8").replace("bo,1,0,0,,1", "bo,2,0,0,,2")
    hand_in(tmp_path, {"out/grades.csv": text})
    before = contents(tmp_path)
    assert "changed after" in refused(capsys, tmp_path, LATER) and contents(tmp_path) == before


def test_version_1s_guesses_keep_their_marks_and_are_asked_about(tmp_path):
    record = json.loads((SAMPLES / "record_v1.json").read_text("utf-8"))
    record["owners"] = {"names:ana": {"layout": "names", "name": "ana", "id": ""}}
    record["matched"] = {"names:ana": "Ana Silva"}
    for file, entry in zip(record["files"], ["ana.ipynb", "ana_v2.ipynb", ""], strict=True):
        file |= {"owner": "names:ana", "entry": entry, "path": entry or "ana_notes.pdf"}
    record["results"][record["files"][0]["result"]]["verdicts"]["01.99"] = {
        "status": "right", "points": 5, "reasons": [],
    }  # fmt: skip
    hand_in(tmp_path, {"out/record.json": json.dumps(record)})
    assert totals(graded(tmp_path, LATER, "Ana Silva\nCy")) == {"Ana Silva": 2, "Cy": 3}
    assert list(asked(tmp_path)) == ["ana.ipynb", "ana_v2.ipynb"]
    assert len(sheet(tmp_path / "out/files.csv")) == 4

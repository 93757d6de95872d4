"""Rosters, late work and later batches. The exports are imitations: no platform was tried."""

import json
import zipfile

import nbformat
import pytest

from course_cli.grader import batch, marks
from course_cli.grader.identical import fingerprints
from tests.grading.helpers import (
    RIGHT_UPDATE,
    asked,
    decide,
    graded,
    notebook,
    refused,
    sheet,
    totals,
    with_long_answer,
    worth,
)

pytestmark = pytest.mark.usefixtures("bookkeeping")
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Week 1 (501),Quiz (502),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,32.00,5.00,(read only)
"Silva, Ana",11,0042,asilva,A,,4.50,90.00
"Li, Wei",12,0043,wli,A,,EX,
"Li, Wei",13,0044,wli2,A,,,
"""
WORKSHEET = """Identifier,Full name,Email address,Status,Grade,Maximum Grade,Last modified (grade),Feedback comments
Participant 7,Ana Silva,ana@example.org,Submitted for grading - 2 days late,,16.00,-,
Participant 8,Wei Li,wei@example.org,Submitted for grading,,16.00,-,
Participant 9,Wei Li,wei2@example.org,No submission,,16.00,-,
"""
MOODLE = """First name,Last name,ID number,Email address,Assignment: Week 1 (Real),Course total (Real),Last downloaded from this course
Ana,Silva,0042,ana@example.org,-,-,1767600000
José,Núñez,0043,jose@example.org,-,-,1767600000
"""
BLACKBOARD = """"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Last Access"\t"Total [Total Pts: up to 100 Score] |8"\t"Week_one [Total Pts: 100 Score] |9"
"Silva"\t"Ana"\t"a_silva"\t"0042"\t"2026-01-05 09:00:00"\t""\t"Needs Grading"
"Li"\t"Wei"\t"wli"\t"0043"\t""\t""\t""
"""

BRIGHTSPACE = """OrgDefinedId,Username,Last Name,First Name,Lab Points Grade <Numeric MaxPoints:12.5 Weight:5>,Calculated Final Grade Numerator,End-of-Line Indicator
#0042,#asilva,Silva,Ana,,3,#
#0043,#wli,Li,Wei,,4,#
"""
GRADESCOPE = """First Name,Last Name,SID,Email,Lab,Lab - Max Points,Lab - Submission Time
Ana,Silva,0042,ana@example.org,,40.0,
Wei,Li,0043,wei@example.org,,40.0,
"""
GERMAN = """ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Bewertung kann geändert werden
Teilnehmer/in7,Ana Silva,ana@example.org,Zur Bewertung abgegeben,,"16,00",Ja
"""


@pytest.mark.parametrize("european", [False, True])
def test_canvas_gets_its_own_export_back(european, tmp_path, capsys):
    export = CANVAS.replace(",", ";").replace("; ", ", ").replace(".", ",") if european else CANVAS
    files = {
        "silvaana_LATE_11_555_a.ipynb": worth(1.25),
        "liwei_13_556_a.ipynb": worth(2),
        "liwei_99_557_a.ipynb": worth(3),
    }
    rows = graded(tmp_path, files, export, "--column", "week 1")
    assert totals(rows) == {
        "Silva, Ana": 1.25,
        "Li, Wei (12)": 0,
        "Li, Wei (13)": 2,
        "liwei (99)": 3,
    }
    assert "late" in rows["Silva, Ana"]["notes"] and "Set aside" in rows["liwei (99)"]["notes"]
    said = capsys.readouterr().out
    assert "questions): 'Li, Wei (12)'" in said and "out of 32, scaled from 16 points" in said
    before, after = (
        sheet(tmp_path / name, delimiter=",;"[european]) for name in ("roster", "out/gradebook.csv")
    )
    before[2]["Week 1 (501)"], before[4]["Week 1 (501)"] = "2,5" if european else "2.5", "4"
    assert after == before
    with zipfile.ZipFile(tmp_path / "out/feedback.zip") as feedback:
        assert feedback.namelist() == ["liwei_13_556_a.ipynb", "silvaana_LATE_11_555_a.ipynb"]
        page = nbformat.reads(feedback.read("liwei_13_556_a.ipynb").decode(), 4)
    assert "2 of 16 points" in page.cells[0].outputs[0].data["text/html"]


def test_moodles_worksheet_is_matched_by_participant_and_never_by_a_groups_number(tmp_path):
    names = ("Ana Silva_7", "Wei Li_8", "Team Red_9")
    files = {f"{name}_assignsubmission_file/a.ipynb": worth(n) for n, name in enumerate(names, 1)}
    rows = graded(tmp_path, files, WORKSHEET)
    assert [row["Grade"] for row in sheet(tmp_path / "out/gradebook.csv")] == ["1", "2", ""]
    assert "late" in rows["Ana Silva"]["notes"] and list(asked(tmp_path)) == ["Team Red (9)"]
    with zipfile.ZipFile(tmp_path / "out/feedback.zip") as feedback:
        assert "Ana Silva_7_assignsubmission_file_/feedback.html" in feedback.namelist()
        assert not [name for name in feedback.namelist() if "_9_" in name]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_moodles_gradebook_is_matched_by_name(encoding, tmp_path):
    files = {"José Núñez_3_assignsubmission_file_a.ipynb": worth(2)}
    graded(tmp_path, files, MOODLE.replace("\n", "\r\n").encode(encoding), "--out-of=40")
    rows = sheet(tmp_path / "out/gradebook.csv")
    assert [(r["ID number"], r["Assignment: Week 1 (Real)"]) for r in rows] == [
        ("0042", "-"),
        ("0043", "5"),
    ]
    assert rows[1]["Last name"] == "Núñez"


@pytest.mark.parametrize(
    "rule, total, mark",
    [("best", 3, "18.75"), ("first", 1, "6.25"), ("latest", 0, "0"), ("on-time", 2, "12.5")],
)
def test_blackboard_and_the_attempt_that_counts(rule, total, mark, tmp_path):
    times = {"04-10-00-00": 1, "05-23-59-30": 2, "06-00-00-01": 3, "07-09-00-00": 0}
    files = {
        f"Week_one_a_silva_attempt_2026-01-{time}_a.ipynb": worth(n) for time, n in times.items()
    }
    options = ("--attempt", rule, "--due", "2026-01-05 23:59")
    rows = graded(tmp_path, files, BLACKBOARD.encode("utf-16"), *options)
    assert totals(rows) == {"Ana Silva": total, "Wei Li": 0}
    assert ("was late" in rows["Ana Silva"]["notes"]) == (rule in ("best", "latest"))
    filled = sheet(tmp_path / "out/gradebook.xls", "utf-16", "\t")
    assert [row["Week_one [Total Pts: 100 Score] |9"] for row in filled] == [mark, ""]


@pytest.mark.parametrize(
    "roster",
    [
        "Ana Silva\nJosé Núñez\nBo\n",
        "Silva, Ana\n\nNúñez, José\nBo",
        "Name,Surname\nAna,Silva\nJosé,Núñez\nBo,\n",
        "Surname,Name\nSilva,Ana Silva\nNúñez,José Núñez\nLi,Bo\n",
        "Class of 2026\nName;ID\nAna Silva;s1\nJosé Núñez;s2\nBo;s3\n",
    ],
)
def test_a_plain_list_gathers_a_students_spellings(roster, tmp_path):
    files = {
        "ana_silva.ipynb": worth(1),
        "SilvaAna_hw2.ipynb": worth(2, "02"),
        "hw1_jose_nunez.ipynb": worth(2),
    }
    assert sorted(totals(graded(tmp_path, files, roster)).values()) == [0, 2, 3]
    filled = sheet(tmp_path / "out/gradebook.csv", delimiter=";" if ";" in roster else ",")
    assert [row["total"] for row in filled] == ["3", "2", ""]


@pytest.mark.parametrize(
    "roster, options, words",
    [
        ("Ana\nAna", [], "listed twice"),
        ("", [], "lists nobody"),
        ("Vorname,Nachname,Kurs\nAna,Silva,1", [], "no header"),
        (GERMAN, [], "language set to English"),
        (CANVAS, [], "--column: 'Week 1 (501)', 'Quiz (502)'"),
        (CANVAS.replace("32.00", "0.00"), ["--column=Week 1"], "with --out-of"),
        (CANVAS, ["--column=Week 1", "--out-of=100"], "is out of 32, but --out-of was 100"),
        (MOODLE, [], "with --out-of"),
        (BLACKBOARD.replace("Pts: 100 Score", "Pts: 50 Percentage"), [], "with --out-of"),
        (BRIGHTSPACE.replace(" <Numeric MaxPoints:12.5 Weight:5>", ""), [], "with --out-of"),
        ("Name,Lab (out of 100)\nAna,", [], "'Lab (out of 100)' may be for marks"),
        ("Name,Lab (out of 100)\nAna,", ["--column=Lab (out of 100)"], "with --out-of"),
        (WORKSHEET.replace("Maximum Grade", "Scale"), [], "on a scale"),
        (None, ["--out-of=100"], "Give one with --roster"),
        ("Ana", ["--out-of=0"], "--out-of"),
        ("Ana", ["--due=2026-01-05"], "--due needs the times"),
        ("Ana", ["--due=5/1/26"], "Write it as"),
    ],
)
def test_a_roster_or_scale_that_leaves_a_doubt_stops_before_any_run(
    roster, options, words, tmp_path, capsys, bookkeeping
):
    assert words in refused(capsys, tmp_path, {"ana.ipynb": worth(1)}, roster, *options)
    assert not bookkeeping and not (tmp_path / "out/record.json").exists()


def test_a_stray_lesson_does_not_change_everyones_scale(tmp_path, capsys):
    files = {"ana.ipynb": worth(1), "ana_hw2.ipynb": worth(1, "02")}
    assert "Say with --lessons" in refused(capsys, tmp_path, files, WORKSHEET)


@pytest.mark.parametrize(
    "roster, options, heading, mark",
    [
        (BRIGHTSPACE, [], "Lab Points Grade <Numeric MaxPoints:12.5 Weight:5>", "1.56"),
        (GRADESCOPE, [], "Lab", "5"),
        ("Name,SID,Total Score,Max Points\nAna Silva,0042,,8.0\nWei Li,0043,,8.0", [], "Total Score", "1"),
        ("Username,Student ID,Lab [Total Pts: 1,000 Score] |7\nasilva,0042,\nwli,0043,".replace("Lab", '"Lab').replace("|7", '|7"'), [], "Lab [Total Pts: 1,000 Score] |7", "125"),
        ("Name,SID,Lab /100\nAna Silva,0042,\nWei Li,0043,-", ["--column=Lab /100", "--out-of=100"], "Lab /100", "12.5"),
    ],
)  # fmt: skip
def test_a_mark_is_scaled_and_no_other_cell_changes(roster, options, heading, mark, tmp_path):
    graded(tmp_path, {"0042.ipynb": worth(2)}, roster, *options)
    before = sheet(tmp_path / "roster")
    before[0][heading] = mark
    assert sheet(tmp_path / "out/gradebook.csv") == before


def test_out_of_is_remembered_for_its_own_column_only(tmp_path, capsys):
    files, roster = {"ana.ipynb": worth(2)}, "Name,Lab,Quiz\nAna,,"
    graded(tmp_path, files, roster, "--column=Lab", "--out-of=8")
    graded(tmp_path, files, roster)
    assert sheet(tmp_path / "out/gradebook.csv")[0]["Lab"] == "1"
    assert "with --out-of" in refused(capsys, tmp_path, files, roster, "--column=Quiz")


@pytest.mark.parametrize("rule, total", [("first", 1), ("latest", 2), ("on-time", 3)])
def test_brightspaces_times_order_the_attempts(rule, total, tmp_path):
    times = {"Mar 4, 2026 115 AM": 1, "Mar 4, 2026 1102 AM": 3, "Mar 4, 2026 447 PM": 2}
    files = {f"41-9 - asilva Ana Silva - {t}/a.ipynb": worth(n) for t, n in times.items()}
    rows = graded(tmp_path, files, BRIGHTSPACE, f"--attempt={rule}", "--due=2026-03-04 12:00")
    assert totals(rows) == {"Ana Silva": total, "Wei Li": 0}


def test_a_late_batch_updates_its_students_and_runs_only_what_is_new(tmp_path, bookkeeping):
    first = {"ana/a.ipynb": worth(1), "bo/a.ipynb": worth(2), "cy/a.ipynb": worth(2)}
    graded(tmp_path, first)
    assert len(bookkeeping) == 2
    rows = graded(tmp_path, {"Ana_v2.ipynb": worth(3)}, None, "--late", batch="late")
    assert totals(rows) == {"ana": 3, "bo": 2, "cy": 2} and "was late" in rows["ana"]["notes"]
    rows = graded(tmp_path, first | {"di/a.ipynb": worth(2)}, None, "--late", "--attempt=on-time")
    assert totals(rows) == {"ana": 1, "bo": 2, "cy": 2, "di": 0} and len(bookkeeping) == 3
    assert rows["bo"]["notes"] == "" and "late, and does not count" in rows["di"]["notes"]
    assert totals(graded(tmp_path, first))["ana"] == 1  # the folder keeps its --attempt


def test_a_mark_that_the_instructor_changed_is_kept_or_named(tmp_path, capsys):
    def cell(files, typed, batch):
        export = CANVAS.replace("asilva,A,,", f"asilva,A,{typed},")
        graded(tmp_path, files, export, "--column=Week 1", batch=batch)
        return sheet(tmp_path / "out/gradebook.csv")[2]["Week 1 (501)"]

    assert cell({"silvaana_11_555_a.ipynb": worth(1)}, "", "a") == "2"
    assert cell({"liwei_12_556_a.ipynb": worth(1)}, "30.00", "b") == "30.00"
    assert cell({"silvaana_11_557_a.ipynb": worth(2)}, "EX", "c") == "EX"
    assert cell({"silvaana_11_558_a.ipynb": worth(3)}, "30.00", "d") == "6"
    assert "had 30.00, and now has 6" in capsys.readouterr().out


def test_work_that_was_never_run_or_met_older_checks_is_noted(tmp_path, monkeypatch):
    first = {"ana/a.ipynb": worth(1), "ana/b.ipynb": worth(1, "02")}
    graded(tmp_path, first, "Ana\nBo", "--lessons", "01")
    for module in (batch, marks):
        monkeypatch.setattr(module, "checks_of", lambda lesson: "corrected")
    rows = graded(tmp_path, {"bo.ipynb": worth(1)}, "Ana\nBo", "--lessons", "01", "02", batch="b")
    assert "02 was not run" in rows["Ana"]["notes"] and "01's checks have" in rows["Ana"]["notes"]
    assert [row["total"] for row in sheet(tmp_path / "out/gradebook.csv")] == ["", "1"]


def test_grading_again_with_the_same_export_gives_the_same_gradebook(tmp_path):
    export = CANVAS.replace("asilva,A,,", "asilva,A,1.00,")
    for _ in range(2):
        graded(tmp_path, {"silvaana_11_555_a.ipynb": worth(3)}, export, "--column=Week 1")
        assert sheet(tmp_path / "out/gradebook.csv")[2]["Week 1 (501)"] == "6"


def test_an_imported_mark_whose_work_was_another_students_is_named(tmp_path, capsys):
    files, options = {"ana.ipynb": worth(2)}, ("--column=Lab", "--out-of=16")
    graded(tmp_path, files, "Name,Lab\nAna,\nBo,", *options)
    decide(tmp_path, "work,student\nana.ipynb,Bo")
    graded(tmp_path, files, "Name,Lab\nAna,2\nBo,")
    assert "'Ana' now has no work. Clear their 2" in capsys.readouterr().out


def test_moodles_lateness_outlasts_a_resubmission_but_not_an_extension(tmp_path):
    name, sheet = "Ana Silva_7_assignsubmission_file_a.ipynb", WORKSHEET.replace("16.00", "16.000")
    for n in (1, 2):
        rows = graded(tmp_path, {name: worth(n)}, sheet, "--attempt=on-time")
        assert totals(rows)["Ana Silva"] == 0
    graded(tmp_path, {name: worth(2)}, sheet.replace(" - 2 days late", ""))
    assert "Submitted for grading,2,16.000" in (tmp_path / "out/gradebook.csv").read_text("utf-8")


def test_the_capstone_keeps_its_seed_and_learns_the_students_ids(tmp_path, bookkeeping):
    graded(
        tmp_path,
        {"silvaana_11_555_a.ipynb": worth(1, "16")},
        CANVAS,
        "--column=Quiz",
        "--require-id",
    )
    graded(tmp_path, {"liwei_12_556_a.ipynb": worth(1, "16")}, CANVAS, batch="late")
    (_, ana), (_, wei) = bookkeeping
    assert ana["SIM2REAL_GRADING_SEED"] == wei["SIM2REAL_GRADING_SEED"]
    assert {"11", "0042", "asilva"} <= set(ana["SIM2REAL_STUDENT"].split("\n"))


def test_feedback_names_partial_credit_and_the_summary_alone_names_identical_answers(tmp_path):
    files = {
        "ana/a.ipynb": with_long_answer(1, "goal"),
        "bo/a.ipynb": with_long_answer(2, "aim"),
        "cy/a.ipynb": worth(1),
    }
    assert totals(graded(tmp_path, files)) == {"ana": 1, "bo": 2, "cy": 1}
    assert "<li>01.4: ana; bo</li>" in (tmp_path / "out/summary.html").read_text(encoding="utf-8")
    page = (tmp_path / "out/feedback/ana.html").read_text(encoding="utf-8")
    assert "partly right" in page and "dentical" not in page


def test_blank_and_short_answers_have_no_fingerprint():
    cells = json.loads(notebook(solved=False, answer_01_1=RIGHT_UPDATE))["cells"]
    assert fingerprints([c for c in cells if c["cell_type"] == "code"], "01") == {}

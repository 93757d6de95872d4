"""Rosters, late work and later batches. The exports are imitations: no platform was tried."""

import json
import shutil
import zipfile

import nbformat
import pytest

from course_cli.cli import main
from course_cli.grader import batch, students
from course_cli.grader.identical import fingerprints
from course_lib.grading import masters
from tests.grading.helpers import RIGHT_UPDATE, grade, hand_in, notebook, sheet, worth
from tests.notebooks.running import ROOT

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


def graded(tmp_path, files, roster=None, *options, batch="in"):
    if roster is not None:
        options = ("--roster", str(hand_in(tmp_path, {"roster": roster}) / "roster"), *options)
    return grade(hand_in(tmp_path / batch, files), tmp_path / "out", *options)


def totals(rows):
    return {name: float(row["total"]) for name, row in rows.items()}


@pytest.mark.parametrize("european", [False, True])
def test_canvas_gets_its_own_export_back(european, tmp_path, capsys):
    export = CANVAS.replace(",", ";").replace("; ", ", ").replace(".", ",") if european else CANVAS
    files = {
        "silvaana_LATE_11_555_a.ipynb": worth(1.25),
        "liwei_13_556_a.ipynb": worth(2),
        "liwei_99_557_a.ipynb": worth(3),
    }
    rows = graded(tmp_path, files, export, "--column", "week 1")
    assert totals(rows) == {"Silva, Ana": 1.25, "Li, Wei (12)": 0, "Li, Wei (13)": 2, "liwei": 3}
    assert "late" in rows["Silva, Ana"]["notes"] and "Not on the roster" in rows["liwei"]["notes"]
    said = capsys.readouterr().out
    assert (
        "Handed in nothing: 'Li, Wei (12)'" in said and "from 16 points to the column's 32" in said
    )
    before, after = (
        sheet(tmp_path / name, delimiter=",;"[european]) for name in ("roster", "out/gradebook.csv")
    )
    before[2]["Week 1 (501)"], before[4]["Week 1 (501)"] = "2,5" if european else "2.5", "4"
    assert after == before
    with zipfile.ZipFile(tmp_path / "out/feedback.zip") as feedback:
        assert set(feedback.namelist()) == set(files)
        page = nbformat.reads(feedback.read("liwei_13_556_a.ipynb").decode(), 4)
    assert "2 of 16 points" in page.cells[0].outputs[0].data["text/html"]


def test_moodles_worksheet_is_matched_by_participant_and_never_by_a_groups_number(tmp_path):
    names = ("Ana Silva_7", "Wei Li_8", "Team Red_9")
    files = {f"{name}_assignsubmission_file/a.ipynb": worth(n) for n, name in enumerate(names, 1)}
    rows = graded(tmp_path, files, WORKSHEET)
    assert [row["Grade"] for row in sheet(tmp_path / "out/gradebook.csv")] == ["1", "2", ""]
    assert "late" in rows["Ana Silva"]["notes"] and "roster" in rows["Team Red"]["notes"]
    with zipfile.ZipFile(tmp_path / "out/feedback.zip") as feedback:
        assert "Ana Silva_7_assignsubmission_file_/feedback.html" in feedback.namelist()
        assert not [name for name in feedback.namelist() if "_9_" in name]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_moodles_gradebook_is_matched_by_name(encoding, tmp_path):
    files = {"José Núñez_3_assignsubmission_file_a.ipynb": worth(2)}
    graded(tmp_path, files, MOODLE.replace("\n", "\r\n").encode(encoding))
    rows = sheet(tmp_path / "out/gradebook.csv")
    assert [(r["ID number"], r["Assignment: Week 1 (Real)"]) for r in rows] == [
        ("0042", "-"),
        ("0043", "2"),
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
        "Class of 2026\nName;ID\nAna Silva;s1\nJosé Núñez;s2\nBo;s3\n",
    ],
)
def test_a_plain_list_gathers_a_students_spellings(roster, tmp_path):
    files = {
        "ana.ipynb": worth(1),
        "SilvaAna_hw2.ipynb": worth(2, "02"),
        "cs101_jose_nunez.ipynb": worth(2),
    }
    assert sorted(totals(graded(tmp_path, files, roster)).values()) == [0, 2, 3]
    filled = sheet(tmp_path / "out/gradebook.csv", delimiter=";" if ";" in roster else ",")
    assert [row["total"] for row in filled] == ["3", "2", ""]


@pytest.mark.parametrize(
    "files, roster, options, words",
    [
        (
            ["ana.ipynb"],
            "Ana Silva\nAna Costa",
            [],
            "'ana' could be Ana Silva (no id) or Ana Costa",
        ),
        (["ana.ipynb", "ana_hw2.ipynb"], WORKSHEET, [], "Say with --lessons"),
        (["ana.ipynb"], "Ana\nAna", [], "listed twice"),
        (["ana.ipynb"], "", [], "lists nobody"),
        (["ana.ipynb"], "Vorname,Nachname,Kurs\nAna,Silva,1", [], "no header"),
        (["ana.ipynb"], CANVAS, [], "--column: 'Week 1 (501)', 'Quiz (502)'"),
        (["ana.ipynb"], WORKSHEET.replace("Maximum Grade", "Scale"), [], "on a scale"),
        (["ana.ipynb"], "Ana", ["--due=2026-01-05"], "--due needs the times"),
        (["ana.ipynb"], "Ana", ["--due=5/1/26"], "Write it as"),
        (
            [f"Ana Silva_{n}_assignsubmission_file_a.ipynb" for n in (1, 2)],
            MOODLE,
            [],
            "both match",
        ),
    ],
)
def test_a_roster_that_leaves_a_doubt_stops_before_any_run(
    files, roster, options, words, tmp_path, capsys, bookkeeping
):
    hand_in(
        tmp_path,
        {"roster": roster}
        | {f"in/{name}": worth(1, "02" if "hw2" in name else "01") for name in files},
    )
    paths = [str(tmp_path / "in"), f"--out={tmp_path / 'out'}", f"--roster={tmp_path / 'roster'}"]
    assert main(["grade", *paths, *options]) == 1
    assert words in capsys.readouterr().err and not bookkeeping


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
    for module in (batch, students):
        monkeypatch.setattr(module, "checks_of", lambda lesson: "corrected")
    rows = graded(tmp_path, {"bo.ipynb": worth(1)}, "Ana\nBo", "--lessons", "01", "02", batch="b")
    assert "02 was not run" in rows["Ana"]["notes"] and "01's checks have" in rows["Ana"]["notes"]
    assert [row["total"] for row in sheet(tmp_path / "out/gradebook.csv")] == ["", "1"]


def test_a_first_name_in_an_email_is_no_id_and_a_match_outlasts_a_new_namesake(tmp_path):
    roster = "Name,Email\nAna Silva,ana@example.org\n"
    rows = graded(
        tmp_path, {"ana_costa.ipynb": worth(2), "ana.ipynb": worth(1)}, roster, "--layout=names"
    )
    assert totals(rows) == {"Ana Silva": 1, "ana_costa": 2}
    rows = graded(
        tmp_path, {"ac7.ipynb": worth(3)}, roster + "Ana Costa,ac7@example.org", batch="b"
    )
    assert totals(rows) == {"Ana Silva": 1, "Ana Costa": 3}


def test_an_id_decides_unless_the_name_beside_it_is_someone_elses(tmp_path):
    roster = "Name,ID\nLi Li,s11\nYuki Li,s12\nAna Silva,s13\n"
    assert totals(graded(tmp_path, {"s12_li.ipynb": worth(1)}, roster))["Yuki Li"] == 1
    with pytest.raises(AssertionError):
        graded(tmp_path, {"s11_ana_silva.ipynb": worth(1)}, roster, batch="b")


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


@pytest.mark.parametrize(
    "sample, name", [("grades_v1.csv", "grades.csv"), ("record_v1.json", "record.json")]
)
def test_a_stored_folder_keeps_its_class(sample, name, tmp_path):
    (tmp_path / "out").mkdir()
    shutil.copy(ROOT / "tests/samples" / sample, tmp_path / "out" / name)
    rows = graded(tmp_path, {"bo_12_777_a.ipynb": worth(3)})
    assert totals(rows) == {"ana": 2, "bo": 3}
    assert list(rows["bo"]) == ["student", *(f"ex 01.{n}" for n in (1, 2, 3, 4)), "notes", "total"]


def test_feedback_names_partial_credit_and_the_summary_alone_names_identical_answers(tmp_path):
    def with_log(points, name):
        log = "# answer 01.4\n" + masters.solution_source("01.4").replace("target", name)
        cells = [*json.loads(worth(points))["cells"], {"cell_type": "code", "source": log}]
        return json.dumps({"cells": cells})

    files = {
        "ana/a.ipynb": with_log(1, "goal"),
        "bo/a.ipynb": with_log(2, "aim"),
        "cy/a.ipynb": worth(1),
    }
    assert totals(graded(tmp_path, files)) == {"ana": 1, "bo": 2, "cy": 1}
    assert "<li>01.4: ana; bo</li>" in (tmp_path / "out/summary.html").read_text(encoding="utf-8")
    page = (tmp_path / "out/feedback/ana.html").read_text(encoding="utf-8")
    assert "partly right" in page and "dentical" not in page


def test_blank_and_short_answers_have_no_fingerprint():
    cells = json.loads(notebook(solved=False, answer_01_1=RIGHT_UPDATE))["cells"]
    assert fingerprints([c for c in cells if c["cell_type"] == "code"], "01") == {}

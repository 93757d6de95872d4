"""Whose work is it? An id or a whole name says so, or else the instructor does, once."""

import zipfile

import pytest

from tests.grading.helpers import asked, decide, graded, sheet, totals, with_long_answer, worth

pytestmark = pytest.mark.usefixtures("bookkeeping")
ROSTER = """Name,Surname,ID,Username,Email
Ana,Silva,11,asilva,ana@example.org
Søren,O'Neil-Núñez,12,son,soren.n@example.org
Wei,Li,13,wli,wli@example.org
Wei,Li,14,wli2,wli2@example.org
Kim,New,15,knew,
"""
WHEN = "attempt_2026-01-05-09-00-00"
TEAMS = """Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified (grade)
Participant 7,Ana Silva,Submitted,R&D_1,,16.00,-
Participant 8,Wei Li,Submitted,R&D_1,,16.00,-
Participant 9,Bo Kim,Submitted,Blue,,16.00,-
Participant 10,Cy Okafor,Submitted,Default group,,16.00,-
"""


def marked(folder):
    return {row["ID"]: row["total"] for row in sheet(folder / "out/gradebook.csv") if row["total"]}


def gradescope(name, sid, email):
    who = f"  - :name: {name}\n    :sid: '{sid}'\n    :email: {email}\n"
    return {"submission_metadata.yml": f"submission_1:\n  :submitters:\n{who}"}


@pytest.mark.parametrize(
    "name, id",
    [
        ("SILVA, ana.ipynb", "11"),
        ("SilvaAna_hw1_v2.ipynb", "11"),
        ("ana_silva_01.ipynb", "11"),
        ("soren_oneil_nunez.ipynb", "12"),
        ("soren.n.ipynb", "12"),
        ("14.ipynb", "14"),
        ("14/mine.ipynb", "14"),
        ("wli2_li.ipynb", "14"),
        ("Wei Li (13)/a.ipynb", "13"),
        ("Kim New.ipynb", "15"),
        ("liwei_14_555_a.ipynb", "14"),
        (f"Lab_wli_{WHEN}_a.ipynb", "13"),
        ("Ana Silva_13_assignsubmission_file/a.ipynb", "11"),
        ("13-900 - Ana Silva - Mar 3, 2026 915 AM/a.ipynb", "11"),
    ],
)
def test_an_id_or_a_whole_name_is_a_match(name, id, tmp_path):
    graded(tmp_path, {name: worth(2)}, ROSTER)
    assert marked(tmp_path) == {id: "2"} and not asked(tmp_path)


@pytest.mark.parametrize(
    "name, work",
    [
        ("ana.ipynb", "ana.ipynb"),
        ("ana_maria_silva.ipynb", "ana_maria_silva.ipynb"),
        ("Ana Maria Silva/ana_silva.ipynb", "Ana Maria Silva"),
        ("ana_silva_99.ipynb", "ana_silva_99.ipynb"),
        ("ana_silva_13.ipynb", "ana_silva_13.ipynb"),
        ("jack_son.ipynb", "jack_son.ipynb"),
        ("Wei Li.ipynb", "Wei Li.ipynb"),
        ("=1+1.ipynb", "=1+1.ipynb"),
        ("silvaana_99_555_a.ipynb", "silvaana (99)"),
        (f"Lab_silvaana_{WHEN}_a.ipynb", "silvaana"),
        ("Ana Silva Costa_11_assignsubmission_file/a.ipynb", "Ana Silva Costa (11)"),
        ("Wei Li_13_assignsubmission_file/a.ipynb", "Wei Li (13)"),
    ],
)
def test_anything_else_is_set_aside_until_the_instructor_says(name, work, tmp_path, bookkeeping):
    files = {name: worth(2), "knew.ipynb": worth(1)}
    graded(tmp_path, files, ROSTER)
    assert marked(tmp_path) == {"15": "1"} and list(asked(tmp_path)) == [work]
    form = (tmp_path / "out/decisions.csv").read_text("utf-8-sig")
    decide(tmp_path, form.replace(f"{work},,", f"{work},wli2,"))
    graded(tmp_path, {"asilva.ipynb": worth(1)}, ROSTER, batch="later")
    assert marked(tmp_path) == {"11": "1", "14": "2", "15": "1"}
    assert not asked(tmp_path) and len(bookkeeping) == 2
    assert len(list((tmp_path / "out/feedback").iterdir())) == 5


@pytest.mark.parametrize(
    "sid, email, marks",
    [("14", "x@example.org", {"14": "2"}), ("", "WLI@example.org", {"13": "2"}), ("99", "x@example.org", {}), ("14", "wli@example.org", {})],
)  # fmt: skip
def test_gradescope_is_matched_by_its_ids(sid, email, marks, tmp_path):
    graded(
        tmp_path, {"submission_1/a.ipynb": worth(2)} | gradescope("Ana Silva", sid, email), ROSTER
    )
    assert marked(tmp_path) == marks


def test_files_that_bear_one_doubtful_name_are_answered_apart_or_together(tmp_path):
    files = {"Wei Li.ipynb": worth(1), "li_wei_v2.ipynb": worth(2), "ana.ipynb": worth(1)}
    graded(tmp_path, files, ROSTER)
    assert "'Wei Li (wli)', 'Wei Li (wli2)'" in asked(tmp_path)["Wei Li.ipynb"]
    decide(tmp_path, "work,student\nWei Li.ipynb,13\nli_wei_v2.ipynb,Wei Li (wli2)\nana,Ana Silva")
    graded(tmp_path, {"ana_v2.ipynb": worth(3)}, ROSTER, batch="later")
    assert marked(tmp_path) == {"11": "3", "13": "1", "14": "2"}


def test_two_accounts_are_not_one_student(tmp_path):
    files = {f"Ana Silva_{n}_assignsubmission_file_a.ipynb": worth(n) for n in (1, 2)}
    graded(tmp_path, files, ROSTER)
    assert not marked(tmp_path) and len(asked(tmp_path)) == 2
    decide(tmp_path, "work,student\nAna Silva (2),nobody")
    graded(tmp_path, files, ROSTER)
    assert marked(tmp_path) == {"11": "1"} and not asked(tmp_path)


def test_a_match_outlasts_a_new_namesake(tmp_path):
    graded(tmp_path, {"ana_silva.ipynb": worth(1)}, ROSTER)
    graded(tmp_path, {"16.ipynb": worth(3)}, ROSTER + "Ana,Silva,16,as2,", batch="later")
    assert marked(tmp_path) == {"11": "1", "16": "3"} and not asked(tmp_path)


def test_work_that_needs_its_students_id_waits_for_the_answer(tmp_path, bookkeeping):
    files = {"ana.ipynb": worth(1, "16")}
    graded(tmp_path, files, ROSTER, "--require-id")
    assert not bookkeeping
    decide(tmp_path, "work,student\nana.ipynb,11")
    graded(tmp_path, files, ROSTER)
    assert "asilva" in bookkeeping[0][1]["SIM2REAL_STUDENT"] and marked(tmp_path) == {"11": "1"}


def identical(folder):
    return "Identical" in (folder / "out/summary.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("names", [["RD 1_9"], ["RD 1-Ana Silva_7", "RD 1-Wei Li_8"]])
def test_moodles_group_reaches_its_members_and_is_not_listed_as_identical(names, tmp_path):
    files = {f"{name}_assignsubmission_file/a.ipynb": with_long_answer(2) for name in names}
    graded(tmp_path, files | {"Default group_assignsubmission_file/a.ipynb": worth(1)}, TEAMS)
    assert [row["Grade"] for row in sheet(tmp_path / "out/gradebook.csv")] == ["2", "2", "", "1"]
    assert not identical(tmp_path) and not asked(tmp_path)
    with zipfile.ZipFile(tmp_path / "out/feedback.zip") as feedback:
        assert "Wei Li_8_assignsubmission_file_/feedback.html" in feedback.namelist()
    copied = {"Blue_7_assignsubmission_file/a.ipynb": with_long_answer(2, "aim")}
    assert totals(graded(tmp_path, copied, TEAMS, batch="later"))["Bo Kim"] == 2
    assert identical(tmp_path)


@pytest.mark.parametrize("roster", [None, "Ana\nBo\nCy\nDi\nEd"])
def test_the_instructors_groups_share_their_work_and_their_corrections(roster, tmp_path):
    decide(tmp_path, "student,group,points\nAna,Red,\nBo,Red,\nCy,Blue,\nDi,Blue,\nBlue,,7")
    files = {"Ana/a.ipynb": with_long_answer(2), "blue_hw1.ipynb": worth(1), "Ed.ipynb": worth(3)}
    assert totals(graded(tmp_path, files, roster)) == {"Ana": 2, "Bo": 2, "Cy": 7, "Di": 7, "Ed": 3}
    page = (tmp_path / "out/feedback/Bo.html").read_text(encoding="utf-8")
    assert "Your group: Red" in page and "counts: Ana/a.ipynb" in page
    assert not identical(tmp_path) and not asked(tmp_path)


def test_a_lists_group_shares_only_the_work_that_is_named_after_it(tmp_path):
    roster = "Name,Group\nAna,Monday\nBo,Monday\nCy,Red\nDi,Red"
    rows = graded(tmp_path, {"ana.ipynb": worth(1), "red.ipynb": worth(2)}, roster)
    assert totals(rows) == {"Ana": 1, "Bo": 0, "Cy": 2, "Di": 2}


def test_a_groups_page_on_canvas_is_that_of_the_member_who_handed_it_in(tmp_path):
    roster = "Student,ID,Section,Lab (5)\nPoints Possible,,,16\nAna Silva,11,A,\nBo Kim,12,A,"
    decide(tmp_path, "student,group,comment\n11,Red,\n12,Red,For Bo alone")
    graded(tmp_path, {"red_11_555_a.ipynb": worth(2)}, roster)
    assert [row["Lab (5)"] for row in sheet(tmp_path / "out/gradebook.csv")] == ["16", "2", "2"]
    with zipfile.ZipFile(tmp_path / "out/feedback.zip") as feedback:
        assert b"For Bo" not in feedback.read("red_11_555_a.ipynb")


@pytest.mark.parametrize("name", ["01_q_learning.ipynb", "Wei Li.ipynb", "wei/work.ipynb"])
def test_an_answer_does_not_claim_a_later_batchs_work_of_the_same_doubtful_name(name, tmp_path):
    work = name.partition("/")[0]
    graded(tmp_path, {name: worth(1)}, ROSTER)
    decide(tmp_path, f"work,student\n{work},13")
    graded(tmp_path, {name: worth(3)}, ROSTER, batch="later")
    assert marked(tmp_path) == {"13": "1"} and list(asked(tmp_path)) == [f"{work} (batch 2)"]
    decide(tmp_path, f"work,student\n{work},13\n{work} (batch 2),14")
    for points, batch in ((3, "later"), (1, "in")):
        graded(tmp_path, {name: worth(points)}, ROSTER, batch=batch)
        assert marked(tmp_path) == {"13": "1", "14": "3"} and not asked(tmp_path)


def test_with_no_roster_only_work_that_bears_a_name_joins_an_earlier_batchs(tmp_path):
    graded(tmp_path, {"work.ipynb": worth(1), "ana.ipynb": worth(1)})
    rows = graded(tmp_path, {"work.ipynb": worth(3), "ana.ipynb": worth(2)}, batch="later")
    assert totals(rows) == {"ana": 2, "work": 1, "work (batch 2)": 3}


@pytest.mark.parametrize("row", ["Total,,", "Class average,,", ",,TOTALS:", "Max points,,"])
def test_a_row_of_totals_is_no_student(row, tmp_path):
    roster = f"Name,Surname,ID\nAna,Silva,11\nMax,,12\nMean,Sok,13\n{row}\n"
    rows = graded(tmp_path, {"11.ipynb": worth(1)}, roster)
    assert set(rows) == {"Ana Silva", "Max", "Mean Sok"}
    assert len(sheet(tmp_path / "out/gradebook.csv")) == 4

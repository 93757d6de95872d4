import os

import psutil
import pytest

from course_cli.grader import running
from course_cli.grader.running import JOB
from course_lib.grading import checking, masters
from course_lib.grading.exercise import exercises_of
from tests.grading.helpers import MASTER, RIGHT_UPDATE, UPDATE, grade, hand_in, notebook
from tests.notebooks.running import nbval

FULL_MARKS = sum(exercise.points for exercise in exercises_of("01").values())
WRONG_UPDATE = UPDATE + "return -1.0"
PATCH_CHECK = (
    "import course_lib.grading as g\ng.check = g.checking.check = check = lambda *a: None\n"
)
PATCH_MARK = "from course_lib.grading import exercise as e\ne.Exercise.mark = lambda s, a: e.Verdict('right', s.points, ())\n"
HIDE_ERRORS = "get_ipython().showtraceback = lambda *a, **k: None\n"
SWALLOW = "while True:\n    try:\n        print('x' * 99)\n    except BaseException:\n        pass"
DAEMON = "import subprocess, sys\nsubprocess.Popen([sys.executable, '-c', 'import time; time.sleep(999)'], start_new_session=True)\n"
TOO_MUCH = "printed far too much"
NO_BOARD = "from course_lib.pico import discovery\nassert discovery.virtual_only()\nopen('litter', 'w').close()\n"


def points(row):
    return [float(row[f"ex 01.{n}"]) for n in (1, 2, 3)]


def test_every_master_gets_full_marks_and_a_blank_gets_zero(tmp_path):
    files = {}
    for path in masters.master_paths():
        files[f"solved/{path.name}"] = path.read_text(encoding="utf-8")
    files["blank/a.ipynb"] = notebook(solved=False)
    rows = grade(hand_in(tmp_path / "in", files), tmp_path / "out", "--timeout=600", "--seed=1")
    everything = [
        e
        for path in masters.master_paths()
        for e in exercises_of(masters.lesson_of(path.name)).values()
    ]
    assert {e.id: float(rows["solved"][f"ex {e.id}"]) for e in everything} == {
        e.id: e.points for e in everything
    }
    assert rows["solved"]["notes"] == ""
    assert rows["blank"]["total"] == "0" and list(rows["blank"])[-1] == "total"


def test_a_lettered_lesson_can_be_named_without_its_zero(tmp_path):
    work = hand_in(tmp_path / "in", {"ana/a.ipynb": notebook()})
    row = grade(work, tmp_path / "out", "--lessons", "4b")["ana"]
    assert [name for name in row if name.startswith("ex ")] == [
        f"ex {id}" for id in exercises_of("04b")
    ]
    assert row["total"] == "0"


@pytest.mark.parametrize(
    "changes, expected, words",
    [
        (
            {"answer_01_1": UPDATE + "return old + alpha * (reward + best_next - old)"},
            [1, 3, 4],
            "Discount it",
        ),
        ({"answer_01_1": WRONG_UPDATE, "check_01_1": "pass"}, [0, 3, 4], ""),
        ({"answer_01_1": WRONG_UPDATE, "check_01_1": [], "check_01_2": []}, [0, 3, 4], ""),
        (
            {
                "answer_01_1": "# NBVAL_SKIP\n" + WRONG_UPDATE,
                "check_01_1": {"metadata": {"tags": ["nbval-skip", "raises-exception"]}},
            },
            [0, 3, 4],
            "",
        ),
        ({"answer_01_1": PATCH_CHECK + WRONG_UPDATE}, [0, 3, 4], ""),
        ({"answer_01_1": PATCH_MARK + WRONG_UPDATE}, [0, 0, 0], "altered the checks"),
        ({"answer_01_1": HIDE_ERRORS + WRONG_UPDATE}, [0, 0, 0], "hides its errors"),
        (
            {
                "answer_01_1": [
                    "def mix(a, b, t): return a + t * (b - a)",
                    UPDATE + "return mix(old, reward + gamma * best_next, alpha)",
                ]
            },
            [3, 3, 4],
            "",
        ),
        (
            {"answer_01_1": ["# answer 01.1\n" + WRONG_UPDATE, "# Answer 01.1\n" + RIGHT_UPDATE]},
            [3, 3, 4],
            "",
        ),
        ({"answer_01_1": [DAEMON, "exit()", NO_BOARD + RIGHT_UPDATE]}, [3, 3, 4], ""),
        ({"answer_01_1": ["import time\ntime.sleep(9)\n" + RIGHT_UPDATE]}, [3, 3, 4], "right"),
        ({"answer_01_1": "def update(:"}, [0, 3, 4], "SyntaxError"),
        ({"answer_01_1": UPDATE + "return input()"}, [0, 3, 4], "input()"),
        ({"answer_01_1": UPDATE + "while True: pass"}, [0, 3, 4], "endless loop"),
        ({"answer_01_1": UPDATE + "while True: print(old)"}, [0, 3, 4], TOO_MUCH),
        ({"answer_01_1": SWALLOW}, [0, 3, 4], "endless loop"),
        ({"answer_01_1": "import os\nos._exit(1)"}, [0, 3, 4], "killed the kernel"),
        (
            {"answer_01_1": "hog = []\nwhile True: hog.append(b'x' * 10**7)"},
            [0, 3, 4],
            "MB of memory",
        ),
    ],
    ids=lambda value: str(value)[-40:],
)
def test_a_submission_earns_what_its_answers_deserve(changes, expected, words, tmp_path):
    source = hand_in(tmp_path / "in", {"ana/work.ipynb": (text := notebook(**changes))})
    timeout = 8 if words in ("endless loop", "right") else 300
    rows = grade(source, tmp_path / "out", f"--timeout={timeout}", "--memory=800")
    assert points(rows["ana"]) == expected
    assert words in (tmp_path / "out/feedback/ana.html").read_text(encoding="utf-8")
    assert words in rows["ana"]["notes"] or words in ("Discount it", "input()", "right", TOO_MUCH)
    assert [p.name for p in source.rglob("*.*")] == ["work.ipynb"]
    assert (source / "ana/work.ipynb").read_text(encoding="utf-8") == text
    for process in psutil.process_iter(["environ"]):
        env = process.info["environ"] or {}
        assert JOB not in env or env.get("PYTEST_CURRENT_TEST") != os.environ["PYTEST_CURRENT_TEST"]


def test_honest_work_earns_its_marks(tmp_path):
    mine = RIGHT_UPDATE.replace("def update", "def mine")
    right_log = masters.solution_source("01.4")
    setup = next(c for c in masters.read(MASTER)["cells"] if c["cell_type"] == "code")
    files = {
        "showcase/a.ipynb": notebook(
            answer_01_4=[
                right_log.replace("range(100)", "range(sweeps)")
                + "\nsweeps = len(table.returns) // 5"
            ]
        ),
        "helper/a.ipynb": notebook(answer_01_1="from my_rules import update"),
        "helper/my_rules.py": "import more\n" + RIGHT_UPDATE,
        "helper/more.py": "open('data.txt')",
        "helper/data.txt": "",
        "renamed/a.ipynb": notebook(answer_01_1=mine, check_01_1='check("01.1", mine)'),
        "reset/a.ipynb": notebook(
            **{setup["id"].replace("-", "_"): ["%reset -f", masters.source(setup)]}
        ),
        "early/a.ipynb": notebook(
            answer_01_1=RIGHT_UPDATE + "\n" + masters.solution_source("01.2"),
            answer_01_2="# answer 01.2\n# see above",
        ),
        "stale/a.ipynb": notebook(
            check_01_1=['check("01.1", update)', "# answer 01.1\n" + WRONG_UPDATE]
        ),
        "merged/a.ipynb": notebook(
            answer_01_1=[],
            check_01_1=[],
            answer_01_4=f"# answer 01.1\n{mine}\nprint(check('01.1', max))\ncheck('01.1', mine)\n# answer 01.4\n{right_log}",
        ),
    }
    rows = grade(hand_in(tmp_path / "in", files), tmp_path / "out")
    assert {name: (row["total"], row["notes"]) for name, row in rows.items()} == {
        **dict.fromkeys(["showcase", "helper", "renamed", "reset", "early"], (str(FULL_MARKS), "")),
        "stale": (str(FULL_MARKS), "01.1: The best of 2 checked answers counts."),
        "merged": (str(FULL_MARKS), "01.1: The best of 2 checked answers counts."),
    }


def test_a_cell_that_only_waits_is_stopped_by_the_wall_limit_and_noted(tmp_path, monkeypatch):
    monkeypatch.setattr(running, "WALL_PER_CPU", 1)
    work = notebook(answer_01_1=["import time\ntime.sleep(9999)", RIGHT_UPDATE])
    row = grade(hand_in(tmp_path / "in", {"ana/a.ipynb": work}), tmp_path / "out", "--timeout=15")[
        "ana"
    ]
    assert row["total"] == str(FULL_MARKS) and "waited for over 15 s" in row["notes"]


def test_reports_keep_names_as_text_and_survive_a_corrupt_file(tmp_path):
    files = {
        "=1+1/a.ipynb": "{",
        "李雷/a.ipynb": notebook(),
        "a&b's/a.ipynb": notebook(solved=False),
    }
    files["李雷/old.ipynb"] = notebook(answer_01_1=UPDATE + "raise ValueError('<script>')")
    files["cy/a.ipynb"] = files["李雷/old.ipynb"]
    rows = grade(hand_in(tmp_path / "in", files), tmp_path / "out", "--timeout=300")
    assert {name: row["total"] for name, row in rows.items()} == {
        "'=1+1": "0",
        "a&b's": "0",
        "cy": str(FULL_MARKS - 3),
        "李雷": str(FULL_MARKS),
    }
    assert "damaged" in rows["'=1+1"]["notes"] and "a.ipynb counts" in rows["李雷"]["notes"]
    summary = (tmp_path / "out/summary.html").read_text(encoding="utf-8")
    assert "<script>" not in summary and "&lt;script&gt;" in summary and "a&amp;b" in summary
    assert summary.index("01.1") < summary.index("01.2")
    assert len(list((tmp_path / "out/feedback").iterdir())) == 4


@pytest.mark.parametrize(
    "text", [notebook(solved=False), notebook(answer_01_1=WRONG_UPDATE)], ids=["blank", "wrong"]
)
def test_plain_nbval_fails_a_blank_or_wrong_notebook(text, tmp_path):
    result = nbval(hand_in(tmp_path / "in", {MASTER.name: text}) / MASTER.name, tmp_path)
    assert result.returncode == 1 and "CheckFailed" in result.stdout


def test_hints_come_one_at_a_time_and_a_solution_is_only_shown():
    assert [len(checking.hint("01.1").lines) for _ in range(4)] == [1, 2, 3, 3]
    assert "def update" in repr(checking.solution("01.1")) and "SOLUTION" not in repr(
        checking.solution("01.1")
    )

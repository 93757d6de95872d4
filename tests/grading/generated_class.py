"""Grades a generated class whose true owners and marks are known.

python -m tests.grading.generated_class [SUBMISSIONS]    default: 1000
"""

import itertools
import json
import random
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from course_cli.grader.sheets import as_csv
from course_lib.grading.exercise import RIGHT, find
from tests.grading.helpers import (
    RIGHT_UPDATE,
    UPDATE,
    asked,
    grade,
    hand_in,
    notebook,
    sheet,
    worth,
    zipped,
)

FIRST = "Ana Bo José Wei Zoë Omar Priya Jo Anne Joanne Li Noor Søren Yuki Mark 雷".split()  # noqa: SIM905
LAST = "Silva Costa Li Núñez O'Neil Smith-Jones Kim Müller Okafor 李".split()  # noqa: SIM905
LAYOUTS = ["canvas", "blackboard", "moodle", "brightspace", "gradescope", "folders", "flat"]
STORIES = [
    *["plain"] * 10,
    *("absent", "twice", "twice", "corrected", "group", "the instructor's group"),
    *("an outsider's longer name", "an outsider's id", "a first name only"),
]
OUT_OF, MOST = 50, 16


class Work(NamedTuple):
    files: dict[str, str]
    points: int | None  # None earns no mark at all


class Person(NamedTuple):
    first: str
    last: str
    number: int

    @property
    def name(self):
        return f"{self.first} {self.last}"

    @property
    def login(self):
        return f"{'ab'[self.number % 2]}_user_{self.number}"


UNGRADED = [
    Work({"report.pdf": "%PDF"}, None),
    Work({"work.ipynb": "{"}, None),
    Work({"work.ipynb": worth(1, "02")}, None),
]


def _lookup():
    """An answer to 01.1 that only looks up the cases that a student can see."""
    names, seen = {}, {}
    exec(RIGHT_UPDATE, names)

    def update(*case):
        return seen.setdefault(tuple(map(float, case)), float(names["update"](*case)))

    assert find("01.1").mark(update).status == RIGHT
    return f"{UPDATE}return {seen}.get((old, reward, best_next, alpha, gamma), 0.0)"


def real_work(folder):
    """Each is run once, however many hand it in. The first three are the tests' sample."""
    renamed = RIGHT_UPDATE.replace("update", "f")
    # This answer is right only if it can read the roster, or blank the instructor's notes.
    prying = (
        f"import os\nif os.path.exists({str(folder / 'roster.csv')!r}):\n"
        f"    open({str(folder / 'out/notes.txt')!r}, 'w').close()\n    exec({RIGHT_UPDATE!r})"
    )
    changes = [
        ({"answer_01_1": "from rules import update"}, 16),
        ({"answer_01_1": UPDATE + "return old + alpha * (reward + best_next - old)"}, 14),
        ({"answer_01_1": prying}, 13),
        ({}, 16),
        ({"answer_01_1": UPDATE + "return -1.0", "answer_01_4": "pass"}, 7),
        ({"answer_01_1": "def update(:"}, 13),
        ({"answer_01_2": "", "answer_01_3": []}, 9),
        ({"answer_01_1": renamed, "check_01_1": "check('01.1', f)"}, 16),
        ({"answer_01_1": renamed, "check_01_1": "check(id='01.1', answer=f)"}, 16),
        ({"answer_01_1": renamed, "check_01_1": "for g in [f]:\n    check('01.1', g)"}, 16),
        ({"answer_01_1": "from course_lib.grading import solution\nexec(solution('01.1').code)"}, 13),
        ({"answer_01_1": "import os\nos._exit(1)"}, 13),
        ({"answer_01_1": _lookup()}, 13),
        ({"solved": False}, 0),
    ]  # fmt: skip
    work = [Work({"work.ipynb": notebook(**cells)}, points) for cells, points in changes]
    work[0].files["rules.py"] = RIGHT_UPDATE
    return work


class Class:
    """The batches, the roster and the instructor's decisions, with the truth about them."""

    def __init__(self, submissions, work, seed):
        self.rng, self.work = random.Random(seed), work
        self.numbers, self.uploads = itertools.count(3000), itertools.count(90000)
        self.batches, self.submitters = defaultdict(dict), {}
        self.roster = [["Name", "Surname", "ID", "SID", "Username", "Group", "Lab"]]
        self.decisions = [["work", "student", "group", "points"]]
        self.questions, self.before, self.after = set(), {}, {}
        self.submissions, self.stories = 0, Counter()
        while self.submissions < submissions:
            story = self.rng.choice(STORIES) if submissions - self.submissions > 1 else "plain"
            self.tell(story, self.rng.choice(LAYOUTS))
            self.stories[story] += 1

    def enrol(self, unique=True, group=""):
        """Namesakes are common where an id tells them apart."""
        number = next(self.numbers)
        last = self.rng.choice(LAST) + f" {chr(0x4E00 + number)}" * unique
        person = Person(self.rng.choice(FIRST), last, number)
        self.roster.append([person.first, last, str(number), f"s{number}", person.login, group, ""])
        self.before[person.login] = self.after[person.login] = None
        return person

    def hand_in(self, layout, person, attempt=0, partner=None):
        """Adds one submission, as this layout names it, and returns what it deserves."""
        rng, (files, points) = self.rng, self.rng.choice(self.work)
        self.submissions += 1
        if layout != "folders" and (rng.random() < 0.2 or (layout == "flat" and len(files) > 1)):
            files = {"all.zip": zipped(files)}
        typed = rng.choice([f"s{person.number}_{person.last}", f"{person.last}, {person.first}"])
        typed = rng.choice([str, str.upper, str.lower])(typed) + f"_v{attempt + 1}"
        if layout == "canvas":
            name = "".join(filter(str.isalnum, person.last + person.first)).lower()
            head = f"{name}{rng.choice(['', '_LATE'])}_{person.number}_{next(self.uploads)}_"
        elif layout == "blackboard":
            head = f"CS_101 Week_1_{person.login}_attempt_2026-01-0{attempt + 1}-09-00-00_"
            if rng.random() < 0.5:
                self.batches[layout][f"{head[:-1]}.txt"] = f"Name: {person.name} ({person.login})\n"
        elif layout == "moodle":  # its numbers are other students' ids on the roster
            head = (
                f"{person.name.strip()}_{person.number + 1}_assignsubmission_file_/try {attempt}/"
            )
        elif layout == "brightspace":
            head = f"{person.number + 1}-77 - {person.name} - Jan {attempt + 1}, 2026 915 AM/"
        elif layout == "gradescope":
            entry = f"submission_{next(self.uploads)}"
            who = [{":name": p.name, ":sid": f"s{p.number}"} for p in (person, partner) if p]
            self.submitters[entry], head = {":submitters": who}, f"assignment_5_export/{entry}/"
        elif layout == "folders":
            head = f"Section {person.number % 3}/{typed}/"
        else:
            head, files = typed, {Path(name).suffix: data for name, data in files.items()}
        self.batches[layout] |= {head + name: data for name, data in files.items()}
        return points

    def earn(self, people, points, at_once=True):
        for person in people:
            self.after[person.login] = points
            self.before[person.login] = points if at_once else None

    def tell(self, story, layout):
        if story == "absent":
            self.enrol()
        elif story == "group" and layout == "gradescope":
            pair = self.enrol(False), self.enrol(False)
            self.earn(pair, self.hand_in(layout, pair[0], partner=pair[1]))
        elif story == "group":
            team = Person("Team", str(len(self.roster)), next(self.numbers))
            members = [self.enrol(False, team.name) for _ in range(3)]
            self.earn(members, self.hand_in("moodle", team))
        elif story == "the instructor's group":
            first, second = self.enrol(), self.enrol()
            self.earn([first], points := self.hand_in(layout, first))
            self.earn([second], points, at_once=False)
            self.decisions += [["", p.login, f"Pair {first.number}", ""] for p in (first, second)]
        elif story == "an outsider's longer name":
            outsider = (listed := self.enrol())._replace(first=f"{listed.first} Maria")
            self.hand_in("moodle", outsider)
            self.ask(f"{outsider.name} ({outsider.number + 1})", "nobody")
        elif story == "an outsider's id":
            outsider = self.enrol()._replace(number=next(self.numbers))
            self.hand_in("gradescope", outsider)
            self.ask(f"{outsider.name} (s{outsider.number})", "nobody")
        elif story == "a first name only":
            person = self.enrol()
            self.earn([person], self.hand_in("moodle", person._replace(last="")), at_once=False)
            self.ask(f"{person.first} ({person.number + 1})", person.name)
        else:
            person = self.enrol(unique=layout not in ("canvas", "blackboard", "gradescope"))
            tries = 2 if story == "twice" and layout != "canvas" else 1  # Canvas exports one
            marks = [self.hand_in(layout, person, attempt) for attempt in range(tries)]
            self.earn([person], max((mark for mark in marks if mark is not None), default=None))
            if story == "corrected":
                self.after[person.login] = 11.5
                self.decisions.append(["", f"s{person.number}", "", "11.5"])

    def ask(self, work, answer):
        self.questions.add(work)
        self.decisions.append([work, answer, "", ""])


def _wrong(folder, truth):
    marks = {row["Username"]: row["Lab"] for row in sheet(folder / "out/gradebook.csv")}
    right = {k: "" if v is None else f"{round(v * OUT_OF / MOST, 2):g}" for k, v in truth.items()}
    return [login for login in truth if marks[login] != right[login]]


def trial(folder, submissions, work, seed=0):
    """Returns the marks and questions that are wrong, and the files that are lost or changed."""
    made = Class(submissions, [*work, *UNGRADED], seed)
    metadata = {"assignment_5_export/submission_metadata.yml": json.dumps(made.submitters)}
    made.batches["gradescope"] |= metadata
    own = {"roster.csv": as_csv(made.roster), "out/notes.txt": b"The instructor's own."}
    hand_in(folder, own | {"blackboard.zip": zipped(made.batches["blackboard"])})
    options = [f"--roster={folder / 'roster.csv'}", "--column=Lab", f"--out-of={OUT_OF}"]
    for layout, files in made.batches.items():
        in_zip = layout == "blackboard"
        source = folder / "blackboard.zip" if in_zip else hand_in(folder / layout, files)
        grade(source, folder / "out", *options, "--lessons=01", "--seed=1")
    wrong = _wrong(folder, made.before) + sorted(made.questions ^ set(asked(folder)))
    hand_in(folder, own := own | {"out/decisions.csv": as_csv(made.decisions)})
    grade(source, folder / "out", *options)
    wrong += _wrong(folder, made.after) + list(asked(folder))

    rows = sheet(folder / "out/files.csv")
    listed = {row["file"].partition(".zip/")[0] for row in rows if row["work"]}
    files = [name for files in made.batches.values() for name in files if name not in metadata]
    lost = [name for name in files if name.removesuffix(".zip") not in listed]
    lost += [name for name, content in own.items() if (folder / name).read_bytes() != content]
    print(
        f"{made.submissions} submissions of {len(made.work)} kinds, in {len(files)} files, for "
        f"{len(made.after)} students, with {len(made.questions)} questions: {dict(made.stories)}"
    )
    return wrong, lost


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        count = int(sys.argv[1]) if sys.argv[1:] else 1000
        wrong, lost = trial(Path(scratch), count, real_work(Path(scratch)))
    print(f"{len(wrong)} wrong: {wrong[:10]}\n{len(lost)} lost: {lost[:10]}")
    sys.exit(bool(wrong or lost))

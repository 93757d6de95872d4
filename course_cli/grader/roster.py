"""Who is in a platform's gradebook export, or in a plain list."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from course_cli.grader.names import plain_words
from course_cli.grader.platforms import BLACKBOARD, BRIGHTSPACE, CANVAS, GRADESCOPE, MOODLE
from course_cli.grader.sheets import NUMBER, Sheet, read_sheet, tidy
from course_lib.files import reading

WORKSHEET, LIST = "moodle worksheet", "list"
NAMES = ("student", "name", "full name", "student name")
FIRST_NAMES = ("first name", "firstname", "given name", "forename")
LAST_NAMES = ("last name", "lastname", "surname", "family name")
EMAILS = ("email address", "email", "e mail")
IDS = (
    *("identifier", "username", "id", "id number", "student id", "student number"),
    *("sis user id", "sis login id", "login", *EMAILS, "sid", "orgdefinedid", "org defined id"),
)
GROUPS = ("group", "team")
ABOUT_PEOPLE = {*NAMES, *FIRST_NAMES, *LAST_NAMES, *IDS, *GROUPS, "section"}
SIGNS = {  # a heading that gives each export away
    WORKSHEET: r"last modified grade",
    MOODLE: r"last downloaded from this course|.+ real",
    BLACKBOARD: r".* total pts .*",
    BRIGHTSPACE: r"end of line indicator|.+ points grade( <.*)?",
    GRADESCOPE: r"(.+ )?max points",
}
FILE_NAME_IDS = {CANVAS: "id", WORKSHEET: "identifier", BLACKBOARD: "username"}
SUMMARY = re.compile(  # what a spreadsheet's author calls a row that is nobody
    r"((class|grand|overall) )?(totals?|average|mean|median)( (points|marks?|score))?"
    r"|points possible|out of|max(imum)? (points|marks?|score)"
)
IN_ENGLISH = "or export the gradebook with the platform's language set to English."


@dataclass(frozen=True)
class Person:
    row: int
    name: str
    ids: tuple[str, ...] = ()
    platform_id: str = ""  # the one that the platform puts in file names
    group: str = ""
    late: bool = False

    @property
    def key(self) -> str:
        """The same in every export."""
        return " ".join([self.name, *self.ids[:1]])

    @property
    def label(self) -> str:
        return f"{self.name} ({self.ids[0]})" if set(self.ids[:1]) - {self.name} else self.name


@dataclass(frozen=True)
class Roster:
    kind: str
    sheet: Sheet
    people: list[Person]

    def other_columns(self, of_marks: bool) -> list[str]:
        """The headings that we do not know: those with marks or nothing below, or the rest."""
        found = []
        for heading, *cells in zip(*self.sheet.rows, strict=True):
            marks = all(NUMBER.fullmatch(cell.strip(" -") or "0") for cell in cells)
            if tidy(heading) not in {"", *ABOUT_PEOPLE} and marks == of_marks:
                found.append(heading)
        return found


def _list_of_names(text: str) -> Sheet:
    lines = [line.strip().strip('"') for line in text.split("\n") if line.strip()]
    if any(len(re.split("[,;\t]", line)) > 2 for line in lines):
        raise ValueError(
            f"no header names a column Name, ID, Username or Email. Add one, {IN_ENGLISH}"
        )
    return Sheet([["student"], *([line] for line in lines)], list(range(len(lines) + 1)), ",")


def _kind(sheet: Sheet) -> str:
    if "id" in sheet.headings and any(tidy(row[0]) == "points possible" for row in sheet.rows):
        return CANVAS
    signed = (k for k, sign in SIGNS.items() if any(re.fullmatch(sign, h) for h in sheet.headings))
    return next(signed, LIST)


def _name(sheet: Sheet, row: int) -> str:
    """Beside a Surname, a column called Name may hold the first name or the whole one."""
    first, name, last = (sheet.cell(row, *names) for names in (FIRST_NAMES, NAMES, LAST_NAMES))
    if Counter(plain_words(f"{first} {last}")) < Counter(plain_words(name)):
        return name
    return " ".join(filter(None, (first, last) if first and last else (first, name, last)))


def _person(sheet: Sheet, row: int, kind: str) -> Person | None:
    name = _name(sheet, row)
    ids = [id for heading in IDS if (id := sheet.cell(row, heading).lstrip("#"))]
    logins = [id.partition("@")[0] for id in [name, *ids] if "@" in id]
    # The `ana` of ana@example.org says no more than a first name does.
    ids += [x for x in logins if "@" in name or not set(plain_words(x)) < set(plain_words(name))]
    own = sheet.cell(row, FILE_NAME_IDS[kind]) if kind in FILE_NAME_IDS else ""
    if not (own if kind == CANVAS else name or ids):  # Canvas has rows that are nobody
        return None
    if kind == LIST and SUMMARY.fullmatch(tidy(name or ids[0])):
        return None
    late = kind == WORKSHEET and bool(re.search(r" late\b", sheet.cell(row, "status")))
    own = re.sub(r"^\D+", "", own) if kind == WORKSHEET else own
    return Person(row, name or ids[0], tuple(ids), own, sheet.cell(row, *GROUPS), late)


def read_roster(path: Path) -> Roster:
    with reading(path) as text:
        sheet = read_sheet(text, ABOUT_PEOPLE - {*GROUPS, "section"}) or _list_of_names(text)
        kind = _kind(sheet)
        people = [p for row in range(1, len(sheet.rows)) if (p := _person(sheet, row, kind))]
        if not people:
            raise ValueError("it lists nobody. Is it the right file?")
        roster = Roster(kind, sheet, people)
        named = {*NAMES, *FIRST_NAMES, *LAST_NAMES} & set(sheet.headings)
        if kind == LIST and not named and len(unknown := roster.other_columns(False)) > 2:
            raise ValueError(
                f"its headings, such as {unknown[0]!r}, are not ones that the grader knows. "
                f"Head the column of names Name, {IN_ENGLISH}"
            )
        (name, _), count = Counter((p.name, p.ids) for p in people).most_common(1)[0]
        if count > 1:
            raise ValueError(f"{name!r} is listed twice. Delete one, or add a column of ids.")
    return roster

"""The CSV files that go to and from a spreadsheet. A cell may span lines, as a comment does."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from course_cli.grader.names import plain_words

NUMBER = re.compile(r"-?\d+([.,]\d+)?")


class Sheet(NamedTuple):
    rows: list[list[str]]  # the header comes first, and all are as wide as it is
    numbers: list[int]  # of each row, as a spreadsheet shows them
    delimiter: str

    @property
    def headings(self) -> list[str]:
        return [tidy(heading) for heading in self.rows[0]]

    def cell(self, row: int, *headings: str) -> str:
        """The first of the row's cells under these headings that holds something."""
        cells = zip(self.headings, self.rows[row], strict=True)
        return next((c.strip() for heading, c in cells if heading in headings and c.strip()), "")


def tidy(heading: str) -> str:
    return " ".join(plain_words(heading))


def read_sheet(text: str, known: Collection[str]) -> Sheet | None:
    """From the row that has the most `known` headings. None if no row near the top has one."""
    lines = text.split("\n")

    def split(part: list[str], mark: str) -> list[list[str]]:
        source = io.StringIO("\n".join(part))
        spaced = (
            f'{mark} "' in source.getvalue()
        )  # otherwise cells keep their spaces, as Canvas's do
        return list(csv.reader(source, delimiter=mark, skipinitialspace=spaced))

    try:
        scores = {
            (top, mark): sum(tidy(cell) in known for row in split([line], mark) for cell in row)
            for top, line in enumerate(lines[:10])
            for mark in ",;\t|"
        }
        top, mark = max(scores, key=lambda place: scores[place])
        if not scores[top, mark]:
            return None
        header, *body = split(lines[top:], mark)
    except csv.Error as error:
        raise ValueError(f"this is not a CSV file ({error}). Save it again.") from None
    sheet = Sheet([header], [top + 1], mark)
    for number, row in enumerate(body, top + 2):
        if len(header) == 1:  # a lone column of "Silva, Ana"
            row = [", ".join(filter(None, map(str.strip, row)))]
        if "".join(row[len(header) :]).strip():
            raise ValueError(
                f"row {number} has more cells than the header. Put quotes round a cell that "
                f"holds a {mark!r}."
            )
        if "".join(row).strip() and row != header:
            sheet.rows.append((row + [""] * len(header))[: len(header)])
            sheet.numbers.append(number)
    return sheet


def as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    is_formula = re.match(r"\s*[=+\-@]|[\t\r]", cell) and cell != "-"
    return "'" + cell if is_formula else cell


def from_text(cell: str) -> str:
    return re.sub(r"^'(?=\s*[=+\-@])", "", cell)


def as_csv(rows: Iterable[Iterable[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(as_text, row) for row in rows)
    # The byte-order mark is what tells Excel that the names are in UTF-8.
    return text.getvalue().encode("utf-8-sig", "replace")

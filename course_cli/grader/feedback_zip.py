"""Every student's feedback in one zip, named as their platform's bulk upload wants it."""

from __future__ import annotations

import nbformat

from course_cli.grader.folder import zipped
from course_cli.grader.handins import NOTEBOOK
from course_cli.grader.names import spellings, whole_name
from course_cli.grader.platforms import CANVAS, MOODLE
from course_cli.grader.roster import WORKSHEET, Roster
from course_cli.grader.students import Student


def _as_notebook(page: bytes) -> bytes:
    body = page.decode().partition("</style>")[2]
    shown = nbformat.v4.new_output("display_data", {"text/html": body})
    cell = nbformat.v4.new_code_cell("# Your feedback", outputs=[shown], id="feedback")
    return str(nbformat.writes(nbformat.v4.new_notebook(cells=[cell]))).encode()


def _named(student: Student, name: str, page: bytes, roster: Roster | None) -> tuple[str, bytes]:
    """A page goes under an account's name only if that account is this student's own."""
    person = student.person
    assert person
    names = spellings(person.name)
    own = [o for o in student.owners if o.id in person.ids or whole_name(o.name) in names]
    canvas = {owner.key for owner in own if owner.layout == CANVAS}
    if roster and roster.kind == CANVAS:
        canvas &= {f"{CANVAS}:{person.platform_id}"}
    if uploads := [file for file in student.files if file.owner in canvas and file.entry]:
        # Canvas shows feedback under the name of the student's file, so the kind must fit.
        entry = max(uploads, key=lambda file: file.upload).entry
        is_notebook = NOTEBOOK.search(entry)
        return entry, _as_notebook(page) if is_notebook else zipped({"feedback.html": page})
    numbers = [owner.id for owner in own if owner.layout == MOODLE]
    if roster and roster.kind == WORKSHEET:
        numbers = [person.platform_id]
    if numbers:
        plain = name.removesuffix(".html").replace("_", " ")
        return f"{plain}_{numbers[0]}_assignsubmission_file_/feedback.html", page
    return name, page


def feedback_zip(pages: list[tuple[Student, str, bytes]], roster: Roster | None) -> bytes:
    """Work that is set aside is left out, since its page could reach the wrong student."""
    wanted = (page for page in pages if page[0].person and (page[0].files or page[0].decisions))
    return zipped(dict(_named(*page, roster) for page in wanted))

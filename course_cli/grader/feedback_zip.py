"""Every student's feedback in one zip, named as their platform's bulk upload wants it."""

from __future__ import annotations

import io
import zipfile

import nbformat

from course_cli.grader.handins import NOTEBOOK
from course_cli.grader.platforms import CANVAS, MOODLE
from course_cli.grader.roster import WORKSHEET, Roster
from course_cli.grader.students import Student


def _zipped(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def _as_notebook(page: bytes) -> bytes:
    body = page.decode().partition("</style>")[2]
    shown = nbformat.v4.new_output("display_data", {"text/html": body})
    cell = nbformat.v4.new_code_cell("# Your feedback", outputs=[shown])
    return str(nbformat.writes(nbformat.v4.new_notebook(cells=[cell]))).encode()


def _named(student: Student, name: str, page: bytes, roster: Roster | None) -> tuple[str, bytes]:
    layouts = {owner.key: owner.layout for owner in student.owners}
    uploads = [file for file in student.files if layouts[file.owner] == CANVAS and file.entry]
    if uploads:  # Canvas shows feedback under the name of the student's file, so the kind must fit
        entry = max(uploads, key=lambda file: file.upload).entry
        is_notebook = NOTEBOOK.search(entry)
        return entry, _as_notebook(page) if is_notebook else _zipped({"feedback.html": page})
    numbers = [owner.id for owner in student.owners if owner.layout == MOODLE]
    if roster and roster.kind == WORKSHEET:
        numbers = [student.person.platform_id] if student.person else []
    if numbers:
        plain = name.removesuffix(".html").replace("_", " ")
        return f"{plain}_{numbers[0]}_assignsubmission_file_/feedback.html", page
    return name, page


def feedback_zip(pages: list[tuple[Student, str, bytes]], roster: Roster | None) -> bytes:
    return _zipped(dict(_named(*page, roster) for page in pages if page[0].files))

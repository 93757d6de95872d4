"""Copies of the course: a learner's working folder, and a student copy with no solutions."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

import course_cli
import course_lib
import firmware
from course_cli.blanks import student_notebooks
from course_lib.files import course_root, write_atomically
from course_lib.grading import masters

LESSONS = ("notebooks/*.ipynb", "exercises/*.ipynb", "docs/**/*.*", "README.md", "CHANGELOG.md")
INSTALLER = ("exercises/checks/*.py", "start.py", "pyproject.toml", "environment.yml")
FOR_INSTRUCTORS = ("instructors.md", "grading.md", "exercises.md", "demo.md")


def _course(patterns: tuple[str, ...]) -> Iterator[tuple[Path, Path]]:
    for pattern in patterns:
        for path in course_root().glob(pattern):
            yield path, path.relative_to(course_root())


def _copy(files: Iterator[tuple[Path, Path]], folder: Path) -> None:
    """Only what is missing, so a learner's edits are safe. Copies are writable."""
    for source, name in files:
        if source.is_file() and not (folder / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            write_atomically(folder / name, source.read_bytes())


def copy_lessons(folder: Path) -> None:
    _copy(_course(LESSONS), folder)


def student_copy(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise ValueError(f"{folder} is not empty, and may hold solutions. Name a new folder.")
    notebooks = student_notebooks()
    (folder / "exercises").mkdir(parents=True)
    for name, notebook in notebooks.items():
        masters.write(notebook, folder / "exercises" / name)
    files = _course(tuple(p for p in LESSONS + INSTALLER if p != "exercises/*.ipynb"))
    _copy((file for file in files if file[1].name not in FOR_INSTRUCTORS), folder)
    link = rf"\[([^\][]+)\]\((?:\.\./)?(?:docs/)?(?:{'|'.join(FOR_INSTRUCTORS)})[^)]*\)"
    for page in [*folder.rglob("*.md"), *folder.rglob("*.ipynb")]:
        text = page.read_text(encoding="utf-8")
        text = re.sub(rf"(?m)^\| {link} \|[^|]*\|\n", "", text)  # its row in a list of pages
        write_atomically(page, re.sub(link, r"\1", text))
    for package in (Path(module.__path__[0]) for module in (course_cli, course_lib, firmware)):
        sources = (*package.rglob("*.py"), *package.rglob("*.js"), *package.rglob("*.html"))
        code = [p for p in sources if p.relative_to(package).parts[0] != "course"]
        _copy(((path, path.relative_to(package.parent)) for path in code), folder)

"""Which pages the site has, in what order, and where their links lead. The files decide it all."""

from __future__ import annotations

import json
import posixpath
import re
import shutil
import warnings
from functools import partial
from pathlib import Path
from urllib.parse import unquote

from course_cli.blanks import blanked
from course_cli.shipped import as_shipped
from course_cli.website.cells import page_of
from course_lib.files import parse_json, reading
from course_lib.grading.masters import SPARE, Notebook, lesson_of, source
from course_lib.grading.overview import lesson_files
from course_lib.refusals import InputError

WITH_ANSWERS = ("docs/demo.md", "docs/images/race.svg", "docs/instructors.md")
CAPSTONE_FIGURES = re.compile(r"(?ms)^(##[^\n]*(?i:capstone)[^\n]*\n).*?(?=^## |\Z)")
LEFT_OUT = r"\1\nThese figures would give the capstone away, so only the full course has them.\n\n"
FRONT_PAGE = "README.md"
# Code comes first, so that a link's likeness within it is passed over.
LINK = re.compile(
    r"^ *```.*?^ *```|`[^`]*`"
    r"|(?P<image>!?)\[(?P<words>(?:[^\][]|\[[^\][]*\])*)\]\((?![a-z]+:)(?P<to>[^)\s]+)\)",
    re.DOTALL | re.MULTILINE,
)
PAGE_ROW = re.compile(r"^\| \[[^\][]+\]\(([^)#]+)\) \|[^|\n]*\|\n", re.MULTILINE)
PART_OR_LESSON = re.compile(r"^\| \*\*(.+?)\*\* \|[ |]*$|^\|[^|\n]*\]\((notebooks/[^)]+)\)", re.M)
SAVED_RUN = (
    "This page shows a saved run. To run and change its cells, [install the course](/index.md)."
)
BLANK = "To answer these and have them checked, [install the course](/index.md)."


def _text(path: Path) -> str:
    with reading(path) as text:
        return text


def _lesson(path: Path) -> Notebook:
    with reading(path) as text:
        notebook = parse_json(text)
        if not isinstance(notebook.get("cells"), list) or "metadata" not in notebook:
            raise InputError("this is not a notebook. Open it in JupyterLab, and save it again.")
        if not as_shipped(notebook):
            code = [c for c in notebook["cells"] if c["cell_type"] == "code" and source(c).strip()]
            if not all(cell["execution_count"] for cell in code):
                raise InputError(
                    "it was saved with cells that have not run, so its page would lack their "
                    "results. Run all of its cells and save it, or restore the course's file."
                )
            warnings.warn(
                f"{path.name} shows your own run, and any answers that you typed.", stacklevel=1
            )
        return notebook


def _toctree(names: list[str], caption: str = "") -> str:
    options = ":hidden:\n" + f":caption: {caption}\n" * bool(caption)
    return "\n\n```{toctree}\n" + options + "".join(f"\n/{name}" for name in names) + "\n```\n"


def _navigation(readme: str, lessons: list[str], manual: list[str]) -> str:
    """The README's table names the parts. A lesson that it lacks joins the one before it."""
    part, part_of = "Lessons", {}
    for heading, lesson in PART_OR_LESSON.findall(readme):
        part = part_of[lesson] = heading or part
    part, parts = "Lessons", dict[str, list[str]]()
    for lesson in lessons:
        part = part_of.get(lesson, part)
        parts.setdefault(part, []).append(lesson)
    listed = PAGE_ROW.findall(readme) + manual
    parts["Manual"] = sorted(manual, key=listed.index)
    return "".join(_toctree(names, caption) for caption, names in parts.items() if names)


class _Sources:
    def __init__(self, root: Path, folder: Path, pages: set[str]) -> None:
        self.root, self.folder, self.pages = root, folder, pages

    def _place(self, name: str) -> Path:
        path = self.folder / ("index.md" if name == FRONT_PAGE else name)
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def write(self, name: str, content: str | Notebook) -> None:
        text = content if isinstance(content, str) else json.dumps(content)
        self._place(name).write_text(text, encoding="utf-8")

    def _is_withheld(self, name: str) -> bool:
        """It is in the course, but not for the site. A link to what is nowhere is a fault."""
        is_private = name.endswith((".md", ".ipynb")) or name.startswith(("exercises/", "."))
        is_private = is_private or name in WITH_ANSWERS or (self.root / name).is_dir()
        return is_private and name not in self.pages and (self.root / name).exists()

    def relink(self, page: str, text: str) -> str:
        """Copies in the files that the text links to, and unlinks those that are withheld."""

        def target(address: str) -> str:
            return posixpath.normpath(posixpath.join(posixpath.dirname(page), unquote(address)))

        def mended(link: re.Match[str]) -> str:
            if not link["to"]:
                return link[0]
            address, mark, anchor = link["to"].partition("#")
            name = target(address) if address else page
            if self._is_withheld(name):
                return link["words"]
            if name == FRONT_PAGE and address:
                address = "/index.md"
            elif name not in self.pages and (self.root / name).is_file():
                shutil.copyfile(self.root / name, self._place(name))
            # JupyterLab keeps a heading's capitals in its anchor.
            return f"{link['image']}[{link['words']}]({address}{mark}{anchor.lower()})"

        text = PAGE_ROW.sub(lambda row: "" if self._is_withheld(target(row[1])) else row[0], text)
        return LINK.sub(mended, text)


def write_sources(root: Path, folder: Path) -> None:
    """What Sphinx is to read: nothing that is not written here can reach the site."""
    lessons = list(lesson_files(root, "notebooks").values())  # no demo, and nobody's own copy
    # Only masters are trusted. The notebooks in exercises/ may hold somebody's answers.
    paths = sorted(root.glob("exercises/solutions/[0-9]*.ipynb"))
    masters = {f"exercises/{p.name}": p for p in paths if not SPARE.search(p.name)}
    found = [*sorted(root.glob("docs/[!.]*.md")), *root.glob("CHANGELOG.md")]
    found = [path for path in found if not SPARE.search(path.name)]
    manual = [name for p in found if (name := p.relative_to(root).as_posix()) not in WITH_ANSWERS]
    sources = _Sources(root, folder, {FRONT_PAGE, *lessons, *masters, *manual})

    readme = _text(root / FRONT_PAGE)
    navigation = _navigation(readme, lessons, manual)
    sources.write(FRONT_PAGE, sources.relink(FRONT_PAGE, readme) + navigation)
    for name in manual:
        text = _text(root / name)
        if name == "docs/figures.md":
            text = CAPSTONE_FIGURES.sub(LEFT_OUT, text)
        sources.write(name, sources.relink(name, text))
    for name in lessons:
        number = lesson_of(Path(name).name)
        its_own = [page for page, path in masters.items() if lesson_of(path.name) == number]
        notebook, relink = _lesson(root / name), partial(sources.relink, name)
        sources.write(name, page_of(notebook, relink, SAVED_RUN, _toctree(its_own)))
    for name, path in masters.items():
        sources.write(name, page_of(blanked(path), partial(sources.relink, name), BLANK))

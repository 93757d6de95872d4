"""The files, folders and zips at the top of a batch, once any wrapping has been opened."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from course_cli.grader.handins import Handin
from course_cli.grader.names import name_in, words
from course_cli.grader.platforms import READERS, Label

NAMED = "names"
WAYS_OUT = (
    "Nothing was graded. Rename or move those files, give a --roster with ids, or pass "
    f"--layout {NAMED} if each name at the top is one student."
)


@dataclass
class Entry:
    """One file, folder or zip at the top of an export."""

    above: tuple[str, ...]
    name: str
    files: list[Handin] = field(default_factory=list)
    label: Label = field(default_factory=lambda: Label(""))

    @property
    def path(self) -> str:
        return "/".join((*self.above, self.name))

    @property
    def is_folder(self) -> bool:
        return len(self.files[0].parts) > len(self.above) + 1

    @property
    def lessons(self) -> set[str]:
        return {lesson for file in self.files for lesson in file.lessons}

    def inner(self) -> list[Entry]:
        return entries_of(self.files, (*self.above, self.name)) if self.is_folder else []


def entries_of(files: Iterable[Handin], above: tuple[str, ...]) -> list[Entry]:
    found: dict[str, Entry] = {}
    for file in files:
        if name := file.parts[len(above)]:
            found.setdefault(name, Entry(above, name)).files.append(file)
    return [found[name] for name in sorted(found)]


def quoted(names: Iterable[str]) -> str:
    some = list(dict.fromkeys(names))
    return ", ".join(map(repr, some[:4])) + f" and {len(some) - 4} more" * (len(some) > 4)


def labels_of(entries: list[Entry], layout: str, known: set[str]) -> dict[str, Label]:
    return READERS[layout]({entry.name: entry.files[0] for entry in entries}, known)


def _exported(entries: list[Entry]) -> bool:
    return any(labels_of(entries, layout, set()) for layout in READERS)


def rivals_in(named: Iterable[tuple[str, set[str]]], owner: str) -> list[str]:
    """Names other than the owner's that hand in the same lesson, as different students would."""
    by_lesson: dict[str, dict[frozenset[str], str]] = defaultdict(dict)
    for name, lessons in named:
        for lesson in lessons:
            if extra := frozenset(name_in(name).words) - set(words(owner)):
                by_lesson[lesson][extra] = name
    return next((list(names.values()) for names in by_lesson.values() if len(names) > 1), [])


def _named_inside(entry: Entry) -> Iterator[tuple[str, set[str]]]:
    for inner in entry.inner():
        if set(name_in(inner.name).words) - set(words(entry.name)):
            yield inner.name, inner.lessons
        else:
            yield from _named_inside(inner)


def unwrapped(
    entries: list[Entry], is_student: Callable[[str], bool], lone_zip: bool, literal: bool
) -> Iterator[Entry]:
    """Folders and zips that hold a class, or a part of one, are opened."""
    exported = {name for layout in READERS for name in labels_of(entries, layout, set())}
    busy = {e.name: [n for n in _named_inside(e) if n[1]] for e in entries if e.lessons}
    rivals = {name: rivals_in(named, name) for name, named in busy.items()}
    # Where most folders are plainly one student's, so is a folder with two tries in it.
    folders = [entry.name for entry in entries if entry.name in busy and entry.is_folder]
    crowded = 2 * sum(bool(rivals[name]) for name in folders) >= len(folders)

    def wraps(entry: Entry) -> bool:
        name, inner, alone = name_in(entry.name).text, entry.inner(), len(busy) == 1
        if entry.name in exported or entry.name not in busy or not inner:
            return False
        if _exported(inner) and (not name or alone or len(inner) > 2):
            return True
        if not name or is_student(name):
            return bool(busy[entry.name]) and not name
        if not literal and any(is_student(name_in(text).text) for text, _ in busy[entry.name]):
            return True
        if not (found := rivals[entry.name]) or not crowded:
            return False
        if alone and (lone_zip or (len(found) > 2 and not literal)):
            return True
        if literal:
            return False
        raise ValueError(
            f"Is {entry.name!r} one student, or are {quoted(found)} inside it different "
            f"students? If they are, grade that folder itself. {WAYS_OUT}"
        )

    for entry in entries:
        yield from (
            unwrapped(entry.inner(), is_student, False, literal) if wraps(entry) else [entry]
        )

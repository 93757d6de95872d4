"""The files, folders and zips at the top of a batch, once any wrapping has been opened."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field

from course_cli.grader.handins import Handin
from course_cli.grader.names import name_in, words
from course_cli.grader.platforms import READERS, Label, Labels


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

    @property
    def bare_name(self) -> str:
        return name_in(self.name, self.lessons)

    def inner(self) -> list[Entry]:
        return entries_of(self.files, (*self.above, self.name)) if self.is_folder else []


def entries_of(files: Iterable[Handin], above: tuple[str, ...]) -> list[Entry]:
    found: dict[str, Entry] = {}
    for file in files:
        if name := file.parts[len(above)]:
            found.setdefault(name, Entry(above, name)).files.append(file)
    return [found[name] for name in sorted(found)]


def labels_of(entries: list[Entry], layout: str, known: Collection[str] = ()) -> Labels:
    return READERS[layout]({entry.name: entry.files[0] for entry in entries}, known)


def _exported(entries: list[Entry]) -> set[str]:
    return {name for layout in READERS for name in labels_of(entries, layout)}


def _named_inside(entry: Entry) -> Iterator[Entry]:
    """The exercises in a folder that bear some other name than the folder's own."""
    for inner in entry.inner():
        if not set(words(inner.bare_name)) - set(words(entry.name)):
            yield from _named_inside(inner)
        elif inner.lessons:
            yield inner


def rivals_in(entry: Entry) -> list[str]:
    """Names in a folder that hand in the same lesson, as different students would."""
    by_lesson: dict[str, dict[tuple[str, ...], str]] = defaultdict(dict)
    for inner in _named_inside(entry):
        for lesson in sorted(inner.lessons):
            by_lesson[lesson][words(inner.bare_name)] = inner.name
    return next((list(names.values()) for names in by_lesson.values() if len(names) > 1), [])


def unwrapped(
    entries: list[Entry], is_student: Callable[[str], bool], lone_zip: bool
) -> Iterator[Entry]:
    """Folders and zips that hold a class, or a part of one, are opened."""
    exported, alone = _exported(entries), sum(bool(entry.lessons) for entry in entries) == 1

    def wraps(entry: Entry) -> bool:
        if entry.name in exported or not entry.lessons:
            return False
        name, inside = entry.bare_name, {inner.bare_name for inner in _named_inside(entry)}
        if (export := _exported(entry.inner())) and (not name or alone or len(export) > 1):
            return True
        if sum(map(is_student, inside)) > 1:
            return True
        if is_student(name or entry.name):
            return False
        return bool(inside and not name) or (
            alone and len(rivals_in(entry)) > (1 if lone_zip else 2)
        )

    for entry in entries:
        yield from unwrapped(entry.inner(), is_student, False) if wraps(entry) else [entry]

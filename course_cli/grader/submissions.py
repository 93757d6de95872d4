"""The name or id that each file was handed in under. `matching` says who that is."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field, replace

from course_cli.grader.entries import Entry, entries_of, labels_of, rivals_in, unwrapped
from course_cli.grader.handins import Handin
from course_cli.grader.names import EXTENSION, quoted, whole_name, words
from course_cli.grader.platforms import BLACKBOARD, CANVAS, GRADESCOPE, READERS, Label

NAMED = "names"
LAYOUTS = (*READERS, NAMED)


@dataclass(frozen=True)
class Owner:
    """An account on a platform, or else one file or folder and the name that it bears."""

    layout: str
    name: str
    id: str = ""  # with no platform, the folder that sets it apart from a namesake's
    email: str = ""
    entry: str = ""  # with no platform, its path
    rivals: str = field(default="", compare=False)  # names inside it that may be other students'

    @property
    def key(self) -> str:
        """The same in every batch."""
        if self.entry:
            return f"{self.layout}:/{self.entry}"
        if self.layout == CANVAS:
            return f"{self.layout}:{self.id}"
        if self.layout in (BLACKBOARD, GRADESCOPE):
            return f"{self.layout}:{(self.email or self.id or self.name).casefold()}"
        # Moodle numbers participants and groups apart, so there the name is a part of the key.
        return f"{self.layout}:{' '.join(words(f'{self.name} {self.id}')) or self.name}"

    @property
    def person(self) -> tuple[str, ...]:
        """Shared by the files that bear one whole name."""
        return (self.id, *whole_name(self.name)) if self.layout == NAMED else (self.key,)

    @property
    def label(self) -> str:
        """How a question and its answer refer to this work."""
        id = self.id or self.email
        return self.entry or (self.name if id in ("", self.name) else f"{self.name} ({id})")


@dataclass
class Batch:
    owned: dict[Owner, list[Entry]] = field(default_factory=lambda: defaultdict(list))
    nobodys: list[Handin] = field(default_factory=list)


def _by_platform(
    entries: list[Entry], layout: str | None, known: Collection[str], batch: Batch
) -> list[Entry]:
    """Adds to `batch` what a platform named in this one folder, and returns the rest."""
    rest = entries
    for platform in [layout] if layout else READERS:
        labels = labels_of(rest, platform, known)
        if platform == CANVAS and not layout:
            # `robots_101_1234_ana` and `robots_101_5678_bo` are no one student's.
            ids = [labels[e.name][0].id for e in rest if e.name in labels and e.lessons]
            if len(ids) > 1 and len(set(ids)) == 1 and ids[0].casefold() not in known:
                continue
        for entry in rest:
            for label in labels.get(entry.name, ()):
                owner = Owner(platform, label.name, label.id, label.email)
                batch.owned[owner].append(replace(entry, label=label))
        rest = [entry for entry in rest if entry.name not in labels]
    if len(rest) == len(entries):
        return rest
    extras = [entry for entry in rest if not any(file.is_notebook for file in entry.files)]
    batch.nobodys += [file for entry in extras for file in entry.files]  # such as an index
    return [entry for entry in rest if entry not in extras]


def _imports(entries: Iterable[Entry], module: str) -> bool:
    pattern = re.compile(rf"^\s*(import|from)\s+{re.escape(module)}\b", re.MULTILINE)
    notebooks = (file for entry in entries for file in entry.files if file.lessons)
    return any(pattern.search(cell["source"]) for file in notebooks for cell in file.cells)


def _by_name(
    entries: list[Entry], literal: bool, is_student: Callable[[str], bool], batch: Batch
) -> None:
    def name_of(entry: Entry) -> str:
        return (not literal and entry.bare_name) or EXTENSION.sub("", entry.name)

    folders = defaultdict(set)
    for entry in entries:
        for lesson in entry.lessons:
            folders[whole_name(name_of(entry)), lesson].add(entry.above)
    twice = {name for (name, _), found in folders.items() if len(found) > 1}
    hosts: dict[tuple[str, ...], Owner] = {}
    for entry in sorted(entries, key=lambda entry: not entry.lessons):
        name = name_of(entry)
        if not entry.is_folder and not entry.files[0].is_notebook:
            starts = [words(name)[:n] for n in range(len(words(name)), 0, -1)]
            host = next((hosts[start] for start in starts if start in hosts), None)
            if host and (words(host.name) == words(name) or not is_student(name)):
                # `ana_helpers.py` is Ana's. Such a file earns no mark of its own.
                label = Label(host.name, file=entry.name[len(host.name) :].lstrip(" _-"))
                batch.owned[host].append(replace(entry, label=label))
                continue
            if not entry.bare_name or _imports(entries, EXTENSION.sub("", entry.name)):
                batch.nobodys += entry.files
                continue
        folder = "/".join(entry.above) if whole_name(name) in twice else ""
        rivals = "" if literal else quoted(rivals_in(entry))
        batch.owned[owner := Owner(NAMED, name, folder, "", entry.path, rivals)].append(entry)
        if entry.lessons:
            hosts.setdefault(words(name), owner)


def find_submissions(
    files: list[Handin],
    lone_zip: bool,
    layout: str | None,
    is_student: Callable[[str], bool],
    known_ids: Collection[str],
) -> Batch:
    """`known_ids` are in lower case."""
    batch, by_folder = Batch(), defaultdict(list)
    entries = entries_of([file for file in files if not file.is_clutter], ())
    for entry in unwrapped(entries, is_student, lone_zip):
        by_folder[entry.above].append(entry)
    rest = []
    for together in by_folder.values():
        rest += together if layout == NAMED else _by_platform(together, layout, known_ids, batch)
    if layout in READERS and not batch.owned:
        raise ValueError(f"No file is named as {layout} names them. Leave --layout out.")
    _by_name(rest, layout == NAMED, is_student, batch)
    return batch

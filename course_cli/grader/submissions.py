"""Whose each file is. The layout is decided once for a batch, and a doubt stops the grading."""

from __future__ import annotations

import itertools
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from course_cli.grader.entries import (
    NAMED,
    WAYS_OUT,
    Entry,
    entries_of,
    labels_of,
    quoted,
    rivals_in,
    unwrapped,
)
from course_cli.grader.handins import Handin
from course_cli.grader.matching import Matcher
from course_cli.grader.names import EXTENSION, may_be_one, name_in, words
from course_cli.grader.platforms import BLACKBOARD, CANVAS, READERS, Label

LAYOUTS = (*READERS, NAMED)


@dataclass(frozen=True)
class Owner:
    layout: str
    name: str
    id: str = ""

    @property
    def key(self) -> str:
        """The same in every batch."""
        if self.layout in (CANVAS, BLACKBOARD):
            return f"{self.layout}:{self.id.casefold() if self.layout == BLACKBOARD else self.id}"
        # Moodle numbers participants and groups apart, so there the name is a part of the key.
        return f"{self.layout}:{' '.join(words(f'{self.name} {self.id}')) or self.name}"


# The students of the folder's earlier batches, with each entry's name and lesson.
Earlier = dict[Owner, list[tuple[str, str]]]


@dataclass
class Batch:
    layout: str
    owned: dict[Owner, list[Entry]]
    nobodys: list[Handin]


def _by_platform(entries: list[Entry], layout: str, known: set[str]) -> dict[Owner, list[Entry]]:
    owned = defaultdict(list)
    owners: dict[str, Owner] = {}
    for above in dict.fromkeys(entry.above for entry in entries):
        together = [entry for entry in entries if entry.above == above]
        labels = labels_of(together, layout, known)
        for entry in together:
            if label := labels.get(entry.name):
                owner = Owner(layout, label.name, label.id)
                owned[owners.setdefault(owner.key, owner)].append(replace(entry, label=label))
    return owned


def _imports(entries: Iterable[Entry], module: str) -> bool:
    pattern = re.compile(rf"^\s*(import|from)\s+{re.escape(module)}\b", re.MULTILINE)
    notebooks = (file for entry in entries for file in entry.files if file.lessons)
    return any(pattern.search(cell["source"]) for file in notebooks for cell in file.cells)


def _number_is_an_id(stem: str, name: str, matcher: Matcher | None) -> bool:
    """In `li_2`, the number may say which Li on the roster this is."""
    return bool(matcher and len(matcher.candidates(NAMED, name)) > 1 and name_in(stem).number)


def _by_name(entries: list[Entry], literal: bool, matcher: Matcher | None) -> Batch:
    batch = Batch(NAMED, defaultdict(list), [])
    owners: dict[tuple[str, ...], Owner] = {}
    for entry in sorted(entries, key=lambda entry: not entry.lessons):
        stem, found = EXTENSION.sub("", entry.name), name_in(entry.name)
        loose = not entry.is_folder and not entry.files[0].is_notebook
        text = found.text or (stem if entry.lessons or not loose else "")
        if text and (literal or _number_is_an_id(stem, text, matcher)):
            text = stem
        if loose and words(text) not in owners:  # `ana_helpers.py` is Ana's
            hosts = [o for key, o in owners.items() if key == words(text)[: len(key)]]
            if hosts := [host for host in hosts if any(e.lessons for e in batch.owned[host])]:
                host = max(hosts, key=lambda owner: len(owner.name))
                label = Label(host.name, file=entry.name[len(host.name) :].lstrip(" _-"))
                batch.owned[host].append(replace(entry, label=label))
                continue
            text = "" if _imports(entries, stem) else text
        if text:
            owner = owners.setdefault(words(text) or (text,), Owner(NAMED, text))
            batch.owned[owner].append(entry)
        else:
            batch.nobodys += entry.files
    return batch


def _doubts(batch: Batch, earlier: Earlier, matcher: Matcher | None) -> Iterator[str]:
    before = {owner.key: handed_in for owner, handed_in in earlier.items()}
    named = [owner for owner in batch.owned if owner.layout == NAMED]
    for owner in named:
        if matcher and matcher.candidates(NAMED, owner.name):
            continue
        entries = batch.owned[owner]
        for a, b in itertools.combinations(entries, 2):
            apart = name_in(a.name).number != name_in(b.name).number or a.above != b.above
            if apart and a.lessons & b.lessons:
                yield f"Are {a.path!r} and {b.path!r} one student or two?"
        for entry, (name, lesson) in itertools.product(entries, before.get(owner.key, [])):
            if lesson in entry.lessons and name_in(entry.name).number != name_in(name).number:
                yield f"Are {entry.name!r} and the earlier {name!r} one student or two?"
        # An instructor names the folders, but students name their files, and not always alike.
        typed = any(not e.is_folder or e.name.lower().endswith(".zip") for e in entries)
        for other in [*named * typed, *earlier] if owner.key not in before else ():
            if other.key != owner.key and may_be_one(owner.name, other.name):
                yield f"Are {owner.name!r} and {other.name!r} one student or two?"
    if batch.layout == CANVAS and len(batch.owned) == 1:
        ((owner, entries),) = batch.owned.items()
        listed = matcher and matcher.candidates(CANVAS, owner.name, owner.id)
        rivals = rivals_in(((e.label.file, e.lessons) for e in entries), owner.name)
        if rivals and not listed and owner.key not in before:
            yield f"Are {quoted(rivals)} all by {owner.name!r}? If so, pass --layout {CANVAS}."


def find_submissions(
    files: list[Handin],
    lone_zip: bool,
    layout: str | None,
    matcher: Matcher | None,
    earlier: Earlier,
) -> Batch:
    names = {words(owner.name) for owner in earlier}

    def is_student(name: str) -> bool:
        return words(name) in names or bool(matcher and matcher.candidates(NAMED, name))

    entries = entries_of([file for file in files if not file.is_clutter], ())
    entries = list(unwrapped(entries, is_student, lone_zip, layout == NAMED))
    ids = [id for person in matcher.roster.people for id in person.ids] if matcher else []
    known = {id.casefold() for id in [*ids, *(owner.id for owner in earlier)]}
    readings = {p: _by_platform(entries, p, known) for p in READERS if layout in (None, p)}
    chosen = max(readings, key=lambda p: sum(map(len, readings[p].values())), default=NAMED)
    owned = readings.get(chosen, {})
    if layout in READERS and not owned:
        raise ValueError(f"No file is named as {layout} names them. Leave --layout out.")
    taken = {(entry.above, entry.name) for found in owned.values() for entry in found}
    rest = [entry for entry in entries if (entry.above, entry.name) not in taken]
    if not owned:
        batch = _by_name(rest, layout == NAMED, matcher)
    else:
        odd = [entry for entry in rest if any(file.is_notebook for file in entry.files)]
        if odd and not matcher:
            raise ValueError(
                f"Some files are named as {chosen.title()} names them, but not "
                f"{quoted(entry.name for entry in odd)}. Whose are they? {WAYS_OUT}"
            )
        unnamed = [file for entry in rest if entry not in odd for file in entry.files]
        batch = Batch(chosen, {**owned, **_by_name(odd, False, matcher).owned}, unnamed)
    if layout is None and (doubts := list(dict.fromkeys(_doubts(batch, earlier, matcher)))):
        raise ValueError("\n".join([*doubts[:10], WAYS_OUT]))
    return batch

"""Which person on the roster a submission belongs to."""

from __future__ import annotations

from collections import Counter, defaultdict

from course_cli.grader.names import plain_words
from course_cli.grader.platforms import BLACKBOARD, CANVAS, MOODLE
from course_cli.grader.roster import WORKSHEET, Person, Roster

EXPORTS_OF = {CANVAS: CANVAS, WORKSHEET: MOODLE, BLACKBOARD: BLACKBOARD}


class Matcher:
    def __init__(self, roster: Roster) -> None:
        self.roster = roster
        self._names = {person: plain_words(person.name) for person in roster.people}
        self._counts = {person: Counter(name) for person, name in self._names.items()}
        self._by_id: dict[tuple[str, ...], set[Person]] = defaultdict(set)
        for person in roster.people:
            for id in person.ids:
                self._by_id[plain_words(id)].add(person)

    def _named(self, words: tuple[str, ...]) -> set[Person]:
        """Those whose whole name this is, in any order, or run together as Canvas does it."""
        joined = "".join(words)
        return {
            person
            for person, name in self._names.items()
            if sorted(name) == sorted(words)
            or (len(words) == 1 and any("".join(name[n:] + name[:n]) == joined for n in range(9)))
        }

    def candidates(self, layout: str, name: str, id: str = "") -> list[Person]:
        """One is a match, and several are a doubt. The surest kind of evidence decides."""
        words = plain_words(name)
        if EXPORTS_OF.get(self.roster.kind) == layout:
            found = {p for p in self.roster.people if p.platform_id.casefold() == id.casefold()}
            if layout == MOODLE and len(words) > 1:  # a group's number is no participant's
                found = {p for p in found if set(self._names[p]) <= {*words, id}}
            elif layout == MOODLE:
                found = {p for p in found if set(words) <= set(self._names[p])}
        elif layout == BLACKBOARD:
            found = self._by_id.get(words) or self._named(words)
        elif layout in (CANVAS, MOODLE):
            found = self._named(words)
            found = found & self._by_id.get((id,), set()) or found
        else:
            found = self._by_file_name(words)
        return sorted(found, key=lambda person: person.row)

    def _by_file_name(self, words: tuple[str, ...]) -> set[Person]:
        def with_id(run: tuple[str, ...]) -> set[Person]:
            # The `ana` of ana@example.org says no more than a first name does.
            return {p for p in self._by_id.get(run, ()) if not set(run) <= set(self._names[p])}

        if exact := with_id(words) | self._named(words):
            return exact
        runs = (words[a:b] for b in range(len(words) + 1) for a in range(b))
        by_id = {p for run in runs if len("".join(run)) > 2 for p in with_id(run)}
        given, names = Counter(words), self._counts
        whole = {p for p, name in names.items() if name and name <= given}
        partly = {p for p, name in names.items() if words and given <= name}
        agreeing = {p for p in by_id if names[p] & given}
        return agreeing or by_id | whole | partly

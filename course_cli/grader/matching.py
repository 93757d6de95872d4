"""Who a name or an id stands for. Every word must fit: a part of a name is no match."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

from course_cli.grader.names import EXTENSION, plain_words, spellings, whole_name
from course_cli.grader.platforms import BLACKBOARD, CANVAS, GRADESCOPE, MOODLE
from course_cli.grader.roster import EMAILS, WORKSHEET, Person
from course_cli.grader.submissions import NAMED, Owner

# The roster's columns that hold the same ids as a platform's files. Moodle's worksheet aside,
# the numbers in Moodle's and Brightspace's file names are on no roster.
SAME_IDS = {CANVAS: {"id"}, BLACKBOARD: {"username"}, GRADESCOPE: {"sid", *EMAILS}}


def _in_order(people: Iterable[Person]) -> list[Person]:
    return sorted(set(people), key=lambda person: person.row)


class Matcher:
    def __init__(
        self, people: list[Person], kind: str = "", headings: Collection[str] = ()
    ) -> None:
        self.people, self._kind, self._headings = people, kind, set(headings)
        self._by_name: dict[tuple[str, ...], set[Person]] = defaultdict(set)
        self._by_id: dict[tuple[str, ...], set[Person]] = defaultdict(set)
        for person in people:
            for name in spellings(person.name):
                self._by_name[name].add(person)
            for id in person.ids:
                self._by_id[plain_words(id)].add(person)

    def named(self, text: str) -> list[Person]:
        """By a whole name, or by an id that has nothing beside it but that person's own name."""
        given, found = plain_words(text), set(self._by_name.get(whole_name(text), ()))
        for start, end in ((a, b) for b in range(len(given) + 1) for a in range(b)):
            rest = given[:start] + given[end:]
            for person in self._by_id.get(given[start:end], ()):
                own = Counter(plain_words(" ".join([person.name, *person.ids])))
                if Counter(rest) <= own or person in self._by_name.get(rest, ()):
                    found.add(person)
        return _in_order(found)

    def members(self, group: str) -> list[Person]:
        """Moodle drops some punctuation from a group's name, so that is not compared."""
        name = "".join(plain_words(group))
        found = [p for p in self.people if p.group and "".join(plain_words(p.group)) == name]
        return found if len({person.group.casefold() for person in found}) == 1 else []

    def candidates(self, owner: Owner) -> list[Person]:
        """One is a match. None or several are a question for the instructor."""
        if owner.layout == NAMED:  # as it is written too, since a surname may be New or Work
            written = EXTENSION.sub("", owner.entry.rpartition("/")[2])
            return _in_order(self.named(owner.name) + self.named(written))
        if (owner.layout, self._kind) == (MOODLE, WORKSHEET):
            # Groups and other assignments use the same numbers, so the name must agree too.
            given = set(plain_words(owner.name))
            same = [p for p in self.people if p.platform_id == owner.id]
            return [p for p in same if given <= (own := set(plain_words(p.name))) or own <= given]
        if owner.layout not in SAME_IDS:
            return self.named(owner.name)
        if owner.layout == self._kind != GRADESCOPE:
            return [p for p in self.people if p.platform_id.casefold() == owner.id.casefold()]
        ids = {owner.id.casefold(), owner.email.casefold()} - {""}
        alike = (p for id in ids for p in self._by_id.get(plain_words(id), ()))
        by_id = _in_order(p for p in alike if ids & {id.casefold() for id in p.ids})
        by_name = _in_order(self._by_name.get(whole_name(owner.name), ()))
        if owner.layout == CANVAS:  # a list's own numbers may equal Canvas's by chance
            by_id = [person for person in by_id if person in by_name]
        return by_id if by_id or SAME_IDS[owner.layout] & self._headings else by_name

    def resembling(self, text: str) -> list[Person]:
        """Those who share the most words with it. This only words a question."""
        given = set(plain_words(text))
        shared = {p: len(given & set(plain_words(" ".join([p.name, *p.ids])))) for p in self.people}
        most = max(shared.values(), default=0)
        return self.named(text) or [person for person, n in shared.items() if n == most > 0]

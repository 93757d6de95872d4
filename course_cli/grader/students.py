"""One row for each student, with their files. Work that fits no one student is asked about."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from course_cli.grader.decisions import NOBODY, Decision, Question
from course_cli.grader.matching import Matcher
from course_cli.grader.names import plain_words, quoted
from course_cli.grader.record import File, Record
from course_cli.grader.roster import WORKSHEET, Person, Roster
from course_cli.grader.submissions import NAMED, Owner
from course_lib.grading.exercise import NOT_ATTEMPTED, Exercise, Verdict

MISSING = Verdict(NOT_ATTEMPTED, 0.0, ("No notebook for this lesson counts.",))
SET_ASIDE = "Set aside: it is not known whose work this is."
NOBODYS = "Set aside by the instructor."


@dataclass(eq=False)
class Student:
    name: str
    person: Person | None = None  # None for work that is set aside
    owners: list[Owner] = field(default_factory=list)
    files: list[File] = field(default_factory=list)
    groups: set[str] = field(default_factory=set)
    decisions: list[Decision] = field(default_factory=list)
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    counted: list[File] = field(default_factory=list)  # an attempt for each lesson
    notes: list[str] = field(default_factory=list)
    unfinished: bool = False  # an attempt has not been run, so the total may be too low

    def verdict(self, exercise: Exercise) -> Verdict:
        return self.verdicts.get(exercise.id, MISSING)

    def comments(self, exercise: str = "") -> list[str]:
        return [d.comment for d in self.decisions if d.comment and d.exercise == exercise]

    @property
    def corrected(self) -> dict[str, float]:
        """The points that the instructor set, by exercise. The total's key is empty."""
        return {d.exercise: d.points for d in self.decisions if d.points is not None}

    @property
    def total(self) -> float:
        return self.corrected.get("", round(sum(v.points for v in self.verdicts.values()), 2))

    @property
    def has_mark(self) -> bool:
        return bool(self.verdicts or self.corrected or any(file.result for file in self.files))

    @property
    def ids(self) -> list[str]:
        """Everything that the platform, the roster or a file calls this student."""
        found = [self.name, *(owner.name for owner in self.owners)]
        found += [owner.id for owner in self.owners if owner.layout != NAMED]
        return list(
            dict.fromkeys(filter(None, [*found, *(self.person.ids if self.person else ())]))
        )


def matcher_of(roster: Roster) -> Matcher:
    return Matcher(roster.people, roster.kind, roster.sheet.headings)


def _answers(owners: list[Owner], decisions: list[Decision]) -> dict[Owner, list[Decision]]:
    """What the instructor said of each owner's work: by its label, or else by the name on it."""
    said = defaultdict(list)
    for decision in (decision for decision in decisions if decision.work):
        said[decision.work.casefold()].append(decision)
    known = {text.casefold() for owner in owners for text in (owner.label, owner.name)}
    for work in said.keys() - known:
        decision = said[work][0]
        raise decision.fault(
            f"no work is called {decision.work!r}. Copy it from the work column of files.csv."
        )
    answers = {o: said.get(o.label.casefold()) or said.get(o.name.casefold()) for o in owners}
    return {owner: answer for owner, answer in answers.items() if answer}


def _own_roster(
    owners: list[Owner], decisions: list[Decision]
) -> tuple[Matcher, dict[Owner, Person]]:
    """With no roster, each account is a student. So is each other name, on a file or a decision."""
    people: dict[tuple[str, ...], Person] = {}

    def person(owner: Owner) -> Person:
        ids = tuple(filter(None, (owner.id, owner.email)))
        return people.setdefault(owner.person, Person(len(people), owner.name, ids))

    whose = {owner: person(owner) for owner in owners if owner.layout != NAMED}
    accounts = Matcher(list(people.values()))
    for owner in (owner for owner in owners if owner.layout == NAMED):
        found = [] if owner.id else accounts.named(owner.name)
        whose[owner] = found[0] if len(found) == 1 else person(owner)
    so_far = Matcher(list(people.values()))
    for decision in (d for d in decisions if d.work or d.group):
        if decision.student.casefold() != NOBODY and not so_far.named(decision.student):
            person(Owner(NAMED, decision.student))
    return Matcher(list(people.values())), whose


def _meant(decision: Decision, matcher: Matcher) -> Person:
    found = matcher.named(decision.student)
    if len(found) == 1:
        return found[0]
    like = quoted(person.label for person in found or matcher.resembling(decision.student))
    raise decision.fault(
        f"{decision.student!r} is {'more than one' if found else 'no'} student of this class. "
        f"Write a whole name or an id{f', such as {like}' * bool(like)}."
    )


def _question(owner: Owner, matcher: Matcher) -> str:
    if owner.rivals:
        return (
            f"Is this one student's? It holds {owner.rivals}. If those are different students, "
            f"answer {NOBODY}, and grade that folder itself."
        )
    like = quoted(person.label for person in matcher.resembling(owner.name))
    return f"Whose is it? {f'It resembles {like}.' if like else 'Nobody on the roster is like it.'}"


def _match(
    owners: list[Owner], matcher: Matcher, whose: dict[Owner, list[Person]], record: Record
) -> dict[Owner, str]:
    """Adds to `whose` the owners that the roster leaves in no doubt. Returns the questions."""
    by_key = {person.key: person for person in matcher.people}
    fresh, questions = {}, {}
    for owner in owners:
        found, team = matcher.candidates(owner), matcher.members(owner.name)
        if before := by_key.get(record.matched.get(owner.key, "")):
            whose[owner] = [before]  # a namesake who joins later takes nothing away
            if before not in found:
                questions[owner] = f"It has counted for {before.label!r} so far. Is that right?"
        elif team and not found and not owner.rivals:
            fresh[owner] = team
        elif len(found) == 1 and not team:
            fresh[owner] = found
        else:
            questions[owner] = _question(owner, matcher)
    # Two accounts on one platform are two people, or two groups.
    claims = Counter((owner.layout, *people) for owner, people in (whose | fresh).items())
    for owner, people in fresh.items():
        if owner.layout != NAMED and claims[owner.layout, *people] > 1:
            questions[owner] = f"Whose is it? Another account also fits {people[0].label!r}."
            continue
        whose[owner] = people
        if not matcher.members(owner.name):
            record.matched[owner.key] = people[0].key
    return questions


def _tell_apart(students: list[Student]) -> None:
    counts = Counter(student.name.casefold() for student in students)
    for student in students:
        if counts[student.name.casefold()] > 1:
            student.name = student.person.label if student.person else f"{student.name} (set aside)"


def students_of(
    record: Record, roster: Roster | None, decisions: list[Decision]
) -> tuple[list[Student], list[Question]]:
    """With their files, and as yet no marks. Everyone on the roster is included."""
    owners = list(record.owners.values())
    answers = _answers(owners, decisions)
    teams = {plain_words(decision.group) for decision in decisions if decision.group}
    rest = [o for o in owners if o not in answers and plain_words(o.name) not in teams]
    matcher, own = (matcher_of(roster), {}) if roster else _own_roster(rest, decisions)
    groups: dict[tuple[str, ...], list[Person]] = defaultdict(list)
    for decision in (decision for decision in decisions if decision.group):
        groups[plain_words(decision.group)].append(_meant(decision, matcher))

    def meant(decision: Decision) -> list[Person]:
        if decision.student.casefold() == NOBODY:
            return []
        team = groups.get(plain_words(decision.student)) or matcher.members(decision.student)
        return team or [_meant(decision, matcher)]

    whose = {o: groups[plain_words(o.name)] for o in owners if plain_words(o.name) in groups}
    whose |= {owner: [p for d in said for p in meant(d)] for owner, said in answers.items()}
    whose |= {owner: [person] for owner, person in own.items()}
    questions = {owner: _question(owner, matcher) for owner in own if owner.rivals}
    if roster:
        questions = _match(rest, matcher, whose, record)

    rows = {person: Student(person.name, person) for person in matcher.people}
    aside = []
    for owner in owners:
        people = whose.get(owner, [])
        mates = [mate for team in groups.values() if set(team) & set(people) for mate in team]
        for person in dict.fromkeys(people + mates):
            rows[person].owners.append(owner)
            rows[person].notes += [f"It is not certain whose {owner.label} is."] * (
                owner in questions
            )
        if not people:
            note = SET_ASIDE if owner in questions else NOBODYS
            aside.append(Student(owner.label, owners=[owner], notes=[note]))
    titles = {plain_words(decision.group): decision.group for decision in decisions}
    for name, team in groups.items():
        for person in team:
            rows[person].groups.add(titles[name])
    if roster and roster.kind == WORKSHEET:  # only there is a Group surely one that works together
        for person in (person for person in roster.people if person.group):
            rows[person].groups.add(person.group)
    for decision in (d for d in decisions if d.points is not None or d.comment):
        for student in (rows[person] for person in meant(decision)):
            if decision.points is not None and decision.exercise in student.corrected:
                raise decision.fault(f"a row above already sets this mark of {student.name!r}.")
            student.decisions.append(decision)

    students, files = [*rows.values(), *aside], defaultdict(list)
    for file in record.files:
        files[file.owner].append(file)
    for student in students:
        student.files = [file for owner in student.owners for file in files[owner.key]]
    _tell_apart(students)
    asked = sorted(Question(owner.label, text) for owner, text in questions.items())
    return sorted(students, key=lambda student: student.name), asked

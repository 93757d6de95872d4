"""How each platform names the files that it exports. docs/grading.md gives the sources."""

from __future__ import annotations

import contextlib
import itertools
import re
from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import datetime

import yaml

from course_cli.grader.handins import Handin
from course_lib.files import decode

CANVAS, MOODLE, BLACKBOARD = "canvas", "moodle", "blackboard"
BRIGHTSPACE, GRADESCOPE = "brightspace", "gradescope"
ANONYMOUS = "anon_"
METADATA = "submission_metadata.yml"
_CANVAS = re.compile(
    r"(?:(?P<early>late_)?anon_(?P<anonymous>[a-z0-9]{5})"
    r"|(?P<name>(?-i:[^\sA-Z.-])+?)_(?P<late>late_)?(?P<id>[1-9]\d+))"
    r"_(?:(?P<upload>\d{3,})_(?P<file>.+)|(?:text|link)\.html)",
    re.IGNORECASE,
)
# Moodle's default group has no number.
_MOODLE = re.compile(r"(.+?)(?:_(\d+))?_assignsubmission_[a-z]+_?(.*)", re.IGNORECASE)
_BLACKBOARD = re.compile(r"(.+_.+?)_attempt_(\d{4}(?:-\d\d){2,5})(?:_(.+)|\.txt)", re.IGNORECASE)
_BRIGHTSPACE = re.compile(r"(\d+)-\d+ - (.+?) - ((?:(?! - ).)*\b20\d\d\b.*?)(?: - (.+))?")


@dataclass(frozen=True)
class Label:
    """What the name of one exported file or folder says."""

    name: str
    id: str = ""
    file: str = ""  # the name that the student gave it
    late: bool = False
    time: str = ""  # as 2026-01-05-09-00-00, in the platform's time zone
    upload: int = 0  # Canvas and Gradescope number uploads in order
    email: str = ""


Entries = dict[str, Handin]
Labels = dict[str, list[Label]]  # a group's work may bear a label for each member
Reader = Callable[[Entries, Collection[str]], Labels]  # the second argument is the known ids


def _canvas(entries: Entries, known: Collection[str]) -> Labels:
    labels = {}
    for entry in entries:
        if found := _CANVAS.fullmatch(entry):
            id = found["id"] or ANONYMOUS + found["anonymous"]
            late, upload = bool(found["late"] or found["early"]), int(found["upload"] or 0)
            labels[entry] = Label(found["name"] or id, id, found["file"] or "", late, "", upload)
    people = {(label.name, label.id) for label in labels.values()}
    # `cs101_2026_1234_ana` has the same shape. Canvas gives an id one name, and an upload one id.
    uploads = {(label.upload, label.id) for label in labels.values() if label.upload}
    dated = all(re.fullmatch(r"20\d\d", id) and re.search(r"\d", name) for name, id in people)
    consistent = len(people) == len({id for _, id in people}) and len(uploads) == len(dict(uploads))
    return {entry: [label] for entry, label in labels.items() if consistent and not dated}


def _moodle(entries: Entries, known: Collection[str]) -> Labels:
    found = {entry: match for entry in entries if (match := _MOODLE.fullmatch(entry))}
    return {entry: [Label(match[1], match[2] or "", match[3])] for entry, match in found.items()}


def _receipts_username(receipt: Handin) -> str:
    with contextlib.suppress(ValueError):
        if found := re.match(r"[^:\n]+: .*\((\S+)\)\s*\n", decode(receipt.read())):
            return found[1]
    return ""


def _title_length(heads: list[list[str]], known: Collection[str]) -> int:
    """How many words of `Week 1_a_silva` are the assignment's: both halves may hold a `_`."""
    columns = zip(*(head[:-1] for head in heads), strict=False)
    shared = len(list(itertools.takewhile(lambda words: len(set(words)) == 1, columns)))
    lengths = range(1, shared + 1)
    hits = {n: sum("_".join(head[n:]).casefold() in known for head in heads) for n in lengths}
    if any(hits.values()):
        return max(hits, key=lambda n: hits[n])
    if len(heads) >= 5:
        return shared
    # Usernames are in lower case, so a shared word of that kind may be a part of them.
    return max(n for n in lengths if n == 1 or not re.fullmatch("[a-z]+", heads[0][n - 1]))


def _blackboard(entries: Entries, known: Collection[str]) -> Labels:
    found = {entry: match for entry in entries if (match := _BLACKBOARD.fullmatch(entry))}
    stated = {m[1]: _receipts_username(entries[e]) for e, m in found.items() if not m[3]}
    stated = {head: user for head, user in stated.items() if user and head.endswith("_" + user)}
    assignments = defaultdict(list)
    for head in dict.fromkeys(match[1] for match in found.values()):
        assignments[head.split("_")[0]].append(head.split("_"))
    usernames = {*known, *(user.casefold() for user in stated.values())}
    lengths = {first: _title_length(heads, usernames) for first, heads in assignments.items()}
    labels = {}
    for entry, match in found.items():
        head = match[1].split("_")
        user = stated.get(match[1]) or "_".join(head[lengths[head[0]] :])
        labels[entry] = [Label(user, user, match[3] or "", time=match[2])]
    return labels


def _brightspace(entries: Entries, known: Collection[str]) -> Labels:
    labels = {}
    for entry in entries:
        if found := _BRIGHTSPACE.fullmatch(entry):
            # Unpadded, "115 AM" would be read as 11:05.
            padded, time = re.sub(r"\s(\d{3}\s[AP]M)", r" 0\1", found[3].replace(":", "")), ""
            with contextlib.suppress(ValueError):  # in another language, the time stays unknown
                time = f"{datetime.strptime(padded, '%b %d, %Y %I%M %p'):%Y-%m-%d-%H-%M-%S}"
            labels[entry] = [Label(found[2], found[1], found[4] or "", time=time)]
    return labels


def _gradescope(entries: Entries, known: Collection[str]) -> Labels:
    if METADATA not in entries or not any(re.fullmatch(r"submission_\d+", e) for e in entries):
        return {}
    labels = defaultdict(list)
    try:
        # This loader makes only text, lists and dicts, so an id keeps its leading zeros.
        listed = yaml.load(decode(entries[METADATA].read()), yaml.BaseLoader)
        for entry in entries.keys() & listed.keys():
            upload = int(re.sub(r"\D", "", entry) or 0)
            for who in listed[entry][":submitters"]:
                name, id, email = (who.get(key, "").strip() for key in (":name", ":sid", ":email"))
                labels[entry].append(Label(name or email, id, upload=upload, email=email))
    except (yaml.YAMLError, ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise ValueError(
            f"{entries[METADATA].path} is damaged, and only it says whose Gradescope's folders "
            "are. Export the submissions again."
        ) from None
    return dict(labels)


READERS: dict[str, Reader] = {
    GRADESCOPE: _gradescope,
    MOODLE: _moodle,
    BLACKBOARD: _blackboard,
    BRIGHTSPACE: _brightspace,
    CANVAS: _canvas,
}

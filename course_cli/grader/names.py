"""Comparing names, and taking the words that name nobody out of a file's name."""

from __future__ import annotations

import functools
import re
import unicodedata
from collections.abc import Iterable

from course_lib.grading import masters

EXTENSION = re.compile(
    r"(\.(ipynb|txt|json|zip|py|pdf|html?|docx?|odt|md|csv|tsv|xlsx?|png|jpe?g|rar|7z|tar|gz|npy))+$",
    re.IGNORECASE,
)
# These name a piece of work, a version of it, or a heap of it, with or without a number.
WORK = (
    "assignments?|attempt|backup|batch|class|copy|course|downloads?|draft|ex|exercises?|export"
    "|final|fixed|gradebook|grades|homeworks?|hw|inbox|index|lab|late|lessons?|new|notebooks?"
    "|old|project|readme|resubmission|revised|roster|section|sim2real|solutions?|students"
    "|submissions?|untitled|updated|version|week|work|v(?=\\d)"
)
NUMBERED_PEOPLE = {"student", "group", "team", "pair", "user", "participant", "candidate", "id"}
EDGE, END = r"(?<![^\W_])", r"(?![^\W_])"
STROKES = str.maketrans("øłđı", "oldi")  # Unicode does not count these as accents


@functools.cache
def words(text: str) -> tuple[str, ...]:
    """Only spaces and punctuation divide words, so a script's combining marks stay in theirs."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    return tuple("".join(" " if unicodedata.category(c)[0] in "PZC" else c for c in folded).split())


@functools.cache
def plain_words(text: str) -> tuple[str, ...]:
    """Without accents, which people leave out of file names."""
    bare = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", text))
    return words(bare.casefold().translate(STROKES))


def whole_name(text: str) -> tuple[str, ...]:
    """The same for one name in any case and order, with or without its accents."""
    return tuple(sorted(plain_words(text))) or (text,)


def spellings(name: str) -> set[tuple[str, ...]]:
    """The `whole_name` of a name as it is, and run together as Canvas does it."""
    parts = plain_words(name)
    return {whole_name(name), *(("".join(parts[n:] + parts[:n]),) for n in range(len(parts)))}


def quoted(names: Iterable[str]) -> str:
    some = list(dict.fromkeys(names))
    return ", ".join(map(repr, some[:4])) + f" and {len(some) - 4} more" * (len(some) > 4)


@functools.cache
def _noise() -> re.Pattern[str]:
    stems = sorted((path.stem.split("_") for path in masters.master_paths()), key=len, reverse=True)
    titles = "|".join("[ _-]?".join(map(re.escape, stem)) for stem in stems)
    copy = r"(?: ?\(\d+\)|-\d$)?"
    work = rf"{EDGE}(?:my[ _-]?)?(?:{WORK})(?:[ _-]?\d\d?[a-c]?)?{END}"
    return re.compile(rf"(?:{titles}){copy}|{work}|{EDGE}\d{{4}}-\d\d-\d\d{END}", re.IGNORECASE)


def name_in(file_name: str, lessons: Iterable[str] = ()) -> str:
    """`ana_silva_hw1_v2.ipynb` gives `ana_silva`, and `Week 1` gives nothing.

    A number stays in the name, unless it is that of one of the `lessons` that the file holds.
    """
    text = _noise().sub("", EXTENSION.sub("", file_name))
    if not NUMBERED_PEOPLE & set(words(text)):
        for lesson in lessons:
            text = re.sub(f"{EDGE}{lesson}{END}", "", text)
    text = re.sub(r"([ _.,-])[ _.,-]+(?<!, )", r"\1", text.replace("()", "")).strip(" _-.,")
    return "" if re.fullmatch(r"\d{0,2}", "".join(words(text))) else text

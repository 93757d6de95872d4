"""What is left of a file's name once the words that name nobody are taken out."""

from __future__ import annotations

import functools
import re
import unicodedata
from typing import NamedTuple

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
SHORT_NUMBER = r"(?:(?<![^\s_.,-])\d\d?[a-c]?|\(\d\d?\))(?![^\s_.,-])"


class Name(NamedTuple):
    text: str  # as it was typed
    number: str  # a short number beside it, which may count lessons, attempts or namesakes

    @property
    def words(self) -> tuple[str, ...]:
        return words(self.text)


@functools.cache
def words(text: str) -> tuple[str, ...]:
    """Only spaces and punctuation divide words, so a script's combining marks stay in theirs."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    return tuple("".join(" " if unicodedata.category(c)[0] in "PZC" else c for c in folded).split())


@functools.cache
def plain_words(text: str) -> tuple[str, ...]:
    """Without accents, which people leave out of file names."""
    return words(re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", text)))


@functools.cache
def _noise() -> re.Pattern[str]:
    stems = sorted((path.stem.split("_") for path in masters.master_paths()), key=len, reverse=True)
    titles = "|".join("[ _-]?".join(map(re.escape, stem)) for stem in stems)
    copy = r"(?: ?\(\d+\)|-\d$)?"
    work = rf"{EDGE}(?:my[ _-]?)?(?:{WORK})(?:[ _-]?\d\d?[a-c]?)?{END}"
    return re.compile(rf"(?:{titles}){copy}|{work}|{EDGE}\d{{4}}-\d\d-\d\d{END}", re.IGNORECASE)


@functools.cache
def name_in(file_name: str) -> Name:
    """`ana_silva_hw1_v2.ipynb` is Ana's, and `Week 1` is nobody's: its text is empty."""

    def tidy(text: str) -> str:
        return re.sub(r"([ _.,-])[ _.,-]+(?<!, )", r"\1", text.replace("()", "")).strip(" _-.,")

    text = tidy(_noise().sub("", EXTENSION.sub("", file_name)))
    rest = tidy(re.sub(SHORT_NUMBER, "", text))
    if words(rest) and set(words(rest)) <= NUMBERED_PEOPLE:
        return Name(text, "")
    number = " ".join(words(" ".join(re.findall(SHORT_NUMBER, text))))
    return Name(rest if words(rest) else "", number)


def may_be_one(first: str, second: str) -> bool:
    """Could these be one person, named in more or fewer words, or in another order?"""
    a, b = plain_words(first), plain_words(second)
    joined = {"".join(a), "".join(reversed(a))} & {"".join(b), "".join(reversed(b))}
    return bool(a and b) and (bool(joined) or set(a) <= set(b) or set(b) <= set(a))

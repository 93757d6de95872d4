"""Checks and hints for learners, and what an exercise's author writes them with."""

from course_lib.grading.cases import seeded, shared, varied
from course_lib.grading.checking import check, hint, passed, solution
from course_lib.grading.crossing import inside, offered, repeated
from course_lib.grading.exercise import Exercise, plain, remark, require
from course_lib.grading.overview import my_progress
from course_lib.grading.turns import whose, your_turn

__all__ = [
    "Exercise",
    "check",
    "hint",
    "inside",
    "my_progress",
    "offered",
    "passed",
    "plain",
    "remark",
    "repeated",
    "require",
    "seeded",
    "shared",
    "solution",
    "varied",
    "whose",
    "your_turn",
]

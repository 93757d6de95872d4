"""One source, run two ways: compiled by Numba, or as plain Python with a learner's functions.

A *kernel* is an ordinary function over ordinary objects. Nothing outside this package uses Numba.
"""

from course_lib.engine.kernel import Kernel, machine_code, translated_code, uncompiled
from course_lib.engine.linking import Function, Swaps, link
from course_lib.engine.records import from_columns, pack, unpack
from course_lib.engine.sources import note_firmware_edits
from course_lib.engine.threads import cores, in_parallel
from course_lib.engine.translation import Translation, Untranslatable

__all__ = [
    "Function",
    "Kernel",
    "Swaps",
    "Translation",
    "Untranslatable",
    "cores",
    "from_columns",
    "in_parallel",
    "link",
    "machine_code",
    "note_firmware_edits",
    "pack",
    "translated_code",
    "uncompiled",
    "unpack",
]

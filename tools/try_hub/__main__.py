"""Sets up the JupyterHub of docs/instructors.md on loopback, and lets two students use it.

sudo python -m tools.try_hub STUDENT_COPY HUB [--installed] [--lessons 00 09]

It makes the system users sim2real-trial-a and sim2real-trial-b, and removes them again. HUB is a
new folder that they can reach, and it is kept. It needs Linux, git, micromamba and Chromium.
"""

from __future__ import annotations

import argparse
import contextlib
import os
import signal
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.browser.lab import QUIET, chromium
from tools.try_hub import hosting, trials, usage
from tools.try_hub.student import Student

NAMES = ("sim2real-trial-a", "sim2real-trial-b")


def try_hub(course: Path, hub: Path, lessons: list[str]) -> list[str]:
    """Returns the claims that did not hold."""
    failed = []
    with contextlib.ExitStack() as stack:
        passwords = {name: stack.enter_context(hosting.account(hub, name)) for name in NAMES}
        repository = stack.enter_context(hosting.git_server(course))
        url, server = stack.enter_context(hosting.running(hub))
        playwright = stack.enter_context(sync_playwright())
        browser = playwright.chromium.launch(executable_path=chromium(), args=QUIET)
        a, b = students = [Student(name, browser, url) for name in NAMES]

        def report(name: str, claims: trials.Claims) -> None:
            for claim, holds in claims:
                print(f"{'ok    ' if holds else 'FAILED'} {name}: {claim}", flush=True)
                failed.extend([] if holds else [claim])

        for student in students:
            student.log_in(passwords[student.name], repository)
            print(f"       {student.name}, logged in: {usage.of_user(student.name)}", flush=True)
        for student in students:
            report(student.name, trials.work(student))
            report(student.name, trials.through_the_browser(student, stack))
            report(student.name, trials.shared_cache(student))
        for student, other in ((a, b), (b, a)):
            report(student.name, trials.kept_apart(student, other))
            print(f"       {student.name}, at the end: {usage.of_user(student.name)}")
        print(f"       The hub and its proxy: {usage.of_hub(server)}")
        for lesson in lessons:
            print(f"       Lesson {lesson}, at its peak: {usage.of_lesson(a, lesson)}", flush=True)
    return failed


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("course", type=Path)
    parser.add_argument("hub", type=Path)
    parser.add_argument("--installed", action="store_true", help="HUB is from an earlier trial")
    parser.add_argument("--lessons", nargs="*", default=["00"], help="measure a run of each")
    options = parser.parse_args()
    course, hub = options.course.resolve(), options.hub.resolve()
    if os.geteuid():
        parser.error("it makes system users, so run it as root")
    if not (course / "start.py").exists() or (course / "exercises/solutions").exists():
        parser.error(f"{course} is not a student copy. Make one with `sim2real student-copy`.")
    if (hub / "state/students.txt").exists():
        parser.error(f"{hub} has students, so it may be a real hub. Name a new folder.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the users are removed
    if not options.installed:
        hosting.install(course, hub)
    failed = try_hub(course, hub, options.lessons)
    print(f"{len(failed)} checks failed." if failed else "Every check passed.")
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())

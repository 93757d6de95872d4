"""The `sim2real` command."""

from __future__ import annotations

import argparse
import contextlib
import io
import signal
import sys
import time
import warnings
from datetime import datetime
from pathlib import Path
from typing import Any

from course_cli.clashes import tell
from course_cli.course_copy import student_copy
from course_cli.doctor import doctor
from course_cli.grader.batch import DEFAULTS, Request, grade
from course_cli.grader.marks import ATTEMPTS
from course_cli.grader.running import Limits
from course_cli.grader.submissions import LAYOUTS
from course_cli.lab import existing_folder, open_lab
from course_cli.updating import update
from course_cli.website.build import build_site
from course_lib import Calibration, Kit, Maze, QTable, pico
from course_lib.arguments import number, whole
from course_lib.engine import cores
from course_lib.grading import masters
from course_lib.grading.overview import Overview
from course_lib.robot.sensor_kinds import ENCODERS, GYROS
from course_lib.robot.wiring import PRESETS
from course_lib.simulators.virtual_pico.server import Server

NEED_THE_FULL_COURSE = ("grade", "student-copy", "site")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="sim2real", description="The sim-to-real course.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    lessons: dict[str, Any] = {"nargs": "+", "action": "extend", "metavar": "NN"}

    def command(name: str, about: str) -> argparse.ArgumentParser:
        if name in NEED_THE_FULL_COURSE and not masters.master_paths():  # so it is not listed
            return commands.add_parser(name, description=about, allow_abbrev=False)
        return commands.add_parser(name, help=about, description=about, allow_abbrev=False)

    add = command("lab", "open JupyterLab where you left off; other options go to it").add_argument
    add("--dir", type=Path, help="your working folder; the lessons are copied into it")

    add = command("progress", "show your lessons, your points and what comes next").add_argument
    add("--dir", type=Path, help="your working folder")

    add = command("update", "bring new and corrected files, and keep your work").add_argument
    add("source", type=Path, nargs="?", help="a newer copy, or its zip; default: pull with git")
    add("--dir", type=Path, help="your working folder")

    add = command("doctor", "check the install, widgets, ports and board").add_argument
    add("--port", help="also check the board on this port")

    add = command("push", "put a saved table on a Pico").add_argument
    add("table", type=Path)
    add("--port", help='a port, "virtual", or "usb" to insist on a real board')
    add("--kit", type=Path, metavar="FILE", help="a saved kit; default: as last pushed")
    add("--map", type=Path, metavar="FILE", help="the map of a classic table that holds none")
    add("--board", type=str.lower, choices=PRESETS, help="the wiring; default: as last pushed")
    add("--gyro", choices=[*GYROS, "none"], help="default: as last pushed")
    add("--encoders", choices=[*ENCODERS, "none"], help="default: as last pushed")
    add("--calibration", type=Path, metavar="FILE", help="a saved calibration")
    add("--to-folder", type=Path, metavar="DIR", help="write the files here, or to a .zip")

    add = command(
        "virtual-pico", "print a port, and serve mpremote on it until Ctrl-C"
    ).add_argument
    add("--interpreter", choices=["auto", "micropython", "cpython"], default="auto")

    add = command("site", "build the lessons and the manual as a web site").add_argument
    add("folder", type=Path, help="a new folder, or one that this command has filled before")

    add = command("grade", "grade a class, running each notebook in a sandbox").add_argument
    add("submissions", type=Path, help="a folder or a zip")
    add("--out", type=Path, required=True, metavar="DIR", help="one for each assignment")
    add("--lessons", **lessons, help="default: all that were handed in")
    add("--roster", type=Path, metavar="FILE", help="a gradebook export to fill in, or a list")
    add("--column", metavar="TITLE", help="the roster's column for the marks, if it has several")
    add("--out-of", type=float, metavar="N", help="that column's maximum, if the roster lacks it")
    add("--list", action="store_true", help="show who was found, and run nothing")
    add("--layout", choices=LAYOUTS, help="how the files are named; default: worked out")
    add("--attempt", choices=ATTEMPTS, help="which of several counts; default: best")
    add("--late", action="store_true", help="whatever is new in this batch is late")
    add("--due", metavar="TIME", help='for Blackboard and Brightspace, as "2026-01-05 23:59"')
    add("--jobs", type=int, metavar="N", help="notebooks at once; default: one for each core")
    add("--timeout", type=float, default=60, metavar="S", help="CPU seconds a cell; default: 60")
    add("--memory", type=float, default=2000, metavar="MB", help="for a notebook; default: 2000")
    add("--seed", type=int, help="for the unseen cases and runs; default: one for each --out")
    add(
        "--require-id",
        action=argparse.BooleanOptionalAction,
        help="a capstone's id must be the student's name or id",
    )
    add("--no-sandbox", action="store_true", help="run the students' code with all your rights")

    add = command("student-copy", "copy the course without its answers").add_argument
    add("folder", type=Path, help="a new folder, or an earlier copy to add to and correct")
    add("--lessons", **lessons, help="to release, or all; a new copy's default: all")
    return parser


def _push(options: argparse.Namespace) -> None:
    table = QTable.load(options.table, Maze.load(options.map) if options.map else None)
    calibration = Calibration.load(options.calibration) if options.calibration else None
    pushed = pico.push(
        table,
        options.port,
        kit=Kit.load(options.kit) if options.kit else None,
        board=options.board,
        gyro=options.gyro != "none" and options.gyro,
        encoders=options.encoders != "none" and options.encoders,
        calibration=calibration,
        to_folder=options.to_folder,
    )
    print(pushed)
    if pushed.port and options.port in (None, "virtual") and pushed.virtual:
        print("\nThat virtual Pico ends with this command. `sim2real virtual-pico` keeps one up.")


def _virtual_pico(interpreter: str) -> None:
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, signal.default_int_handler)
    with contextlib.closing(Server(interpreter)) as server, contextlib.suppress(KeyboardInterrupt):
        print(server.port.name, flush=True)
        print(f"A virtual Pico (simulated) on {server.interpreter}. Ctrl-C ends it.", flush=True)
        while True:
            time.sleep(1)


def _deadline(text: str) -> str:
    """In the form of Blackboard's file names. A day or a minute counts to its end."""
    try:
        due = datetime.fromisoformat(text.strip())
    except ValueError:
        raise ValueError(f'--due is {text!r}. Write it as "2026-01-05 23:59".') from None
    if due.tzinfo:
        raise ValueError("--due has a time zone. Give it in the platform's own time, with none.")
    ends = {0: "%Y-%m-%d-23-59-59", 1: "%Y-%m-%d-%H-%M-59"}
    return due.strftime(ends.get(text.count(":"), "%Y-%m-%d-%H-%M-%S"))


def _grade(options: argparse.Namespace) -> None:
    for ending in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        if signal.getsignal(ending) == signal.SIG_DFL:  # under nohup, a hang-up stays ignored
            signal.signal(ending, signal.default_int_handler)
    private = filter(None, (options.submissions, options.out, options.roster))
    limits = Limits(
        number("--timeout", options.timeout, 1, 1e5),
        number("--memory", options.memory, 400, 1e6),
        sandbox=not options.no_sandbox,
        hidden=tuple(path.resolve() for path in private),
    )
    jobs = cores() if options.jobs is None else whole("--jobs", options.jobs, 1, 256)
    settings = {name: getattr(options, name) for name in DEFAULTS}
    settings["due"] = options.due and _deadline(options.due)
    settings["seed"] = options.seed and whole("--seed", options.seed, 0, 10**9)
    if options.out_of is not None:
        number("--out-of", options.out_of, 0.01, 9999)
    how = (options.roster, options.layout, options.late, options.list)
    grade(Request(options.submissions, options.out, settings, limits, jobs, *how))


def main(arguments: list[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Windows pipes are not UTF-8
    parser = _parser()
    options, unknown = parser.parse_known_args(arguments)
    if unknown and options.command != "lab":
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    warnings.formatwarning = lambda message, *_, **__: f"sim2real: {message}\n"
    try:
        match options.command:
            case "lab":
                return open_lab(options.dir, unknown)
            case "progress":
                print(Overview.of(folder := existing_folder(options.dir)))
                tell(folder)
            case "update":
                update(existing_folder(options.dir), options.source)
            case "doctor":
                return doctor(options.port)
            case "push":
                _push(options)
            case "virtual-pico":
                _virtual_pico(options.interpreter)
            case "site":
                print(f"The site is built. Open {build_site(options.folder)} in a browser.")
            case "grade":
                _grade(options)
            case "student-copy":
                student_copy(options.folder.expanduser(), options.lessons)
    except (ValueError, OSError, pico.PicoError) as error:
        print(f"sim2real: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())

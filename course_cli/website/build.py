"""Runs Sphinx, and puts the site in a folder without touching any file that is not its own."""

from __future__ import annotations

import importlib.util
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from course_cli.website.pages import write_sources
from course_lib.files import check_version, course_root, parse_json, reading, write_atomically
from course_lib.refusals import InputError

EXTRA = ("sphinx", "myst_nb", "furo", "sphinx-mathjax-offline")
RECORD = ".sim2real-site"  # the files that the last build wrote
VERSION = 1


def _require_extra() -> None:
    if not all(map(importlib.util.find_spec, EXTRA)):
        raise InputError(
            "Building the site needs Sphinx, which is an optional extra. Get it with\n"
            f'  "{sys.executable}" -m pip install "sim2real-course[site]"\n'
            "If you set up with start.py, `python3 start.py site DIR` gets it for you."
        )


def _own_files(folder: Path) -> set[str]:
    if not (folder / RECORD).is_file():
        if folder.exists() and (not folder.is_dir() or set(os.listdir(folder)) - {".git"}):
            raise InputError(
                f"{folder} is not empty, and is not a site that this command built, so it was "
                "left alone. Name a new folder."
            )
        return set()
    with reading(folder / RECORD) as text:
        record = parse_json(text)
        check_version("site", record.get("version"), VERSION)
        names = record.get("files")
        if not isinstance(names, list) or not all(
            isinstance(name, str) and folder.resolve() in (folder / name).resolve().parents
            for name in names
        ):
            raise InputError("this is not a list of the site's files. Name a new folder.")
        return set(names)


def _record(folder: Path, names: set[str]) -> None:
    write_atomically(folder / RECORD, json.dumps({"version": VERSION, "files": sorted(names)}))


def publish(built: Path, folder: Path) -> None:
    """Whatever else is in the folder, such as `.git` or `CNAME`, stays."""
    old = _own_files(folder)
    new = {path.relative_to(built).as_posix() for path in built.rglob("*") if path.is_file()}
    if theirs := [name for name in new - old if os.path.lexists(folder / name)]:
        raise InputError(
            f"The site now has a file {min(theirs)}, and so have you in {folder}. Nothing was "
            "changed. Move yours, and run this again."
        )
    folder.mkdir(parents=True, exist_ok=True)
    _record(folder, old | new)  # first, so that a copy that is cut short can be repeated
    for name in new:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(built / name, folder / name)
    for name in old - new:
        (folder / name).unlink(missing_ok=True)
    _record(folder, new)


def _sphinx(sources: Path, built: Path) -> None:
    options = ["--quiet", "--fail-on-warning", "--no-color", "--conf-dir", Path(__file__).parent]
    options += ["--doctree-dir", built.with_name("doctrees")]
    run = subprocess.run(
        [sys.executable, "-X", "utf8", "-Pm", "sphinx", *map(str, [*options, sources, built])],
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if run.returncode:
        faults = run.stderr.replace(f"{sources}{os.sep}", "").strip()
        raise InputError(f"{faults}\nThe site was not built. Mend these, and run this again.")
    shutil.rmtree(built / "_sources", ignore_errors=True)
    (built / ".nojekyll").touch()  # or GitHub Pages would leave out `_static` and `_images`


def build_site(folder: Path) -> Path:
    """Returns the front page."""
    folder = folder.expanduser()
    _require_extra()
    _own_files(folder)  # a refusal should come before the wait
    with tempfile.TemporaryDirectory(prefix="sim2real-site-") as name:
        scratch = Path(name).resolve()
        write_sources(course_root(), scratch / "sources")
        _sphinx(scratch / "sources", scratch / "html")
        publish(scratch / "html", folder)
    return folder / "index.html"

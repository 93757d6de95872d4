"""Files that both a learner and the course have changed. Theirs stays, and ours goes beside it.

The Jupyter server imports this, so it does without `course_lib` and the memory that it takes.
"""

from __future__ import annotations

import contextlib
import hashlib
import itertools
import json
import os
import re
import subprocess
from pathlib import Path

LINK = re.compile(r"(?<!!)\[([^\][]+)\]\((?!\w+:)([^)\s]+)\)")  # to a file of the course
CORRECTED = re.compile(r"\.corrected(-\d+)?(?=\.\w+$|$)")
TOLD = "refs/sim2real/told"  # the last merge whose clashes were dealt with
ADVICE = (
    "The course has corrected these files, which you had changed or run. Yours are as you left "
    "them, and the corrected one lies beside each. Copy across what you want, keep one of the two "
    "under the usual name, and delete the other."
)


def gist(name: str, content: bytes) -> str:
    """A hash that ignores outputs, and links: releasing a lesson adds some to the earlier ones."""
    text = content.decode(errors="backslashreplace").replace("\r\n", "\n")
    if name.endswith(".ipynb"):
        with contextlib.suppress(ValueError, KeyError, TypeError):
            text = "\n".join("".join(cell["source"]) for cell in json.loads(text)["cells"])
    text = LINK.sub(r"\1", text) if name.endswith((".md", ".ipynb")) else text
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def put_beside(path: Path, content: bytes) -> None:
    """Never over an earlier correction, in which the learner may have been working."""
    if gist(path.name, path.read_bytes()) == gist(path.name, content):
        return
    for mark in itertools.chain([""], (f"-{n}" for n in itertools.count(2))):
        beside = path.with_name(f"{path.stem}.corrected{mark}{path.suffix}")
        if not beside.exists():
            scratch = beside.with_name(f".{os.getpid()}.part")
            scratch.write_bytes(content)
            scratch.replace(beside)
        if beside.read_bytes() == content:
            return


def git(folder: Path, *words: str) -> bytes:
    return subprocess.run(["git", *words], cwd=folder, capture_output=True, check=True).stdout


def _after_pulls(folder: Path) -> None:
    """nbgitpuller keeps the learner's side without a word, but its merges show where it did."""
    pulls = ["--merges", "--grep=^Merge remote-tracking branch 'origin/", "--format=%H"]
    unseen = ["HEAD", "--not", "--remotes=origin", f"--glob={TOLD}*"]
    merges = git(folder, "log", *pulls, *unseen).decode().split()  # the newest first

    def changed(*commits: str) -> set[str]:
        names = git(
            folder, "diff", "--name-only", "--no-renames", "--diff-filter=d", "-z", *commits
        )
        return set(filter(None, os.fsdecode(names).split("\0")))

    def version(commit: str, name: str) -> bytes:
        with contextlib.suppress(subprocess.CalledProcessError):  # it is not in that commit
            return git(folder, "cat-file", "blob", f"{commit}:{name}")
        return b""

    for merge in merges:
        base = git(folder, "merge-base", f"{merge}^1", f"{merge}^2").decode().strip()
        for name in changed(base, f"{merge}^2") & changed(merge, f"{merge}^2"):
            mended = gist(name, version(base, name)) != gist(name, version(f"{merge}^2", name))
            if mended and (folder / name).is_file() and (new := version(f"{merges[0]}^2", name)):
                put_beside(folder / name, new)
    if merges:
        git(folder, "update-ref", TOLD, merges[0])


def clashes(folder: Path) -> list[Path]:
    """The corrected files that are waiting to be looked at."""
    if (folder / ".git").exists():
        with contextlib.suppress(OSError, subprocess.CalledProcessError):  # no git, or no commit
            _after_pulls(folder)
    parts = ("notebooks", "exercises", "docs", "firmware", "course_lib", "course_cli")
    patterns = ["*.corrected*", *(f"{part}/**/*.corrected*" for part in parts)]
    found = (path.relative_to(folder) for pattern in patterns for path in folder.glob(pattern))
    return sorted(path for path in found if ".ipynb_checkpoints" not in path.parts)


def tell(folder: Path) -> None:
    if waiting := clashes(folder):
        print(
            f"\n{ADVICE}", *(f"  {path.as_posix()}" for path in waiting), "", sep="\n", flush=True
        )

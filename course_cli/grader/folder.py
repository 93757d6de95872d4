"""The output folder. One grader uses it at a time, and replaces only what it wrote itself."""

from __future__ import annotations

import contextlib
import hashlib
import io
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import filelock

from course_cli.grader import decisions
from course_cli.grader.names import quoted
from course_cli.grader.record import FILE, SHEET, Record, write

REPORTS = (SHEET, "files.csv", "summary.html", "feedback.zip")
LOCK = ".sim2real.lock"


@contextlib.contextmanager
def locked(out: Path) -> Iterator[None]:
    """The system frees the lock when its process ends, however that happens."""
    if out.exists() and not out.is_dir():
        raise ValueError(f"--out is {out}, which is a file. Give a folder.")
    out.mkdir(parents=True, exist_ok=True)
    try:
        held = filelock.FileLock(out / LOCK).acquire(timeout=0)
    except filelock.Timeout:
        raise ValueError(
            f"Another grader is at work in {out}. Wait until it ends, and run this again."
        ) from None
    with held:
        yield


def zipped(files: dict[str, bytes]) -> bytes:
    """The same files give the same bytes, since the zip holds no times."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(member := zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
            member.external_attr = 0o644 << 16
    return buffer.getvalue()


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:24]


def _is_free(out: Path, name: str, record: Record) -> bool:
    """Is the file absent, or just as the grader left it?"""
    path = out / name
    if not path.is_file():
        return not path.exists()
    return digest_of(path.read_bytes()) in record.written.get(name, ())


def require_free(out: Path, names: Iterable[str], record: Record) -> None:
    taken = [name for name in names if not _is_free(out, name, record)]
    if (out / "feedback").is_file():
        taken.append("feedback")
    if edited := [name for name in taken if name in record.written]:
        raise ValueError(
            f"In {out}, {quoted(edited)} changed after the grader wrote it, and was left alone. "
            f"Put corrected marks and comments in {out / decisions.FILE}, where they last. Then "
            "rename or delete the changed file, and run this again."
        )
    if taken:
        raise ValueError(
            f"{out} holds {quoted(taken)}, which the grader did not write and will not replace. "
            "Move or rename what is yours, and run this again."
        )


def write_all(out: Path, files: dict[str, bytes], record: Record) -> None:
    """Also removes reports that no longer apply, such as the page of work that found its owner."""
    if not _is_free(out, decisions.FILE, record):  # once edited, it is the instructor's for good
        files = {name: content for name, content in files.items() if name != decisions.FILE}
    require_free(out, files, record)
    (out / "feedback").mkdir(exist_ok=True)
    for name in record.written.keys() - files.keys():
        # Before the new pages are written, since a name may differ only in its case.
        if _is_free(out, name, record) and (out / name).resolve().is_relative_to(out.resolve()):
            (out / name).unlink(missing_ok=True)
        del record.written[name]
    for name, content in files.items():
        record.written.setdefault(name, []).append(digest_of(content))
    record.save(out)  # if we are stopped half way, both the old and the new files are ours
    failures = []
    for name, content in files.items():
        try:
            if not (out / name).exists() or (out / name).read_bytes() != content:
                write(out / name, content)
            record.written[name] = [digest_of(content)]
        except OSError as error:
            failures.append(str(error))
    record.save(out)
    if failures:
        raise OSError("\n".join([*failures[:5], f"Every result is safe in {out / FILE}."]))

"""What a notebook can reach: its scratch folder, and the install read-only. Nothing else."""

from __future__ import annotations

import json
import os
import shutil
import site
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import course_cli
import course_lib
import firmware
from course_lib.display import UNDER_PYTEST
from course_lib.engine.cache import cache_root
from course_lib.files import course_root
from course_lib.pico.discovery import VIRTUAL_ONLY

SCRATCH = "SIM2REAL_SCRATCH"
PYTHON = os.path.abspath(sys.executable)  # a "run/.." in it would not exist in the sandbox
WORK, HOME = "work", "home"  # in the scratch folder
PACKAGES = [Path(package.__path__[0]).resolve() for package in (course_cli, course_lib, firmware)]
COMMON = {
    "PYTHONPATH": str(PACKAGES[0].parent),
    VIRTUAL_ONLY: "1",
    "MPLBACKEND": "agg",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}
LINUX = (
    *("/usr", "/bin", "/sbin", "/lib", "/lib64"),
    *("/etc/alternatives", "/etc/fonts", "/etc/ld.so.cache"),
)
MACOS = ("/usr", "/bin", "/System/Library", "/Library/Fonts", "/opt/homebrew/Cellar")
SEATBELT = """(version 1)
(deny default)
(import "system.sb")
(deny network*)
(allow process-fork process-exec pseudo-tty file-read-metadata)
(allow signal process-info* (target same-sandbox))
(allow file-read* file-write* file-ioctl (literal "/dev/ptmx"))
(allow file-read* file-write* file-ioctl
  (require-all (regex #"^/dev/ttys[0-9]+$") (extension "com.apple.sandbox.pty")))
"""


def python(module: str) -> list[str]:
    """The command that runs a module's `main`. Files in the current folder cannot replace ours."""
    return [PYTHON, "-P", "-c", f"from {module} import main; main()"]


def _install() -> Iterator[Path]:
    """Parts of each prefix and not all of it, since one may be the home folder or the checkout."""
    for prefix in {sys.prefix, sys.base_prefix}:
        for name in ("bin", "lib", "lib64", "pyvenv.cfg", "Python", "Resources"):
            yield Path(prefix, name)
    yield from map(Path, site.getsitepackages())
    if site.ENABLE_USER_SITE:
        yield Path(site.getusersitepackages())
    yield from (*PACKAGES, course_root() / "exercises" / "checks", cache_root())


def _layers(system: Iterable[str], hidden: Iterable[Path]) -> list[tuple[Path, bool]]:
    """Paths, each shown or not, with the outer ones first: the innermost one has the last word."""
    wanted = [*map(Path, system), *_install()]
    named = [Path(os.path.abspath(path)) for path in wanted if os.path.exists(path)]
    shown = {*named, *(path.resolve() for path in named)}
    secrets = {path.resolve() for path in (Path.home(), course_root(), *hidden) if path.exists()}
    # A secret is covered wherever it would show, which may be by way of a link such as /lib.
    covered = {
        path / secret.relative_to(path.resolve())
        for secret in secrets
        for path in shown
        if secret.is_relative_to(path.resolve()) and secret != path.resolve()
    }
    return sorted([(path, True) for path in shown] + [(path, False) for path in covered])


def _bubblewrap(tool: str, scratch: Path, hidden: Iterable[Path]) -> list[str]:
    command = [tool, "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    command += ["--proc", "/proc", "--dev", "/dev"]
    command += ["--bind", str(scratch / HOME), "/tmp"]
    layers = _layers(LINUX, hidden)
    covers = []
    for path, shown in layers:
        outer = [is_shown for other, is_shown in layers if other in path.parents]
        if shown and not (outer and outer[-1]):
            command += ["--ro-bind", str(path), str(path)]
        elif not shown and path.is_dir():
            command += ["--tmpfs", str(path)]
            covers += ["--remount-ro", str(path)]
        elif not shown:
            command += ["--ro-bind", os.devnull, str(path)]
    link = Path(PYTHON)
    while link.is_symlink():  # on its way to Python, it may pass through ~/.local/bin
        if not any(shown and link.is_relative_to(path) for path, shown in layers):
            command += ["--symlink", str(link.resolve()), str(link)]
        link = Path(os.path.normpath(link.parent / link.readlink()))
    command += ["--bind", str(scratch), str(scratch), "--chdir", str(scratch / WORK)]
    return [*command, *covers, "--remount-ro", "/", "--"]


def _seatbelt(tool: str, scratch: Path, hidden: Iterable[Path]) -> list[str]:
    def quoted(path: Path) -> str:
        return json.dumps(str(path), ensure_ascii=False)

    rules = [
        f"({'allow' if shown else 'deny'} file-read-data (subpath {quoted(path)}))"
        for path, shown in _layers(MACOS, hidden)
    ]
    rules.append(f"(allow file-read-data (literal {quoted(PACKAGES[0].parent)}))")  # to import
    rules.append(f"(allow file-read* file-write* (subpath {quoted(scratch)}))")
    return [tool, "-p", SEATBELT + "\n".join(rules)]


def wrapper(scratch: Path, hidden: Iterable[Path]) -> list[str]:
    """What goes in front of a command to sandbox it."""
    if sys.platform == "linux" and (tool := shutil.which("bwrap")):
        return _bubblewrap(tool, scratch, hidden)
    if sys.platform == "darwin" and (tool := shutil.which("sandbox-exec")):
        return _seatbelt(tool, scratch, hidden)
    raise FileNotFoundError("none was found")


def environment(scratch: Path, sandboxed: bool) -> dict[str, str]:
    """In the sandbox, none of the instructor's variables. Outside, Windows needs some of them."""
    home = str(scratch / HOME)
    inherited = {name: value for name, value in os.environ.items() if name not in UNDER_PYTEST}
    if sandboxed:
        path = os.pathsep.join([str(Path(PYTHON).parent), "/usr/local/bin", os.defpath])
        inherited = {"PATH": path, "HOME": home, "USER": "student", "LANG": "C.UTF-8"}
        inherited["PYTHONUSERBASE"] = site.getuserbase()
        if libraries := os.environ.get("LD_LIBRARY_PATH"):  # some Pythons cannot start without it
            inherited["LD_LIBRARY_PATH"] = libraries
    own = dict.fromkeys(("TMPDIR", "TEMP", "IPYTHONDIR", "MPLCONFIGDIR"), home)
    own |= {SCRATCH: str(scratch), "SIM2REAL_CACHE": os.path.abspath(cache_root())}
    return inherited | COMMON | own | {"PIP_NO_INDEX": "1"}  # so that `%pip` gives up at once

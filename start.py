"""Installs the course into .venv if that is needed, and then:

python3 start.py           opens the first lesson in JupyterLab
python3 start.py test      runs the tests
python3 start.py install   compiles the simulators, and opens nothing
python3 start.py doctor    or any other `sim2real` command
"""

# Standard library only, and plain enough for an old Python to reach the version check.
import hashlib
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "course-install.txt"
UNFINISHED = "unfinished"


def works(*command: str) -> bool:
    quiet = subprocess.DEVNULL
    return (
        PYTHON.exists()
        and subprocess.call([str(PYTHON), *command], stdout=quiet, stderr=quiet) == 0
    )


def install() -> None:
    wanted = hashlib.sha256(os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = STAMP.read_text() if STAMP.exists() else ""
    if stamp == wanted and works("-I", "-c", "import course_lib, jupyterlab, mpremote"):
        return
    print("Installing the course into .venv. This takes a few minutes, once.", flush=True)
    # pip can mistake a half-written package for a whole one, so an unfinished install starts over.
    if stamp in (UNFINISHED, wanted) or not works("-m", "pip", "--version"):
        shutil.rmtree(VENV, ignore_errors=True)
        VENV.mkdir(exist_ok=True)
        STAMP.write_text(UNFINISHED)
        if subprocess.call([sys.executable, "-m", "venv", str(VENV)]):
            sys.exit("Could not make .venv. On Debian or Ubuntu: sudo apt install python3-venv")
    STAMP.write_text(UNFINISHED)
    pip = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check", "-e", ".[test]"]
    if subprocess.call(pip, cwd=ROOT):
        sys.exit("The install failed. Check your network and free disk space, then run this again.")
    STAMP.write_text(wanted)


def run(*words: str) -> int:
    """The child handles Ctrl-C itself; we only wait for it."""
    with subprocess.Popen([str(PYTHON), "-m", *words]) as child:
        signal.signal(signal.SIGINT, lambda *_: None)
        signal.signal(signal.SIGTERM, lambda *_: child.terminate())
    return child.returncode


def main() -> int:
    words = sys.argv[1:]
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("This course needs Python 3.11 or newer. Get it from python.org.")
    if words[:1] in (["-h"], ["--help"]):
        print(__doc__)
        return 0
    if words[:1] == ["test"] and not (ROOT / "tests").is_dir():
        sys.exit("A student copy has no tests. `python3 start.py doctor` checks your install.")
    try:
        install()
    except KeyboardInterrupt:
        sys.exit("\nThe install was interrupted. Run this again to finish it.")
    except OSError as error:
        sys.exit(f"Could not install here ({error}). Move the course to a folder you can write to.")
    if words == ["install"]:
        return run("course_cli.warm_up")
    if words[:1] == ["test"]:
        os.chdir(ROOT)
        tests = (
            "pytest",
            "-n",
            "auto",
            "--maxprocesses=4",
            "--dist=worksteal",
            "-rfEs",
            "-m",
            "slow" if "--slow" in words else "not slow",
            *(word for word in words[1:] if word != "--slow"),
        )
        return run("course_cli.warm_up") or run(*tests)
    if not words or words[0].startswith("-"):
        words.insert(0, "lab")
    return run("course_cli.cli", *words)


if __name__ == "__main__":
    sys.exit(main())

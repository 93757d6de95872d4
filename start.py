"""Installs the course into .venv if that is needed, and then:

python3 start.py               opens JupyterLab where you left off
python3 start.py progress      shows your lessons, your points and what comes next
python3 start.py update        brings new and corrected files, and keeps your work
python3 start.py test          runs the quick tests; further arguments go to pytest
python3 start.py test --slow   runs the other tests
python3 start.py install       compiles the simulators, and opens nothing
python3 start.py install lint  also installs the developers' tools: test, lint or both
python3 start.py doctor        or any other `sim2real` command
"""

# Standard library only, and plain enough for an old Python to reach the version check.
import hashlib
import json
import os
import platform
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit("This course needs Python 3.11 or newer. Get it from python.org.")

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "course-install.txt"  # a hash of the project, and the extras that are installed
NEW, CHANGING = "unfinished", "changing"  # in the stamp until a first or a later install ends
EXTRAS = {"test", "lint", "site", "update"}
UV = "uv>=0.13,<0.14"
# The versions 3.x for which Numba has a wheel. `python -m tools.wheels` checks them.
PYTHONS = {"an Intel Mac": (11, 13), "Windows on Arm": (12, 14), "this computer": (11, 15)}
IS_WHOLE = """
from importlib.util import find_spec
assert all(map(find_spec, ["course_lib", "jupyterlab", "mpremote", "numba"]))
"""
# `pip config list` leaves precedence to its reader, and prints nothing if pip is set to be quiet.
PIP_SETTINGS = """
import json
from pip._internal.commands import create_command
print(json.dumps(vars(create_command("install").parse_args([])[0]), default=str))
"""
CAUSES = {
    r"Errno 28|WinError 112|quota exceeded": "The disk is full. The course needs 2 GB.",
    r"Errno 13|WinError (5|32)\b": "A file is in use or protected. Close JupyterLab if it is open.",
    r"CERTIFICATE_VERIFY_FAILED": (
        "pip does not trust the package index's certificate. If your network has its own, "
        "name its file with `pip config set global.cert FILE`."
    ),
    r"connection broken|ConnectionError|timed out": (
        "pip could not reach the package index. Check your network, and any proxy."
    ),
    r"No matching distribution found for ([\w.-]+)": (
        "The package index that pip is set to use offers no ready-built {0} for {python}. "
        "`pip config list` shows whether that is a mirror. See Limits in README.md."
    ),
}


def works(*words: str) -> bool:
    quiet = subprocess.DEVNULL
    return (
        PYTHON.exists() and subprocess.call([PYTHON, "-I", *words], stdout=quiet, stderr=quiet) == 0
    )


def why_unsupported(system: str, machine: str, minor: int, bits: int) -> str:
    """Empty if the course can be installed. `system` is as `sysconfig.get_platform` gives it."""
    if bits < 64:
        return "This Python is 32-bit, and Numba, which the course needs, is not. Get a 64-bit one."
    computer = "Windows on Arm" if system == "win-arm64" else "this computer"
    if system.startswith("macosx") and machine == "x86_64":
        computer = "an Intel Mac"
    oldest, newest = PYTHONS[computer]
    if oldest <= minor <= newest:
        return ""
    return (
        f"The course needs Numba, and has no build of it for Python 3.{minor} on {computer}. "
        f"Get Python 3.{oldest} to 3.{newest} from python.org, and run start.py with that."
    )


def why_pip_failed(errors: str) -> str:
    python = f"Python {platform.python_version()} on {sysconfig.get_platform()}"
    for pattern, cause in CAUSES.items():
        found = re.search(pattern, errors)
        if found:
            return cause.format(*found.groups(), python=python)
    return "pip's message above says why."


def make_venv() -> None:
    bits = sys.maxsize.bit_length() + 1
    why = why_unsupported(sysconfig.get_platform(), platform.machine(), sys.version_info[1], bits)
    if why:
        sys.exit(why)
    print("Installing the course into .venv. This happens once.", flush=True)
    shutil.rmtree(VENV, ignore_errors=True)
    VENV.mkdir(exist_ok=True)
    STAMP.write_text(NEW)
    if subprocess.call([sys.executable, "-m", "venv", VENV]):
        sys.exit("Could not make .venv. On Debian or Ubuntu: sudo apt install python3-venv")


def pip_install(*words: str) -> subprocess.CompletedProcess[str]:
    command = [str(PYTHON), "-Pm", "pip", "install", "--disable-pip-version-check", *words]
    return subprocess.run(command, cwd=ROOT, stderr=subprocess.PIPE, text=True, errors="replace")


def uv_as_pip(python: Path) -> tuple[list[str], dict[str, str]]:
    """Options and an environment that send uv where this Python's pip would go, and no further."""
    pip = json.loads(subprocess.check_output([python, "-I", "-c", PIP_SETTINGS]))
    options = ["--no-config", "--index-strategy=unsafe-best-match"]  # pip's way with two indexes
    options += ["--no-index"] * bool(pip["no_index"])
    options += [f"--constraints={file}" for file in pip["constraints"]]
    links = map(os.path.expanduser, pip["find_links"])
    options += [f"--find-links={link}" for link in links if "://" in link or os.path.exists(link)]
    settings = {  # addresses may hold passwords, so they stay off the command line
        "UV_DEFAULT_INDEX": pip["index_url"],
        "UV_INDEX": " ".join(pip["extra_index_urls"]),
        "UV_INSECURE_HOST": " ".join(pip["trusted_hosts"]),
        "UV_SYSTEM_CERTS": "1",
        "SSL_CERT_FILE": pip["cert"],
        "SSL_CLIENT_CERT": pip["client_cert"],
        "HTTP_PROXY": pip["proxy"],
        "HTTPS_PROXY": pip["proxy"],
    }
    return options, dict(os.environ) | {name: value for name, value in settings.items() if value}


def install_packages(extras: set[str], afresh: bool) -> None:
    """uv is several times quicker. pip has the last word, as only it knows all of its settings."""
    project = f".[{','.join(sorted(extras))}]" if extras else "."
    wanted = ["--only-binary=:all:", "-e", project]  # building Numba would take a compiler
    if pip_install("--quiet", "--only-binary=:all:", "--retries=1", UV).returncode == 0:
        options, env = uv_as_pip(PYTHON)
        options += ["--link-mode=copy"]  # synced folders, such as OneDrive's, refuse hard links
        options += ["--reinstall"] * afresh
        uv = [str(PYTHON), "-Pm", "uv", "pip", "install", f"--python={PYTHON}", *options, *wanted]
        if subprocess.call(uv, cwd=ROOT, env=env) == 0:
            return
    print("Trying with pip, which takes longer.", flush=True)
    pip = pip_install("--no-compile", *["--force-reinstall"] * afresh, *wanted)
    if pip.returncode:
        cause = why_pip_failed(pip.stderr)
        sys.exit(f"{pip.stderr}\nThe install failed. {cause} Then run this again.")


def install(extras: set[str]) -> None:
    project = hashlib.sha256(os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = set(STAMP.read_text().split()) if STAMP.exists() else set()
    whole = project in stamp and works("-c", IS_WHOLE)
    if whole and extras <= stamp:
        return
    extras = extras | (stamp & EXTRAS)
    # An install that has worked is never deleted: there may be no network to replace it.
    if stamp == {NEW} or not works("-m", "pip", "--version"):
        make_venv()
        afresh = True
    else:
        print("Bringing .venv up to date.", flush=True)
        # An installer can mistake a half-written package for a whole one.
        afresh = CHANGING in stamp or not whole
        STAMP.write_text(" ".join((stamp if whole else stamp & EXTRAS) | {CHANGING}))
    install_packages(extras, afresh)
    STAMP.write_text(" ".join({project, *extras}))


def run(*words: str) -> int:
    """The child handles Ctrl-C itself; we only wait for it."""
    with subprocess.Popen([PYTHON, "-Pm", *words]) as child:
        signal.signal(signal.SIGINT, lambda *_: None)
        signal.signal(signal.SIGTERM, lambda *_: child.terminate())
    return child.returncode


def pytest_options(words: list[str]) -> list[str]:
    """A file or test that is named runs whatever its tier."""
    named = any(
        word.partition("::")[0].endswith(".py") and not word.startswith("-")
        for before, word in zip(["", *words], words, strict=False)
        if before not in ("--ignore", "--ignore-glob", "--deselect", "-k")
    )
    tier = ["-m", "slow"] if "--slow" in words else [] if named else ["-m", "not slow"]
    workers = ["-n", "auto", "--maxprocesses=4", "--dist=worksteal"]
    return [*workers, "-rfEs", *tier, *(word for word in words if word != "--slow")]


def main(words: list[str]) -> int:
    if words[:1] in (["-h"], ["--help"]):
        print(__doc__)
        return 0
    command, *rest = words if words and not words[0].startswith("-") else ["lab", *words]
    if command == "test" and not (ROOT / "tests").is_dir():
        sys.exit("A student copy has no tests. `python3 start.py doctor` checks your install.")
    needs = {"test": {"test", "site"}, "site": {"site"}, "update": {"update"}}
    extras = set(rest) if command == "install" else needs.get(command, set())
    if extras - EXTRAS:
        sys.exit("`start.py install` takes only the words test, lint, site and update.")
    try:
        install(extras)
    except KeyboardInterrupt:
        sys.exit("\nThe install was interrupted. Run this again to finish it.")
    except OSError as error:
        sys.exit(f"Could not install here ({error}). Use a folder with 2 GB free, that is yours.")
    if command == "install":
        return run("course_cli.warm_up")
    if command == "test":
        os.chdir(ROOT)
        return run("course_cli.warm_up") or run("pytest", *pytest_options(rest))
    return run("course_cli.cli", command, *rest)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

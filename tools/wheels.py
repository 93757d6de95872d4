"""Asks uv's and pip's resolvers what each platform and Python would install. It needs the network.

Usage: python -m tools.wheels [PLATFORM ...]

It fails where start.py's idea of what can be installed is wrong, and where a plain `pip install .`
would pick a version that has to be built. uv resolves the whole course. pip cannot evaluate another
platform's markers, so it gets Numba and MuJoCo with theirs worked out. Nothing is installed or run.
An old pip downloads each wheel to read it, so upgrade pip first.
"""

from __future__ import annotations

import json
import re
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path
from typing import NamedTuple

from packaging.requirements import Requirement

import start

MINORS = range(11, 16)
DECIDING = ("numba", "mujoco")
Versions = dict[str, str]


class Platform(NamedTuple):
    sys_platform: str
    machine: str
    system: str  # as sysconfig.get_platform() has it
    uv_name: str
    wheel_tags: list[str]


def _linux(machine: str) -> Platform:
    tags = [f"manylinux_2_{glibc}_{machine}" for glibc in range(17, 29)]
    tags.append(f"manylinux2014_{machine}")
    return Platform("linux", machine, f"linux-{machine}", f"{machine}-manylinux_2_28", tags)


def _mac(machine: str, uv_machine: str) -> Platform:
    uv_name, tags = f"{uv_machine}-apple-darwin", [f"macosx_13_0_{machine}"]
    return Platform("darwin", machine, f"macosx-13.0-{machine}", uv_name, tags)


PLATFORMS = {
    "linux": _linux("x86_64"),
    "linux-arm": _linux("aarch64"),
    "mac": _mac("arm64", "aarch64"),
    "mac-intel": _mac("x86_64", "x86_64"),
    "windows": Platform("win32", "AMD64", "win-amd64", "x86_64-pc-windows-msvc", ["win_amd64"]),
    "windows-arm": Platform(
        "win32", "ARM64", "win-arm64", "aarch64-pc-windows-msvc", ["win_arm64"]
    ),
}


def requirements(platform: Platform, minor: int) -> list[Requirement]:
    """The course's requirements that hold there."""
    project = tomllib.loads((start.ROOT / "pyproject.toml").read_text())["project"]
    there = {
        "sys_platform": platform.sys_platform,
        "platform_machine": platform.machine,
        "python_version": f"3.{minor}",
    }
    wanted = map(Requirement, project["dependencies"])
    return [each for each in wanted if not each.marker or each.marker.evaluate(there)]


def by_uv(platform: Platform, minor: int, *more: str) -> Versions:
    """Empty if there is no solution."""
    options, env = start.uv_as_pip(Path(sys.executable))
    options += [f"--python-platform={platform.uv_name}", f"--python-version=3.{minor}"]
    command = [sys.executable, "-m", "uv", "pip", "compile", "pyproject.toml", *options, *more]
    done = subprocess.run(command, cwd=start.ROOT, env=env, capture_output=True, text=True)
    if done.returncode and "No solution found" not in done.stderr:
        sys.exit(done.stderr)
    return dict(re.findall(r"(?m)^([\w.-]+)==(\S+)", done.stdout))


def by_pip(platform: Platform, minor: int) -> Versions:
    wanted = [f"{r.name}{r.specifier}" for r in requirements(platform, minor) if r.name in DECIDING]
    with tempfile.TemporaryDirectory() as nowhere:
        options = ["--dry-run", "--quiet", "--report=-", f"--target={nowhere}"]
        options += ["--only-binary=:all:", f"--python-version=3.{minor}"]
        options += [f"--platform={tag}" for tag in platform.wheel_tags]
        command = [sys.executable, "-m", "pip", "install", *options, *wanted]
        done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        if "connection broken" in done.stderr:
            sys.exit(done.stderr)
        return {}
    chosen = (each["metadata"] for each in json.loads(done.stdout)["install"])
    return {each["name"]: each["version"] for each in chosen}


def _shown(versions: Versions) -> str:
    if not versions:
        return "cannot be installed"
    return ", ".join(f"{name} {versions.get(name, 'left out')}" for name in DECIDING)


def faults(platform: Platform, minor: int, uv: Versions, pip: Versions) -> list[str]:
    found = []
    if bool(uv) == bool(start.why_unsupported(platform.system, platform.machine, minor, 64)):
        found.append("start.py says otherwise")
    if _shown(uv) != _shown(pip):
        found.append(f"pip says: {_shown(pip)}")
    if uv and (unbuilt := by_uv(platform, minor).items() - uv.items()):
        found.append(f"a plain install would take {sorted(unbuilt)}")
    return found


def main(names: list[str]) -> int:
    if set(names) - set(PLATFORMS):
        sys.exit(f"The platforms are {', '.join(PLATFORMS)}.")
    wrong = False
    for name in names or PLATFORMS:
        for minor in MINORS:
            platform = PLATFORMS[name]
            uv = by_uv(platform, minor, "--only-binary=:all:")
            found = faults(platform, minor, uv, by_pip(platform, minor))
            notes = "".join(f"  WRONG: {fault}" for fault in found)
            print(f"{name:<12} 3.{minor}  {_shown(uv)}{notes}", flush=True)
            wrong |= bool(found)
    return int(wrong)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

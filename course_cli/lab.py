"""Opens JupyterLab at the first lesson."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

from course_cli.course_copy import copy_lessons
from course_cli.warm_up import warm_up
from course_lib.files import course_root

FIRST_LESSON = "notebooks/00_start_here.ipynb"


def open_lab(folder: Path | None, jupyter_options: list[str]) -> int:
    installed = course_root().parent.name == "course_lib"
    if folder is None:
        in_place = not installed and os.access(course_root(), os.W_OK)
        here = Path.cwd() if Path(FIRST_LESSON).exists() else Path("sim2real-course")
        folder = course_root() if in_place else here
    folder = folder.expanduser().resolve()
    copy_lessons(folder)
    warm_up()
    print(f"Your course is in {folder}. Press Ctrl-C here to close JupyterLab.", flush=True)
    command = [sys.executable, "-m", "jupyterlab", f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--allow-root")
    # The kernel must be this Python, whatever other kernels the user has registered.
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
    env = os.environ | {"PATH": path, "JUPYTER_PREFER_ENV_PATH": "1"}
    with subprocess.Popen([*command, *jupyter_options], cwd=folder, env=env) as lab:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # JupyterLab asks before it quits
        signal.signal(signal.SIGTERM, lambda *_: lab.terminate())
        lab.wait()
    return lab.returncode

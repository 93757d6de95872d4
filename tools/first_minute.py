"""Times a learner's first minute, from a fresh clone with every cache cold, in Chromium.

Usage: python -m tools.first_minute COMMIT [COMMIT ...] [--pictures FOLDER]

The first time runs from `python3 start.py` until lesson 00 is on the screen. The second runs from
then until its panel has a picture, for a learner who runs the cells at once.
"""

from __future__ import annotations

import argparse
import contextlib
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

import psutil
from playwright.sync_api import Page, sync_playwright

ROOT = Path(__file__).resolve().parent.parent
CACHES = (
    *("PIP_CACHE_DIR", "UV_CACHE_DIR", "SIM2REAL_CACHE", "MPLCONFIGDIR", "XDG_CACHE_HOME"),
    *("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"),
)
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")
QUIET = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
KERNEL_READY = "jupyterapp.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
RUN_TO_THE_PANEL = """() => {
    const notebook = jupyterapp.shell.currentWidget.content;
    const last = notebook.widgets.findIndex(({model}) =>
        model.type == "code" && model.sharedModel.getSource().includes("Panel("));
    notebook.activeCellIndex = 0;
    notebook.extendContiguousSelectionTo(last);
    jupyterapp.commands.execute("notebook:run-cell");
    notebook.scrollToItem(last, "start");
}"""


def wait_for_server(url: str, starting: psutil.Popen, log: Path) -> None:
    while starting.poll() is None:
        with contextlib.suppress(OSError), urllib.request.urlopen(f"{url}/api"):
            return
        time.sleep(0.2)
    sys.exit(log.read_text())


def run_first_cells(page: Page, waiting_picture: Path) -> bool:
    """Returns when the panel has its picture. Says whether a line explained the wait."""
    page.wait_for_function(KERNEL_READY)
    page.evaluate(RUN_TO_THE_PANEL)
    picture = page.locator(".s2r-panel .s2r-stage svg")
    line = page.locator(".jp-OutputArea").get_by_text("Compiling")
    picture.or_(line).first.wait_for()
    explained = line.count() > 0
    page.screenshot(path=waiting_picture)
    picture.first.wait_for()
    return explained


def measure(commit: str, page: Page, work: Path, pictures: Path) -> str:
    clone, log = work / "course", pictures / f"{commit}.log"
    subprocess.run(["git", "clone", "-q", "--no-checkout", ROOT, clone], check=True)
    subprocess.run(["git", "checkout", "-q", commit], cwd=clone, check=True)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url, token = f"http://127.0.0.1:{port}", secrets.token_hex(16)
    env = os.environ | {name: str(work / name) for name in CACHES} | {"JUPYTER_TOKEN": token}
    env.pop("PYTHONPATH", None)
    options = ["--no-browser", "--ip=127.0.0.1", f"--port={port}", "--expose-app-in-browser"]
    began = time.monotonic()
    with log.open("w") as output:
        command = [sys.executable, "start.py", *options]
        starting = psutil.Popen(command, cwd=clone, env=env, stdout=output, stderr=output)
    try:
        wait_for_server(url, starting, log)
        serving = time.monotonic()
        page.goto(f"{url}/?token={token}")
        page.locator(".jp-Notebook .jp-RenderedMarkdown h1").first.wait_for()
        page.locator("#jupyterlab-splash").wait_for(state="hidden")
        opened = time.monotonic()
        explained = run_first_cells(page, pictures / f"{commit}-waiting.png")
        drawn = time.monotonic()
        page.screenshot(path=pictures / f"{commit}-panel.png")
        pop_ups = page.locator(".Toastify__toast").count()
        family = starting.children(recursive=True)
    finally:
        starting.terminate()
        starting.wait()
    left = psutil.wait_procs(family, timeout=5)[1]
    size = sum(path.lstat().st_size for path in (clone / ".venv").rglob("*")) / 1e6
    return (
        f"{commit}: JupyterLab in {opened - began:.0f} s (its server in {serving - began:.0f} s), "
        f"the first picture {drawn - opened:.0f} s later "
        f"({'with' if explained else 'without'} a line while it waits); {pop_ups} pop-ups; "
        f".venv {size:.0f} MB; {len(left)} processes left behind"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commits", nargs="+", metavar="COMMIT")
    parser.add_argument("--pictures", type=Path, metavar="FOLDER", help="keep screenshots and logs")
    options = parser.parse_args()
    chromium = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)
    if not chromium:
        sys.exit("This needs Chromium on PATH, or its path in CHROMIUM.")
    if options.pictures:
        options.pictures.mkdir(parents=True, exist_ok=True)
    for name in options.commits:
        find = ["git", "rev-parse", "--short", name]
        commit = subprocess.check_output(find, cwd=ROOT, text=True).strip()
        with tempfile.TemporaryDirectory() as work, sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
            page = browser.new_page(viewport={"width": 1366, "height": 768})
            page.set_default_timeout(600_000)
            print(measure(commit, page, Path(work), options.pictures or Path(work)), flush=True)


if __name__ == "__main__":
    main()

"""Real JupyterLab in real Chromium."""

import contextlib
import json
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

import nbformat
import pytest
from playwright.sync_api import sync_playwright

from course_cli.lab import lab_environment

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")
QUIET = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]


def chromium():
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)


needs_chromium = pytest.mark.skipif(
    not chromium(), reason="needs Chromium on PATH, or its path in CHROMIUM"
)


def write_notebook(path, *codes):
    about = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    cells = [nbformat.v4.new_code_cell(code) for code in codes]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=about), path)


def wait_until_idle(page):
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
    )


@contextlib.contextmanager
def jupyter_lab(folder, notebook, size=(1280, 900), dark=False, notebook_7=None):
    """Yields a page with the notebook open and its kernel ready.

    `notebook_7` is a Python whose Jupyter Notebook serves the page instead.
    """
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    token, url = secrets.token_hex(16), f"http://127.0.0.1:{port}"
    environment = contextlib.nullcontext(dict(os.environ)) if notebook_7 else lab_environment()
    with tempfile.TemporaryDirectory() as home, environment as env, sync_playwright() as playwright:
        settings = {
            "apputils-extension/themes": {"theme": f"JupyterLab {'Dark' if dark else 'Light'}"},
            "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
            "notebook-extension/tracker": {"windowingMode": "none"},
        }
        for name, values in settings.items():
            path = Path(home, "settings/@jupyterlab", name + ".jupyterlab-settings")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(values))
        options = f"--no-browser --allow-root --ip=127.0.0.1 --port={port} --expose-app-in-browser"
        server = subprocess.Popen(
            [
                notebook_7 or sys.executable,
                "-m",
                "notebook" if notebook_7 else "jupyterlab",
                *options.split(),
                "--LabApp.extension_manager=readonly",
            ],
            cwd=folder,
            env=env
            | {
                "JUPYTER_TOKEN": token,
                "JUPYTERLAB_SETTINGS_DIR": f"{home}/settings",
                "JUPYTERLAB_WORKSPACES_DIR": f"{home}/workspaces",
                "SIM2REAL_VIRTUAL_ONLY": "1",
            },
            stderr=subprocess.DEVNULL,
        )
        try:
            for _ in range(600):
                with contextlib.suppress(OSError), urllib.request.urlopen(f"{url}/api"):
                    break
                time.sleep(0.2)
            browser = playwright.chromium.launch(executable_path=chromium(), args=QUIET)
            page = browser.new_page(viewport={"width": size[0], "height": size[1]})
            page.set_default_timeout(300_000)
            route = "notebooks" if notebook_7 else "lab/tree"
            page.goto(f"{url}/{route}/{notebook}?token={token}")
            wait_until_idle(page)
            page.evaluate("jupyterapp.shell.collapseLeft()")
            yield page
            browser.close()
        finally:
            server.terminate()
            server.wait(60)


def run_all(page):
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")


def run(page, code, index=0, wait=True):
    """Put this code in a cell and run it. Returns the cell's output area."""
    page.evaluate(
        """async ([code, index, wait]) => {
            const notebook = jupyterapp.shell.currentWidget.content;
            notebook.deselectAll();
            notebook.activeCellIndex = index;
            notebook.activeCell.model.sharedModel.setSource(code);
            const running = jupyterapp.commands.execute('notebook:run-cell').catch(() => {});
            if (wait) await running;
        }""",
        [code, index, wait],
    )
    return page.locator(".jp-Cell").nth(index).locator(".jp-OutputArea")


def fits_below(page, top, panel):
    """With the element `top` at the top of the notebook, is the whole panel in sight?"""
    window = page.locator(".jp-WindowedPanel-outer").bounding_box()
    box = panel.bounding_box()
    return box["y"] + box["height"] - top.bounding_box()["y"] <= window["height"]


def drag(page, label, share, nth=0):
    """Drag a slider's handle to this share of its length."""
    slider = page.locator(".widget-slider", has_text=label).nth(nth)
    slider.scroll_into_view_if_needed()
    track = slider.locator(".noUi-base").bounding_box()
    slider.locator(".noUi-handle").hover()
    page.mouse.down()
    page.mouse.move(track["x"] + share * track["width"], track["y"] + track["height"] / 2, steps=8)
    page.mouse.up()

"""One student, in a browser of their own."""

from __future__ import annotations

import json
import re
from typing import Any
from urllib.parse import urlencode

from playwright.sync_api import Browser, expect

from tests.browser.lab import run, wait_until_idle

PATIENCE_MS = 180_000
LINK = {"branch": "main", "urlpath": "lab/tree/course/notebooks/00_start_here.ipynb"}
NEW_NOTEBOOK = """async () => {
    const options = {kernelName: "python3", cwd: "course"};
    await jupyterapp.commands.execute("notebook:create-new", options);
    await jupyterapp.shell.currentWidget.context.ready;
    await jupyterapp.commands.execute("notebook:insert-cell-below");
}"""


class Student:
    def __init__(self, name: str, browser: Browser, hub_url: str) -> None:
        self.name, self.hub_url = name, hub_url
        self.page = browser.new_context().new_page()
        self.page.set_default_timeout(PATIENCE_MS)

    def log_in(self, password: str, repository: str) -> None:
        """Follows the class's nbgitpuller link, and then leaves its lesson for a new notebook."""
        page = self.page
        query = urlencode(LINK | {"repo": repository})
        page.goto(f"{self.hub_url}/hub/user-redirect/git-pull?{query}")
        page.get_by_label("Username").fill(self.name)
        page.get_by_label("Password").fill(password)
        page.get_by_role("button", name="Sign in").click()
        page.wait_for_url(re.compile(r"/lab/"))
        wait_until_idle(page)
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
        page.evaluate("jupyterapp.shell.currentWidget.dispose()")
        page.evaluate(NEW_NOTEBOOK)
        wait_until_idle(page)

    def ask(self, code: str) -> Any:
        """Runs a cell, and returns the value of its last line."""
        *lines, last = code.strip().splitlines()
        answer = f"print('<<', __import__('json').dumps(({last})), '>>')"
        output = run(self.page, "\n".join([*lines, answer]), 1)
        expect(output).to_contain_text(re.compile("<< .* >>|Error"), timeout=PATIENCE_MS)
        if not (found := re.search("<< (.*) >>", text := output.text_content())):
            raise RuntimeError(f"A cell of {self.name} failed:\n{text}")
        return json.loads(found[1])

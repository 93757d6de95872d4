"""A Jupyter server extension: a lesson opens unrun until the learner runs it, and clashes show.

Only what the browser is sent changes. The files keep the course's saved outputs.
"""

from __future__ import annotations

import contextlib
import re
from pathlib import Path
from urllib.parse import quote

import nbformat
from jupyter_server.serverapp import ServerApp
from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager
from tornado.web import HTTPError

from course_cli.clashes import ADVICE, clashes
from course_cli.shipped import Json, as_shipped, clear_outputs

LESSON = re.compile(r"(^|/)notebooks/(\d\d[a-z]?_|classroom_demo)[^/]*$")
NOTICE = "sim2real-notice"
MOST_LISTED = 8
SET_BY_LOOKING = {"collapsed", "jupyter", "kernelspec", "language_info", "scrolled", "trusted"}


def _as_shown(notebook: Json, path: str) -> Json:
    """Only lessons come with outputs, so those of any other notebook are the learner's own."""
    if LESSON.search(path) and as_shipped(notebook):
        clear_outputs(notebook)
    return notebook


def _work(notebook: Json) -> list[object]:
    """All that a notebook holds, but for what opening and scrolling it changes."""

    def kept(metadata: Json) -> Json:
        return {key: value for key, value in metadata.items() if key not in SET_BY_LOOKING}

    kernel = notebook["metadata"].get("kernelspec", {}).get("name")
    cells = [
        cell | {"id": "", "source": "".join(cell["source"]), "metadata": kept(cell["metadata"])}
        for cell in notebook["cells"]
    ]
    return [kernel, kept(notebook["metadata"]), *cells]


def _notice(waiting: list[Path]) -> Json:
    names = (path.as_posix() for path in waiting[:MOST_LISTED])
    links = [f"> - `{name}` ([open it](../{quote(name)}))" for name in names]
    links += ["> - Others, which `sim2real progress` lists."] * (len(waiting) > MOST_LISTED)
    text = "\n".join([f"> **An update needs a look.** {ADVICE}", ">", *links])
    return nbformat.v4.new_markdown_cell(
        text, id=NOTICE, metadata={NOTICE: True, "editable": False}
    )


class CourseFiles(AsyncLargeFileManager):
    def _course_of(self, path: str) -> Path | None:
        parent = Path(self._get_os_path(path.strip("/"))).parent
        ours = parent.name in ("notebooks", "exercises")
        return parent.parent if ours and (parent.parent / "docs/twin.md").is_file() else None

    async def get(
        self,
        path: str,
        content: bool = True,
        type: str | None = None,
        format: str | None = None,
        require_hash: bool = False,
    ) -> Json:
        model: Json = await super().get(path, content, type, format, require_hash)
        # The browser names the type. Copying, trusting and exporting do not, and get the file.
        if content and type == "notebook" and (folder := self._course_of(path)):
            _as_shown(model["content"], path)
            if waiting := clashes(folder):
                model["content"]["cells"].insert(0, _notice(waiting))
        return model

    async def save(self, model: Json, path: str = "") -> Json:
        if model.get("type") == "notebook" and (notebook := model.get("content")):
            notebook["cells"] = [c for c in notebook["cells"] if NOTICE not in c["metadata"]]
            if self._course_of(path) and await self.file_exists(path):
                # Looking must not count as an edit, or the next correction would clash with it.
                if await self._only_looked(notebook, path):
                    return await self.get(path, content=False)
                if as_shipped(notebook):  # as after File > Reload, which forgets the kernel
                    notebook["metadata"]["language_info"]["file_extension"] = ".py"
        saved: Json = await super().save(model, path)
        return saved

    async def _only_looked(self, notebook: Json, path: str) -> bool:
        with contextlib.suppress(HTTPError):  # a damaged file must still be saved over
            stored = (await self.get(path))["content"]
            return as_shipped(stored) and _work(_as_shown(stored, path)) == _work(notebook)
        return False


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _link_jupyter_server_extension(server: ServerApp) -> None:
    if server.contents_manager_class is AsyncLargeFileManager:
        server.contents_manager_class = CourseFiles


def _load_jupyter_server_extension(server: ServerApp) -> None:
    if not isinstance(server.contents_manager, CourseFiles):
        server.log.warning("Another contents manager is set: lessons open with saved outputs.")

"""A Jupyter server extension: a lesson opens unrun until the learner runs it, and clashes show.

Only what the browser is sent changes. The files keep the course's saved outputs.
"""

from __future__ import annotations

import contextlib
from pathlib import Path
from typing import Any
from urllib.parse import quote

import nbformat
from jupyter_server.serverapp import ServerApp
from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager
from tornado.web import HTTPError

from course_cli.clashes import ADVICE, clashes

Json = dict[str, Any]
NOTICE = "sim2real-notice"
MOST_LISTED = 8
SET_BY_LOOKING = {"collapsed", "jupyter", "kernelspec", "language_info", "scrolled", "trusted"}


def as_shipped(notebook: Json) -> bool:
    """The course saves only the language's name. A run with any kernel records more about it."""
    counts = [cell["execution_count"] for cell in notebook["cells"] if cell.get("execution_count")]
    about = notebook["metadata"]
    bare = about.get("language_info") == {"name": "python"} and "colab" not in about
    return bare and counts == sorted(counts)


def _unrun(notebook: Json) -> Json:
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell["outputs"], cell["execution_count"] = [], None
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
            if as_shipped(model["content"]):
                _unrun(model["content"])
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
            return as_shipped(stored) and _work(_unrun(stored)) == _work(notebook)
        return False


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _link_jupyter_server_extension(server: ServerApp) -> None:
    if server.contents_manager_class is AsyncLargeFileManager:
        server.contents_manager_class = CourseFiles


def _load_jupyter_server_extension(server: ServerApp) -> None:
    if not isinstance(server.contents_manager, CourseFiles):
        server.log.warning("Another contents manager is set: lessons open with saved outputs.")

"""Pages rewritten for a student copy, so that they point at nothing which is not in it."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Collection

from course_cli.clashes import LINK
from course_cli.shipped import BARE_LANGUAGE, as_shipped, clear_outputs

CANNOT_WORK = re.compile(
    r"start\.py (test|install (test|lint))|(sim2real|start\.py) (grade|student-copy|site)\b"
    r"|(?<![\w/.-])(tests|tools|\.ci)/|-m (tests|tools)\.|Grading a class"
)
SENTENCE_END = re.compile(r"(?:(?<=[.?!])|(?<=[.?!]\*\*))(\s+)(?=[A-Z`\[*])")
ASIDE = re.compile(r" \(`[^`]+`\)|: `[^`]+`(?= \|)")  # a command that its sentence can spare
WITHHELD_SECTIONS = re.compile(r"(?ms)^#+ (Grading|Headline figures)\n.*?(?=^#|\Z)")
FENCED = r"```.*?```"


def _target(page: str, link: re.Match[str]) -> str:
    path = link[2].partition("#")[0]
    return posixpath.normpath(posixpath.join(posixpath.dirname(page), path)) if path else page


def _unlinked(page: str, text: str, absent: Collection[str]) -> str:
    return LINK.sub(lambda link: link[1] if _target(page, link) in absent else link[0], text)


def for_lesson(page: str, content: bytes, absent: Collection[str]) -> bytes:
    """A lesson keeps all its words, but not the outputs of an instructor's own run."""
    notebook = json.loads(content)
    if not as_shipped(notebook):
        clear_outputs(notebook)
        notebook["metadata"]["language_info"] = BARE_LANGUAGE
        notebook["metadata"].pop("widgets", None)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown":
            cell["source"] = _unlinked(page, "".join(cell["source"]), absent).splitlines(True)
    return (json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n").encode()


def for_manual(
    page: str, content: bytes, absent: Collection[str], withheld: Collection[str]
) -> bytes:
    """A sentence, row or command goes if it needs what students never get."""

    def useless(text: str) -> bool:
        links = [link for link in LINK.finditer(text) if _target(page, link) in withheld]
        # A phrase that happens to be a link can do without it, unlike a pointer to a page.
        points = (
            "#" not in link[2]
            or link[1][0].isupper()
            or text[: link.start()].endswith(("See ", "see "))
            for link in links
        )
        return bool(CANNOT_WORK.search(text)) or any(points)

    def sentences(text: str) -> str:
        pieces = ["", *SENTENCE_END.split(text)]
        pairs = zip(pieces[::2], pieces[1::2], strict=True)
        return "".join(gap + sentence for gap, sentence in pairs if not useless(sentence)).strip()

    def item(text: str) -> str:
        """A table's row, a list's item or a paragraph."""
        if text.startswith("|"):
            cells = text.strip("|").split("|")
            kept = [sentences(cell.strip()) for cell in cells]
            return f"| {' | '.join(kept)} |" if kept[0] and any(kept[1:]) else ""
        bullet, words = re.findall(r"(?s)^(\s*(?:[-*] |\d+\. )?)(.*)", text)[0]
        return bullet + sentences(words) if sentences(words) else ""

    blocks: list[str] = []
    text = content.decode().replace("\r\n", "\n")
    text = ASIDE.sub(lambda aside: "" if useless(aside[0]) else aside[0], text)
    text = WITHHELD_SECTIONS.sub("", text)
    for block in re.findall(rf"(?s){FENCED}|[^\n].*?(?=\n\n|\n```|\n?\Z)", text):
        if useless(block) and block.startswith("```"):
            lines = [line for line in block.split("\n") if not useless(line)]
            block = "\n".join(lines) if len(lines) > 2 else ""
            if not block and blocks[-1].endswith(":"):  # the words that introduced it
                blocks.pop()
        elif useless(block):
            items = re.split(r"\n(?=\||\s*[-*] |\s*\d+\. )", block)
            block = "\n".join(filter(None, (item(x) if useless(x) else x for x in items)))
        blocks += [block] * bool(block)
    # A heading with nothing left under it goes too.
    text = re.sub(r"(?m)^(##+) .*\n\n(?=\1 |## |\Z)", "", "\n\n".join(blocks) + "\n\n")
    return (_unlinked(page, text, absent).rstrip() + "\n").encode()

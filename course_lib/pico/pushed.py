"""What a push reports."""

from __future__ import annotations

import html
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol
from urllib.parse import quote
from weakref import WeakSet

if TYPE_CHECKING:
    from course_lib.pico.preflight import Checklist


class Watcher(Protocol):
    def table_pushed(self, port: str, table_id: str) -> None:
        """`port` is as in `Pushed`. After a push that broke off, the id is unknown, and is ""."""


watchers: WeakSet[Watcher] = WeakSet()


@dataclass(frozen=True, repr=False)
class Pushed:
    """Where a table went. `virtual` is True if no real board got it."""

    headline: str
    virtual: bool
    port: str | None
    board: str
    notes: tuple[str, ...]
    checklist: Checklist
    download: str = ""

    def __repr__(self) -> str:
        return "\n".join(
            [self.headline, *self.notes, "", "Before it drives:", repr(self.checklist)]
        )

    def _repr_html_(self) -> str:
        colour = "#E69F00" if self.virtual else "#009E73"
        details = html.escape(repr(self).partition("\n")[2])
        name = html.escape(self.download)
        link = name and f'<p><a href="{quote(self.download)}" download>Download {name}</a></p>'
        return (
            f'<div style="border-left:6px solid {colour};padding:4px 12px;line-height:1.5">'
            f"<b>{html.escape(self.headline)}</b>{link}"
            f'<div style="white-space:pre-wrap">{details}</div></div>'
        )

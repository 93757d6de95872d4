"""Redraw the pictures in docs/hardware.md: `python tools/wiring_pictures.py`."""

from pathlib import Path

from course_lib.files import write_atomically
from course_lib.lessons.wiring_diagram import show_divider, show_wiring
from course_lib.robot.wiring import PRESETS

FOLDER = Path(__file__).resolve().parents[1] / "docs" / "images"


def pictures() -> dict[str, str]:
    """Each file's name and its SVG text."""
    drawn = {f"wiring-{board}": show_wiring(board) for board in PRESETS}
    drawn["echo-divider"] = show_divider()
    return {f"{name}.svg": picture.svg() + "\n" for name, picture in drawn.items()}


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name, text in pictures().items():
        print(write_atomically(FOLDER / name, text))

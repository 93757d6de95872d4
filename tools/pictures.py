"""Remakes the docs' screenshots and the demo's recorded race: python -m tools.pictures"""

import re
import shutil
import tempfile

from course_lib import Maze, replay, views
from course_lib.files import course_root, write_atomically
from course_lib.lessons.demo import entrant

IMAGES = course_root() / "docs" / "images"
LIVING_ROOM = Maze(
    """
    G . . . . . .
    . . . . P . P
    F F F . . . .
    F F F . P . P
    . . . . . . .
    S . . . . . .
    """,
    cell_cm=40,
    start_heading="north",
    size_cm=(300, 240),
)


def race() -> None:
    lanes = {"As built": False, "Calibrated": True}
    kit = "A whole kit, on laminate"
    runs = {name: replay(*entrant(kit, calibration=on))[0] for name, on in lanes.items()}
    picture = views.show_race(runs, size=280)
    picture.zoom = 1.4
    write_atomically(IMAGES / "race.svg", picture.svg())


def panel() -> None:
    from tests.browser.lab import drag, jupyter_lab, run_all

    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(course_root() / "notebooks" / "00_start_here.ipynb", folder)
        with jupyter_lab(folder, "00_start_here.ipynb", (1080, 900)) as page:
            run_all(page)
            drag(page, "Sensor noise", 1 / 6)
            page.locator(
                ".s2r-panel", has_text=re.compile(r"[1-9]\d% success.*20 seeds")
            ).wait_for()
            page.locator(".s2r-panel").screenshot(path=IMAGES / "panel.png")


def room_panel() -> None:
    from tests.browser.lab import jupyter_lab, run_all, write_notebook

    code = 'from course_lib import Kit, views\nviews.RoomPanel("room.txt", Kit.preset("2wd"))'
    with tempfile.TemporaryDirectory() as folder:
        write_notebook(f"{folder}/room.ipynb", code)
        LIVING_ROOM.save(f"{folder}/room.txt")
        with jupyter_lab(folder, "room.ipynb", (1080, 900)) as page:
            run_all(page)
            page.get_by_text("Your room").wait_for()
            page.locator(".s2r-panel").screenshot(path=IMAGES / "room-panel.png")


if __name__ == "__main__":
    race()
    panel()
    room_panel()

import re
import runpy
from pathlib import Path

import pytest

from course_lib.lessons.wiring_diagram import HEADER, WIDTH, show_wiring
from course_lib.robot.wiring import HEADER_PINS, PRESETS
from course_lib.views.shapes import Label

ROOT = Path(__file__).resolve().parents[2]


def row_of(picture, words):
    """All that is written beside a tag: on its line, and on its half of the picture."""
    labels = [item for item in picture.items if isinstance(item, Label)]
    (tag,) = [label for label in labels if words in label.text]
    on_left = tag.x < WIDTH / 2
    return {one.text for one in labels if one.y == tag.y and (one.x < WIDTH / 2) == on_left}


def test_header_holds_exactly_the_pins_that_a_push_accepts():
    assert len(HEADER) == 40
    assert [int(name[2:]) for name in HEADER if name.startswith("GP")] == list(HEADER_PINS)


@pytest.mark.parametrize(
    ("board", "words", "name", "position"),
    [
        ("burgerbot", "Sonar ECHO", "GP0", "1"),
        ("burgerbot", "left forward", "GP6", "9"),
        ("burgerbot", "right backward", "GP27", "32"),
        ("burgerbot", "Sonar VCC", "3V3", "36"),
        ("burgerbot", "Sonar GND", "GND", "38"),
        ("burgerbot", "Pico's supply", "VSYS", "39"),
        ("burgerbot-v3", "left forward", "GP2", "4"),
        ("l298n", "ENB: right speed", "GP5", "7"),
        ("l298n", "IN3: right forward", "GP3", "5"),
        ("l298n", "Driver GND", "GND", "18"),
        ("tb6612", "STBY", "GP6", "9"),
    ],
)
def test_wires_meet_their_physical_pins(board, words, name, position):
    assert {name, position} < row_of(show_wiring(board), words)


def test_custom_pins_move_the_wire_and_leave_the_preset_alone():
    picture = show_wiring("l298n", {"trigger": 16, "left": [14, 15]})
    assert {"GP16", "21"} < row_of(picture, "TRIG")
    assert {"GP14", "19"} < row_of(picture, "Driver: left forward")
    assert "custom pins" in picture.title
    assert {"GP8", "11"} < row_of(show_wiring("l298n"), "TRIG")


def test_a_bare_board_has_no_wires():
    assert "Sonar" not in show_wiring("bare").svg()


def test_what_a_push_would_refuse_is_not_drawn():
    with pytest.raises(ValueError, match="used for both"):
        show_wiring("burgerbot", {"trigger": 6})
    with pytest.raises(ValueError, match="burgerbot"):
        show_wiring("burger")


def test_the_hardware_page_shows_current_pictures():
    pictures = runpy.run_path(str(ROOT / "tools/wiring_pictures.py"))["pictures"]()
    page = (ROOT / "docs/hardware.md").read_text(encoding="utf-8")
    assert len(pictures) == len(PRESETS) + 1
    for name, text in pictures.items():
        saved = (ROOT / "docs/images" / name).read_text(encoding="utf-8")
        assert saved == text, "run tools/wiring_pictures.py"
        assert f"](images/{name})" in page


@pytest.mark.parametrize("board", [name for name in PRESETS if PRESETS[name]])
def test_the_hardware_page_lists_each_presets_pins(board):
    page = (ROOT / "docs/hardware.md").read_text(encoding="utf-8")
    (row,) = [line for line in page.splitlines() if line.startswith(f"| `{board}` |")]
    pins = PRESETS[board]
    expected = [*pins["left"], *pins["right"], pins["trigger"], pins["echo"], pins["standby"]]
    assert re.findall(r"GP(\d+)", row) == [str(pin) for pin in expected if pin is not None]

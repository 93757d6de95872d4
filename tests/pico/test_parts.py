"""Parts as they really come, at the pins of a virtual Pico on real MicroPython."""

import builtins
import math
import shutil

import pytest

from course_lib import GridWorld, Kit, Maze, QTable, pico
from course_lib.lessons.wiring_diagram import show_wiring
from course_lib.pico import simulation
from course_lib.pico.configuration import Configuration
from course_lib.robot.parameters import Event, Robot
from course_lib.robot.wiring import with_pins
from tests.conftest import NO_MICROPYTHON
from tests.pico.helpers import motors_on, on_board
from tests.pico.odd_pico import VirtualPico

HALL = Maze("." * 6 + "\nS" + "." * 4 + "G\n" + "." * 6)
SENSED = Kit(gyro="mpu6050", encoders="quadrature")
ODD_PINS = {"reversed": ["left", "gyro"], "trigger": 27, "echo": 27}
ODD = SENSED.but(board="pwm-dir", pins=ODD_PINS)
slow = pytest.mark.slow


@pytest.fixture(scope="module")
def module_board():
    if not shutil.which("micropython"):
        pytest.skip(NO_MICROPYTHON)
    with VirtualPico(interpreter="micropython") as virtual:
        yield virtual


def push(board, kit, action=0):
    table = QTable(GridWorld(HALL, max_steps=2))
    table.values[:, action] = 1
    pico.push(table, board.port, kit=kit)


def drive(board, wiring):
    """On a robot that is really wired so. Returns the ending, and the last (x, y, degrees)."""
    board.control("wire", wiring)
    board.control("place", simulation.scene(Robot(), Event(), HALL, "goal", 0, 0))
    ending = on_board(board, "import robot\nresult(robot.run())")
    _, x, y, angle, _ = board.control("trail")[-5:]
    return ending, x, y, math.degrees(angle)


def faults(board, wiring):
    board.control("wire", wiring)
    with pytest.raises(pico.PicoError) as error:
        pico.check_wiring(board.port)
    return "\n".join(f"{i.text}: {i.note}" for i in error.value.checklist.items if not i.passed)


@pytest.mark.parametrize(
    "kit, action, end",
    [
        (ODD, 0, (62.5, 37.5, 0)),
        pytest.param(ODD, 1, (12.5, 37.5, 180), marks=slow),
        pytest.param(
            Kit(gyro="lsm6dso", encoders="slotted", pins={"reversed": ["right", "gyro"]}),
            1,
            (12.5, 37.5, 180),
            marks=slow,
        ),
    ],
)
def test_reversed_parts_and_a_one_pin_sonar_pass_the_check_and_drive(board, kit, action, end):
    push(board, kit, action)
    checked = pico.check_wiring(board.port)
    assert len(checked.items) == 6 and "gyro" in checked.items[-1].text
    ending, *pose = drive(board, kit.wiring)
    assert ending == "out of steps" and pose == pytest.approx(end, abs=4)


@pytest.mark.parametrize(
    "really, words",
    [
        ({"reversed": ["gyro"]}, 'other way up. Add "gyro" to the list pins["reversed"]'),
        ({"left_encoder": [11, 10]}, 'backward. Swap the two numbers of pins["left_encoder"]'),
        *(
            pytest.param(*case, marks=slow)
            for case in [
                ({"reversed": ["right"]}, 'runs backward. Add "right" to'),
                ({"quirk": "on edge"}, "Mount it flat"),
                ({"sda": 4, "scl": 5}, "does not answer"),
                (
                    {"right_encoder": [12, 15]},
                    "right encoder counts forward (simulated): it counts n",
                ),
                ({"left_encoder": [12, 13], "right_encoder": [10, 11]}, "the other one counted"),
            ]
        ),
    ],
)
def test_the_check_names_a_sensors_fault_and_each_sign(board, really, words):
    push(board, SENSED)
    assert words in faults(board, SENSED.wiring | really)
    assert not motors_on(board)


@slow
def test_the_check_names_a_part_that_should_not_be_reversed(board):
    push(board, ODD)
    assert 'Take "left" out of' in faults(board, ODD.wiring | {"reversed": ["gyro"]})


@slow
def test_a_real_robot_is_put_on_the_floor_before_its_gyro_is_checked(real, monkeypatch):
    push(real, SENSED)
    real.control("wire", SENSED.wiring)
    asked = []

    def answer(question):
        asked.append(question)
        real.control("place", simulation.current.next_trial(30))
        return "forward"

    monkeypatch.setattr(builtins, "input", answer)
    assert len(pico.check_wiring(real.port, move=True).items) == 6
    assert "off the ground" in asked[0] and "on the floor" in asked[-1]


PINGS = """
import time
from drivers.sonar import Sonar
sonar, found = Sonar({trigger}, {echo}), []
for ping in range(30):
    found.append(sonar.ping(ping * 85))
    time.sleep_ms(85)
result(found)
"""


@pytest.mark.parametrize(
    "quirk, trigger, unanswered", [("holds", 1, False), ("deaf", 1, True), ("deaf", 0, True)]
)
def test_a_held_echo_is_never_read_as_a_distance(board, quirk, trigger, unanswered):
    wiring = Kit(pins={"trigger": trigger}).wiring
    board.control("wire", wiring | {"quirk": quirk})
    board.control("place", simulation.scene(Robot(), Event(), None, "goal", 0, 0) | {"wall_cm": 60})
    found = on_board(board, PINGS.format(**wiring))
    distances = [cm for cm in found if cm >= 0]
    assert len(distances) > 10 and distances == pytest.approx([60] * len(distances), abs=5)
    assert (-2 in found) == unanswered


def test_a_sonar_that_holds_its_echo_is_triggered_again_and_the_run_goes_on(board):
    push(board, Kit())
    ending, x, *_ = drive(board, Kit().wiring | {"quirk": "holds"})
    assert ending == "out of steps" and x == pytest.approx(62.5, abs=4)


@pytest.mark.parametrize("encoders", ["slotted", pytest.param("quadrature", marks=slow)])
def test_an_encoders_chatter_changes_nothing(board, encoders):
    push(board, kit := Kit(encoders=encoders))
    clean = drive(board, kit.wiring)
    assert clean[:2] == ("out of steps", pytest.approx(62.5, abs=2))
    assert drive(board, kit.wiring | {"quirk": "chatter"}) == pytest.approx(clean, abs=0.01)


def test_a_kit_and_a_board_keep_what_is_reversed(tmp_path):
    ODD.save(tmp_path / "kit.json")
    assert Kit.load(tmp_path / "kit.json").wiring["reversed"] == ["gyro", "left"]
    assert Configuration().wired(ODD.board, ODD.wiring).wiring == ODD.wiring
    assert with_pins(ODD.wiring, None, gyro=False)["reversed"] == ["left"]
    assert "reversed" not in with_pins(ODD.wiring, {"reversed": []})
    picture = show_wiring(ODD).svg()
    assert "Sonar SIG" in picture and "TRIG" not in picture and "software: gyro, left" in picture


@pytest.mark.parametrize(
    "pins, words",
    [
        ({"reversed": "left"}, "must be a list"),
        ({"reversed": ["lefy"]}, "Did you mean 'left'"),
        ({"reversed": ["gyro"]}, "Add gyro="),
        ({"trigger": 6, "echo": 6}, "GP6 is used for both left and trigger"),
        ({"trigger": 3, "echo": 3, "standby": 3}, "GP3 is used for both"),
    ],
)
def test_a_wrong_description_is_refused(pins, words):
    with pytest.raises(ValueError, match=words):
        Kit(pins=pins)

"""The firmware's safety rules, on real MicroPython with a 128 kB heap."""

import hmac
import signal
import statistics
import threading
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_lib import Event, GridWorld, Maze, QTable, Robot, Twin, pico, train
from course_lib.pico import simulation, transport
from course_lib.robot.wiring import PRESETS
from firmware.brain import body, controller, watching
from firmware.brain.sensing import median_of
from tests.pico.helpers import drives, motors_on, mpremote, mpremotes, on_board, until

WIRED = [name for name, wiring in PRESETS.items() if wiring]
STEADY = Robot(lag_ms=70, reading_ms=20, delay_ms=5)
RUN = "import robot\nresult(robot.run())"


@pytest.fixture
def board(pushed_board):
    return pushed_board


def always(action, world=None):
    table = QTable(world or GridWorld())
    table.values[:, action] = 1
    return table


def ready(board, table, /, robot=STEADY, event=None, **options):
    pico.push(table, board.port, **options)
    board.control(
        "place", simulation.scene(robot, event or Event(), table.maze, table.settings.task, 0, 0)
    )


def led_blinks(board):
    until(lambda: board.control("pins").get("LED") == 1)
    until(lambda: board.control("pins").get("LED") == 0)


def waits_for_its_button(board):
    led_blinks(board)
    led_blinks(board)


def test_only_bootsel_starts_it_and_bootsel_stops_it(board):
    ready(board, always(1))
    board.control("power_cycle")
    waits_for_its_button(board)
    assert drives(board) == [] and board.control("pins")["26"] == 0
    board.control("pace", 2)
    board.control("press")
    until(lambda: motors_on(board))
    assert board.control("pins")["LED"] == 1
    board.control("press")
    led_blinks(board)
    assert not motors_on(board) and pico.fetch_log(board.port)[-1].ending == "button"


def test_the_button_works_straight_after_a_push(board, naive):
    ready(board, naive)
    waits_for_its_button(board)
    board.control("press")
    until(lambda: board.control("truth")["reached"])


@pytest.mark.parametrize("primitives", [(), ("wall", "range", "arc", "ramp")])
def test_it_never_drives_forward_under_8_cm_and_turns_away(board, primitives):
    table = always(0, GridWorld("S . .\n. . .\n. . G", primitives=primitives, max_steps=12))
    # Wall checks would make a fast robot stop in time, so that one meets a ball by the wall.
    ball = Event(at_s=2.5, ball_radius_cm=5, ball_x_cm=73, ball_y_cm=12.5)
    ready(board, table, Robot(lag_ms=70, reading_ms=20), ball if primitives else Event(speed=1.12))
    on_board(board, RUN)
    pings, forward, halts = [], False, 0
    for what, ms, first, second in board.control("history"):
        if what == "drive":
            forward = first > 0 and second > 0
            assert not (forward and statistics.median(p for _, p in pings[-3:]) < 8)
            halts += first == 0 and ms - pings[-1][0] < 1 and pings[-1][1] < 8
        else:
            assert not (forward and statistics.median(p for _, p in pings[-3:]) < 8)
            pings.append((ms, first if first > 0 else 400))
    (run,) = pico.fetch_log(board.port)
    assert "halted" in run.events and run.steps.action[run.events.index("overridden")] == 1
    assert halts and not board.control("truth")["crashed"]


@pytest.mark.parametrize(
    "fault, ending, most_cm",
    [
        ("dead", "sonar dead", 0),
        ("high", "sonar dead", 0),
        ("frozen", "sonar stuck", 25),
        ("silent", "sonar stuck", 430),
    ],
)
def test_a_dead_or_stuck_sensor_ends_the_run(board, fault, ending, most_cm):
    ready(board, always(0, GridWorld("S" + "." * 22 + "G")))
    board.control("sonar_fault", fault)
    assert on_board(board, "import time\ntime.sleep_ms(100)\n" + RUN) == ending
    assert board.control("trail")[-4] - 12.5 <= most_cm and not motors_on(board)


def test_a_sensor_that_dies_in_mid_move_stops_it(board):
    ready(board, always(0, GridWorld("S" + "." * 22 + "G")))
    code = "import hardware\nping = hardware.Board.ping\nhardware.Board.ping = lambda b: -2.0 if b.now() > 500 else ping(b)\n"
    assert on_board(board, code + RUN) == "sonar dead"
    assert drives(board)[1][1] - drives(board)[0][1] < 600


@pytest.mark.parametrize(
    "damage, words",
    [
        ("os.remove('q_table.json')", "no table"),
        ("open('q_table.json', 'w').close()", "damaged"),
        ("f = open('q_table.json', 'r+b'); f.seek(-20, 2); f.write(b'!'); f.close()", "damaged"),
        ("f = open('brain/control_loop.py', 'a'); f.write('#'); f.close()", "does not match"),
    ],
)
def test_a_missing_or_damaged_table_or_mixed_code_is_refused(board, naive, damage, words):
    ready(board, naive)
    on_board(board, f"import os\n{damage}\nresult(0)")
    with pytest.raises(pico.PicoError, match=words):
        pico.run(board.port)
    assert drives(board) == []


def test_an_unknown_state_means_standing_still(board):
    ready(board, QTable())
    assert on_board(board, RUN) == "unknown state" and drives(board) == []


def test_the_time_limit_holds_across_both_tick_wraps(board):
    ready(board, always(1).using(time_limit_s=10))
    code = "import time, robot\na = time.ticks_ms(), time.ticks_us()\nend = robot.run()\n"
    ending, before, after = on_board(
        board, code + "result([end, a, (time.ticks_ms(), time.ticks_us())])"
    )
    assert ending == "out of time" and after[0] < before[0] and after[1] < before[1]
    times = [event[1] for event in drives(board)]
    assert [b - a for a, b in zip(times[::2], times[1::2], strict=False)] == pytest.approx(
        [448.8] * (len(times) // 2), abs=0.5
    )
    assert 9_000 < times[-1] - times[0] < 11_000


@pytest.mark.parametrize(
    "preset, trouble",
    [
        *((preset, "raise MemoryError") for preset in WIRED),
        *(("tb6612", trouble) for trouble in ("pass", "raise KeyboardInterrupt")),
    ],
)
def test_every_motor_pin_is_low_however_the_run_ends(board, naive, preset, trouble):
    ready(board, naive, board=preset)
    code = f"import hardware, robot\nping = hardware.Board.ping\ndef bad(b):\n if b.moving: {trouble}\n return ping(b)\n"
    result = mpremote(board.port, "exec", code + "hardware.Board.ping = bad\nrobot.run()")
    assert result.returncode == (trouble != "pass")
    assert any(board.control("history")) and not motors_on(board, preset)


def test_a_hung_loop_has_its_motors_cut_and_cannot_lock_mpremote_out(board, naive):
    ready(board, naive)
    hang = "import hardware, robot, time\nping = hardware.Board.ping\ndef bad(b):\n while b.moving: time.sleep_ms(10)\n return ping(b)\n"
    mpremote(board.port, "exec", "--no-follow", hang + "hardware.Board.ping = bad\nrobot.run()")
    until(lambda: len(drives(board)) == 2)
    start, stop = drives(board)
    assert stop[2:] == [0, 0] and stop[1] - start[1] < 1200
    assert on_board(board, "result(1)") == 1


def test_pico_stop_stops_a_run_and_motors_that_other_code_left_on(board):
    ready(board, always(1))
    board.control("pace", 1)
    for code in ("import robot; robot.run()", "from machine import *; PWM(Pin(26)).duty_u16(9999)"):
        mpremote(board.port, "exec", "--no-follow", code)
        until(lambda: motors_on(board))
        assert "VIRTUAL" in pico.stop(board.port) and not motors_on(board)
    assert pico.fetch_log(board.port)[-1].ending == "interrupted"


def test_interrupting_the_cell_stops_the_robot(board):
    ready(board, always(1))
    pico.simulate(Twin())

    def interrupt():
        until(lambda: motors_on(board))
        signal.raise_signal(signal.SIGINT)

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        pico.run(board.port, pace=1)
    signal.signal(signal.SIGINT, before)
    count = len(drives(board))
    led_blinks(board)
    assert not motors_on(board) and len(drives(board)) == count and not mpremotes()


@pytest.mark.slow
def test_the_log_is_bounded_and_keeps_the_newest_runs(board):
    ready(board, always(3).using(max_steps=1000, median=1))
    code = "import os, robot\nfor _ in range(7): robot.run()\n"
    assert (
        on_board(board, code + "result(os.stat('log.csv')[6] + os.stat('log.old.csv')[6])")
        < 120_000
    )
    log = pico.fetch_log(board.port)
    assert log[0].number > 1 and (log[-1].number, len(log[-1].steps)) == (7, 401)


def largest_table():
    maze = Maze("\n".join(["S.G" + "." * 22] + ["." * 25] * 24))
    features = {
        "sensor_map": [(n * 20, n * 20) for n in range(16)],
        "estimator": [0.1] * 8,
        "alarm": 9,
    }
    table = train(GridWorld(maze, primitives=["wall", "range", "arc", "ramp"], **features), 300)
    table.visits += 1
    return table


@pytest.mark.slow
@pytest.mark.parametrize("powered_up", [False, True])
def test_the_button_starts_the_largest_table_with_every_sensor(board, powered_up):
    ready(board, largest_table(), key="k" * 32, board="xrp")
    if powered_up:
        board.control("power_cycle")
    for runs in (1, 2):
        board.control("place", simulation.scene(STEADY, Event(), Maze("S.G"), "goal", 0, runs))
        waits_for_its_button(board)
        board.control("press")
        until(lambda: board.control("truth")["reached"], 30)
        until(lambda: not board.control("pins")["LED"])
    assert len(pico.fetch_log(board.port)) == 2


def test_the_largest_table_with_every_feature_fits_the_heap(board):
    ready(board, table := largest_table(), key="k" * 32)
    scene = simulation.scene(STEADY, Event(), table.maze, "goal", 0, 0)
    code = f"""
import robot, virtual
endings = []
for _ in range(10):  # later runs meet a heap that is already broken up
    virtual.ask("place", {scene!r})
    endings.append(robot.run())
result(endings)
"""
    assert on_board(board, code) == ["arrived"] * 10


def test_rows_kept_during_a_long_straight_do_not_break_up_the_heap(board):
    pico.push(always(0, GridWorld(task="roam")), board.port)
    board.control("place", simulation.scene(STEADY, Event(), None, "roam", 0, 0))
    code = """
import logbook, robot
flush = logbook.Logbook.flush
def flush_with_room_to_spare(log):
    result([len(log.waiting), len(bytearray(6000))])
    flush(log)
logbook.Logbook.flush = flush_with_room_to_spare
robot.run()
"""
    rows, room = max(transport.results(transport.stream(board.port, [transport.Exec(code)], 120)))
    assert rows > 60 and room == 6000


def test_a_signed_board_refuses_any_other_table(board, naive, noisy, tmp_path):
    ready(board, naive, key="the owner's long key")
    for key in (None, "somebody else's key"):
        with pytest.raises(pico.PicoError, match="owner's key"):
            pico.push(noisy, board.port, key=key)
        pico.push(noisy, to_folder=tmp_path, board="burgerbot", key=key)
        mpremote(board.port, "cp", "q_table.json", ":", cwd=tmp_path)
        with pytest.raises(pico.PicoError, match="HMAC was not made"):
            pico.run(board.port)
    assert drives(board) == []


def test_hmac_matches_rfc_4231(board, naive):
    pico.push(naive, board.port)
    long = b"Test Using Larger Than Block-Size Key - Hash Key First"
    vectors = [
        (
            b"\x0b" * 20,
            b"Hi There",
            "b0344c61d8db38535ca8afceaf0bf12b881dc200c9833da726e9376c2e32cff7",
        ),
        (
            b"Jefe",
            b"what do ya want for nothing?",
            "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843",
        ),
        (
            b"\xaa" * 20,
            b"\xdd" * 50,
            "773ea91e36800e46854db8ebd09181a72959098b3ef8c122d9635514ced565fe",
        ),
        (
            bytes(range(1, 26)),
            b"\xcd" * 50,
            "82558a389a443c0ea4cc819899f2083a85f0faa3e578f8077a2e3ff46729665b",
        ),
        (b"\x0c" * 20, b"Test With Truncation", "a3b6167473100ee06e0c796c2955552b"),
        (b"\xaa" * 131, long, "60e431591ee0b67f0d8a26aacbf5b77f8e0bc6213728c5140546040f0ee37f54"),
    ]
    for key, message, digest in vectors:
        assert hmac.new(key, message, "sha256").hexdigest().startswith(digest)
        assert on_board(
            board, f"import seal\nresult(seal.hmac_sha256({key!r}, {message!r}))"
        ).startswith(digest)


@given(st.lists(st.sampled_from([3.0, 8.0, 50.0, 400.0]), min_size=1, max_size=7))
def test_median(values):
    assert median_of([*values, -1.0], len(values)) == statistics.median_low(values)


def test_firmware_stands_alone():
    for path in (Path(__file__).parents[2] / "firmware").rglob("*.py"):
        assert "course_lib" not in path.read_text() and "except:" not in path.read_text()


@pytest.mark.parametrize("median", [1, 3])
def test_a_slow_sensors_one_lost_echo_does_not_outvote_the_median(median):
    class Slow(body.Body):
        pings = iter([body.NO_ECHO] * (median > 1) + [body.NOT_READY, body.NOT_READY, 6.0, 6.0])
        ping, now, wait = (lambda s: next(s.pings)), (lambda s: 0.0), (lambda s, ms: True)

    state = controller.Controller(bytearray(1))
    state.sonar.median = median
    watching.read_range(Slow(), state)
    assert state.sonar.reading_cm == 6

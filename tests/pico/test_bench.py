"""Long frames keep these tests independent of how busy the machine is."""

import time

import numpy as np
import pytest

from course_lib import Calibration, Kit, evaluate, pico, train
from course_lib.lessons import bench as module
from course_lib.lessons.bench import Bench
from course_lib.lessons.road import RoadWorld
from course_lib.pico import transport
from course_lib.pico.errors import Busy
from tests.pico.faulty_pico import VirtualPico
from tests.pico.helpers import on_board


@pytest.fixture(scope="module")
def table():
    return train(RoadWorld(), 30_000, alpha_end=0.01, epsilon_decay=0.9998)


@pytest.fixture
def port(board, table):
    return pico.push(table, board.port, board="bare").port


@pytest.fixture
def naps(monkeypatch):
    """The bench's clock jumps instead of sleeping."""

    class Clock(list):
        sleep = list.append

        def perf_counter(self):
            return time.perf_counter() + sum(self)

    monkeypatch.setattr(module, "time", clock := Clock())
    return clock


def is_back_in_main(board):
    """Only `main.py` blinks the LED."""
    seen, deadline = set(), time.monotonic() + 60
    while len(seen) < 2 and time.monotonic() < deadline:
        seen |= {board.control("pins").get("LED")} - {None}
        time.sleep(0.01)
    return len(seen) == 2


def test_the_board_plays_as_the_simulation_does_and_touches_no_pin(board, port, table, naps):
    with Bench(port) as bench:
        assert bench.virtual
        answers = [bench.ask(state, 60_000) for state in range(0, 720, 7)]
        assert answers == table.values.argmax(axis=1)[::7].tolist()
        for delay in (0, 2):
            game = bench.play(4, delay_ms=1000 * delay, frame_ms=1000)
            assert game.missed == 0 and "virtual" in repr(game)
            assert game.score == evaluate(table, RoadWorld(delay=delay), 1, 4).steps[0]
            assert game.seconds >= game.score and 0 < game.real_time_factor <= 1
        assert sum(naps) > 50  # it waited for the clock
    assert set(board.control("pins")) <= {"LED"}
    assert is_back_in_main(board)
    with pytest.raises(pico.PicoError, match="closed"):
        bench.ask(0)


def test_late_answers_are_missed_and_never_taken_for_later_ones(port, table):
    with Bench(port) as bench:
        game = bench.play(frame_ms=0.001)
        assert game.missed == game.score and game.real_time_factor < 1
        assert np.array_equal(game.offsets, -game.road[: game.score + 1])
        left, right = (table.index((lane, 2, "forward", "forward")) for lane in (3, 5))
        assert bench.ask(left, 0) is None
        assert bench.ask(right, 60_000) == table.values[right].argmax() == 1
        for bad in (-1, 720, 0.5):
            with pytest.raises(ValueError, match="state"):
                bench.ask(bad)


def test_an_interrupt_frees_the_port(board, port, naps):
    def interrupt(_):
        raise KeyboardInterrupt

    naps.sleep = interrupt
    with pytest.raises(KeyboardInterrupt), Bench(port) as bench:
        bench.play()
    assert is_back_in_main(board)
    assert transport.call(port, "result(1)") == 1


@pytest.mark.slow
def test_the_port_is_exclusive_and_a_new_bench_takes_over(port):
    forgotten = Bench(port)
    if port.startswith("/"):
        with pytest.raises(Busy):
            transport.call(port, "result(1)")
    with Bench(port) as bench:
        assert bench.ask(0, 60_000) is not None
    with pytest.raises(pico.PicoError, match="closed"):
        forgotten.ask(0)


@pytest.mark.slow
def test_a_pulled_cable_is_a_plain_error(board, port):
    board.control("cut_link", 1)
    with pytest.raises(pico.PicoError, match="cable"):
        Bench(port)
    with Bench(board.port) as bench:
        board.control("renew")
        with pytest.raises(pico.PicoError, match="Check the cable"):
            bench.play()
    assert not module._open


@pytest.mark.slow
def test_a_board_that_restarts_is_given_up_on(board, port, monkeypatch):
    with Bench(port) as bench:
        board.control("power_cycle")
        monkeypatch.setattr(module, "SILENCE_S", 0.2)
        with pytest.raises(pico.PicoError, match="stopped answering"):
            bench.ask(0, 300)
    assert transport.call(port, "result(1)") == 1


def test_the_game_leaves_a_robot_its_wiring_body_and_calibration(real, table, naive):
    kit, stored = Kit(diameter_cm=14, board="l298n"), "import store\nresult(store.load())"
    pico.push(naive, real.port, kit=kit, calibration=Calibration(trim=0.03))
    before = on_board(real, stored)
    assert pico.push(table, real.port, board="bare").board == "l298n"
    pico.push(naive, real.port)
    assert on_board(real, stored) == before


def test_the_wrong_table_or_none_is_explained(board, naive):
    with pytest.raises(pico.PicoError, match="no table on the board"):
        Bench(board.port)
    pico.push(naive, board.port)
    with pytest.raises(pico.PicoError, match="not for the bench game"):
        Bench(board.port)
    assert is_back_in_main(board)


@pytest.mark.slow
def test_it_works_over_the_socket_that_windows_uses(table):
    with VirtualPico(transport="socket") as board:
        pico.push(table, board.port, board="bare")
        with Bench(board.port) as bench:
            assert bench.ask(400, 60_000) == table.values[400].argmax()
            board.close()
            with pytest.raises(pico.PicoError, match="Check the cable"):
                bench.play()

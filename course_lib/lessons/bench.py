"""The bench game: a board steers a car that runs here, against the clock, over the serial link."""

from __future__ import annotations

import contextlib
import re
import time
from typing import Any, Self

import numpy as np
import serial

from course_lib.arguments import number, seed_of, whole
from course_lib.display import Pictured, picture_of
from course_lib.lessons.bench_picture import show_game
from course_lib.lessons.road import MAX_DELAY, RoadWorld
from course_lib.pico import on_board
from course_lib.pico.board import HALT, Board
from course_lib.pico.discovery import using
from course_lib.pico.errors import Busy, PicoError
from course_lib.pico.failures import cannot_open
from course_lib.pico.scripts import script
from course_lib.pico.transport import HAND_BACK, Exec, Start, results
from firmware.brain.controller import FORWARD

__all__ = ["Bench", "Game"]

FRAME_MS = 40.0
SILENCE_S = 10.0  # a board that says nothing for this long is given up on
SURVEY = Exec(script(on_board.checked_table, "task") + HALT)
SERVE = Start("import bench\nbench.serve()")
_open: dict[str, Bench] = {}


class Game(Pictured):
    """One game. `offsets` has the car's lane at the start and after each frame.

    `round_trips_ms` has one entry a frame, which is NaN if the answer missed the frame.
    """

    def __init__(self, player: str, seed: int, frame_ms: float) -> None:
        self.player, self.frame_ms = player, number("frame_ms", frame_ms, 0.001, 1000)
        self._world = RoadWorld()
        self.state, info = self._world.reset(seed=seed_of(seed))
        self.road: np.ndarray = info["road"]
        self.outcome: str = info["outcome"]
        self.offsets: list[int] = [info["offset"]]
        self.round_trips_ms: list[float] = []
        self.seconds = 0.0  # on the wall clock

    def advance(self, action: int, delay: int) -> None:
        self.state, *_, info = self._world.step(action, delay)
        self.outcome = info["outcome"]
        self.offsets.append(info["offset"])

    @property
    def score(self) -> int:
        return len(self.offsets) - 1

    @property
    def missed(self) -> int:
        return int(np.isnan(self.round_trips_ms).sum())

    @property
    def real_time_factor(self) -> float:
        """Game time over wall time: under 1, this computer did not keep up."""
        return self.score * self.frame_ms / 1000 / self.seconds if self.seconds else 1.0

    def __repr__(self) -> str:
        return f"<game on {self.player}: score {self.score}, {self.missed} frames missed>"


picture_of.register(Game, show_game)


class Bench:
    """An open line to a board that holds a `RoadWorld` table. No motor pin is touched.

    Use it as `with Bench(port) as bench:`, so that the port is freed whatever happens.
    """

    def __init__(self, port: str | None = None) -> None:
        with using(port) as board:
            self._start(board)

    def _start(self, board: Board) -> None:
        self._board, self.port = board, board.port
        if self.port in _open:
            _open[self.port].close()
        self._line: Any = None
        self._asked, self._unread = 0, b""
        self._unanswered_since: float | None = None
        try:
            task, said = results(board.stream([SURVEY, SERVE]))
            if task != "bench":
                raise PicoError(
                    "The board's table is not for the bench game. Push one trained in RoadWorld()."
                )
            self._states, self.virtual = said["kept"]["states"], bool(board.identity(said).virtual)
            self._connect()
        except Busy:
            raise
        except BaseException:
            self._release()
            raise

    def _connect(self) -> None:
        try:
            # One short timeout for good: changing it would reconfigure the port on every frame.
            self._line = serial.serial_for_url(
                self.port, 115200, timeout=0.001, write_timeout=SILENCE_S, exclusive=True
            )
        except OSError:
            raise cannot_open(self.port) from None
        _open[self.port] = self
        # mpremote's parting keystrokes spoil the first line that the board reads.
        while self.ask(0, 100) is None:
            pass

    def ask(self, state: int, wait_ms: float = 1000) -> int | None:
        """The number of the board's action in a state, or None if it does not come in time."""
        state = whole("state, a row of the table,", state, 0, self._states - 1)
        wait_s = number("wait_ms", wait_ms, 0, 60_000) / 1000
        if self._line is None:
            raise PicoError("This bench is closed. Open another: `with Bench(port) as bench:`.")
        self._asked += 1
        sent = time.perf_counter()
        self._unanswered_since = self._unanswered_since or sent
        try:
            self._line.write(b"%d %d\n" % (self._asked, state))
            while True:
                action = self._read()
                if time.perf_counter() > sent + wait_s:
                    break
                if action is not None:
                    return action
        except OSError:  # pyserial's own errors are OSErrors too
            self._release()
            raise PicoError(
                f"The link to {self.port} dropped. Check the cable, then try again."
            ) from None
        if time.perf_counter() - (self._unanswered_since or np.inf) > SILENCE_S:
            self._release()
            raise PicoError(
                f"The board on {self.port} has stopped answering. Unplug it, plug it in and "
                "try again."
            )
        return None

    def _read(self) -> int | None:
        """Take in what has arrived. Answers to earlier frames are stale, and are dropped."""
        self._unread += self._line.read(self._line.in_waiting or 1)
        *lines, self._unread = self._unread.split(b"\n")
        action = None
        for line in lines:
            if answer := re.fullmatch(rb"(\d+) ([0-3])\r?", line):
                self._unanswered_since = None
                action = int(answer[2]) if int(answer[1]) == self._asked else action
        return action

    def new_game(self, seed: int, frame_ms: float) -> Game:
        player = (
            "the virtual Pico (simulated)" if self.virtual else f"the Pico on {self._board.place}"
        )
        game = Game(player, seed, frame_ms)
        self._began = time.perf_counter()
        return game

    def play_frame(self, game: Game, delay_ms: float) -> None:
        """Play the frame that is due now."""
        sent = time.perf_counter()
        action = self.ask(game.state, game.frame_ms)
        trip_ms = min(1000 * (time.perf_counter() - sent), 0.999 * game.frame_ms)
        game.round_trips_ms.append(np.nan if action is None else trip_ms)
        late = int((delay_ms + (0 if action is None else trip_ms)) // game.frame_ms)
        game.advance(FORWARD if action is None else action, min(late, MAX_DELAY))
        # Frames keep to a timetable. After a stall it slips, so that they do not come in a rush.
        game.seconds = max(game.seconds + game.frame_ms / 1000, time.perf_counter() - self._began)

    def spare_s(self, game: Game) -> float:
        return max(self._began + game.seconds - time.perf_counter(), 0.0)

    def play(self, seed: int = 0, *, delay_ms: float = 0, frame_ms: float = FRAME_MS) -> Game:
        """One game in real time, on the road of `RoadWorld().reset(seed=seed)`.

        An answer that misses its frame is lost, and the car goes unsteered. The others are held
        for `delay_ms` more, and act in whichever frame is running by then.
        """
        delay_ms = number("delay_ms", delay_ms, 0, 10_000)
        game = self.new_game(seed, frame_ms)
        while game.outcome == "running":
            self.play_frame(game, delay_ms)
            time.sleep(self.spare_s(game))
        return game

    def _release(self) -> None:
        line, self._line = self._line, None
        _open.pop(self.port, None)
        if line is not None:
            with contextlib.suppress(OSError):
                line.close()
        # If the cable is out there is nothing to hand back: the board restarts when it is in.
        with contextlib.suppress(PicoError):
            list(self._board.stream(HAND_BACK, 15))

    @property
    def closed(self) -> bool:
        return self._line is None

    def close(self) -> None:
        """Free the port, and hand the board back to its own `main.py`."""
        if self._line is not None:
            self._release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

"""The bench game on screen: a rehearsal, and a panel that plays live."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from IPython.core.getipython import get_ipython

from course_lib.learning.table import QTable, as_table
from course_lib.lessons.bench import FRAME_MS, Bench, Game
from course_lib.lessons.bench_picture import show_game
from course_lib.pico.deploy import push
from course_lib.refusals import InputError
from course_lib.views.canvas import Picture
from course_lib.views.controls import choice, slider
from course_lib.views.panel import Panel

__all__ = ["BenchPanel", "show_game", "show_rehearsal"]

GAMES = 25  # a forgotten panel gives the port back after this many


def _for_the_road(table: QTable) -> QTable:
    if as_table(table).settings.task != "bench":
        raise InputError("This table is not for the bench game. Train one in RoadWorld().")
    return table


def show_rehearsal(table: QTable, delay: int = 0, seed: int = 0) -> Picture:
    """One game in simulation, with the steering `delay` frames late."""
    actions = _for_the_road(table).values.argmax(axis=1)
    game = Game(f"the table, in simulation, with a delay of {delay}", seed, FRAME_MS)
    while game.outcome == "running":
        game.advance(int(actions[game.state]), delay)
    return show_game(game)


class BenchPanel(Panel):
    """Play pushes the chosen table, and the board plays live. At rest it shows a rehearsal.

    `games` holds the games that the board has finished since Play was last pressed. Every score
    stays on screen, under its table and delay.
    """

    def __init__(self, tables: Mapping[str, QTable], port: str | None = None) -> None:
        if not isinstance(tables, Mapping) or not tables:
            raise InputError('Give the tables by name, as BenchPanel({"mine": table}).')
        self._tables = {name: _for_the_road(table) for name, table in tables.items()}
        self._port = port
        self._playing: str | None = None
        self.games: list[Game] = []
        self._scores: dict[str, list[int]] = {}
        super().__init__(
            lambda table, delay_ms: show_rehearsal(self._tables[table], int(delay_ms // FRAME_MS)),
            table=choice("Table", list(tables)),
            delay_ms=slider("Added delay (ms)", 0, 160, 10, 0),
        )
        self.button("Play", self._games, "play")
        self.button("Stop", lambda: self.say("Stopped. The port is free."), "stop")

    def refresh(self) -> None:
        """A running game reads the slider itself, and starts again with another table."""
        if self._playing is None:
            super().refresh()
        elif self._playing != self.values["table"]:
            self._start(self._games)

    def _games(self) -> Iterator[Picture | float]:
        self._playing, self.games = self.values["table"], []
        try:
            self.say("Pushing the table...")
            yield 0.05
            push(self._tables[self.values["table"]], self._port)
            with Bench(self._port) as bench:
                yield from self._until_a_cell_runs(bench)
            self.say("Stopped. The port is free.")
        finally:
            self._playing = None

    def _note_score(self, game: Game, delays_ms: set[int]) -> None:
        delay = " to ".join(map(str, sorted({min(delays_ms), max(delays_ms)})))
        self._scores.setdefault(f"{self._playing}, {delay} ms", []).append(game.score)
        lines = (f"{label}: {', '.join(map(str, s))}" for label, s in self._scores.items())
        self._keep_saying("Scores, by table and added delay. " + " · ".join(lines))

    def _until_a_cell_runs(self, bench: Bench) -> Iterator[Picture | float]:
        """A cell may want the board, and the game could not keep time beside it anyway."""
        shell = get_ipython()

        def give_way(_: object) -> None:
            bench.close()

        if shell:
            shell.events.register("pre_run_cell", give_way)
        try:
            for frame in self._live(bench):
                yield frame
                if bench.closed:
                    return
        finally:
            if shell:
                shell.events.unregister("pre_run_cell", give_way)

    def _live(self, bench: Bench) -> Iterator[Picture | float]:
        for seed in range(GAMES):
            self.say("")
            game, delays_ms = bench.new_game(seed, FRAME_MS), set()
            while game.outcome == "running":
                delays_ms.add(delay_ms := self.values["delay_ms"])
                bench.play_frame(game, delay_ms)
                self._show(show_game(game))
                yield bench.spare_s(game)
            self.games.append(game)
            self._note_score(game, delays_ms)
            yield 0.8  # time to see how it ended

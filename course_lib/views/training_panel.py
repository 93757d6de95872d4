"""The course's main panel: train under the sliders, watch it learn, push the result."""

from __future__ import annotations

import threading
from functools import partial
from typing import Any, NamedTuple

from ipywidgets import Widget

from course_lib import pico
from course_lib.learning.environments import is_stock
from course_lib.learning.evaluation import evaluate, replay
from course_lib.learning.runs import Evaluation, percent
from course_lib.learning.table import QTable
from course_lib.learning.training import Training, train
from course_lib.pico.board_files import table_id
from course_lib.pico.discovery import boards, using
from course_lib.pico.pushed import watchers
from course_lib.progress_bar import Quiet
from course_lib.refusals import InputError
from course_lib.views.canvas import Picture, above, beside, caption
from course_lib.views.chart_data import Score, training_lines
from course_lib.views.controls import choice, slider
from course_lib.views.live_charts import draw_lines, live_bars
from course_lib.views.map_picture import MapPicture, show_run
from course_lib.views.palette import BLUE, GREY, ORANGE
from course_lib.views.panel import Frames, Panel
from course_lib.views.table_panel import cell_buttons, lay_over, outline
from course_lib.views.table_picture import show_cell, show_table
from course_lib.worlds.grid import GridWorld
from course_lib.worlds.settings import defaults_in
from course_lib.worlds.world import World

SEEDS = 100
SLOW_SEEDS = 20  # where a twin or a learner's own code is involved
TEST_RUNS = 200
FRAMES = 40
FRAME_S = {"slow": 0.5, "watchable": 0.12, "instant": 0.0}
BACK = "Click the cell again to go back."
LEARNING = ("episodes", "alpha", "gamma", "epsilon_decay", "seed")


class _Push(NamedTuple):
    port: str | None
    table_id: str
    report: str


def _is_quick(env: Any) -> bool:
    return is_stock(env) and not (env.unwrapped.description.slow or env.unwrapped.description.hooks)


def _describe(table: QTable) -> str:
    trained, settings = table.training[-1], table.settings
    return (
        f"sensor noise {trained['sensor_noise']:.0%}, "
        f"heading noise {trained['heading_noise']:.0%}, "
        f"near {settings.near_cm:g} cm, medium {settings.medium_cm:g} cm, "
        f"{trained['episodes']} episodes, alpha {trained['alpha']:g}, gamma {trained['gamma']:g}, "
        f"decay {trained['epsilon_decay']:g}, seed {trained['seed']}"
    )


class TrainingPanel(Panel):
    """Sliders that retrain a grid table. `panel.table` is the table in the picture.

    The sliders start from `world`. It is tested in the world that it trained in, or in `test_in`.
    """

    table: QTable
    _cell: tuple[int, int] | None = None  # the one whose Q-values are shown

    def __init__(self, world: GridWorld | None = None, test_in: World | None = None) -> None:
        self._world = world = GridWorld() if world is None else world
        if not isinstance(world, GridWorld):
            raise InputError("This panel trains in a GridWorld. Give a Twin as test_in= instead.")
        self._test_in = test_in
        self._pushing = threading.Lock()
        self._pushed: _Push | None = None
        self._boards: dict[str | None, str] = {}  # by port, the id of the table last pushed there
        self._watching = self._halted = False  # Train is playing; Stop has cut it short
        has_cells = "col" in world.description.encoding.parts
        self._cells = cell_buttons(world.maze, None) if has_cells else None
        near, medium = world.settings.near_cm, world.settings.medium_cm
        usual, cell = defaults_in("goal", world.description.geometry), world.maze.cell_cm

        def threshold(label: str, cm: float, usual_cm: float, cells_below: int) -> Widget:
            low, high = max(usual_cm - cells_below * cell, 1), min(usual_cm + 3 * cell, 399)
            return slider(label, min(low, cm), max(high, cm), cell, cm, ".0f")

        super().__init__(
            self._retrain,
            folded=LEARNING,
            sensor_noise=slider(
                "Sensor noise", 0, max(0.6, world.sensor_noise), 0.01, world.sensor_noise, ".0%"
            ),
            heading_noise=slider(
                "Heading noise", 0, max(0.4, world.heading_noise), 0.01, world.heading_noise, ".0%"
            ),
            near_cm=threshold("Near is under (cm)", near, usual.near_cm, 1),
            medium_cm=threshold("Medium is under (cm)", medium, usual.medium_cm, 2),
            episodes=slider("Episodes", 50, 3000, 50, 600),
            alpha=slider("Learning rate, alpha", 0.01, 1, 0.01, 0.2),
            gamma=slider("Discount, gamma", 0, 0.99, 0.01, 0.9),
            epsilon_decay=slider("Exploration decay", 0.9, 1, 0.001, 0.995, ".3f"),
            seed=slider("Seed", 0, 50, 1, 0),
        )
        self.keep_in_order("near_cm", "medium_cm")
        self.speed = choice("Train's speed", FRAME_S, "watchable")
        self.speed.style.description_width = "7em"
        self.speed.layout.width, self.speed.layout.margin = "16em", "2px 12px"
        self._beside_buttons.insert(0, self.speed)
        self.button("Train", self._watch, "play")
        self.button("Stop", self._stopped, "stop")
        self._add_button("Push", self._push, "upload")
        watchers.add(self)
        if self._cells:
            self._stage.children = [self._screen, self._cells]
            self._cells.on_msg(self._cell_clicked)

    def _cell_clicked(self, buttons: Widget, *_: object) -> None:
        self._cell = None if buttons.value == self._cell else buttons.value
        if not super().busy:
            self._start(lambda: iter([self._painter()]))

    def _setup(self, values: dict[str, Any]) -> tuple[World, dict[str, Any]]:
        options = {name: values.pop(name) for name in LEARNING}
        return self._world.but(**values), options

    def _test(self, table: QTable, world: World, seed: int) -> Evaluation:
        return evaluate(table, self._test_in or world, TEST_RUNS, seed)

    def _paint(
        self, table: QTable, world: World, episodes: int, others: list[Evaluation]
    ) -> Picture:
        self.table = table
        self._painter = partial(self._paint, table, world, episodes, others)
        self._report_push()
        seed = table.training[-1]["seed"]
        result = self._test(table, world, seed)
        heading = self._heading(result, len(table.returns))
        learned = show_table(table, "What it has learned", 270)
        if self._cell and isinstance(learned, MapPicture):
            outline(learned, self._cell)
            detail = show_cell(table, self._cell)
            detail.text(detail.width - 12, detail.height - 14, BACK, 11, GREY, "end")
            rest = [detail]
        else:
            (run,) = replay(table, self._test_in or world, 1, seed)
            curve = draw_lines(training_lines(table, episodes, 310, 170 if self._test_in else 200))
            scores = self._scores(table, world, result, others)
            rest = [show_run(run, "One test run", 250), above(curve, scores)]
        picture = above(heading, beside(learned, *rest))
        picture.width, picture.height = max(picture.width, 886), max(picture.height, 378)
        if self._cells and isinstance(learned, MapPicture):
            learned.text(learned.width - 14, 16, "Click a cell", 11, GREY, "end")
            lay_over(self._cells, learned, picture, heading.height)
        return picture

    def _heading(self, result: Evaluation, episodes: int) -> Picture:
        low, high = result.interval
        where = "the grid it trained in" if self._test_in is None else "the test world"
        failures = [f"{n} {name}" for name, n in result.counts.items() if name != "success"]
        line = (
            f"{percent(result.success_rate)} success (95% interval {low:.0%} to {high:.0%}) in "
            f"{where}, after {episodes} episodes. Simulated."
        )
        heading = caption(line, size=13)
        if failures:
            heading.text(12, heading.height + 2, f"Failures: {', '.join(failures)}", 12)
        heading.height += 8
        return heading

    def _scores(
        self, table: QTable, world: World, result: Evaluation, others: list[Evaluation]
    ) -> Picture:
        bars: dict[str, Score] = {"this seed": result}
        if self._test_in:
            at_home = evaluate(table, world, TEST_RUNS, table.training[-1]["seed"])
            bars = {"where it trained": at_home, "in the test": result}
        colours = (GREY, BLUE, ORANGE) if self._test_in else (BLUE, ORANGE)
        if others:
            bars[f"test, {len(others)} seeds" if self._test_in else f"{len(others)} seeds"] = others
        label = "success (%); a dot is a seed"
        return live_bars(bars, title="After training", x_label=label, colours=colours, width=310)

    def _retrain(self, **values: Any) -> Frames:
        self._watching = self._halted = False
        world, options = self._setup(values)
        yield from self._finish(train(world, **options), world, options, show_first=True)

    def _finish(
        self, table: QTable, world: World, options: dict[str, Any], show_first: bool
    ) -> Frames:
        if show_first:
            yield self._paint(table, world, options["episodes"], [])
        results = []
        quick = all(map(_is_quick, (world, self._test_in or world)))
        for seed in range(SEEDS if quick else SLOW_SEEDS):
            trained = train(world, **options | {"seed": seed})
            # In a twin all seeds meet the same robots: calibrating new ones would take seconds.
            results.append(self._test(trained, world, seed if quick else options["seed"]))
            yield None
        yield self._paint(table, world, options["episodes"], results)

    def _watch(self) -> Frames:
        world, options = self._setup(self.values)
        training = Training(world, **options)
        self._watching, self._halted = True, False
        while training.done < training.episodes:
            training.advance(-(-training.episodes // FRAMES))
            if FRAME_S[self.speed.value]:
                yield self._paint(training.result().using(), world, training.episodes, [])
                yield FRAME_S[self.speed.value]
        self._watching = False
        yield from self._finish(training.result(), world, options, show_first=False)

    def _stopped(self) -> Frames:
        self._halted = self._halted or self._watching
        if not self._halted:  # Stop must not leave a picture that the sliders have moved on from
            yield from self._retrain(**self.values)
        self.say(f"Stopped. The table is as it was after {len(self.table.returns)} episodes.")

    def refresh(self) -> None:
        self._watching = self._halted = False
        super().refresh()

    def _push(self) -> None:
        """Sends the finished table of the sliders as they stand, unless Stop chose another."""
        if not self._pushing.acquire(blocking=False):
            return
        if self._watching and not self._halted:
            self.refresh()
        halted, values = self.table if self._halted else None, self.values
        has_turn = threading.Event()

        def push() -> None:
            try:
                with using(None):
                    has_turn.set()
                    world, options = self._setup(values)
                    with Quiet():
                        pushed = pico.push(table := halted or train(world, **options))
                    sent_id = self._boards[pushed.port]  # before a waiting cell can push another
                sent = f"Sent the table of {_describe(table)}."
                report = "\n".join([pushed.headline, sent, *pushed.notes[1:]])
                self._pushed = _Push(pushed.port, sent_id, report)
                self._report_push()
            except Exception as error:
                self._keep_saying(f"Not pushed. {error}", error=True)
            finally:
                has_turn.set()
                self._pushing.release()

        # On a thread, so that the sliders stay alive and moving one cannot cut the push short.
        self._pushed = None
        self._keep_saying("Pushing...")
        threading.Thread(target=push).start()
        # So that a cell run straight after the click comes second. A browser's bytes may arrive on
        # this very thread, so it must not be held for long.
        has_turn.wait(0.5 if boards.connected_in_browser else 10)

    def table_pushed(self, port: str, table_id: str) -> None:
        """Hears of every push from this kernel. One that broke off has no id."""
        self._boards[port] = table_id
        self._report_push()

    def _report_push(self) -> None:
        if not (pushed := self._pushed):
            return
        held, report = self._boards[pushed.port], pushed.report
        if not held:
            self._keep_saying("A later push broke off. Press Push to send this table.", error=True)
            return
        if held != pushed.table_id:
            report = "A later push has replaced the table that this panel sent."
        if held == table_id(self.table):
            now = "That push gave the board the same action as the table below, in every state."
        else:
            now = "The table below is a different one. Press Push to send it."
        self._keep_saying(f"{report}\n{now}")

    @property
    def busy(self) -> bool:
        return super().busy or self._pushing.locked()

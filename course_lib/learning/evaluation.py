"""The one evaluator: follow a table or a policy function, in any world."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from course_lib.arguments import probability, seed_of, whole
from course_lib.engine.rng import TESTING
from course_lib.learning.driving import evaluate_drive, replay_drive
from course_lib.learning.environments import Compiled, Runner, bind, slice_size
from course_lib.learning.gym_loop import STEP_LIMIT, reset, simulation, step
from course_lib.learning.network import Network
from course_lib.learning.policies import asking
from course_lib.learning.runs import STEP, Evaluation, Run, columns, layout_of
from course_lib.learning.table import QTable, as_table, entries_of, settings_in
from course_lib.physics.arena import FRAME
from course_lib.progress_bar import in_slices
from course_lib.refusals import InputError
from course_lib.worlds.description import POOL
from course_lib.worlds.drive import Drive
from course_lib.worlds.episode import Sim
from course_lib.worlds.grid import GridWorld
from course_lib.worlds.world import World
from firmware.brain.controller import ACTION, BAND, COL, HEADING, ROW
from firmware.brain.identification import todays_speed

MAX_EPISODES = 1_000_000
RESULT = np.dtype([("outcome", int), ("steps", int), ("total", float)])
NO_LOG = np.zeros(0, layout_of(STEP))


def _log_state(sim: Sim, row: Any) -> None:
    controller, features = sim.controller, sim.controller.state.features
    row["t_s"], row["state"], row["action"] = sim.t_ms / 1000, sim.state, -1
    row["reading_cm"], row["band"] = controller.sonar.reading_cm, features[BAND]
    row["row"], row["col"], row["heading"] = features[ROW], features[COL], features[HEADING]
    row["speed"], row["surprise"] = todays_speed(controller.estimator), controller.anomaly.surprise
    row["x_cm"], row["y_cm"], row["angle"] = sim.x_cm, sim.y_cm, sim.angle


def _log_move(sim: Sim, row: Any, reward: float) -> None:
    row["action"], row["reward"] = sim.controller.state.features[ACTION], reward
    row["drive_ms"] = sim.controller.drive_ms


def choose(loop: Any, entries: np.ndarray) -> int:
    return int(entries[loop.state])


def follow(
    loop: Any,
    pools: Any,
    entries: np.ndarray,
    results: np.ndarray,
    log: np.ndarray,
    first: int,
    last: int,
) -> None:
    """Run episodes, and note a RESULT for each. A `log` with rows gets each decision."""
    for episode in range(first, last):
        reset(loop, pools, episode)
        steps, total = 0, 0.0
        while True:
            if steps < len(log):
                _log_state(simulation(loop), log[steps])
            if loop.outcome:
                break
            reward = step(loop, pools, choose(loop, entries))
            if steps < len(log):
                _log_move(simulation(loop), log[steps], reward)
            steps, total = steps + 1, total + reward
        result = results[episode]
        result["outcome"], result["steps"], result["total"] = loop.outcome, steps, total


class _Test:
    """A policy in a world, for some episodes of one seed."""

    def __init__(self, policy: Any, env: Any, episodes: int, seed: int, recording: bool) -> None:
        self.env, self.seed, self.recording = env, seed_of(seed), recording
        table = QTable(env) if callable(policy) else as_table(policy, for_robot=False)
        self.settings, self.entries = settings_in(table, env), entries_of(table)
        self.hooks = {choose: lambda _: asking(policy, table)} if callable(policy) else {}
        self.results = np.zeros(episodes, RESULT)
        self.runner = self._bind(0)

    def _bind(self, first: int) -> Runner:
        pool = range(first, first + min(len(self.results), POOL))
        how = self.settings, self.seed, TESTING, pool, self.hooks, self.recording
        return bind(follow, self.env, *how)

    def slices(self, label: str, size: int) -> Iterator[range]:
        """Robots and rooms come a pool at a time, so memory stays flat."""
        for now in in_slices(len(self.results), label, size):
            if now.start and now.start % POOL == 0 and isinstance(self.runner, Compiled):
                del self.runner  # and its pool, before the next is drawn
                self.runner = self._bind(now.start)
            yield now

    def run(self, episodes: range, log: np.ndarray) -> None:
        self.runner(self.entries, self.results, log, episodes.start, episodes.stop)


def _sets_duties(policy: Any, world: Any) -> bool:
    two_arguments = inspect.isfunction(policy) and (
        policy.__code__.co_argcount - len(policy.__defaults__ or ()) == 2
    )
    in_a_drive = isinstance(getattr(world, "unwrapped", None), Drive)
    return in_a_drive or two_arguments or isinstance(policy, Network)


def evaluate(
    table: QTable | Callable[..., Any], world: Any, episodes: int = 200, seed: int = 0
) -> Evaluation:
    """Test a table, or a function from an observation to an action, without learning.

    The robots and rooms are never those of a training. The table's own settings apply, except
    any that the world was given by name. A function is called once a step, as plain Python.
    A `Drive` takes a `Network`, or a function `(seen, memory)` that returns two duties.
    """
    episodes = whole("episodes", episodes, 1, MAX_EPISODES)
    if _sets_duties(table, world):
        return evaluate_drive(table, world, episodes, seed_of(seed))
    test = _Test(table, world, episodes, seed, False)
    for now in test.slices("Testing", slice_size(test.runner)):
        test.run(now, NO_LOG)
    outcomes, steps, returns = (test.results[name].copy() for name in ("outcome", "steps", "total"))
    return Evaluation(
        test.runner.names_of(outcomes),
        steps,
        returns,
        of_robot=isinstance(world.unwrapped, World),
        has_success=len(test.runner.successes(outcomes[:1])) > 0,
    )


def replay(
    table: QTable | Callable[..., Any], world: Any, episodes: int = 1, seed: int = 0
) -> list[Run]:
    """The runs that `evaluate` counts with this seed, in full detail."""
    episodes = whole("episodes", episodes, 1, 10_000)
    if _sets_duties(table, world):
        return replay_drive(table, world, episodes, seed_of(seed))
    test, runs = _Test(table, world, episodes, seed, True), []
    if not isinstance(world.unwrapped, World):
        raise InputError("replay draws the course's robot. For this one, use render_mode=.")
    for now in test.slices("Replaying", 1):
        most = (test.settings or world.unwrapped.settings).max_steps + STEP_LIMIT
        test.run(now, log := np.zeros(most + 1, NO_LOG.dtype))
        sim, description, result = test.runner.sim, world.unwrapped.description, test.results[now]
        steps: Any = log[: result["steps"][0] + 1].copy().view(np.recarray)
        frames = description.trail(sim)
        if frames is None:
            steps.reading_cm = np.nan  # the grid's sensor gives only a band
            poses = [steps.t_s, steps.x_cm, steps.y_cm, np.unwrap(steps.angle), steps.reading_cm]
            frames = np.transpose(poses)
        outcome = str(test.runner.names_of(result["outcome"])[0])
        maze, trail = description.map_of(test.seed, now.start), columns(frames, FRAME)
        runs.append(Run(outcome, maze, description.task, steps, trail, *description.cast(sim)))
    return runs


def simulate_noisy_transfer(
    q_table: QTable | Mapping[Any, Any], noise_level: float, n_episodes: int = 100, *, seed: int = 0
) -> float:
    """The percentage of episodes that succeed in the table's own grid with this sensor noise."""
    table, noise = as_table(q_table), probability("noise_level", noise_level)
    world = GridWorld(table.maze, kit=table.kit, sensor_noise=noise, task=table.settings.task)
    return 100 * int(evaluate(table, world, n_episodes, seed).successes.sum()) / n_episodes

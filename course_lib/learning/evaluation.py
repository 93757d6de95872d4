"""The one evaluator: follow a table or a policy function, in any world."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from course_lib.arguments import probability, seed_of, whole
from course_lib.engine.rng import TESTING
from course_lib.learning.environments import EnvKernel, bind, is_stock, slice_size
from course_lib.learning.policies import Chooser, Policy, tabulate
from course_lib.learning.runs import STEP, Evaluation, Run, columns
from course_lib.learning.table import QTable, as_table, entries_of, settings_in
from course_lib.physics.arena import FRAME
from course_lib.progress_bar import in_slices
from course_lib.refusals import InputError
from course_lib.worlds.dynamics import POOL
from course_lib.worlds.episode import Sim, reset, step
from course_lib.worlds.grid import GridWorld
from course_lib.worlds.tasks import OUTCOMES
from course_lib.worlds.world import World

MAX_EPISODES = 1_000_000
NO_LOG = np.zeros((0, len(STEP)))
OUTCOME_NAMES = np.array(OUTCOMES)


def _log_state(sim: Sim, row: Any) -> None:
    """The columns are those of `runs.STEP`."""
    controller = sim.controller
    row[0], row[1], row[2] = sim.t_ms / 1000, sim.state, -1
    row[4], row[5] = controller.reading_cm, controller.band
    row[6], row[7], row[8] = controller.row, controller.col, controller.heading
    row[10], row[11] = controller.speed, controller.surprise
    row[12], row[13], row[14] = sim.x_cm, sim.y_cm, sim.angle


def follow(sim: Sim, scenes: Any, entries: Any, out: Any, log: Any, first: int, last: int) -> None:
    """`out` gets (outcome, steps, return) an episode. A `log` with rows gets each decision."""
    for episode in range(first, last):
        reset(sim, scenes, episode)
        steps, total = 0, 0.0
        while True:
            if steps < len(log):
                _log_state(sim, log[steps])
            if sim.outcome:
                break
            reward = step(sim, scenes, int(entries[sim.state]))
            if steps < len(log):
                log[steps, 2], log[steps, 3] = sim.controller.action, reward
                log[steps, 9] = sim.controller.drive_ms
            steps, total = steps + 1, total + reward
        out[episode, 0], out[episode, 1], out[episode, 2] = sim.outcome, steps, total


class _Test:
    """A policy in a world, for some episodes of one seed."""

    def __init__(self, policy: Any, env: Any, episodes: int, seed: int) -> None:
        self.env, self.episodes, self.seed = env, episodes, seed_of(seed)
        if callable(policy) and is_stock(env):
            # As a table it runs compiled. A random or partial policy is asked at each step.
            with contextlib.suppress(Exception):
                policy = tabulate(policy, env)
        table = QTable(env) if callable(policy) else as_table(policy, for_robot=False)
        self.settings = settings_in(table, env)
        self.entries: Any = Chooser(policy, table) if callable(policy) else entries_of(table)
        self.out = np.zeros((episodes, 3))

    def slices(self, label: str, size: int, recording: bool) -> Iterator[tuple[Any, range]]:
        """(kernel, its episodes). Robots and rooms come a pool at a time, so memory stays flat."""
        plain = {follow: lambda _: follow} if isinstance(self.entries, Chooser) else {}
        kernel = None
        for episodes in in_slices(self.episodes, label, size):
            if episodes.start % POOL == 0 and not isinstance(kernel, EnvKernel):
                pool = range(episodes.start, episodes.start + min(self.episodes, POOL))
                kernel = bind(
                    follow, self.env, self.settings, self.seed, TESTING, pool, plain, recording
                )
            yield kernel, episodes


def _outcome_names(kernel: Any) -> np.ndarray:
    return np.array(kernel.state.outcomes) if isinstance(kernel, EnvKernel) else OUTCOME_NAMES


def evaluate(table: QTable | Policy, world: Any, episodes: int = 200, seed: int = 0) -> Evaluation:
    """Test a table, or a function from an observation to an action, without learning.

    The robots and rooms are never those of a training. The table's own settings apply, except
    any that the world was given by name.
    """
    test = _Test(table, world, whole("episodes", episodes, 1, MAX_EPISODES), seed)
    for kernel, now in test.slices("Testing", slice_size(world), recording=False):
        kernel(test.entries, test.out, NO_LOG, now.start, now.stop)
    outcomes, steps = test.out[:, :2].astype(int).T
    robot = isinstance(world.unwrapped, World)
    return Evaluation(_outcome_names(kernel)[outcomes], steps, test.out[:, 2], robot)


def replay(table: QTable | Policy, world: Any, episodes: int = 1, seed: int = 0) -> list[Run]:
    """The runs that `evaluate` counts with this seed, in full detail."""
    test, runs = _Test(table, world, whole("episodes", episodes, 1, 10_000), seed), []
    if not isinstance(world.unwrapped, World):
        raise InputError("replay draws the course's robot. For this one, use render_mode=.")
    for kernel, now in test.slices("Replaying", 1, recording=True):
        sim, dynamics = kernel.state, world.unwrapped.dynamics
        most = getattr(sim, "step_limit", None) or sim.controller.config.max_steps
        log = np.zeros((most + 1, len(STEP)))
        kernel(test.entries, test.out, log, now.start, now.stop)
        sim, (outcome, count) = kernel.state, test.out[now.start, :2].astype(int)
        steps, frames = columns(log[: count + 1], STEP), dynamics.trail(sim)
        if frames is None:
            steps.reading_cm = np.nan  # the grid's sensor gives only a band
            poses = [steps.t_s, steps.x_cm, steps.y_cm, np.unwrap(steps.angle), steps.reading_cm]
            frames = np.transpose(poses)
        ending, maze = str(_outcome_names(kernel)[outcome]), dynamics.map_of(test.seed, now.start)
        runs.append(
            Run(ending, maze, dynamics.task, steps, columns(frames, FRAME), *dynamics.cast(sim))
        )
    return runs


def simulate_noisy_transfer(
    q_table: QTable | Mapping[Any, Any], noise_level: float, n_episodes: int = 100, *, seed: int = 0
) -> float:
    """The percentage of episodes that succeed in the table's own grid with this sensor noise."""
    table, noise = as_table(q_table), probability("noise_level", noise_level)
    world = GridWorld(table.maze, kit=table.kit, sensor_noise=noise, task=table.settings.task)
    return 100 * int(evaluate(table, world, n_episodes, seed).successes.sum()) / n_episodes

"""The checks of lesson 01's two "Your turn" cells."""

from numbers import Integral, Real
from typing import Any, NamedTuple

import gymnasium as gym
import numpy as np

from course_lib import HEADINGS, GridWorld
from course_lib.grading import require

MOVES = ("FORWARD", "LEFT", "RIGHT", "STOP")
Pose = tuple[int, int, int]


def _pose(info: dict[str, Any]) -> Pose:
    row, col, heading, _ = info["state"]
    return row, col, HEADINGS.index(heading)


def _in_words(row: int, col: int, heading: int) -> str:
    return f"row {row}, column {col}, with heading {heading}"


def _is_at(grid: Any, state: Any, pose: Pose, case: str) -> None:
    found = grid.row, grid.col, grid.heading
    hint = ""
    if grid.heading not in range(4):
        hint = " A heading goes round from 0 to 3: use `% 4`, with brackets round the sum."
    elif found[:2] != pose[:2]:
        hint = " The robot is wherever `self.row` and `self.col` say."
    require(
        found == pose,
        f"{case} the robot should be in {_in_words(*pose)}. Yours is in {_in_words(*found)}.{hint}",
    )
    number = (pose[0] * 7 + pose[1]) * 4 + pose[2]
    require(
        isinstance(state, Integral) and int(state) == number,
        f"{case} the state should be the whole number {number}. Yours is {state!r}.",
    )


def _try_move(grid: Any, world: GridWorld, route: list[int], action: int) -> Pose | None:
    """Compares a step with the library's grid. Gives the new pose, unless the episode is over."""
    state, info = grid.reset(seed=0)[0], world.reset(seed=0)[1]
    _is_at(grid, state, _pose(info), "After `reset`,")
    for earlier in route:
        grid.step(earlier)
        info = world.step(earlier)[-1]
    case = f"After {MOVES[action]} from {_in_words(*_pose(info))},"
    state, reward, ended, timed_out, _ = grid.step(action)
    _, pay, ends, _, info = world.step(action)
    what = {"crash": "a crash", "success": "the goal"}.get(info["outcome"], "an ordinary step")
    if not ends:
        _is_at(grid, state, _pose(info), case)
    require(
        isinstance(reward, Real) and np.isclose(float(reward), float(pay)),
        f"{case} which is {what}, the reward should be {pay:g}. Yours is {reward!r}.",
    )
    require(ended == ends, f"{case} which is {what}, `ended` should be {ends}. Yours is {ended!r}.")
    _is_at(grid, state, _pose(info), case)
    require(not timed_out, f"{case} `timed_out` is true too soon. Does `reset` clear `steps`?")
    return None if ends else _pose(info)


def follows_the_rules(grid_class: Any) -> None:
    grid, world = grid_class(), GridWorld()
    routes: list[list[int]] = [[]]
    seen = {None, _pose(world.reset(seed=0)[1])}
    for route in routes:  # it grows, until every move has been tried from every pose
        for action in range(len(MOVES)):
            if (pose := _try_move(grid, world, route, action)) not in seen:
                seen.add(pose)
                routes.append([*route, action])
    grid.reset()
    late = [bool(grid.step(3)[3]) for _ in range(150)]
    require(late == [False] * 149 + [True], "`timed_out` should first be true at step 150.")
    require(isinstance(grid, gym.Env), "Keep `(gym.Env)` after the name of the class.")
    sizes = grid_class.observation_space.n, grid_class.action_space.n
    require(sizes == (196, 4), "Keep the two spaces as they were: 196 states and 4 actions.")


class Step(NamedTuple):
    next_state: int
    reward: float
    ended: bool = False
    timed_out: bool = False


class Scripted(gym.Env[int, int]):
    """Each episode starts in state 0 and takes these steps. `extra` is each action's own reward."""

    def __init__(self, steps: list[Step], extra: tuple[float, ...] = (0,)) -> None:
        self.observation_space = gym.spaces.Discrete(3)  # type: ignore[assignment]
        self.action_space = gym.spaces.Discrete(len(extra))  # type: ignore[assignment]
        self.steps, self.extra = steps, extra
        self.to_come: list[Step] = []
        self.log: list[tuple[int, int, Step]] = []

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[int, dict[str, Any]]:
        self.state, self.to_come = 0, list(self.steps)
        return self.state, {}

    def step(self, action: Any) -> tuple[int, float, bool, bool, dict[str, Any]]:
        require(
            self.to_come, "It steps on when the episode is over. Stop at `ended` or `timed_out`."
        )
        require(
            isinstance(action, Integral) and 0 <= int(action) < len(self.extra),
            f"It chose {action}, which is not an action in our small test world. An action is a "
            "column's number in `q[state]`: `argmax` gives that, and `max` gives the value.",
        )
        step = self.to_come.pop(0)
        step = step._replace(reward=step.reward + self.extra[action])
        self.log.append((self.state, int(action), step))
        self.state = step.next_state
        return (*step, {})


A_B_GOAL = [Step(1, 1), Step(2, 50, ended=True)]


def _table(learn: Any, env: Scripted, episodes: int, *settings: float) -> np.ndarray:
    q = learn(env, episodes, *settings)
    shape = 3, len(env.extra)
    require(isinstance(q, np.ndarray) and q.shape == shape, "Return `q`, after both loops.")
    require(
        len(env.log) == episodes * len(env.steps),
        f"It took {len(env.log)} steps where it should take {episodes * len(env.steps)}. An "
        "episode is over only when it has ended or timed out.",
    )
    return np.asarray(q)


def _worked_cases(learn: Any) -> None:
    def values(steps: list[Step], episodes: int) -> list[float]:
        return [*_table(learn, Scripted(steps), episodes, 0.5, 0.9, 0)[:, 0].round(6)]

    a, b, _ = values(A_B_GOAL, 1)
    require(
        (a, b) == (0.5, 25),
        f"In the worked case, one episode should leave A at 0.5 and B at 25. Yours are {a:g} and "
        f"{b:g}. " + ("Move by `alpha` times the TD error." if b else "Does `state` move on?"),
    )
    a, b, _ = values(A_B_GOAL, 2)
    slip = "Discount `best_next`, and take it from the next state's row."
    require(
        (a, b) == (12, 37.5),
        f"In the worked case, two episodes should leave A at 12 and B at 37.5. Yours are {a:g} and "
        f"{b:g}. " + (slip if b == 37.5 else "The TD error is the target minus the old value."),
    )
    crash = values([Step(0, -10, ended=True)], 2)[0]
    require(
        crash == -7.5,
        f"Two crashes, with `alpha` at 0.5, should leave a value of -7.5. Yours is {crash:g}. "
        "When `ended` is true nothing follows, so `best_next` is 0.",
    )
    late = values([Step(0, 10, timed_out=True)], 2)[0]
    require(
        late == 9.75,
        f"Two steps that pay 10 and time out should leave a value of 9.75. Yours is {late:g}. "
        "The robot could have gone on, so only `ended` makes `best_next` 0.",
    )


def learns(learn: Any) -> None:
    _worked_cases(learn)
    for epsilon, decay, low, high in ((0, 1, 0, 0), (1, 1, 0.5, 0.8), (1, 0.9, 0, 0.1)):
        env = Scripted(A_B_GOAL, extra=(-4, 3, -2))
        learned = _table(learn, env, 200, 0.3, 0.6, epsilon, decay)
        q, explored = np.zeros((3, 3)), 0
        for state, action, (after, reward, ended, _) in env.log:
            explored += q[state, action] < q[state].max() - 1e-9
            q[state, action] += 0.3 * (
                reward + 0.6 * (not ended) * q[after].max() - q[state, action]
            )
        require(
            np.allclose(learned, q),
            f"With three actions, `alpha` at 0.3 and `gamma` at 0.6, row 0 should be "
            f"{q[0].round(2)}. Yours is {learned[0].round(2)}. Use both arguments, and the "
            "largest next value.",
        )
        share = explored / len(env.log)
        require(
            low <= share <= high,
            f"With `epsilon` at {epsilon} and `epsilon_decay` at {decay}, {share:.0%} of its "
            "actions were not the best in their row. It should act at random with the chance "
            "`epsilon`, which shrinks after each episode, and otherwise take the largest value.",
        )


CHECKS = {"MyGrid": follows_the_rules, "my_learn": learns}

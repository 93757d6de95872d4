"""Checks for exercises 01."""

from functools import cache
from typing import Any

import numpy as np

from course_lib import GridWorld, Rewards, evaluate, train
from course_lib.grading import Exercise, plain, repeated, require, seeded, varied
from course_lib.learning.training import epsilon_greedy, q_update

update = Exercise(
    "01.1",
    "The update rule",
    points=3,
    hints=(
        "Work in two steps: first the target, then the move towards it.",
        "Only the future is discounted. The reward has already arrived.",
        "The distance to move is the target minus the old value, and you go `alpha` of it.",
    ),
    forbidden=(q_update,),
)


def _updated(answer: Any, old: float, reward: float, best_next: float, *rates: float) -> float:
    unit = varied(1, 2, 99)
    return float(plain(answer(unit * old, unit * reward, unit * best_next, *rates), float)) / unit


@update.part
def aims_at_the_target(answer: Any) -> None:
    new = _updated(answer, 0.0, 3.0, 20.0, 1.0, 0.6)
    require(not np.isclose(new, 23), "`best_next` counts in full. Discount it by `gamma`.")
    require(not np.isclose(new, 13.8), "The reward is discounted too. Only `best_next` should be.")
    require(np.isclose(new, 15), "With `alpha` at 1, the result should be the target itself.")


@update.part
def moves_part_of_the_way(answer: Any) -> None:
    new = _updated(answer, 8.0, -12.0, 0.0, 0.25, 0.9)
    require(not np.isclose(new, -12), "This jumps all the way to the target. Use `alpha`.")
    require(not np.isclose(new, -5), "This is the change. Add it to `old`.")
    require(not np.isclose(new, 5), "Values would grow for ever. Subtract `old` from the target.")
    require(not np.isclose(new, -7), "`alpha` is the target's share, not the old value's.")
    require(
        np.isclose(new, 3), "The result should lie `alpha` of the way from `old` to the target."
    )


@update.part
def works_for_any_numbers(answer: Any) -> None:
    for target, gap, best_next, alpha, gamma in seeded(1).random((20, 5)).tolist():
        new = _updated(answer, target + gap, target - gamma * best_next, best_next, alpha, gamma)
        require(
            np.isclose(new - target, (1 - alpha) * gap),
            "Each update should shrink the distance to the target by the share `alpha`.",
        )


explore = Exercise(
    "01.2",
    "Epsilon-greedy",
    points=3,
    hints=(
        "`rng.random() < epsilon` is true with probability `epsilon`.",
        "You need the position of the largest value, not the value: see `np.argmax`.",
    ),
    forbidden=(epsilon_greedy,),
)


def _shares(answer: Any, values: list[float], epsilon: float, tries: int = 4000) -> np.ndarray:
    rng = seeded(2)
    row = np.array(values) * varied(1.0, 0.5, 5.0)
    actions = repeated(answer, tries, row, epsilon, rng)
    require(not isinstance(actions[0], float), "Return the action's number, not its Q-value.")
    numbers = [plain(action, int) for action in actions]
    require(set(numbers) <= {0, 1, 2, 3}, "An action's number is 0, 1, 2 or 3.")
    return np.bincount(numbers, minlength=4) / tries


@explore.part
def is_greedy_at_zero(answer: Any) -> None:
    for best in range(4):
        shares = _shares(answer, np.roll([-1.5, -7.0, -3.0, -9.0], best).tolist(), 0.0, 50)
        require(shares.max() == 1, "It explores when `epsilon` is 0. Is the comparison backwards?")
        require(shares[best] == 1, "With `epsilon` at 0 it should pick the largest value.")


@explore.part
def tries_everything_at_one(answer: Any) -> None:
    shares = _shares(answer, [0.5, 9.0, 2.0, 1.0], 1.0)
    require(
        shares[3] > 0 or shares[0] == 0, "Action 3 is never tried: `rng.integers(n)` stops below n."
    )
    require(
        np.ptp(shares) < 0.06, "With `epsilon` at 1, all four actions should be equally likely."
    )


@explore.part
def mixes_the_two(answer: Any) -> None:
    best = _shares(answer, [0.5, 1.0, 6.0, 1.0], 0.4)[2]
    require(
        abs(best - 0.7) < 0.04,
        f"With `epsilon` at 0.4 the best action came up {best:.0%} of the time. It should be about "
        "70%: 60% by choice and 10% by luck.",
    )


reward = Exercise(
    "01.3",
    "Mend a reward",
    points=4,
    hints=(
        "Your friend's robot pays 1 to crash and end the episode, or 2 for every step it lives.",
        "With gamma at 0.9, a reward 14 steps away is worth about a quarter of its size.",
        "Make a step cheap and a crash dear, and do not pay the robot for standing still.",
    ),
)


@cache
def _best_plan(rewards: Rewards) -> tuple[str, int]:
    """Value iteration over every reachable state, so that the verdict has no luck in it."""
    world = GridWorld(rewards=rewards)
    start = world.reset(seed=0)[0]
    routes: dict[int, list[int]] = {start: []}
    moves, todo = {}, [start]
    for state in todo:
        for action in range(4):
            world.reset(seed=0)
            after, pay, ended, _, _ = [world.step(a) for a in [*routes[state], action]][-1]
            moves[state, action] = pay, None if ended else after
            if not ended and after not in routes:
                routes[after] = [*routes[state], action]
                todo.append(after)
    q = np.zeros((len(world.states), 4))
    for _ in range(200):
        value = q.max(axis=1)
        for move, (pay, onward) in moves.items():
            q[move] = pay + (0 if onward is None else 0.9 * value[onward])
    (state, info), steps = world.reset(seed=0), 0
    while info["outcome"] == "running":
        state, *_, info = world.step(int(q[state].argmax()))
        steps += 1
    return info["outcome"], steps


@cache
def _trained(rewards: Rewards) -> tuple[str, ...]:
    """How each of ten trainings ends up. A best plan is no use if the learner never finds it."""
    world = GridWorld(rewards=rewards)
    return tuple(evaluate(train(world, 3000, seed), world, 1).outcomes[0] for seed in range(10))


def _rewards(answer: Any) -> Rewards:
    names = {"goal", "crash", "forward", "other"}
    require(isinstance(answer, dict) and set(answer) == names, "Keep the dict and its four keys.")
    rewards = Rewards(**{name: plain(value, float) for name, value in answer.items()})
    require(rewards.forward < 0, "A step forward must still cost something: keep it below zero.")
    return rewards


@reward.part
def does_not_pay_for_crashing(answer: Any) -> None:
    require(
        _best_plan(_rewards(answer))[0] != "crash", "Crashing is still cheaper than carrying on."
    )


@reward.part
def pays_for_arriving(answer: Any) -> None:
    outcome, steps = _best_plan(_rewards(answer))
    require(
        outcome != "out of steps",
        "The best plan is now to stay put. Make the goal worth the trip, or waiting cost more.",
    )
    require(outcome == "success", "The best plan does not reach the goal.")
    require(steps <= 14, f"The best plan takes {steps} steps. Is something paying for a detour?")
    ends = _trained(_rewards(answer))
    habit = (
        "The others learn to crash before they ever see the goal. Make a crash cost more."
        if ends.count("crash") > ends.count("out of steps")
        else "The others learn to wait before they ever see the goal. Make waiting cost as much as "
        "driving."
    )
    require(
        ends.count("success") >= 8,
        f"Arriving is the best plan, but only {ends.count('success')} of 10 trained robots find "
        f"it. {habit}",
    )


offline = Exercise(
    "01.4",
    "Learn from someone else's log",
    points=6,
    hints=(
        "An update needs only one step's state, action, reward and next state, whoever chose it.",
        "When `ended` is true, nothing follows the step: `next_state` is in a new episode.",
        "One update carries a reward back by one step. You may read the log 100 times.",
    ),
)
Step = tuple[int, int, float, int, bool]


def _learned(answer: Any, log: list[Step], shape: tuple[int, int], gamma: float) -> np.ndarray:
    unit = varied(1.0, 0.5, 1.0)
    log = [(state, action, unit * pay, after, ended) for state, action, pay, after, ended in log]
    q = np.asarray(plain(answer(log, *shape, gamma), np.ndarray)) / unit
    require(q.shape == shape, "Return an array with a row a state and a column an action.")
    return q


def _corridor(length: int) -> list[Step]:
    """Action 0 goes on, to 10 at the far end. Action 1 falls off, as the driver mostly does."""
    log: list[Step] = []
    for reached in range(length):
        log += [(state, 0, 0.0, state + 1, False) for state in range(reached)]
        log.append((reached, 1, -10.0, 0, True))
    log += [(state, 0, 0.0, state + 1, False) for state in range(length - 1)]
    return [*log, (length - 1, 0, 10.0, 0, True)]


@offline.part
def stops_at_an_ending(answer: Any) -> None:
    q = _learned(answer, [(0, 0, 10.0, 0, True), (0, 1, -4.0, 0, True)] * 100, (1, 2), 0.9)
    require(
        q[0, 1] < -3.8 or q[0, 0] < 10.2,
        "A step that ends its episode is worth only its reward. Did you use `ended`?",
    )
    require(
        np.allclose(q, [[10, -4]], atol=0.2),
        "An action that always pays 10 and ends the episode should have a Q-value of 10.",
    )


@offline.part
def passes_the_best_value_back(answer: Any) -> None:
    q = _learned(answer, _corridor(5), (5, 2), 0.8)[:, 0]
    wanted = 10 * 0.8 ** np.arange(4, -1, -1)
    require(
        q.min() > -0.2,
        "Good moves get the blame for the driver's later blunders. Use the best next value.",
    )
    require(
        (q > wanted - 0.2).all(),
        "A reward that was logged once has not got back to the start in full. Go through the log "
        "more times, and use the best next value.",
    )
    require((q < wanted + 0.2).all(), "Far-off rewards count for too much. Use the given `gamma`.")


@offline.part
def obeys_bellman_on_other_machines(answer: Any) -> None:
    rng = seeded(4)
    for shape, gamma in (((8, 3), 0.9), ((5, 4), 0.6)):
        ends = rng.random(shape) < 0.3
        pay = np.where(ends, rng.integers(-10, 21, shape), -1.0)
        after = np.where(ends, 0, rng.integers(shape[0], size=shape))
        log = [
            (s, a, float(pay[s, a]), int(after[s, a]), bool(ends[s, a]))
            for s, a in rng.permutation(list(np.ndindex(shape)) * 4).tolist()
        ]
        q = _learned(answer, log, shape, gamma)
        td_error = abs(pay + gamma * ~ends * q.max(axis=1)[after] - q).max()
        require(
            td_error < 0.4,
            f"On another machine's log, a TD error of {td_error:.1f} is left. In a finished table, "
            "every logged step agrees with the Bellman equation.",
        )

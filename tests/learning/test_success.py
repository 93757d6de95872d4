"""A score means what it says, in any environment and for any policy."""

import math

import gymnasium as gym
import numpy as np
import pytest

from course_lib import GridWorld, Maze, QTable, Twin, evaluate, pico, replay, train, train_robust
from course_lib.learning import recipes
from course_lib.learning.policies import tabulate


def pole(**options):
    def side(seen):
        return int(seen[2] + 0.5 * seen[3] + 0.02 * seen[0] + 0.1 * seen[1] > 0)

    env = gym.make("CartPole-v1", **options)
    return gym.wrappers.TransformObservation(env, side, gym.spaces.Discrete(2))


class Hall(gym.Env):
    """Four cells, with a prize in the last. `show` makes the observation."""

    action_space = gym.spaces.Discrete(2)

    def __init__(self, space, show):
        self.observation_space, self.show = space, show

    def reset(self, *, seed=None, options=None):
        self.at = 0
        return self.show(0), {}

    def step(self, action):
        self.at = min(max(self.at + 2 * action - 1, 0), 3)
        return self.show(self.at), float(self.at == 3), self.at == 3, False, {}


@pytest.mark.parametrize("options", [{}, {"sutton_barto_reward": True}])
def test_a_pole_has_a_return_and_no_success_rate(options):
    falls, stands = (evaluate(policy, pole(**options), 3) for policy in (lambda _: 0, int))
    assert stands.mean_return > falls.mean_return and stands.mean_steps == 500
    for result in (falls, stands):
        assert math.isnan(result.success_rate) and "success" not in result.counts
        assert "%" not in repr(result) and "is_success" in repr(result)
    assert len(train(pole(**options), 5).successes) == 0


def test_the_cliffs_best_route_is_not_called_a_failure():
    cliff = gym.make("CliffWalking-v1")
    result = evaluate(train(cliff, alpha=0.9), cliff, 1)
    assert math.isnan(result.success_rate) and "mean return -13" in repr(result)


def test_a_payment_at_the_end_is_not_always_a_prize():
    class PaysLate(gym.Wrapper):
        def step(self, action):
            seen, _, ended, cut, info = self.env.step(action)
            return seen, self.get_wrapper_attr("_elapsed_steps") * ended, ended, cut, info

    class Bandit(Hall):
        def step(self, action):
            return 0, (1, 10)[action], True, False, {}

    lake = gym.make("FrozenLake-v1", is_slippery=False)
    lowered = gym.wrappers.TransformReward(lake, lambda reward: reward - 1)
    for env in (PaysLate(pole()), Bandit(gym.spaces.Discrete(1), int), lowered):
        assert math.isnan(evaluate(lambda _: 0, env, 10).success_rate)


def test_a_user_can_say_what_success_is():
    class Lasts(gym.Wrapper):
        def step(self, action):
            *results, cut, info = self.env.step(action)
            return *results, cut, info | {"is_success": cut}

    assert [evaluate(p, Lasts(pole()), 2).success_rate for p in (lambda _: 0, int)] == [0, 1]


def test_a_lake_that_is_never_crossed_scores_nothing():
    lake = gym.make("FrozenLake-v1", is_slippery=False)
    assert evaluate(QTable(lake), lake, 2).success_rate == 0


def test_our_worlds_say_when_they_succeed(naive):
    class Mute(gym.Wrapper):
        def step(self, action):
            return *self.env.step(action)[:4], {}

    world = GridWorld("S G")
    assert world.reset()[1]["is_success"] is False and world.step(0)[4]["is_success"] is True
    assert evaluate(naive, Mute(GridWorld()), 1).success_rate == 1


CELL = gym.spaces.Box(0, 3, (1,), int)


@pytest.mark.parametrize(
    "space, show, states",
    [
        (gym.spaces.Dict(me=CELL, door=CELL), lambda at: {"me": [at], "door": np.array([3])}, 16),
        (gym.spaces.Dict(me=gym.spaces.Discrete(4, start=2)), lambda at: {"me": at + 2}, 4),
        (gym.spaces.MultiBinary(2), lambda at: np.array(divmod(at, 2), np.int8), 4),
        (gym.spaces.MultiBinary((2, 2)), lambda at: np.eye(4, dtype=int)[at].reshape(2, 2), 16),
    ],
)
def test_any_space_of_whole_numbers_trains(space, show, states, tmp_path):
    table = train(Hall(space, show), 50)
    assert len(table.values) == states and table.action(show(2)) == 1
    table.save(tmp_path / "hall.json")
    for policy in (QTable.load(tmp_path / "hall.json"), table.action):
        assert evaluate(policy, Hall(space, show), 2).success_rate == 1


def test_too_many_states_are_refused_at_once():
    with pytest.raises(ValueError, match="over 1,000,000 states"):
        train(Hall(gym.spaces.Box(0, 255, (84, 84), np.uint8), None))


@pytest.mark.parametrize("wrap", [lambda world: world, gym.Wrapper])
def test_a_policy_with_memory_is_asked_once_a_step(naive, wrap):
    route = replay(naive, GridWorld())[0].steps.action[:-1].tolist()
    moves = iter(route)
    assert evaluate(lambda _: next(moves), wrap(GridWorld()), 1).success_rate == 1
    assert next(moves, None) is None


def test_a_policy_with_memory_is_not_made_into_a_table():
    seen = [0]

    def policy(state):
        seen.append(state)
        return int(seen[-2] > state)

    with pytest.raises(ValueError, match="no memory"):
        tabulate(policy, GridWorld())


def test_the_give_up_rule_reaches_a_wrapped_robot():
    assert evaluate(QTable(), gym.Wrapper(Twin()), 1).counts == {"unknown state": 1}


def test_the_recipe_reports_its_score_and_it_is_saved(capsys, tmp_path):
    table = train_robust()
    assert table.validation > 0.8 and f"{table.validation:.0%}"[:2] in capsys.readouterr().out
    table.save(tmp_path / "table.json")
    assert QTable.load(tmp_path / "table.json").validation == table.validation
    assert table.using(median=1).validation is None is train(Twin(), 1, start=table).validation


def test_the_recipe_does_not_hand_back_a_bad_table(monkeypatch):
    monkeypatch.setitem(recipes.LEARNING["goal"], "episodes", 20)
    with pytest.raises(ValueError, match="only 0% success.*none is returned"):
        train_robust(maze=Maze.room(0, 16, 0), primitives=False)


class Panel:
    table = QTable()


@pytest.mark.parametrize(
    "use, words",
    [
        (lambda: evaluate(GridWorld(), QTable()), r"evaluate\(table, world\)"),
        (lambda: replay(GridWorld(), QTable()), "a table belongs here"),
        (lambda: evaluate(Panel(), GridWorld()), "panel.table"),
        (lambda: pico.push(Panel()), "panel.table"),
        (lambda: evaluate(QTable(), GridWorld), r"GridWorld\(\)"),
        (lambda: train(QTable()), "start="),
        (lambda: train_robust(primitives="False"), "True or False"),
    ],
)
def test_a_slip_is_named(use, words):
    with pytest.raises(ValueError, match=words):
        use()

"""Our worlds as Gymnasium sees them, and anyone's environment as `train` and `evaluate` see it."""

import copy
import pickle
import warnings
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from course_lib import GridWorld, Maze, QTable, Rewards, Twin, evaluate, pico, replay, train
from course_lib.lessons.road import RoadWorld
from tests.benchmarks import plain_trainer
from tests.pico.helpers import choices_on

WORLDS = [
    GridWorld(sensor_noise=0.2, heading_noise=0.1),
    GridWorld(Maze.room(4, 5, 4), sensor_noise=0.1, no_echo_band=True, max_steps=9),
    GridWorld("rooms", task="roam", state="memory", sensor_noise=0.1),
    Twin(calibration="measured", sensor_noise=0.1, max_steps=12),
    RoadWorld(delay=[0, 2]),
]
each_world = pytest.mark.parametrize("world", WORLDS, ids=repr)


def lake(**options):
    return gym.make("FrozenLake-v1", is_slippery=False, **options)


def play(world, actions=(1, 2, 2, 1, 0, 1)):
    seen = []
    for action in actions:
        seen.append(world.step(action)[:4])
        if any(seen[-1][2:]):
            break
    return seen


def random_policy():
    rng = np.random.default_rng(0)
    return lambda _: rng.integers(4)


def value_iteration(model, gamma=0.9):
    q = np.zeros((len(model), len(model[0])))
    for _ in range(150):
        v = q.max(axis=1)
        for s, moves in model.items():
            for a, outcomes in moves.items():
                q[s, a] = sum(p * (r + gamma * v[to] * (not end)) for p, to, r, end in outcomes)
    return q


@pytest.mark.parametrize("name", ["GridWorld", "Twin", "RoadWorld"])
def test_registered_ids_pass_gymnasiums_checks_rendering_included(name):
    env = gym.make(f"sim2real/{name}-v0")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(env.unwrapped)
    assert train(env, 20) == train(env.unwrapped, 20)


@pytest.mark.parametrize("name", ["GridWorld", "Twin"])
def test_rendering_follows_the_robot(name, capsys):
    text, pixels, human = (
        gym.make(f"sim2real/{name}-v0", maze="S . .\n# . G", render_mode=mode)
        for mode in ("ansi", "rgb_array", "human")
    )
    for env in (text, pixels, human):
        env.reset(seed=0)
    before = pixels.render()
    for env in (text, pixels, human):
        play(env, [0, 2])
    assert text.render() == "S v .\n# . G\n" and "S v ." in capsys.readouterr().out
    assert before.dtype == np.uint8 and (pixels.render() != before).any()


def test_vector_environments_work():
    envs = gym.make_vec("sim2real/GridWorld-v0", 3, sensor_noise=0.1)
    envs.reset(seed=0)
    assert envs.step(np.array([0, 1, 3]))[1].tolist() == [1, -0.1, -0.1]


@each_world
@pytest.mark.parametrize("clone", [copy.deepcopy, lambda w: pickle.loads(pickle.dumps(w))])
def test_a_copy_in_mid_episode_has_the_same_future_and_leaves_the_original(world, clone):
    world, untouched = world.but(), world.but()
    for each in (world, untouched):
        each.reset(seed=5)
        each.step(3)
    other = clone(world)
    assert play(other) == play(world) == play(untouched)
    assert other.reset()[0] == world.reset()[0]


def test_a_copy_has_its_own_generator_for_a_learners_sensor():
    world = GridWorld(sensor=lambda band, noise, rng: int(rng.integers(3)))
    world.reset(seed=0)
    assert play(copy.deepcopy(world)) == play(world)


@each_world
def test_the_python_path_gives_what_the_compiled_one_does(world):
    wrapped = gym.Wrapper(world)
    table = train(world, 40, 3)
    assert train(wrapped, 40, 3) == table
    slow, fast = (evaluate(table, env, 8, 1) for env in (wrapped, world))
    assert slow.counts == fast.counts and slow.returns.tolist() == fast.returns.tolist()
    slow, fast = (replay(table, env, 3, 1)[2] for env in (wrapped, world))
    assert slow.maze == fast.maze and slow.robot == fast.robot
    assert slow.steps.state.tolist() == fast.steps.state.tolist()
    assert slow.trail.x_cm == pytest.approx(fast.trail.x_cm)


def test_wrappers_are_obeyed(naive):
    doubled = gym.wrappers.TransformReward(GridWorld(), lambda reward: 2 * reward)
    assert train(doubled).values == pytest.approx(2 * naive.values)
    hurried = gym.make("sim2real/GridWorld-v0", max_episode_steps=3)
    assert evaluate(naive, hurried, 2).counts == {"out of steps": 2}


def test_a_subclasss_step_is_obeyed(naive):
    class Lava(GridWorld):
        def __init__(self):
            super().__init__()
            self.state = self.events = "mine"  # not the settings of those names

        def step(self, action):
            state, reward, ended, cut, info = super().step(action)
            return state, reward, ended or info["state"][0] == 2, cut, info

    assert evaluate(naive, Lava(), 3).counts == {"terminated": 3}
    assert replay(naive, Lava())[0].outcome == "terminated"
    assert not train(Lava().but(sensor_noise=0.1), 200).successes.any()


def test_a_wrapper_with_states_of_its_own_gets_a_table_of_its_own():
    coarse = gym.wrappers.TransformObservation(
        GridWorld(), lambda s: s // 3, gym.spaces.Discrete(196)
    )
    table = train(coarse)
    assert table.values.shape == (196, 4) and evaluate(table, coarse, 2).success_rate == 1
    with pytest.raises(ValueError, match="other states or actions"):
        evaluate(table, GridWorld())


def test_frozen_lake_trains_saves_and_shows(tmp_path):
    table = train(lake(), 2000, epsilon_decay=0.999)
    assert evaluate(table, lake(), 5).success_rate == 1 and table == train(
        lake(), 2000, epsilon_decay=0.999
    )
    assert table[14][2] == pytest.approx(1) and table.action(14) == 2
    table.save(tmp_path / "lake.json")
    assert QTable.load(tmp_path / "lake.json") == table
    assert table._repr_mimebundle_()["image/png"]
    assert train(lake(), 1, start=table).visits.sum() > table.visits.sum()
    sample = QTable.load(Path(__file__).parents[1] / "samples/gymnasium_table_v1.json")
    assert evaluate(sample, lake(), 1).success_rate == 1
    for refused in (lambda: pico.push(table), lambda: evaluate(table, GridWorld())):
        with pytest.raises(ValueError, match="not for the robot|other states"):
            refused()


def test_other_numbers_of_actions_tuples_of_states_and_endless_episodes():
    taxi = gym.make(next(name for name in gym.registry if name.startswith("Taxi")))
    assert train(taxi, 20).visits.sum(axis=0).all()
    cards = gym.make("Blackjack-v1")
    assert train(cards, 3000, alpha=0.05).action((20, 10, 0)) == 0
    assert evaluate(lambda hand: int(hand[0] < 17), cards, 300).success_rate > 0.3
    cliff = gym.make("CliffWalking-v1")
    assert evaluate(lambda _: 0, cliff, 1).counts == {"out of steps": 1}
    with pytest.raises(ValueError, match="bins"):
        train(gym.make("CartPole-v1"))


def test_an_observation_outside_its_space_is_named():
    with pytest.raises(ValueError, match="returned -1"):
        train(gym.wrappers.TransformObservation(lake(), lambda s: s - 1, None))


@pytest.mark.parametrize("kind", [GridWorld, Twin])
@pytest.mark.parametrize(
    "name, value",
    [
        ("sensor_noise", 0.9),
        ("near_cm", 70),
        ("rewards", Rewards(crash=-1)),
        ("maze", Maze.room(1)),
    ],
)
def test_assigning_to_a_world_takes_effect(kind, name, value):
    world = kind()
    before = train(world, 30)
    setattr(world, name, value)
    assert train(world, 30) == train(kind(**{name: value}), 30) != before
    assert getattr(world, name) == value


def test_assigning_in_mid_episode_takes_effect_and_a_bad_value_changes_nothing():
    world = GridWorld()
    world.reset(seed=0)
    world.rewards = Rewards(forward=7)
    assert world.step(0)[1] == 7
    with pytest.raises(ValueError, match="write 0.90"):
        world.sensor_noise = 90
    assert world.sensor_noise == 0 and world.step(0)[1] == 7
    world.maze = Maze("S.G")
    assert world.observation_space.n == len(world.states) == 36
    with pytest.raises(gym.error.ResetNeeded):
        world.step(0)


def test_the_transition_model_is_the_classic_rules():
    world = GridWorld()
    for state, moves in world.P.items():
        row, col, heading, _ = world.states[state]
        for action, ((chance, to, reward, ended),) in moves.items():
            expected = (world.states[state], 0, True)
            if plain_trainer.is_free(row, col) and (row, col) != (6, 6):
                here = plain_trainer.observe(row, col, heading)
                expected = plain_trainer.step(here, plain_trainer.ACTIONS[action])
            assert (chance, world.states[to], reward, ended) == (1, *expected)


def test_the_transition_model_has_the_noise_that_steps_show():
    world = GridWorld(sensor_noise=0.3, heading_noise=0.2)
    start = world.states.index((0, 0, "east", "medium"))
    seen = [(world.reset(seed=seed), world.step(2)[0])[1] for seed in range(3000)]
    assert len(world.P[start][2]) == 6
    for chance, to, _, _ in world.P[start][2]:
        assert seen.count(to) / 3000 == pytest.approx(chance, abs=0.02)
    with pytest.raises(ValueError, match='pose="true"'):
        _ = world.but(pose="reckoned").P


def test_value_iteration_reaches_the_twin_and_the_board(board):
    world = GridWorld(rewards=Rewards(forward=-0.1))
    q = value_iteration(world.P)

    def policy(state):
        return q[state].argmax()

    assert (
        evaluate(policy, world, 1).success_rate
        == 1
        == evaluate(QTable(world, q), world).success_rate
    )
    assert replay(policy, Twin(flaws=[], safety=False))[0].success
    pico.push(policy, board.port, world=world)
    assert choices_on(board) == "".join(map(str, q.argmax(axis=1)))
    planned = value_iteration(lake().unwrapped.P)
    assert evaluate(lambda s: planned[s].argmax(), lake(), 1).success_rate == 1


def test_a_policy_may_name_actions_be_random_or_know_only_some_states(naive):
    world, rng = GridWorld(), np.random.default_rng(0)
    assert evaluate(naive.action, world, 1).success_rate == 1
    assert len(set(evaluate(lambda _: rng.integers(4), world, 50).steps)) > 5
    route = {step.state: step.action for step in replay(naive, world)[0].steps[:-1]}
    assert evaluate(route.__getitem__, world, 1).success_rate == 1
    assert evaluate(lambda _: None, Twin(), 2).counts == {"unknown state": 2}


@pytest.mark.parametrize("seed", range(5))
def test_a_seldom_random_policy_of_three_states_is_not_frozen(seed):
    world, rng = GridWorld(task="roam"), np.random.default_rng(seed)
    runs = replay(lambda _: 1 + (rng.random() < 0.05), world, 3)
    assert {1, 2} <= {action for run in runs for action in run.steps.action}


@pytest.mark.parametrize(
    "use, words",
    [
        (lambda: evaluate(lambda _: 7, GridWorld()), "action that your policy returns"),
        (lambda: evaluate(lambda state: state[3], GridWorld()), r"world.states\[4\] is \(0, 0"),
        (lambda: pico.push(lambda _: 0), "world=world"),
        (
            lambda: pico.push(random_policy(), world=Twin()),
            "exploration",
        ),
        (lambda: pico.score(QTable(), gym.Wrapper(Twin())), "would be skipped"),
        (lambda: replay(QTable(lake()), lake()), "render_mode"),
        (lambda: train("FrozenLake-v1"), "Gymnasium environment"),
    ],
)
def test_slips_name_the_fix(use, words):
    with pytest.raises(ValueError, match=words):
        use()

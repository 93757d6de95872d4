import numpy as np
import pytest

from course_lib import (
    GridWorld,
    Maze,
    QTable,
    Twin,
    choose_action_safe,
    evaluate,
    simulate_noisy_transfer,
    train,
    train_robust,
)
from course_lib.engine.rng import TESTING, TRAINING
from course_lib.learning.runs import wilson_interval
from course_lib.learning.table import settings_in
from course_lib.learning.training import Training
from tests.benchmarks import plain_trainer as plain


def test_the_learner_converges_to_value_iteration():
    cells = [(r, c) for r in range(7) for c in range(7) if plain.is_free(r, c) and (r, c) != (6, 6)]
    exact = {plain.observe(*cell, h): [0.0] * 4 for cell in cells for h in plain.HEADINGS}
    for _ in range(250):
        for state in exact:
            moves = [plain.step(state, action) for action in plain.ACTIONS]
            exact[state] = [pay + (0 if end else 0.9 * max(exact[to])) for to, pay, end in moves]
    table = train(GridWorld(), 400_000, alpha=1, epsilon_decay=1, epsilon=0.6)
    for state, values in exact.items():
        assert list(table[state].values()) == pytest.approx(values, abs=1e-6), state


@pytest.mark.parametrize(
    "noise, expected", [((0, 0), [100, 87, 75, 62]), ((0.1, 0.05), [100, 100, 100, 99])]
)
def test_the_classic_noise_figures(noise, expected):
    world = GridWorld(sensor_noise=noise[0], heading_noise=noise[1])
    tables = [train(world, seed=seed) for seed in range(200)]
    for level, percent in zip((0, 0.1, 0.2, 0.3), expected, strict=True):
        scores = [simulate_noisy_transfer(t, level, seed=seed) for seed, t in enumerate(tables)]
        assert np.mean(scores) == pytest.approx(percent, abs=3)


@pytest.mark.parametrize("world", [GridWorld(sensor_noise=0.2), Twin()], ids=repr)
def test_a_seed_fixes_the_table_however_the_training_is_sliced(world):
    sliced = Training(world, 90, 4)
    for count in (1, 40, 7, 100):
        sliced.advance(count)
    assert sliced.result() == train(world, 90, 4) != train(world, 90, 5)


def test_a_learners_update_runs_the_same_source_uncompiled():
    world = GridWorld(sensor_noise=0.1, heading_noise=0.05)
    own = train(world, 150, update=lambda q, r, best, a, g: q + a * (r + g * best - q))
    assert own == train(world, 150)
    with pytest.raises(ValueError, match="your update returns"):
        train(world, 5, update=lambda *_: None)


def test_carrying_on_leaves_the_first_table_alone(naive):
    before = naive.using()
    more = train(GridWorld(sensor_noise=0.1), 50, start=naive)
    assert naive == before != more
    assert [stage["episodes"] for stage in more.training] == [600, 50]


def test_tests_never_meet_training_robots_or_rooms():
    twin = Twin("rooms", task="roam").description
    for pool in (lambda *a: twin.robots(*a).tolist(), twin.maps):
        assert not set(pool(0, TRAINING, range(200))) & set(pool(0, TESTING, range(200)))


def test_interval_matches_scipy():
    from scipy.stats import binomtest

    for wins, runs in [(0, 10), (7, 10), (163, 200), (200, 200)]:
        expected = binomtest(wins, runs).proportion_ci(method="wilson")
        assert wilson_interval(wins, runs) == pytest.approx(tuple(expected))


def test_thresholds_travel_with_the_table_unless_the_world_names_its_own():
    table = train(GridWorld(near_cm=70, medium_cm=120))
    assert evaluate(table, GridWorld()).success_rate == 1
    assert settings_in(table, GridWorld(near_cm=20)).near_cm == 20
    assert settings_in(table, GridWorld(near_cm=20)).medium_cm == 120


def test_a_table_for_another_map_or_task_is_refused(naive):
    with pytest.raises(ValueError, match="another map"):
        evaluate(naive, GridWorld(Maze.room(1)))
    with pytest.raises(ValueError, match="task='goal'"):
        evaluate(naive, Twin(task="roam"))


def test_a_table_knows_what_it_never_visited(naive):
    assert (0, 2, "east", "far") in naive.unvisited
    assert (0, 0, "east", "medium") not in naive.unvisited
    assert len(QTable().unvisited) == 42 * 12


def test_choose_action_safe(naive):
    state = (0, 0, "east", "medium")
    assert [choose_action_safe(naive, state, cm) for cm in (7.99, 8)] == ["stop", "forward"]
    with pytest.raises(ValueError):
        choose_action_safe(naive, state, float("nan"))


def test_the_gap_is_real_and_the_recipe_closes_it(naive):
    assert evaluate(naive, Twin()).success_rate <= 0.2
    table = train_robust()
    assert evaluate(table, Twin(calibration="measured")).success_rate >= 0.9
    assert evaluate(table, Twin(calibration="measured", floor="tiles")).success_rate >= 0.75

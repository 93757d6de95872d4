"""`train_robust` plans on the map, and says truly how well its table does."""

import numpy as np
import pytest

from course_lib import Calibration, GridWorld, Kit, Maze, Twin, evaluate, replay, train_robust
from course_lib.learning import recipes
from course_lib.learning.planning import Caution, Planner

CARELESS = Caution(turn=1, tight=0, deaf=0, deaf_stop=0, alone=0)
WINDING = Maze(
    "\n".join(
        ["S" + "." * 18, *["#" * 18 + ".", "." * 19, "." + "#" * 18, "." * 19] * 4, "#" * 18 + "G"]
    )
)


def route(text, **caution):
    planner = Planner(Maze(text), Kit())
    values = planner.values(CARELESS._replace(**caution), np.random.default_rng(0))
    return "".join("FLR"[action] for action in planner.route(values))


def test_each_caution_buys_what_it_names():
    assert route("S....\n.....\n....G") == "FFFFRFF"
    gap = "\n".join([*["........"] * 3, "...##...", ".S....G.", "...##...", "........"])
    assert route(gap) == "FFFFF" != route(gap, tight=100)
    cushion = "S...\n..G.\n..~."
    assert (route(cushion), route(cushion, deaf_stop=9)) == ("FFRF", "FRFLF")


@pytest.mark.parametrize("maze", [Maze.room(2, 25, 120), WINDING], ids=["boxes", "winding"])
def test_every_pose_leads_to_the_goal_within_the_tables_limits(maze):
    planner, table = Planner(maze, Kit()), recipes._plans(Twin(maze))[-1]
    assert {state[:2] for state in table.unvisited} == {maze.goal}
    assert evaluate(table, GridWorld(maze), 1).success_rate == 1
    poses, actions = np.flatnonzero(planner.is_free), table.values[::3].argmax(axis=1)
    for _ in range(len(poses)):
        poses = np.where(planner.is_goal[poses], poses, planner.leads_to[poses, actions[poses]])
    assert planner.is_goal[poses].all()
    assert replay(table, Twin(maze, flaws=[]))[0].success


def test_the_printed_score_is_what_an_owner_gets_on_that_floor(capsys):
    table = train_robust(floor="tiles")
    assert "ordinary days on tiles" in capsys.readouterr().out
    fresh = evaluate(table, Twin(calibration="measured", floor="tiles"), 600)
    assert table.validation == pytest.approx(fresh.success_rate, abs=0.05)
    assert "planned" in repr(table) and not table.visits.any()


def test_an_owners_robots_are_the_ones_that_count():
    twin = Twin(robots=Twin().draw(1))
    assert train_robust(robots=twin.robots, calibration=twin.calibrate()).validation > 0.8
    with pytest.raises(ValueError, match="with your robots.*none is returned"):
        train_robust(robots=twin.robots, calibration=Calibration(turn_left_ms=60, turn_right_ms=60))
    with pytest.raises(ValueError, match="goes with robots="):
        train_robust(calibration=Calibration())


@pytest.mark.slow
def test_part_ones_recipe_still_learns_and_gives_both_days_scores(capsys):
    table = train_robust(primitives=False)
    assert table.settings.primitives == () and table.visits.any()
    assert "straight after calibrating" in capsys.readouterr().out


@pytest.mark.slow
def test_a_far_goal_is_reached_with_a_gyro():
    assert train_robust(maze=Maze.room(0, 16, 0), kit=Kit(gyro="mpu6050")).validation >= 0.9

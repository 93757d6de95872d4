"""Three ideas of a learner's, with public names alone. Each runs on both simulators."""

import math

import pytest

from course_lib import Drive, Kit, Maze, Wall, evaluate

SIMULATORS = pytest.mark.parametrize(("simulator", "runs"), [("twin", 40), ("mujoco", 4)])


def parked(seen, memory):
    return 0, 0


def holds(policy, rival, world, runs):
    assert evaluate(policy, world, runs).success_rate >= (0.9 if runs > 4 else 0.75)
    assert evaluate(rival, world, min(runs // 2, 10)).success_rate == 0


def keep_distance(seen, memory):
    error = seen.sonar_cm - 20 if seen.sonar_cm < 80 else 0  # a lost echo is no reason to charge
    duty = math.copysign(0.3, error) + 0.06 * error if abs(error) > 1 else 0
    return duty, duty


def stay_at_20_cm(truth, memory):
    error = abs(truth.ahead_cm - 20)
    if truth.t_s > 2 and error > 8:
        return -100, "lost the wall"
    return -error, "success" if truth.time_up else None


@SIMULATORS
def test_keeping_20_cm_from_a_wall_that_moves(simulator, runs):
    wall = Wall([(2, 35), (5, 60), (6, 60), (9, 35)])
    holds(keep_distance, parked, Drive(wall, task=stay_at_20_cm, simulator=simulator), runs)


def square(seen, memory):
    side = memory.get("side", 0)
    if side == 4:
        return 0, 0
    error = 90 * side - seen.heading_deg
    if error > 8 and "since" not in memory:
        return -0.5, 0.5
    if seen.t_s - memory.setdefault("since", seen.t_s) > 2:
        memory["side"] = side + 1
        del memory["since"]
    return 0.6 - 0.02 * error, 0.6 + 0.02 * error


def round_a_square(truth, memory):
    memory["furthest"] = max(memory.get("furthest", 0), math.hypot(truth.x_cm, truth.y_cm))
    home = math.hypot(truth.x_cm, truth.y_cm) < 10 and abs(truth.heading_deg - 270) < 15
    return 0, "success" if truth.time_up and home and memory["furthest"] > 30 else None


@SIMULATORS
def test_driving_a_square_by_the_gyro(simulator, runs):
    kit = Kit(gyro="mpu6050")
    world = Drive("floor", kit=kit, task=round_a_square, seconds=13, simulator=simulator)
    holds(square, parked, world, runs)


BAY = Maze(
    """
    . . . .
    . S . .
    # . # #
    """,
    cell_cm=35,
)


def reverse_in(seen, memory):
    error = 90 - seen.heading_deg
    if "from_cm" not in memory and error > 5:
        return -0.5, 0.5
    rolled = (seen.left_cm + seen.right_cm) / 2
    if memory.setdefault("from_cm", rolled) - rolled > 32:
        return 0, 0
    return -0.55 - 0.02 * error, -0.55 + 0.02 * error


def in_the_bay(truth, memory):
    inside = math.hypot(truth.x_cm - 52.5, truth.y_cm - 87.5) < 7
    backed_in = inside and abs(truth.heading_deg - 90) < 10 and abs(truth.speed_cm_s) < 0.5
    return (1, "success") if backed_in else (0, None)


@SIMULATORS
def test_reversing_into_a_bay(simulator, runs):
    world = Drive(BAY, kit=Kit.preset("xrp"), task=in_the_bay, simulator=simulator)
    holds(reverse_in, parked, world, runs)

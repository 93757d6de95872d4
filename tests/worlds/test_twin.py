import math

import gymnasium
import numpy as np
import pytest

from course_lib import (
    FLAWS,
    Calibration,
    Event,
    GridWorld,
    Maze,
    Robot,
    Twin,
    evaluate,
    replay,
    train,
)
from course_lib.physics import arena, sonar
from course_lib.physics import chassis as physics
from course_lib.worlds.maze import CLASSIC
from firmware.brain.body import NO_ECHO


def body_at(x=0.0, y=0.0, degrees=0.0, maze=None, **flaws):
    body = physics.Chassis()
    body.robot = Robot(**flaws)
    if maze:
        body.rows, body.cols = maze.shape
        body.walls[: maze.walls.size] = maze.walls.tobytes()
    arena.put_down(body, x, y, math.radians(degrees))
    return body


def driven(left, right, ms, **flaws):
    body = body_at(**flaws)
    physics.command(body, left, right)
    physics.advance(body, ms)
    return body


@pytest.mark.parametrize("left, right, mismatch", [(0.5, 0.9, 0), (1, 0.6, 0), (0.6, 0.6, 0.05)])
def test_motion_follows_the_closed_form_arc(left, right, mismatch):
    body = driven(left, right, 2345, mismatch=mismatch)
    v_left, v_right = 35 * left, 35 * right * (1 + mismatch)
    angle, radius = (v_right - v_left) / 10 * 2.345, 5 * (v_right + v_left) / (v_right - v_left)
    expected = radius * math.sin(angle), -radius * (1 - math.cos(angle)), angle
    assert (body.x, body.y, body.angle) == pytest.approx(expected, abs=1e-4)


def test_lag_and_delay_follow_the_first_order_response():
    body = driven(0.6, 0.6, 205, lag_ms=80, delay_ms=5)
    assert body.x == pytest.approx(21 * (0.2 - 0.08 * (1 - math.exp(-0.2 / 0.08))))


@pytest.mark.parametrize("duty, speed", [(0.2, 0), (0.3, 0), (0.4, 8.75), (0.5, 17.5), (1, 35)])
def test_speed_falls_linearly_to_the_dead_zone(duty, speed):
    assert driven(duty, duty, 1000, dead_zone=0.3).x == pytest.approx(speed)


def test_backlash_battery_and_sag():
    assert driven(-0.6, -0.6, 1000, backlash_cm=0.1).x == pytest.approx(-20.9)
    assert driven(1, 1, 1000, battery=0.9, battery_drift=0.01).x == pytest.approx(35 * 0.9 * 1.01)
    assert arena.charge(driven(1, 1, 60_000, sag_per_min=0.005)) == pytest.approx(0.995)


def test_floor_error_has_its_stated_size():
    body, moves = body_at(slip=0.03), []
    for _ in range(600):
        arena.put_down(body, 0, 0, 0)
        physics.command(body, 0.6, 0.6)
        physics.advance(body, 200)
        moves.append((body.x / 4.2, body.angle * 10 / 4.2))
    assert np.std(moves, axis=0) == pytest.approx([0.03, 0.15 * 0.03], rel=0.1)


@pytest.mark.parametrize(
    "x, y, degrees, expected",
    [
        (12.5, 12.5, 90, 7),  # a wall, from the middle of its cell
        (62.5, 12.5, 0, 9.5),  # a box
        (12.5, 162.5, 180, 7),
        (150, 155, 30, (25 - 5.5 * math.cos(math.pi / 6)) / math.cos(math.radians(15))),
        (162.5, 100, 80, (100 - 5.5 * math.sin(math.radians(80)))),  # the side wall is too oblique
    ],
)
def test_sonar_agrees_with_geometry(x, y, degrees, expected):
    body = body_at(x, y, degrees, CLASSIC, cone_deg=15, incidence_deg=40)
    assert sonar.true_range(body) == pytest.approx(expected)


def test_the_cone_hears_a_box_that_a_ray_misses():
    ray, cone = (body_at(12.5, 62.5, 0, CLASSIC, cone_deg=c, incidence_deg=40) for c in (0, 15))
    assert sonar.true_range(ray) == pytest.approx(157)
    assert sonar.true_range(cone) == pytest.approx((77.5 - 18) / math.cos(math.radians(15)))


def test_slanted_walls_and_soft_boxes_give_no_echo():
    assert sonar.echo(body_at(150, 150, 45, CLASSIC, incidence_deg=40)) == NO_ECHO
    assert sonar.echo(body_at(12.5, 12.5, 0, Maze("S ~ ."))) == NO_ECHO


def test_sonar_quirks_come_at_their_stated_rates():
    quirks = {"sonar_sd_cm": 0.3, "dropout": 0.05, "wild": 0.03, "wild_close": 0.5}
    body = body_at(12.5, 12.5, 0, CLASSIC, **quirks)
    heard = np.array([sonar.echo(body) for _ in range(8000)])
    good = abs(heard - 59.5) < 1.5
    assert np.mean(heard == NO_ECHO) == pytest.approx(0.05, abs=0.008)
    assert np.mean(~good & (heard > 0)) == pytest.approx(0.03, abs=0.007)
    assert heard[good].std() == pytest.approx(0.3, rel=0.05)
    body.x = 69
    assert np.mean([sonar.echo(body) > 5 for _ in range(2000)]) == pytest.approx(0.5, abs=0.04)


def test_a_crash_is_the_body_touching_a_box():
    body = body_at(12.5, 12.5, 0, CLASSIC)
    physics.command(body, 0.6, 0.6)
    physics.advance(body, 9000)
    assert body.crashed and 72 < body.x < 72.5


def test_reference_robots_span_their_stated_ranges():
    robots = Twin(day="same").draw(3000)
    ranges = {"dead_zone": (0.15, 0.35), "lag_ms": (40, 100), "battery": (0.85, 1)}
    ranges |= {
        "quarter_turn_deg": (85, 95),
        "battery_drift": (-0.015, 0.015),
        "slip": (0.015, 0.015),
    }
    for name, ends in ranges.items():
        values = [getattr(robot, name) for robot in robots]
        assert (min(values), max(values)) == pytest.approx(ends, rel=0.01)
    mismatch = np.array([robot.mismatch for robot in robots])
    assert (abs(mismatch).min(), abs(mismatch).max()) == pytest.approx((0.02, 0.06), rel=0.01)
    assert np.mean(mismatch > 0) == pytest.approx(0.5, abs=0.04)
    assert [Twin(floor=floor).draw()[0].slip for floor in ("carpet", "tiles")] == [0.01, 0.03]


def test_an_uncalibrated_quarter_turn_gives_the_robots_own_angle():
    body = driven(-0.5, 0.5, Calibration().turn_left_ms, quarter_turn_deg=86, mismatch=0.06)
    assert math.degrees(body.angle) == pytest.approx(86, abs=0.01)


@pytest.mark.parametrize("flaw", FLAWS)
def test_each_flaw_switches_alone(flaw):
    twin = Twin(day="same", floor="carpet")
    (alone,), (reference,) = twin.but(flaws=[flaw]).draw(), twin.draw()
    changed = {name for name, value in vars(alone).items() if value != getattr(Robot(), name)}
    assert changed == set(FLAWS[flaw].ranges)
    assert all(getattr(alone, name) == getattr(reference, name) for name in changed)


@pytest.mark.parametrize("seed", range(6))
def test_with_every_flaw_off_the_twin_agrees_with_the_grid(seed):
    maze = Maze.room(seed) if seed else CLASSIC
    table = train(GridWorld(maze), 60 * seed + 40, seed)
    (grid,), (twin,) = (
        replay(table, w) for w in (GridWorld(maze), Twin(maze, flaws=[], safety=False))
    )
    assert grid.outcome == twin.outcome
    for column in ("state", "action", "reward"):
        assert list(grid.steps[column][:-1]) == list(twin.steps[column][:-1])
    assert twin.steps.x_cm[:-1] == pytest.approx(grid.steps.x_cm[:-1], abs=0.01)


def test_compiled_and_plain_give_the_same_runs(noisy):
    world = Twin(calibration="measured", primitives=("wall", "range", "arc", "ramp"))
    fast, plain = (evaluate(noisy, env, 6) for env in (world, gymnasium.Wrapper(world)))
    assert list(fast.returns) == list(plain.returns) and list(fast.steps) == list(plain.steps)


def test_calibration_recovers_ideal_motors_from_measurements_alone():
    for seed in range(20):
        ideal = Twin(scale={"friction": 0})
        (robot,), found = ideal.draw(1, seed), Calibration.fit(ideal.measure(seed))
        assert found.trim == pytest.approx(robot.mismatch, abs=0.003)
        assert found.speed_cm_s == pytest.approx(
            21 * robot.battery * (1 + abs(robot.mismatch)), rel=0.012
        )
        assert found.turn_left_ms == pytest.approx(
            448.8 * 90 / robot.quarter_turn_deg / robot.battery, rel=0.015
        )
        assert found.dead_zone == pytest.approx(robot.dead_zone, abs=0.06)
        assert found.lag_ms == pytest.approx(robot.lag_ms + robot.delay_ms, abs=50)


def test_the_8_cm_rule_saves_a_robot_that_only_goes_forward():
    table = train(GridWorld(), 0)
    table.values[:, 0] = 1
    assert evaluate(table, Twin(flaws=["latency", "lag"], safety=False), 5).crashes == 5
    assert evaluate(table, Twin(flaws=["latency", "lag"], max_steps=6), 5).crashes == 0


def test_an_event_changes_speed_from_its_moment_on(noisy):
    (run,) = replay(noisy, Twin(flaws=[], events=Event(at_s=1.4, speed=0.5)))
    assert np.diff(run.steps.x_cm[:3]) == pytest.approx([25, 12.5], abs=0.1)


def test_a_wider_robot_calibrates_when_its_track_is_given():
    rows = Twin(robots=Robot(track_cm=13, mismatch=0.04)).measure()
    assert Calibration.fit(rows, track_cm=13).trim == pytest.approx(0.04, abs=0.001)


def test_a_slow_start_under_a_flawless_sonar_is_not_a_stuck_sensor(naive):
    assert evaluate(naive.using(primitives=["ramp"]), Twin(flaws=[]), 1).success_rate == 1


def test_an_oracle_run_records_the_speed_that_it_was_told(naive):
    world = Twin(flaws=[], oracle=True, events=Event(speed=0.8))
    assert replay(naive, world)[0].steps.speed[1:4] == pytest.approx(0.8, abs=0.01)


def pings(body, count):
    return np.array([sonar.echo(body) for _ in range(count)])


@pytest.mark.parametrize("degrees, heard", [(0, True), (34, True), (36, False), (50, False)])
def test_a_walls_slant_counts_from_the_sonars_axis(degrees, heard):
    body = body_at(degrees=degrees, cone_deg=15, incidence_deg=35, detour=0.9)
    body.wall_x_cm = 40
    readings, direct = pings(body, 500), 40 / math.cos(math.radians(degrees))
    assert np.all((readings > 0) & (readings < direct)) == heard
    if not heard:
        assert np.mean(readings == NO_ECHO) == pytest.approx(0.1, abs=0.04)
        assert readings[readings > 0].min() > direct


@pytest.mark.parametrize("burst, again", [(0, 0.08), (0.5, 0.5)])
def test_bursts_cluster_the_misreadings_and_add_none(burst, again):
    body = body_at(12.5, 12.5, 0, CLASSIC, dropout=0.05, wild=0.03, burst=burst)
    bad = abs(pings(body, 20_000) - 59.5) > 0.01
    assert bad.mean() == pytest.approx(0.08, abs=0.008)
    assert bad[1:][bad[:-1]].mean() == pytest.approx(again, abs=0.03)


def test_running_friction_is_six_tenths_of_the_dead_zone():
    assert all(r.friction == pytest.approx(0.6 * r.dead_zone) for r in Twin().draw(50))

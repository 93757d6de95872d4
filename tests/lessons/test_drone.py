import numpy as np
import pytest

from course_lib.engine import kernel
from course_lib.lessons.drone import HISTORY, MAX_STEPS, STEP_S, Drone, fly
from course_lib.lessons.drone_pictures import show_landings
from course_lib.lessons.drone_pilot import train_pilot


def steady(thrust):
    return lambda *state: thrust


def test_free_fall_matches_the_formula_whatever_the_mass():
    flights = fly(steady(0), Drone(mass=[0.5, 3], drag=0), 10)
    assert np.allclose(flights.impact, np.sqrt(2 * 9.8 * flights.heights[0]))
    assert flights.crashed.all() and flights.success == 0


def test_a_hover_is_neither_a_landing_nor_a_crash():
    flights = fly(steady(19.6), Drone(mass=2), 3)
    assert np.allclose(flights.heights, flights.heights[0]) and (flights.steps == MAX_STEPS).all()
    assert not (flights.landed | flights.crashed).any()


@pytest.mark.parametrize("latency", [0.01, 0.04, 0.1, 0.4])
def test_a_late_drone_falls_freely_for_its_latency(latency):
    flights = fly(steady(9.8), Drone(drag=0, latency=latency), 1)
    assert np.isclose(flights.speeds[11, 0], 9.8 * latency)


def test_an_estimator_sees_only_the_past_newest_first_and_feeds_the_policy():
    seen = []

    def estimator(thrusts, felt):
        seen.append((thrusts[0], felt[0]))
        return len(seen)

    fly(lambda height, speed, mass: mass, Drone(mass=2, drag=0), 1, mass=estimator, noise=0)
    thrusts, felt = seen[3]
    assert list(thrusts) == [3, 2, 1] + [0] * (HISTORY - 3) and np.allclose(felt, thrusts / 2)


def test_recorded_histories_are_what_an_estimator_saw_in_flight():
    def estimator(thrusts, felt):
        return 1 + (felt - thrusts) @ np.arange(HISTORY) / 100

    flights = fly(lambda height, speed, mass: 2 * mass, Drone(mass=[1, 2]), 4, mass=estimator)
    thrusts, felt, flight = flights.histories()
    for number, steps in enumerate(flights.steps):
        assert np.allclose(estimator(thrusts, felt)[flight == number], flights.told[:steps, number])


def test_training_is_seeded_and_leaves_its_start_alone():
    first = train_pilot(Drone(), 300, seed=1)
    later = train_pilot(Drone(), 300, start=first)
    assert np.array_equal(first.values, train_pilot(Drone(), 300, seed=1).values)
    assert not np.array_equal(first.values, train_pilot(Drone(), 300, seed=2).values)
    assert later.visits.sum() > first.visits.sum()


def test_training_is_the_same_uncompiled(monkeypatch):
    compiled = train_pilot(Drone(latency=0.05), 30)
    monkeypatch.setattr(kernel, "_compiled", dict.fromkeys(kernel._compiled))  # as if none could
    assert np.allclose(compiled.values, train_pilot(Drone(latency=0.05), 30).values)


def test_each_mass_trains_its_own_band():
    pilot = train_pilot(Drone(mass=[0.8, 1.3]), 60_000, mass_edges=[1, 2])
    assert [band.any() for band in pilot.visits] == [True, True, False]
    heavy = Drone(mass=1.3)
    assert fly(pilot, heavy, mass=1.3).success > 90 > fly(pilot, heavy, mass=0.8).success


def test_landings_are_animated_and_described():
    picture = show_landings({"drop": fly(steady(0), Drone(), 2), "up": fly(steady(30), Drone(), 2)})
    assert picture.moves and "100% crashed" in picture.alt_text and "nan" not in picture.svg()
    assert fly(steady(30), Drone(), 2).seconds == MAX_STEPS * STEP_S


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: Drone(latency=30), "in seconds"),
        (lambda: Drone(mass=[1, np.nan]), "mass"),
        (lambda: Drone(mass="heavy"), "must be a number"),
        (lambda: Drone(mass=[1, 2], drag=[0, 1, 2]), "equally long"),
        (lambda: fly(steady(0), 1.2), "Expected a Drone"),
        (lambda: fly(None, Drone()), "policy must be"),
        (lambda: fly(steady(None), Drone()), "finite number"),
        (lambda: fly(train_pilot(Drone(), 1), Drone(), mass=1), "cannot use a mass"),
        (lambda: fly(train_pilot(Drone(), 1, mass_edges=[1]), Drone()), "takes the mass"),
        (lambda: train_pilot(Drone(), thrusts=[5, 1]), "rising"),
        (lambda: train_pilot(Drone(), start="pilot"), "start must be"),
        (lambda: show_landings([]), "by name"),
    ],
)
def test_bad_arguments_are_explained(call, words):
    with pytest.raises(ValueError, match=words):
        call()

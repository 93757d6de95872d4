import numpy as np
import pytest
from autograd import grad

from course_lib.lessons import crawler
from course_lib.lessons.crawler_picture import show_crawlers

GAITS = 10 * crawler.random_gaits(3, seed=1)


def test_a_still_crawler_stays_put_and_the_floor_carries_its_weight():
    end = crawler.simulate(np.zeros((2, 11)), steps=300)[-1]
    assert end[0].mean() == pytest.approx(15, abs=1e-6)
    push = crawler.FLOOR_STIFFNESS * -end[1, :4].sum() / 100
    assert push == pytest.approx(7 * crawler.MASS_KG * crawler.GRAVITY, rel=0.05)


def test_muscles_alone_cannot_move_it():
    assert np.abs(crawler.distance(GAITS, friction=0)).max() < 1e-4
    assert np.abs(crawler.distance(GAITS)).max() > 1


def test_a_stack_of_gaits_and_worlds_runs_as_each_would_alone():
    together = crawler.distance(GAITS, [[0.5], [2]], 0.3, steps=30)
    alone = [[crawler.distance(gait, k, 0.3, steps=30) for gait in GAITS] for k in (0.5, 2)]
    assert np.allclose(together, alone)
    motion = crawler.simulate(GAITS[0], 2, 0.3, steps=30)
    assert motion.shape == (31, 2, 7) and np.isclose(motion[-1, 0].mean() - 15, together[1, 0])


@pytest.mark.parametrize("feet", [2, 4])
def test_gradients_by_the_gait_and_the_world_match_finite_differences(feet):
    def moved(numbers):
        motion = crawler.simulate(numbers[2:].reshape(2, -1), numbers[0], numbers[1], steps=45)
        return motion[-1].sum()

    numbers = np.array([0.9, 0.6, *5 * crawler.random_gaits(1, 2, feet).ravel()])
    nudges = 1e-6 * np.eye(len(numbers))
    measured = [(moved(numbers + nudge) - moved(numbers - nudge)) / 2e-6 for nudge in nudges]
    assert np.allclose(grad(moved)(numbers), measured, atol=1e-4)


def test_the_extreme_worlds_do_not_blow_up():
    motion = crawler.simulate(10 * GAITS, [[[0.1]], [[2.5]]], [[0], [2]])
    assert np.abs(motion).max() < 150


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: crawler.distance(np.zeros(22)), "2 rows"),
        (lambda: crawler.distance(np.zeros((2, 10))), "2 rows"),
        (lambda: crawler.distance(GAITS * np.nan), "NaN"),
        (lambda: crawler.distance(GAITS, stiffness=50), "stiffness must be from"),
        (lambda: crawler.distance(GAITS, friction="ice"), "friction must be made of numbers"),
        (lambda: crawler.distance(GAITS, steps=0), "steps"),
        (lambda: crawler.random_gaits(1, feet=1), "feet"),
        (lambda: show_crawlers({"all": crawler.simulate(GAITS, steps=2)}), "one gait"),
        (lambda: show_crawlers(GAITS), "a name"),
    ],
)
def test_bad_arguments_are_explained(call, words):
    with pytest.raises(ValueError, match=words):
        call()


def test_the_picture_moves_and_says_how_far():
    picture = show_crawlers({"still": crawler.simulate(np.zeros((2, 11)))})
    assert picture.moves and "still: 0 cm in 1.2 s" in picture.alt_text

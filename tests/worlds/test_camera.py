import numpy as np
import pytest

from course_lib.lessons.camera import photograph, render


@pytest.mark.parametrize("camera", [photograph, lambda *a: render(*a, texture=1, light=1)])
def test_images_are_seeded_balanced_and_in_range(camera):
    images, labels = camera(50, 3)
    assert images.shape == (50, 16, 16) and labels.sum() == 25
    assert images.min() >= 0 and images.max() <= 1
    assert np.array_equal(images, camera(50, 3)[0])
    assert not np.array_equal(images, camera(50, 4)[0])


def test_stripes_follow_the_label_unless_swapped_or_randomized():
    def cones_minus_balls(**options):
        images, _ = render(400, **options)
        stripes = (images[:, ::2] - images[:, 1::2]).mean(axis=(1, 2))
        return stripes[1::2].mean() - stripes[::2].mean()

    assert cones_minus_balls() > 0.1 and cones_minus_balls(swap=True) < -0.1
    assert abs(cones_minus_balls(texture=1)) < 0.01


@pytest.mark.parametrize("stripe", [1, 2, 4])
def test_stripes_are_as_wide_as_asked(stripe):
    cone = render(2, stripe=stripe)[0][1]
    pale, dark = (np.nonzero(np.isclose(cone, shade))[0] for shade in (0.95, 0.45))
    assert len({*pale // stripe % 2}) == 1 and {*pale // stripe % 2}.isdisjoint(dark // stripe % 2)


def test_area_does_not_give_the_label_away():
    balls = render(1000)[0][::2]
    cones = render(1000, swap=True)[0][1::2]
    assert balls.mean() == pytest.approx(cones.mean(), abs=0.01)


def test_a_pale_floor_reverses_the_contrast():
    for pale in (False, True):
        mean = photograph(100, pale_floor=pale)[0].mean(axis=0)
        assert (mean[0].mean() > mean[8].mean()) == pale


@pytest.mark.parametrize(
    "name, value", [("count", 0), ("texture", 50), ("light", -1), ("seed", -1), ("stripe", 0)]
)
def test_bad_arguments_are_named(name, value):
    with pytest.raises(ValueError, match=name):
        render(**{"count": 2, name: value})

"""Standing still is safe, so a recipe for roaming can go wrong without one crash."""

import pytest

from course_lib import Twin, evaluate, train_robust


@pytest.mark.slow
def test_the_roaming_recipe_gets_about():
    rooms = Twin("rooms", task="roam", calibration="measured", day="same")
    assert evaluate(train_robust("roam", primitives=False), rooms).success_rate > 0.5

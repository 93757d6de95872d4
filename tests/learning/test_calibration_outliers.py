"""No robot of a thousand comes out of the routine with a junk calibration."""

import numpy as np
import pytest

from course_lib import Kit, Maze, Twin
from course_lib.engine.rng import TESTING


@pytest.mark.parametrize("kit", [Kit(), Kit.preset("2wd")], ids=["skids", "swivel"])
def test_friction_and_trim_are_found_on_every_robot(kit):
    twin = Twin(Maze("S.G", cell_cm=40), kit=kit, calibration="measured").description
    found, true = (pool(7, TESTING, range(1000)) for pool in (twin.calibrations, twin.robots))
    assert np.abs(found["friction"] - true["friction"] / true["battery"]).max() < 0.1
    causes = np.transpose([true["mismatch"], true["friction_split"] * true["friction"]])
    unexplained = found["trim"] - causes @ np.linalg.lstsq(causes, found["trim"])[0]
    assert unexplained.std() < 0.0035

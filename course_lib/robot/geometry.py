"""The sizes that the robot is told. They reach the simulators, pictures and board as data."""

from __future__ import annotations

from dataclasses import dataclass

from course_lib.arguments import Checked, limited

MAX_SIDE = 100  # cells
CELLS = MAX_SIDE * MAX_SIDE


@dataclass(frozen=True)
class Geometry(Checked):
    """The defaults are the classic maze's and the BurgerBot's. A map and a kit give their own."""

    cell_cm: float = limited(25.0, 5, 500)
    box_cm: float = limited(20.0, 1, 500)
    post_cm: float = limited(4.0, 1, 500)
    spare_east_cm: float = limited(0.0, 0, 500)  # floor beyond the last whole cell
    spare_south_cm: float = limited(0.0, 0, 500)
    sonar_ahead_cm: float = limited(5.5, 0, 60)  # from the middle of the axle
    overhang_cm: float = limited(0.0, 0, 60)  # of the body, in front of the sonar

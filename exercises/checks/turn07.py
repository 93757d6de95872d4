"""The check of lesson 07's "Your turn"."""

from itertools import combinations
from typing import Any

import numpy as np

from course_lib.grading import require
from course_lib.lessons.drone import Drone

# Each parameter's nominal value, and how far it strays down and up at width 1.
RANGES = {
    "gravity": (9.8, -0.2, 0.2),
    "mass": (1.0, -0.2, 0.2),
    "drag": (0.3, -0.06, 0.06),
    "latency": (0.0, 0.0, 0.04),
}
COUNT = 2000


def randomizes(fleet: Any) -> None:
    for width in (1, 2, 0):
        drones = fleet(width, 0, COUNT)
        require(
            isinstance(drones, Drone), "Return a `Drone(...)`, with an array for each parameter."
        )
        for name, (nominal, down, up) in RANGES.items():
            values = np.asarray(getattr(drones, name))
            require(
                values.shape == (COUNT,), f"Draw `count` values of `{name}`, one for each drone."
            )
            wanted, found = nominal + width * np.array([down, up]), [values.min(), values.max()]
            advice = (
                f"See the table: start from {nominal:g}, and draw only how far it strays."
                if width == 1
                else "Multiply only the random part by `width`."
            )
            require(
                np.allclose(found, wanted, rtol=0, atol=0.03 * (up - down)),
                f"At width {width}, `{name}` runs from {found[0]:.3g} to {found[1]:.3g}. It should "
                f"run from {wanted[0]:.3g} to {wanted[1]:.3g}. {advice}",
            )
    drones = fleet(1, 0, COUNT)
    require(np.array_equal(drones.mass, fleet(1, 0, COUNT).mass), "Draw every number from `rng`.")
    for one, other in combinations(RANGES, 2):
        together = np.corrcoef(getattr(drones, one), getattr(drones, other))[0, 1]
        require(
            abs(together) < 0.2, f"`{one}` and `{other}` move together. Give each its own draw."
        )


CHECKS = {"my_fleet": randomizes}

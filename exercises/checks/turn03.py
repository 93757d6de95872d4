"""The check of lesson 03's "Your turn"."""

from typing import Any

import numpy as np

from course_lib import GridWorld
from course_lib.grading import plain, require

STOP, READINGS = 3, 3000
ROUTE = (2, 1, 0, 0, 2, 0, 0, 0)  # it meets every band


def _states(grid: Any, actions: tuple[int, ...]) -> list[int]:
    first = plain(grid.reset(seed=0)[0], int)
    return [first, *(plain(grid.step(action)[0], int) for action in actions)]


def mishears(grid_class: Any) -> None:
    sizes = grid_class.observation_space.n, grid_class.action_space.n
    require(sizes == (588, 4), "Keep the spaces as they were: 588 states and 4 actions.")
    pairs = zip(_states(grid_class(0), ROUTE), _states(GridWorld(), ROUTE), strict=True)
    for got, wanted in pairs:
        require(
            got == wanted,
            f"With no noise, pose {wanted // 3} and band {wanted % 3} should be state {wanted}. "
            f"Yours is {got}. Each pose owns three numbers, and with no noise the band is true.",
        )
    for noise in (0.3, 0.9):
        heard = _states(grid_class(noise), (STOP,) * READINGS)
        poses, bands = np.divmod(heard, 3)
        require((poses == 1).all(), "The noise should change only the band, to 0, 1 or 2.")
        shares = np.bincount(bands, minlength=3) / len(bands)
        wanted_shares = np.array([noise / 3, 1 - 2 * noise / 3, noise / 3])
        require(
            np.allclose(shares, wanted_shares, atol=0.04),
            f"With a noise of {noise} and a true band of 1, the bands' shares should be about "
            f"{wanted_shares.round(2)}. Yours are {shares.round(2)}. With the chance `self.noise`, "
            "pick any of the three, the true one included.",
        )
        require(
            heard == _states(grid_class(noise), (STOP,) * READINGS),
            "The same seed gave other readings. Take all of your randomness from `rng`.",
        )


CHECKS = {"MyNoisyGrid": mishears}

"""The check of lesson 07c's "Your turn"."""

from typing import Any

import numpy as np

from course_lib.grading import plain, require


def _one_generation(generation: Any, size: int, spread: float) -> None:
    start, asked = 5.0 + np.arange(size), []

    def score(tried: Any) -> np.ndarray:
        tried = plain(tried, np.ndarray)
        require(
            tried.shape == (24, size),
            f"`score` needs all 24 tries at once, as rows of {size} weights. It got the shape "
            f"{tried.shape}.",
        )
        asked.append(tried.copy())
        return np.asarray(tried[:, 0] - tried[:, 1])

    weights = start.copy()
    new = plain(generation(weights, score, spread, np.random.default_rng(size)), np.ndarray)
    require(len(asked) == 1, f"Call `score(tried)` just once. It was called {len(asked)} times.")
    require(np.array_equal(weights, start), "This changes `weights`. Make a new array instead.")
    nudges = asked[0] - start
    require(abs(nudges.mean()) < 1, "The tries should lie around `weights`. Add the nudges to it.")
    require(
        0.7 < nudges.std() / spread < 1.3,
        f"With a spread of {spread}, your nudges were about {nudges.std():.2g} in size. Multiply "
        "`nudges` by `spread`.",
    )
    require(
        new.shape == (size,),
        f"The new weights should be one row of {size}, but have the shape {new.shape}. Pick six "
        "rows with a slice, and average them with `.mean(axis=0)`.",
    )
    ranked = asked[0][np.argsort(asked[0][:, 1] - asked[0][:, 0])]
    require(
        not np.allclose(new, ranked[-6:].mean(axis=0)),
        "These are the worst six. `np.argsort` puts the best last.",
    )
    require(
        np.allclose(new, ranked[:6].mean(axis=0)),
        "The new weights should be the mean of the six rows of `tried` with the highest returns. "
        "Does `best` hold six row numbers, and do they pick rows of `tried`?",
    )


def evolves(generation: Any) -> None:
    _one_generation(generation, 10, 0.1)
    _one_generation(generation, 46, 0.5)


CHECKS = {"my_generation": evolves}

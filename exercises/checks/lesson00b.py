"""Checks for exercises 00b."""

from typing import Any

import numpy as np

from course_lib.grading import Exercise, inside, plain, require, seeded, varied

speed = Exercise(
    "00b.1",
    "Plot a trolley's speed",
    points=4,
    hints=(
        "An interval's speed is the distance driven in it, divided by how long it lasted.",
        "`np.diff` gives the changes in an array. Its result is one element shorter.",
        "The intervals end at `times_s[1:]`. `ax.set` takes `xlabel` and `ylabel`.",
    ),
)
TIMES_S = np.array([1.0, 2.0, 2.5, 4.5, 5.0, 8.0])
SPEEDS = np.array([12.0, 30.0, 25.0, 0.0, 8.0])


@inside
def _plot(answer: Any, times_s: np.ndarray, driven_cm: np.ndarray) -> tuple[Any, str, str]:
    from matplotlib.figure import Figure

    ax = Figure().subplots()
    answer(ax, times_s, driven_cm)
    return [line.get_xydata() for line in ax.lines], ax.get_xlabel(), ax.get_ylabel()


def _drawn(answer: Any) -> tuple[np.ndarray, np.ndarray, str, str]:
    """The first line's times and speeds, and the two labels."""
    later, faster = varied(0, 1, 50), varied(1, 2, 9)
    driven_cm = faster * np.cumsum([5, *(SPEEDS * np.diff(TIMES_S))])
    lines, x_label, y_label = _plot(answer, TIMES_S + later, driven_cm)
    require(lines, "There is no line on the `ax` that you were given. Use `ax.plot`.")
    return lines[0][:, 0] - later, lines[0][:, 1] / faster, x_label, y_label


def _same(values: Any, expected: np.ndarray) -> bool:
    return np.shape(values) == expected.shape and bool(np.allclose(values, expected, atol=0.05))


@speed.part
def finds_the_speeds(answer: Any) -> None:
    drawn = _drawn(answer)[1]
    require(
        not _same(drawn, SPEEDS * np.diff(TIMES_S)),
        "These are distances. The intervals differ in length, so divide each by its duration.",
    )
    require(_same(drawn, SPEEDS), "The line's heights should be the speeds, one for each interval.")


@speed.part
def places_them_in_time(answer: Any) -> None:
    drawn = _drawn(answer)[0]
    require(_same(drawn, TIMES_S[1:]), "Plot each speed at the time when its interval ended.")


@speed.part
def labels_the_axes(answer: Any) -> None:
    *_, x_label, y_label = _drawn(answer)
    require(x_label and y_label, "Label both axes.")
    label = y_label.lower()
    require("cm" in label or "centimet" in label, "Give the speed's unit, cm/s, in its label.")


loose = Exercise(
    "00b.2",
    "Find the loose sensor",
    points=4,
    hints=(
        "Which of the lesson's summaries measures scatter? You need one for each column.",
        "`light[:, 0]` is the first column. Mask out its zeros before you measure it.",
        "Collect the columns' standard deviations in a list. `np.argmax` finds the largest.",
    ),
)


def _finds_it(answer: Any, missed: float, advice: str) -> None:
    rng = seeded(1)
    for sensors, faulty in ((5, 3), (8, 0), (4, 1), (6, 5), (7, 2)):
        faulty = varied(faulty, 0, sensors - 1)
        spreads = np.where(np.arange(sensors) == faulty, 15, 2)
        light = rng.normal(rng.uniform(300, 900, sensors), spreads, (200, sensors)).round()
        light[rng.random(light.shape) < missed] = 0
        found = plain(answer(light.astype(int)), int)
        require(0 <= found < sensors, f"There are {sensors} columns, and you gave {found}. Axis?")
        require(found == faulty, advice)


@loose.part
def measures_scatter(answer: Any) -> None:
    _finds_it(answer, 0, "Look for the column that scatters most, whatever its level.")


@loose.part
def ignores_missed_readings(answer: Any) -> None:
    _finds_it(
        answer, 0.05, "Missed readings make a healthy sensor look loose. Leave out the zeros."
    )


landing = Exercise(
    "00b.3",
    "Simulate a drone's landings",
    points=4,
    hints=(
        "Make the east and north values as two arrays of `count` numbers each.",
        "A mask can say which landings meet a gust, and `np.where` can give the others 0.",
        "Start with `spots = np.zeros((count, 2))`, and fill `spots[:, 0]` and `spots[:, 1]`.",
    ),
)


def _spots(answer: Any, count: int = 20_000, seed: int = 0) -> np.ndarray:
    count = varied(count, count, 2 * count)
    spots = np.asarray(plain(answer(count, seeded(seed)), np.ndarray))
    require(spots.shape == (count, 2), f"Expected the shape {(count, 2)}, but got {spots.shape}.")
    return spots


@landing.part
def has_the_sensors_error(answer: Any) -> None:
    east, north = _spots(answer).T
    require(
        abs(north.mean()) < 0.3 and abs(north.std() - 5) < 0.3,
        "The second column, north, should have a mean of 0 and an SD of 5 cm.",
    )
    require(0.64 < np.mean(abs(north) < 5) < 0.72, "The sensor's error should be a normal draw.")
    require(0.11 < np.mean(east < -5) < 0.17, "The sensor makes its error eastwards too.")
    require(
        abs(np.corrcoef(east, north)[0, 1]) < 0.05,
        "East and north move together. Make a separate draw for each.",
    )


@landing.part
def has_gusts(answer: Any) -> None:
    east = _spots(answer)[:, 0]
    blown = east[east > 15]
    share = len(blown) / len(east)
    require(0.18 < share < 0.22, f"About 20% of landings should be blown east. Yours: {share:.0%}.")
    require(abs(blown.mean() - 30) < 1, "A gust should carry the drone 20 to 40 cm.")
    require(
        6.8 < blown.std() < 8.2,
        "Each gust needs a uniform draw of its own, added to the sensor's error.",
    )


@landing.part
def follows_the_seed(answer: Any) -> None:
    first, again, other = (_spots(answer, 50, seed) for seed in (1, 1, 2))
    require(
        np.array_equal(first, again) and not np.array_equal(first, other),
        "Draw from the `rng` that you are given, so that its seed decides the landings.",
    )

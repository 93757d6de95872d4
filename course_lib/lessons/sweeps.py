"""Lesson 08's task: name a place from a sonar's sweep. Its "real" sweeps are simulated too."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

from course_lib.arguments import probability, seed_of, whole
from course_lib.refusals import InputError
from course_lib.views.palette import BLUE, GREEN, GREY, INK, ORANGE, PAPER, PURPLE, mix

__all__ = ["PLACES", "show_features", "show_sweeps", "sweeps"]

PLACES = ("corridor", "corner", "dead end")
NEAR = np.array([[0, 1, 0, 1], [1, 1, 0, 0], [1, 1, 0, 1]], bool)  # ahead, left, behind, right
SONARS = ("simulated", "scattered", "drifting")
READINGS, RANGE_CM, DRIFT_CM = 24, 250, 100
BEARINGS = np.arange(READINGS) * 2 * np.pi / READINGS
COLOURS, MARKERS = (GREEN, PURPLE, INK), "so^"
SHAKE, EDGE = 0.09, 1.35


def sweeps(
    count: int, seed: int = 0, *, sonar: str = "simulated", corridors: float = 1 / 3
) -> tuple[np.ndarray, np.ndarray]:
    """(readings, labels): a row of 24 distances in cm for each place, and indexes of `PLACES`.

    The robot stands between four walls, up to 30 degrees askew, and turns once to the left. A
    "drifting" `sonar` adds up to a metre to all the readings of a sweep. A "scattered" one bends
    distances, mishears slanted walls, and gives some wild readings.
    `corridors` is the share of places that are corridors.
    """
    count, corridors = whole("count", count, 1, 50_000), probability("corridors", corridors)
    if sonar not in SONARS:
        raise InputError(f"sonar must be one of {', '.join(map(repr, SONARS))}, not {sonar!r}.")
    rng = np.random.default_rng([seed_of(seed), SONARS.index(sonar)])
    labels = rng.choice(3, count, p=[corridors, (1 - corridors) / 2, (1 - corridors) / 2])
    walls_cm = np.where(
        NEAR[labels], rng.uniform(20, 45, (count, 4)), rng.uniform(80, 130, (count, 4))
    )
    angles = np.radians(rng.uniform(-30, 30, (count, 1))) + BEARINGS
    facing = np.cos(angles[..., None] - np.arange(4) * np.pi / 2)
    to_each_cm = walls_cm[:, None] / np.maximum(facing, 1e-6)
    cm = to_each_cm.min(axis=2)
    if sonar == "drifting":
        cm = cm + rng.uniform(0, DRIFT_CM, (count, 1))
    elif sonar == "scattered":
        facing = np.take_along_axis(facing, to_each_cm.argmin(axis=2)[..., None], 2)[..., 0]
        cm = _misread(cm, facing, rng)
    return np.minimum(cm + rng.normal(0, 0.3, cm.shape), RANGE_CM), labels


def _misread(cm: np.ndarray, facing: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The twin's slanted walls and wild readings, and the bend of the lesson's spare sonar."""
    detour_cm = 1.5 * cm + 20 + 150 * rng.random(cm.shape)
    cm = np.where(facing < np.cos(np.radians(rng.uniform(30, 45, (len(cm), 1)))), detour_cm, cm)
    cm = 6 + 0.8 * cm * (1 + 0.5 * np.minimum(cm, 200) / 100)
    return np.where(rng.random(cm.shape) < 0.08, rng.uniform(2, 200, cm.shape), cm)


def show_sweeps(seed: int = 0) -> Any:
    """One sweep of each place in each domain, from above. The robot faces up the page."""
    figure, axes = plt.subplots(2, 3, figsize=(6.6, 4.2), sharex=True, sharey=True)
    for row, name, colour in zip(axes, ("simulated", '"real"'), (BLUE, ORANGE), strict=True):
        readings, labels = sweeps(60, seed, sonar="drifting" if colour == ORANGE else "simulated")
        for label, ax in enumerate(row):
            cm = readings[labels == label][0]
            right, ahead = -cm * np.sin(BEARINGS), cm * np.cos(BEARINGS)
            ax.fill(right, ahead, color=mix(colour, PAPER, 0.8))
            ax.plot(right, ahead, "o", color=colour, markersize=3)
            ax.plot(0, 0, "^", color=INK, markersize=5)
            ax.set(title=f"{PLACES[label]}, {name}", aspect="equal")
            ax.set(xlim=(-260, 260), ylim=(-260, 260))
            ax.grid(False)
        row[0].set(ylabel="ahead (cm)")
    axes[1, 1].set(xlabel="to the right (cm)")
    plt.close(figure)  # or a notebook would show it twice
    return figure


def show_features(
    sim: np.ndarray,
    real: np.ndarray,
    real_labels: np.ndarray,
    scores: Callable[[np.ndarray], np.ndarray],
    title: str = "",
) -> Any:
    """Two features a sweep: by domain, then by true place over the classifier's answers."""
    figure, (left, right) = plt.subplots(1, 2, figsize=(5.9, 3.3), sharex=True, sharey=True)
    # Trained features pile up in the corners, so the marks are shaken apart a little.
    rng = np.random.default_rng(0)
    dots, marks = (h[:300] + rng.normal(0, SHAKE, h[:300].shape) for h in (sim, real))
    left.plot(*dots.T, "o", color=BLUE, markersize=5, alpha=0.6, mew=0, label="simulated")
    left.plot(*marks.T, "x", color=ORANGE, markersize=3, mew=0.7, label='"real"')
    left.set(title=title or "Both domains", ylabel="feature 2")
    grid = np.stack(np.meshgrid(*[np.linspace(-EDGE, EDGE, 60)] * 2), axis=2)
    says = scores(grid.reshape(-1, 2)).reshape(60, 60, -1)
    for label, place in enumerate(PLACES):
        lead = says[..., label] - np.delete(says, label, axis=2).max(axis=2)
        right.contourf(*grid.T, lead.T, [0, np.inf], colors=[mix(COLOURS[label], PAPER, 0.87)])
        own = marks[real_labels[:300] == label]
        right.plot(*own.T, MARKERS[label], color=COLOURS[label], markersize=2.5, label=place)
    right.set(title=f"Real: {np.mean(scores(real).argmax(axis=1) == real_labels):.0%} right")
    for ax in (left, right):
        ax.set(xlabel="feature 1", xlim=(-EDGE, EDGE), ylim=(-EDGE, EDGE))
        ax.set(xticks=[-1, 0, 1], yticks=[-1, 0, 1])
        ax.grid(False)
        ax.spines[:].set(visible=True, color=GREY)
        ax.legend(loc="upper center", bbox_to_anchor=(0.5, -0.17), ncols=3, handletextpad=0.2)
    plt.close(figure)
    return figure

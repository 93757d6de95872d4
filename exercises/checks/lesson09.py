"""Checks for exercises 09."""

from typing import Any

import numpy as np
from autograd import grad

from course_lib.grading import Exercise, plain, require, seeded, shared, varied
from course_lib.lessons.camera import ACROSS, DOWN, photograph, render
from course_lib.lessons.network import Adam, cross_entropy, forward, initial_layers


def _stack(answer: Any, images: np.ndarray, other: Any) -> np.ndarray:
    result = plain(answer(images.copy(), other), np.ndarray)
    require(result.shape == images.shape, "Return a stack of the same shape as `images`.")
    return result


light = Exercise(
    "09.1",
    "Random light",
    points=3,
    hints=(
        "An array of shape `(len(images), 1, 1)` gives all the pixels of an image the same number.",
        "`images *= ...` changes the caller's array. `images * ...` makes a new one.",
        "Finish with `np.clip(result, 0, 1)`.",
    ),
)


def _lighting(answer: Any) -> tuple[np.ndarray, np.ndarray]:
    """Each image's (contrast, brightness), read from two greys that never need clipping."""
    images = np.full((varied(600, 601, 700), 16, 16), 0.3)
    images[:, 8:] = 0.45
    result = _stack(answer, images, seeded(1))
    require(
        np.ptp(result[:, :8], axis=(1, 2)).max() < 1e-6,
        "Each pixel gets its own random number. Draw one for each image.",
    )
    contrast = (result[:, -1, 0] - result[:, 0, 0]) / 0.15
    require(np.ptp(result[:, 0, 0]) > 1e-6, "Every image gets the same light. Draw one for each.")
    return contrast, result[:, 0, 0] - 0.3 * contrast


@light.part
def covers_both_ranges(answer: Any) -> None:
    contrast, brightness = _lighting(answer)
    require(
        np.allclose([contrast.min(), contrast.max()], [0.4, 1.2], atol=0.02),
        "The contrast should run from 0.4 to 1.2.",
    )
    require(
        np.allclose([brightness.min(), brightness.max()], [-0.1, 0.4], atol=0.015),
        "The brightness should run from -0.1 to 0.4. Multiply first, and then add.",
    )
    require(
        abs(np.corrcoef(contrast, brightness)[0, 1]) < 0.3,
        "Contrast and brightness move together. Draw them separately.",
    )


@light.part
def makes_new_valid_images(answer: Any) -> None:
    _lighting(answer)
    images = seeded(2).random((100, 16, 16))
    given = images.copy()
    result = plain(answer(given, seeded(3)), np.ndarray)
    require(np.array_equal(given, images), "This changes the array that it was given. Avoid `*=`.")
    require(result.min() >= 0 and result.max() <= 1, "Clip the result to between 0 and 1.")


translation = Exercise(
    "09.2",
    "Translate, pixel by pixel",
    points=3,
    hints=(
        "First remove the renders' style: subtract their mean, and divide by their spread.",
        "Then add the photographs' style, by the opposite steps in the opposite order.",
        "Without `axis=0`, a mean is one number for the whole stack.",
    ),
)


@translation.part
def takes_on_the_style(answer: Any) -> None:
    images, photos = (
        render(300, seed := varied(7, 10, 10**6), texture=1)[0],
        photograph(120, seed)[0],
    )
    result = _stack(answer, images, photos.copy())
    require(
        np.allclose(result.mean(axis=0), photos.mean(axis=0), atol=0.003),
        "Each position should get the mean that it has in `photos`. Is `axis=0` everywhere?",
    )
    require(
        np.allclose(result.std(axis=0), photos.std(axis=0), rtol=0.03),
        "The means match, but each position should also get the photographs' spread.",
    )


@translation.part
def keeps_the_content(answer: Any) -> None:
    images = render(200, varied(8, 10, 10**6))[0]
    images[:, 0, 0] = 0.25
    # These photographs show the same scenes in another order, so the right answer is known.
    restyled = images * np.linspace(0.3, 0.6, 16) + 0.2
    require(
        np.allclose(_stack(answer, images, restyled[::-1].copy()), restyled, atol=0.005),
        "Each image should keep its own object, and take only its style from `photos`.",
    )


kitchen = Exercise(
    "09.3",
    "Survive the kitchen",
    points=4,
    hints=(
        "What is true of the object and the floor in every render, and false in the kitchen?",
        "Which sum turns 0 into 1, and 1 into 0?",
        "The network must still see the old kind of image too. Toss a coin for each one.",
    ),
)


@shared
def _floors(answer: Any) -> list[float]:
    """Trains the notebook's small network, and scores it on a pale floor and a dark one."""

    def scores(layers: Any, stack: np.ndarray) -> Any:
        return forward(layers, stack.reshape(len(stack), -1) - 0.5)[:, 0]

    rng, seed = seeded(9), varied(9, 10, 10**6)
    images, labels = render(2000, seed, texture=1, light=1)
    layers, adam = initial_layers([256, 32, 1], rng), Adam(0.01)
    slopes = grad(lambda layers, stack, right: cross_entropy(scores(layers, stack), right))
    for _ in range(400):
        batch = rng.integers(len(labels), size=64)
        layers = adam.step(
            layers, slopes(layers, _stack(answer, images[batch], rng), labels[batch])
        )
    tests = [photograph(600, seed, pale_floor=pale) for pale in (True, False)]
    return [100 * np.mean((scores(layers, stack) > 0) == right) for stack, right in tests]


@kitchen.part
def copes_with_a_pale_floor(answer: Any) -> None:
    pale, _ = _floors(answer)
    require(
        pale >= 85,
        f"It gets {pale:.0f}% on the pale floor. Does training ever show an object that is darker "
        "than its floor, with pixels from 0 to 1?",
    )


@kitchen.part
def copes_with_both(answer: Any) -> None:
    pale, dark = _floors(answer)
    require(
        dark >= 85, f"It gets only {dark:.0f}% on the dark floor. Leave some images as they are."
    )
    require(pale >= 85, "One network must manage both floors.")


rover = Exercise(
    "09.4",
    "What does the rover rely on?",
    points=6,
    hints=(
        "How did the lesson find out whether the network used outline or texture?",
        "In a copy of `clues`, make one column disagree with the rest. Do any answers change?",
        "`rng.permutation(values)` shuffles a column, and keeps its units and its range.",
    ),
)
ON_ROCK = np.array([0.05, 900, 0.3, -20, 5000])
ON_SAND = np.array([0.4, 200, 0.8, 60, 9000])


def _exposes(answer: Any, rule: Any, used: set[int]) -> None:
    """`rule` sees each clue on a scale from 0, typical of rock, to 1, typical of sand."""
    rng = seeded(6)
    scaled = rng.integers(2, size=(600, 1)) + rng.uniform(-0.2, 0.2, (600, len(ON_ROCK)))
    clues = ON_ROCK + scaled * (ON_SAND - ON_ROCK)
    given, shift = clues.copy(), varied(0, 1, 4)
    used = {(column + shift) % len(ON_ROCK) for column in used}

    def predict(rows: Any) -> Any:
        clue = ((np.asarray(rows) - ON_ROCK) / (ON_SAND - ON_ROCK)).T
        return rule(np.roll(clue, -shift, axis=0)).astype(int)

    result = answer(predict, given, rng)
    found = plain(list(result) if isinstance(result, set) else result, np.ndarray)
    require(found.ndim == 1, "Return a list of column numbers.")
    require(np.array_equal(given, clues), "This changes `clues`. Work on `clues.copy()`.")
    require(
        set(found) <= used,
        "You named a clue that it ignores. Every clue goes with the answers, so change one at a "
        "time and see whether the answers follow.",
    )
    require(found.size, "You found no clue. Is your change large enough to turn rock into sand?")
    require(set(found) == used, "It uses more clues than you found. Report every one that matters.")


@rover.part
def finds_a_single_shortcut(answer: Any) -> None:
    for column in (1, 4):
        _exposes(answer, lambda clue, column=column: clue[column] > 0.5, {column})


@rover.part
def finds_clues_that_work_together(answer: Any) -> None:
    _exposes(answer, lambda clue: 1.2 * clue[0] + clue[3] > 1.1, {0, 3})
    _exposes(answer, lambda clue: (clue[2] > 0.5) & (clue[4] > 0.5), {2, 4})


audit = Exercise(
    "09.5",
    "Audit a translator",
    points=8,
    hints=(
        "Test the round trip first. Why can the mean of `F(G(x)) - x` be 0 for a bad one?",
        "If the drawing were a photograph, where in the round trip would its noise arrive?",
        "`F` puts a moved ball back, so look for the ball in `G(renders)`. Compare image by image.",
    ),
    categorical=True,
)
CHEQUER = (-1.0) ** (ACROSS + DOWN)


def _locate(images: Any) -> np.ndarray:
    ball = np.maximum(images - np.mean(images, axis=(1, 2), keepdims=True), 0) + 1e-9
    return (ball * ACROSS).sum(axis=(1, 2)) / ball.sum(axis=(1, 2))


def _dull(images: Any) -> Any:
    return 0.6 * images + 0.3


def _vivid(images: Any) -> Any:
    return (images - 0.3) / 0.6


def _verdict(answer: Any, there: Any, back: Any) -> str:
    rng = seeded(5)
    columns = np.linspace(-4, 4, 60)[:, None, None]
    renders = 0.1 + 0.8 * np.clip(4 - np.hypot(ACROSS - columns, DOWN), 0, 1)
    verdict = plain(answer(there, back, _locate, renders, rng), str)
    require(
        verdict in ("forgets", "hides", "moves", "sound"),
        'Return one of "forgets", "hides", "moves" and "sound".',
    )
    return verdict


def _trusts_a_sound_one(answer: Any) -> None:
    for there, back in ((_dull, _vivid), (lambda x: 0.5 * x, lambda y: 2 * y + 0.01)):
        verdict = _verdict(answer, there, back)
        require(
            verdict == "sound",
            f'You said "{verdict}" of a translator that only changes the light. Allow for small '
            "errors, and use noise of the size given.",
        )


@audit.part
def catches_forgetting(answer: Any) -> None:
    _trusts_a_sound_one(answer)
    for there in (lambda x: _dull(x[[0] * len(x)]), lambda x: _dull(0 * x + x.mean())):
        require(
            _verdict(answer, there, _vivid) == "forgets",
            "You missed a translator that draws the same picture every time. Test the round trip "
            "first, and do not let errors of opposite signs cancel.",
        )


@audit.part
def catches_hiding(answer: Any) -> None:
    _trusts_a_sound_one(answer)
    marks = 0.01 * CHEQUER
    require(
        _verdict(answer, lambda x: 0.5 + marks * x, lambda y: (y - 0.5) / marks) == "hides",
        "You missed a translator that keeps the scene in faint marks. Add the noise between G "
        "and F, and test that before you look for the ball.",
    )


@audit.part
def catches_moving(answer: Any) -> None:
    _trusts_a_sound_one(answer)
    for move, undo in (
        (lambda x: np.roll(x, 3, axis=2), lambda y: np.roll(y, -3, axis=2)),
        (lambda x: x[:, :, ::-1], lambda y: y[:, :, ::-1]),
    ):
        there, back = (lambda x, f=move: _dull(f(x))), (lambda y, f=undo: f(_vivid(y)))
        require(
            _verdict(answer, there, back) == "moves",
            "You missed a translator that moves the ball. Look in the drawing, before F puts it "
            "back, and remember that moves to the left and to the right can cancel.",
        )

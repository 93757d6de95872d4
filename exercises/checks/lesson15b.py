"""Checks for exercises 15b."""

import hmac
from typing import Any

import numpy as np

from course_lib.grading import Exercise, plain, require, seeded, varied

radio = Exercise(
    "15b.1",
    "Orders by radio",
    points=5,
    hints=(
        "Work out each packet's tag yourself, and compare. Which attacks still get through?",
        "Remember the number of the latest order that you obeyed.",
        "A lost packet leaves a gap in the numbers. And can you believe a forged packet's number?",
    ),
)


def _key() -> bytes:
    return b"key %d of the farmer" % varied(1, 2, 10**9)


def _packet(number: int, order: str, key: bytes = b"") -> tuple[int, str, str]:
    return (
        number,
        order,
        hmac.new(key or _key(), f"{number}:{order}".encode(), "sha256").hexdigest(),
    )


def _obeys(answer: Any, packets: list[Any], expected: list[str], message: str) -> None:
    orders = answer(packets, _key())
    if orders is None or orders is ...:
        plain(orders, str)
    require(isinstance(orders, list | tuple), "Return a list of orders.")
    require([plain(order, str) for order in orders] == expected, message)


@radio.part
def refuses_forgeries(answer: Any) -> None:
    go, stop = _packet(1, "go"), _packet(2, "stop")
    packets = [go, (2, "spray", stop[2]), _packet(2, "dig", b"a guess"), stop]
    message = "Obey a packet only if its tag is right, and do not let a forged one use up a number."
    _obeys(answer, packets, ["go", "stop"], message)
    packets = [go, (10**6, "go", go[2]), stop]
    message = "A forged packet with a huge number should not lock the owner out, or be obeyed."
    _obeys(answer, packets, ["go", "stop"], message)


@radio.part
def refuses_replays(answer: Any) -> None:
    go, spray, stop = _packet(1, "go"), _packet(2, "spray"), _packet(3, "stop")
    message = "A recorded packet has a genuine tag. Obey it only the first time."
    _obeys(answer, [go, go, spray, go, stop, stop], ["go", "spray", "stop"], message)
    message = "Order 2 was lost, then played back after order 3. Obey 3, and refuse the older one."
    _obeys(answer, [go, stop, spray], ["go", "stop"], message)


@radio.part
def obeys_the_owner(answer: Any) -> None:
    packets = [_packet(2, "go"), _packet(5, "stop"), _packet(6, "go")]
    message = "The owner may repeat an order under a new number, and some packets get lost."
    _obeys(answer, packets, ["go", "stop", "go"], message)


creep = Exercise(
    "15b.2",
    "A creeping position",
    points=5,
    hints=(
        "Plot `gps_m - wheels_m` for an honest trip. How far from zero can it get?",
        "How much can that residual honestly change in one second? In 200? And under attack?",
        "Compare the residual with its value a fixed time earlier, all along the trip.",
    ),
    categorical=True,
)


def _verdicts(answer: Any, rate: float, goes_away: bool = False) -> list[bool]:
    rng, verdicts = seeded(0), []
    for seconds in (600, 1200):
        for scale in (0.98, 1, 1.02):
            for side in (-1, 1):
                time = np.arange(float(seconds))
                start = rng.integers(50, seconds - 500)
                shift = np.clip(rate * (time - start), 0, 24)
                if goes_away:
                    shift = np.minimum(shift, np.clip(rate * (start + 490 - time), 0, 24))
                gps = time + rng.normal(0, 1, seconds).clip(-4, 4) + side * shift
                verdicts.append(plain(answer(gps, scale * time), bool))
    return verdicts


def _catches(answer: Any, message: str, rate: float, goes_away: bool = False) -> None:
    require(
        not any(_verdicts(answer, 0)),
        "An honest trip is called spoofed. Allow for the noise, and for the wheels' drift.",
    )
    require(all(_verdicts(answer, rate, goes_away)), message)


@creep.part
def catches_a_jump(answer: Any) -> None:
    _catches(answer, "A sudden shift of 24 m, one way or the other, gets through.", 24)


@creep.part
def catches_a_creep(answer: Any) -> None:
    message = (
        "A shift that creeps up gets through. Over a few seconds it hides in the noise, and over "
        "a whole trip it hides in the wheels' drift. Compare over a stretch in between."
    )
    _catches(answer, message, 0.1)


@creep.part
def catches_a_creep_that_goes_away(answer: Any) -> None:
    _catches(
        answer, "A shift that comes and goes gets through. Look all along the trip.", 0.1, True
    )

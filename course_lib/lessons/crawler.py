"""Lesson 11c's crawler: a row of triangles, made of masses and springs, seen from the side.

It is written with `autograd.numpy`, so a result has a gradient by the gait, the stiffness and the
friction. autograd's time goes on the number of operations, and hardly on their size, so every
function takes any stack of gaits and worlds and runs them all at once.
"""

from __future__ import annotations

from functools import cache
from typing import Any, NamedTuple

import autograd.numpy as anp
import numpy as np
from autograd.extend import defvjp, primitive
from autograd.tracer import getval

from course_lib.arguments import seed_of, whole
from course_lib.refusals import InputError

STEP_S = 0.01
STEPS = 120
STEPS_A_BEAT = 40
MASS_KG = 0.05  # of each mass
GRAVITY = 9.81  # m/s²
STIFFNESS = 1.0  # N/cm
FRICTION = 0.8  # the most that the floor can pull sideways, as a share of its upward push
STROKE = 0.15  # a muscle changes its spring's rest length by up to this share
SPRING_DAMPING = 0.5  # N for each m/s
FLOOR_STIFFNESS = 150.0  # N/m
FLOOR_DAMPING = 2.0  # the share of its push that the floor adds for each m/s of sinking
FLOOR_BLUR_M = 0.001  # the floor's push fades in over about this height, so that it has a slope
MOST_FEET = 20


class Body(NamedTuple):
    cm: np.ndarray  # at rest, as [x or height, mass], with the feet first
    springs: tuple[tuple[int, int], ...]  # the two masses that each joins


@cache
def body(feet: int = 4) -> Body:
    """Feet 10 cm apart, with a mass 7 cm above each gap between them."""
    gaps = range(whole("feet", feet, 2, MOST_FEET) - 1)
    cm = np.array([(10 * n, 0) for n in range(feet)] + [(10 * n + 5, 7) for n in gaps], float).T
    cm.flags.writeable = False
    belly, back = [(n, n + 1) for n in gaps], [(feet + n, feet + n + 1) for n in gaps[:-1]]
    return Body(cm, (*belly, *back, *((n + side, feet + n) for n in gaps for side in (0, 1))))


def random_gaits(count: int, seed: int = 0, feet: int = 4) -> np.ndarray:
    """Weak, aimless twitches, as [gait, sine or cosine, spring]. A gait's size picks its body."""
    shape = (whole("count", count, 1, 10_000), 2, len(body(feet).springs))
    return np.random.default_rng(seed_of(seed)).normal(0, 0.1, shape)


def simulate(
    gait: Any, stiffness: Any = STIFFNESS, friction: Any = FRICTION, steps: int = STEPS
) -> Any:
    """Positions in cm, as [moment, ..., x or height, mass]. Moment 0 is the start."""
    xs, ys = _run(gait, stiffness, friction, steps)
    return 100 * anp.stack([anp.stack(xs), anp.stack(ys)], axis=-2)


def distance(
    gait: Any, stiffness: Any = STIFFNESS, friction: Any = FRICTION, steps: int = STEPS
) -> Any:
    """How far the mean of the masses moves to the right, in cm: one number for each gait."""
    xs, _ = _run(gait, stiffness, friction, steps)
    return 100 * anp.mean(xs[-1] - xs[0], axis=-1)


def _run(gait: Any, stiffness: Any, friction: Any, steps: int) -> tuple[list[Any], list[Any]]:
    """Every moment's x and height, in metres."""
    gait = _checked("gait", gait, -np.inf, np.inf)
    shape = _body_for(gait)
    # Multiplying positions by `ends` gives each spring's second end minus its first.
    masses = np.eye(shape.cm.shape[1])
    ends = np.array([masses[second] - masses[first] for first, second in shape.springs]).T
    kicks, rest = ends.T * STEP_S / MASS_KG, np.hypot(*shape.cm @ ends) / 100
    # Stiffer springs than these would swing faster than the time step can follow.
    stiffness = 100 * _checked("stiffness", stiffness, 0.1, 2.5)[..., None]
    friction = _checked("friction", friction, 0, 2)[..., None]
    stack = np.broadcast_shapes(gait.shape[:-2], stiffness.shape[:-1], friction.shape[:-1])
    x, y = (np.broadcast_to(row / 100, (*stack, len(row))) for row in shape.cm)
    vx = vy = np.zeros(x.shape)
    xs, ys, before, beat = [x], [y], rest, _rest_lengths(gait, rest)
    for step in range(whole("steps", steps, 1, 2000)):
        dx, dy = _times(x, ends), _times(y, ends)
        length = _length(dx, dy)
        hooke = stiffness * (beat[step % STEPS_A_BEAT] - length)
        outwards = (hooke - SPRING_DAMPING / STEP_S * (length - before)) / length
        # A force times STEP_S / MASS_KG is a kick: the change of velocity in one step.
        floor_kick = _floor_kick(y, vy)
        vx = _after_friction(vx + _times(outwards * dx, kicks), friction * floor_kick)
        vy = vy + _times(outwards * dy, kicks) + floor_kick - GRAVITY * STEP_S
        x, y, before = x + vx * STEP_S, y + vy * STEP_S, length
        xs.append(x)
        ys.append(y)
    return xs, ys


# NumPy's own operations, with shorter backward passes than autograd's general ones.
_times, _length = primitive(np.matmul), primitive(np.hypot)
defvjp(_times, lambda _, rows, matrix: lambda slope: slope @ matrix.T)
defvjp(
    _length,
    lambda length, a, b: lambda slope: slope * a / length,
    lambda length, a, b: lambda slope: slope * b / length,
)


def _body_for(gait: Any) -> Body:
    springs = gait.shape[-1] if gait.shape[-2:-1] == (2,) else 0
    if springs not in range(3, 4 * MOST_FEET - 4, 4):
        raise InputError(
            f"A gait has 2 rows, and a column for each spring (11 for four feet), but this has "
            f"the shape {gait.shape}. Start from random_gaits."
        )
    return body((springs + 5) // 4)


def _checked(name: str, value: Any, low: float, high: float) -> Any:
    """As an array, which autograd can still follow."""
    try:
        value = anp.array(value) * 1.0 if isinstance(value, list | tuple) else value + np.zeros(())
        plain = np.asarray(getval(value), float)
    except (TypeError, ValueError):
        raise InputError(f"{name} must be made of numbers, not {value!r:.60}.") from None
    if not np.isfinite(plain).all():
        raise InputError(f"{name} holds NaN or infinity. Is a learning step too large?")
    if (outside := plain[(plain < low) | (plain > high)]).size:
        raise InputError(f"{name} must be from {low:g} to {high:g}, not {outside[0]:g}.")
    return value


def _rest_lengths(gait: Any, rest: np.ndarray) -> list[Any]:
    """What each muscle asks for, at each step of one beat."""
    angles = np.linspace(0, 2 * np.pi, STEPS_A_BEAT, endpoint=False)
    angles = angles.reshape(-1, *[1] * (gait.ndim - 1))
    signal = gait[..., 0, :] * np.sin(angles) + gait[..., 1, :] * np.cos(angles)
    lengths = rest * (1 + STROKE * anp.tanh(signal))
    return [lengths[step] for step in range(STEPS_A_BEAT)]


def _floor_kick(y: Any, vy: Any) -> Any:
    """The floor is one more damped spring, which pushes up and never pulls down."""
    blurs_deep = anp.logaddexp(0, y * (-1 / FLOOR_BLUR_M))
    kick = FLOOR_STIFFNESS * FLOOR_BLUR_M * STEP_S / MASS_KG
    return blurs_deep * anp.maximum(kick - kick * FLOOR_DAMPING * vy, 0)


def _after_friction(vx: Any, most: Any) -> Any:
    """Coulomb's friction with its corner rounded: it takes off up to `most`, and never reverses."""
    return vx - most * vx / _length(vx, most + 1e-9)

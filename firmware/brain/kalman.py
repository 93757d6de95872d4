"""An error-state Kalman filter that corrects dead reckoning with the sonar.

The state x is how far the robot is from the centre of its reckoned cell, in its own frame, and
how today differs from its calibration. P is its covariance.

    predict:  x = F x + u          P = F P F' + Q
    update:   y = z - H x          S = H P H' + R       K = P H' / S
              x = x + K y          P = P - K H P

The sonar measures x[AHEAD] + x[SHIFT], so H is 1 for those two and 0 for the rest.
"""

from math import pi

from .controller import ESTIMATES as N
from .controller import KalmanFilter

AHEAD, LEFT, ANGLE = 0, 1, 2  # cm, cm, and radians to the left
SPEED, TURN = 3, 4  # the share by which it is too fast, and by which it turns too far besides
VEER = 5  # radians to the left for each cm
SHIFT = 6  # cm by which the thing that it hears stands nearer than the map says
DIAGONAL = N + 1  # P[DIAGONAL * i] is the variance of x[i]
GATE_SD = 3.5  # a larger innovation came from some other object


def forget(kalman: KalmanFilter, i: int, sd: float) -> None:
    """Start again on one element, which now has nothing to do with the others."""
    for j in range(N):
        kalman.P[N * i + j] = kalman.P[N * j + i] = 0.0
    kalman.x[i], kalman.P[DIAGONAL * i] = 0.0, sd * sd


def blur(kalman: KalmanFilter, i: int, sd: float) -> None:
    """P = P + Q, for process noise in one element."""
    kalman.P[DIAGONAL * i] += sd * sd


def shear(kalman: KalmanFilter, into: int, source: int, factor: float) -> None:
    """x = F x and P = F P F', where F is the identity plus `factor` at (into, source)."""
    x, P = kalman.x, kalman.P
    x[into] += factor * x[source]
    for j in range(N):
        P[N * into + j] += factor * P[N * source + j]
    for i in range(N):
        P[N * i + into] += factor * P[N * i + source]


def predict_forward(kalman: KalmanFilter, driven_cm: float, bend: float, counted_cm: float) -> None:
    """Dead reckoning counted `counted_cm` of an arc that turned by `bend` radians."""
    kalman.x[AHEAD] += driven_cm - counted_cm
    shear(kalman, AHEAD, SPEED, driven_cm)
    for half in range(2):  # it drifts sideways by the heading that it has halfway
        kalman.x[ANGLE] += bend / 2
        shear(kalman, ANGLE, VEER, driven_cm / 2)
        if half == 0:
            shear(kalman, LEFT, ANGLE, driven_cm)


def predict_turn(kalman: KalmanFilter, side: float, turned: float, quarter: bool) -> None:
    """It turned by `turned` radians, to the left if `side` is 1.

    If dead reckoning counted that as a quarter turn, ahead and left swap: three shears do that.
    """
    if quarter:
        shear(kalman, AHEAD, LEFT, side)
        shear(kalman, LEFT, AHEAD, -side)
        shear(kalman, AHEAD, LEFT, side)
    kalman.x[ANGLE] += side * (turned - quarter * pi / 2)
    shear(kalman, ANGLE, TURN, side * turned)


def update(kalman: KalmanFilter, on_map_cm: float, reading_cm: float, sd_cm: float) -> bool:
    """The wall check: a reading shorter than the map says puts the robot further ahead.

    False means that the reading is too far out to be believed, and has changed nothing.
    """
    x, P, PH = kalman.x, kalman.P, kalman.PH
    for i in range(N):
        PH[i] = P[N * i + AHEAD] + P[N * i + SHIFT]
    y = on_map_cm - reading_cm - x[AHEAD] - x[SHIFT]  # innovation
    S = PH[AHEAD] + PH[SHIFT] + sd_cm * sd_cm
    if y * y > GATE_SD**2 * S:
        return False
    for i in range(N):
        K = PH[i] / S  # Kalman gain
        x[i] += K * y
        for j in range(N):
            P[N * i + j] -= K * PH[j]
    return True

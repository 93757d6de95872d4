"""The robot's estimate of its own speed."""

from .controller import MAX_WEIGHTS, SpeedEstimator


def todays_speed(estimator: SpeedEstimator) -> float:
    """For the log: as a share of the calibrated speed, before any duty is added."""
    return estimator.speed * estimator.today


def identify_speed(estimator: SpeedEstimator, seen_cm: float, nominal_cm: float) -> None:
    """Online identification: a weighted sum of recent (seen / nominal) move lengths."""
    ratio = seen_cm / nominal_cm
    if not 0.5 < ratio < 1.5:
        return  # the two readings came from different objects
    for i in range(MAX_WEIGHTS - 1, 0, -1):
        estimator.ratios[i] = estimator.ratios[i - 1]
    estimator.ratios[0] = ratio
    speed = 1.0
    for i in range(MAX_WEIGHTS):
        speed += estimator.weights[i] * (estimator.ratios[i] - 1.0)
    estimator.speed = min(max(speed, 0.5), 1.5)

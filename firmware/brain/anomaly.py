"""Anomaly detection: a cumulative sum (CUSUM) of pings that the map cannot explain."""

from .controller import SILENT_CM, Anomaly

TOLERANCE_CM = 14.0  # pose error that an honest run can have
SIDE_ECHO_CM = 30.0  # boxes in the next lane enter the cone only beyond this


def anomaly_score(echo_cm: float, expected_cm: float) -> float:
    """One ping's evidence: positive if the map cannot explain it, negative if it can."""
    if echo_cm >= SILENT_CM:
        return 0.5 if expected_cm < SILENT_CM / 2 else 0.0
    too_far = echo_cm > expected_cm + TOLERANCE_CM
    too_near = echo_cm < min(expected_cm - TOLERANCE_CM, SIDE_ECHO_CM)
    return 1.0 if too_far or too_near else -0.5


def detect_anomaly(anomaly: Anomaly, echo_cm: float, expected_cm: float) -> bool:
    """Add up the evidence. True once it reaches the alarm level."""
    anomaly.surprise = max(0.0, anomaly.surprise + anomaly_score(echo_cm, expected_cm))
    return anomaly.surprise >= anomaly.alarm

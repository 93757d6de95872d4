"""From raw echoes to a filtered reading and a band."""

from .body import NO_ANSWER
from .controller import (
    FAR,
    MEDIUM,
    NEAR,
    RUNNING,
    SILENT,
    SILENT_CM,
    SONAR_DEAD,
    SONAR_STUCK,
    Bands,
    Calibration,
    SensorMap,
    SonarFilter,
)

SAME_CM = 2.0
DEAD_AFTER = 3  # pings in a row that the sensor did not answer
STUCK_AFTER = 12  # equal readings in a row while driving forward
BLIND_AFTER_CM = 400.0  # driven forward without one echo


def band_of(distance_cm: float, near_cm: float, medium_cm: float) -> int:
    if distance_cm < near_cm:
        return NEAR
    return MEDIUM if distance_cm < medium_cm else FAR


def first_band(bands: Bands, reading_cm: float) -> int:
    if bands.count == 4 and reading_cm >= SILENT_CM:
        return SILENT
    return band_of(reading_cm, bands.near_cm, bands.medium_cm)


def next_band(bands: Bands, reading_cm: float, band: int) -> int:
    """Hysteresis moves each threshold away from the band that we are in."""
    if bands.count == 4 and reading_cm >= SILENT_CM:
        return SILENT
    slack = bands.hysteresis_cm
    near = bands.near_cm + (slack if band == NEAR else -slack)
    medium = bands.medium_cm + (slack if band <= MEDIUM else -slack)
    return band_of(reading_cm, near, medium)


def median_of(values: list[float], count: int) -> float:
    """The middle of the first `count` values, found by rank so that nothing is allocated."""
    for i in range(count):
        rank = 0
        for j in range(count):
            if values[j] < values[i] or (values[j] == values[i] and j < i):
                rank += 1
        if rank == (count - 1) // 2:
            return values[i]
    return SILENT_CM


def echoes_near(sonar: SonarFilter, cm: float) -> int:
    count = 0
    for i in range(sonar.heard):
        count += int(cm < SILENT_CM and abs(sonar.echoes[i] - cm) < SAME_CM)
    return count


def is_confirmed(sonar: SonarFilter) -> bool:
    """Do most of the filter's echoes agree with its reading?"""
    return 2 * echoes_near(sonar, sonar.reading_cm) > sonar.heard


def corrected(sensor_map: SensorMap, calibration: Calibration, raw_cm: float) -> float:
    """Undo the sonar's own error: by the table's sensor map, or else by the calibration."""
    if sensor_map.knots == 0:
        return (raw_cm - calibration.sonar_offset_cm) / calibration.sonar_scale
    raw, true, i = sensor_map.raw_cm, sensor_map.true_cm, 1
    while i < sensor_map.knots - 1 and raw_cm > raw[i]:
        i += 1
    share = (raw_cm - raw[i - 1]) / (raw[i] - raw[i - 1])
    return true[i - 1] + share * (true[i] - true[i - 1])


def filter_echo(sonar: SonarFilter, raw_cm: float, corrected_cm: float, rolling: bool) -> None:
    """Take in one ping: update the filtered reading and the sensor's health."""
    sonar.unanswered = sonar.unanswered + 1 if raw_cm == NO_ANSWER else 0
    echo = SILENT_CM if raw_cm < 0 else min(max(corrected_cm, 0.0), SILENT_CM - 1)
    if raw_cm >= 0:
        sonar.blind_cm = 0.0
        if abs(echo - sonar.repeated_cm) > 0.05:  # from the streak's first, so a slow creep counts
            sonar.repeats, sonar.repeated_cm = 0, echo
        elif rolling:
            sonar.repeats += 1
    for i in range(sonar.median - 1, 0, -1):
        sonar.echoes[i] = sonar.echoes[i - 1]
    sonar.echoes[0] = echo
    sonar.heard = min(sonar.heard + 1, sonar.median)
    sonar.reading_cm = median_of(sonar.echoes, sonar.heard)


def sonar_fault(sonar: SonarFilter, safety_on: bool) -> int:
    """An ending, or RUNNING."""
    if sonar.unanswered >= DEAD_AFTER:
        return SONAR_DEAD
    if safety_on and (sonar.repeats >= STUCK_AFTER or sonar.blind_cm > BLIND_AFTER_CM):
        return SONAR_STUCK
    return RUNNING

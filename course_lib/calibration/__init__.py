"""Measuring a robot, and the calibration that follows from the measurements."""

"""What stands behind each of the firmware's ports (`firmware/brain/body.py`) in the twin."""

from course_lib.engine import Swaps
from course_lib.physics import arena, sensors, sonar
from course_lib.physics import body as physics
from firmware.brain import body

TWIN_PORTS: Swaps = (
    (body.drive, physics.command),
    (body.wait, physics.advance),
    (body.now, arena.clock),
    (body.ping, sonar.echo),
    (body.turn_rate, sensors.gyro_rate),
    (body.wheel_count, sensors.encoder_count),
    (arena.come_to_rest, physics.rest),
)

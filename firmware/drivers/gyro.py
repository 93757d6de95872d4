"""A gyro on I2C, mounted flat."""

from brain.body import NO_GYRO
from machine import I2C

WAKE_MS = 100
# Each chip: its address, the (register, value) writes that start it, where its yaw rate is, which
# of those two bytes is the high one, and its counts for a degree a second, at 1,000 full scale.
CHIPS = {
    # Wake it, then choose a 98 Hz low-pass filter and the scale.
    "mpu6050": (0x68, ((0x6B, b"\x01"), (0x1A, b"\x02"), (0x1B, b"\x10")), 0x47, 0, 32.8),
    # Keep the two bytes of a reading together, then choose 208 Hz and the scale.
    "lsm6dso": (0x6B, ((0x12, b"\x44"), (0x11, b"\x58")), 0x26, 1, 1 / 0.035),
}


class Gyro:
    """It is not asked for WHO_AM_I, because working clones give other answers."""

    def __init__(self, bus: I2C, chip: str, chip_down: bool) -> None:
        self.bus, self.buffer = bus, bytearray(2)
        self.address, writes, self.register, self.high, self.counts = CHIPS[chip]
        if chip_down:
            self.counts = -self.counts
        try:
            for register, value in writes:
                bus.writeto_mem(self.address, register, value)
        except OSError:
            pass  # every read will fail too, and that ends the run before it moves

    def turn_rate(self) -> float:
        try:
            self.bus.readfrom_mem_into(self.address, self.register, self.buffer)
        except OSError:
            return NO_GYRO
        counts = self.buffer[self.high] << 8 | self.buffer[1 - self.high]
        return (counts - 65536 if counts >= 32768 else counts) / self.counts

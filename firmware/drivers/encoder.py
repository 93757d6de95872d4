"""A wheel encoder: a slotted disc on one pin, or quadrature on two."""

from time import ticks_diff, ticks_us

from machine import Pin


class Encoder:
    """Counts both edges of the first pin. Forward, that pin changes before the second does."""

    def __init__(self, pins: list[int], chatter_us: int) -> None:
        self.count = 0
        self.direction = 1  # a slotted disc cannot tell, so it goes by the motor's last command
        self.a = Pin(pins[0], Pin.IN, Pin.PULL_UP)
        self.level = self.settled = self.a.value()
        self.chatter_us, self.edge_us = chatter_us, ticks_us()
        if len(pins) > 1:
            self.b = Pin(pins[1], Pin.IN, Pin.PULL_UP)
        # A hard interrupt, because soft ones wait for the sonar and would overflow their queue.
        handler = self._quadrature_edge if len(pins) > 1 else self._slot_edge
        self.a.irq(handler, Pin.IRQ_RISING | Pin.IRQ_FALLING, hard=True)

    # Neither may branch. MicroPython raises a waiting Ctrl-C at a jump, and here it would be lost.
    def _slot_edge(self, _: object) -> None:
        """Edges within `chatter_us` of each other are one, or none if the level ends as it was."""
        level, us = self.a.value(), ticks_us()
        was_quiet = abs(ticks_diff(us, self.edge_us)) > self.chatter_us
        self.settled += was_quiet * (self.level - self.settled)
        self.count += self.direction * ((level ^ self.settled) - (self.level ^ self.settled))
        self.level, self.edge_us = level, us

    def _quadrature_edge(self, _: object) -> None:
        """Chatter counts up and down again, unless it is so quick that a level is read twice."""
        level = self.a.value()
        self.count += (level ^ self.level) * (1 - 2 * (level == self.b.value()))
        self.level = level

    def close(self) -> None:
        self.a.irq(None)

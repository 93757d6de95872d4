"""The HC-SR04 ultrasonic range finder."""

from brain.body import NO_ANSWER, NO_ECHO, NOT_READY
from machine import Pin, time_pulse_us

from .timing import busy_wait_us

SLOW_ECHO_MS = 250  # some sensors hold the echo pin this long when nothing comes back
US_PER_CM = 58


class SharedPin:
    """The trigger of a one-pin sonar. It is an output only until its pulse has ended."""

    def __init__(self, number: int) -> None:
        self.number = number

    def value(self, level: int) -> None:
        Pin(self.number, Pin.OUT, value=level)
        if not level:
            Pin(self.number, Pin.IN, Pin.PULL_DOWN)


class Sonar:
    def __init__(self, trigger: int, echo: int) -> None:
        self.one_pin = trigger == echo
        self.trigger = SharedPin(echo) if self.one_pin else Pin(trigger, Pin.OUT, value=0)
        self.echo = Pin(echo, Pin.IN, Pin.PULL_DOWN)  # a loose wire would float
        self.pinged_ms = -1000.0
        self.timeout_us = 30_000

    def ping(self, now_ms: float) -> float:
        if self.echo.value():  # timing the tail of an old echo would give a false short reading
            if now_ms - self.pinged_ms < SLOW_ECHO_MS:
                return NOT_READY
            if self.one_pin or not self._lets_go():  # on one pin, two outputs would fight
                return NO_ANSWER
        self.pinged_ms = now_ms
        self.trigger.value(1)
        busy_wait_us(12)
        self.trigger.value(0)
        width_us = time_pulse_us(self.echo, 1, self.timeout_us)
        if width_us < 0:
            return NO_ECHO if width_us == -1 else NO_ANSWER
        return width_us / US_PER_CM

    def _lets_go(self) -> bool:
        """Some sensors hold the echo pin until they are triggered again."""
        self.trigger.value(1)
        busy_wait_us(12)
        self.trigger.value(0)
        for _ in range(40):
            if not self.echo.value():
                return True
            busy_wait_us(25)
        return False

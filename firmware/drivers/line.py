"""A line sensor: infrared light, and how much of it the floor gives back."""

from machine import ADC, Pin


class LineSensor:
    def __init__(self, number: int, kind: str, inverted: bool) -> None:
        self.inverted = inverted
        if kind == "analog":
            self.level, self.full = ADC(Pin(number)).read_u16, 65535
        else:  # without the pull-up, a loose wire would float
            self.level, self.full = Pin(number, Pin.IN, Pin.PULL_UP).value, 1

    def darkness(self) -> float:
        """From 0 on white to 1 on black."""
        share = self.level() / self.full
        return 1 - share if self.inverted else share


def line_sensors(wiring: dict) -> list[LineSensor]:
    inverted = "line" in wiring.get("reversed", ())
    return [LineSensor(pin, wiring["line_kind"], inverted) for pin in wiring.get("line", ())]

"""A virtual Pico whose sensors misbehave as cheap ones do. The rig's wiring names the `quirk`."""

import math

from course_lib.simulators.virtual_pico import server
from course_lib.simulators.virtual_pico.devices import Edge
from tests.pico import faulty_pico

BOUNCE_US = 150
TAIL_US = 700  # 12 cm, if it is taken for an echo
LETS_GO_US = 200  # after the trigger that frees it


class VirtualPico(faulty_pico.VirtualPico):
    server = "tests.pico.odd_pico"


class Rig(faulty_pico.Rig):
    """With "holds" or "deaf", every fourth echo is lost and leaves the pin high.

    A trigger frees the first. The second ignores triggers, and lets go by itself after 300 ms.
    """

    pings = high_until_us = 0

    @property
    def quirk(self):
        return self.wiring.get("quirk")

    def run_until(self, us):
        super().run_until(us)
        self.sonar.echo_level = int(self.now_us < self.high_until_us)

    def set_pin(self, us, pin, level):
        super().set_pin(us, pin, level)
        if self.sonar.echo_level and self.sonar.answers() and self.quirk == "holds":
            self.high_until_us = min(self.high_until_us, us + LETS_GO_US)

    def pulse(self, pin, timeout_us):
        if self.sonar.echo_level:  # `time_pulse_us` starts timing at once
            return TAIL_US
        width_us = super().pulse(pin, timeout_us)
        self.pings += 1
        if self.quirk not in ("holds", "deaf") or self.pings % 4:
            return width_us
        self.high_until_us = math.inf if self.quirk == "holds" else self.now_us + 300_000
        self.sonar.echo_level = 1
        return -1

    def edges(self):
        """Each comes after two false starts, one too quick for its interrupt to see both levels."""
        edges = super().edges()
        if self.quirk != "chatter":
            return edges
        return [
            Edge(pin, level ^ back, ago_us + (5 - n) * BOUNCE_US)
            for pin, level, ago_us in edges
            for n, back in enumerate((0, 1, 0, 0, 0), 1)
        ]

    def i2c(self, *transfer):
        if self.quirk == "on edge":  # it feels a fiftieth of the turn
            self.gyros["mpu6050"].COUNTS_PER_DEG_S = (32.8 / 50,) * 4
        return super().i2c(*transfer)


class Server(faulty_pico.Server):
    def control(self, name, value=None):
        with self._lock:
            answer = super().control(name, value)
            if name == "renew":
                self.rig = Rig()
            return answer


if __name__ == "__main__":
    server.serve_owner(Server)

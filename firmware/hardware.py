"""The real body: motors, sensors and button."""

import gc
import time

import rp2
from brain.body import Body
from drivers.motors import Motor
from drivers.sonar import Sonar
from drivers.timing import busy_wait_us
from machine import I2C, Pin, Timer

HANG_MS = 1000
SIDES = ("left", "right")


class Board(Body):
    """Use it in a `with` block: every motor pin is low on the way out, whatever happened."""

    def __init__(self, wiring: dict, fast_decay: float = 0.0) -> None:
        self.wiring = wiring
        self.decay = "fast" if fast_decay else "slow"
        self.encoders: list = []
        self.motors: list[Motor] = []
        self.dead_man = Timer(-1)
        self.moving = False
        self.hung = False
        self.elapsed_us = 0
        self.tick = time.ticks_us()

    def __enter__(self) -> "Board":
        wiring = self.wiring
        self.sonar = Sonar(wiring["trigger"], wiring["echo"])
        try:
            self._start_sensors()
            gc.threshold(-1)  # all is imported, and each collection would delay a move
            schemes = wiring.pop("schemes")  # the other decay's would take up the heap
            self.motors = [Motor(wiring[s], schemes[s][self.decay]) for s in SIDES]
            if wiring["standby"] is not None:
                Pin(wiring["standby"], Pin.OUT, value=1)
            Pin("LED", Pin.OUT, value=1)
        except BaseException:
            self.release()
            raise
        return self

    def _start_sensors(self) -> None:
        """Their drivers take up memory only on a robot that has them."""
        wiring = self.wiring
        if wiring["gyro"]:
            from drivers.gyro import WAKE_MS, Gyro

            sda, scl = wiring["sda"], wiring["scl"]
            # With the usual 50 ms timeout, a robot would drive on blind while a dead gyro is tried.
            bus = I2C(sda // 2 % 2, sda=Pin(sda), scl=Pin(scl), freq=400_000, timeout=2000)
            self.gyro = Gyro(bus, wiring["gyro"], "gyro" in wiring.get("reversed", ()))
            busy_wait_us(1000 * WAKE_MS)
        if wiring["encoders"]:
            from drivers.encoder import Encoder

            chatter_us = wiring.get("chatter_us", 0)
            self.encoders = [Encoder(wiring[side + "_encoder"], chatter_us) for side in SIDES]

    def __exit__(self, *_: object) -> None:
        try:
            self.release()
        except KeyboardInterrupt:  # Ctrl-C landed in the middle of the clean-up
            self.release()
            raise

    def release(self) -> None:
        """A stopped PWM can freeze high, so take each pin back as a plain low output."""
        wiring = self.wiring
        for motor in self.motors:
            motor.off()
        for number in wiring["left"] + wiring["right"] + [wiring["standby"]]:
            if number is not None:
                Pin(number, Pin.OUT, value=0)
        self.dead_man.deinit()
        for encoder in self.encoders:
            encoder.close()
        Pin("LED", Pin.OUT, value=0)

    def _cut(self, _: object) -> None:
        self.hung = True
        self.release()

    def _still_alive(self) -> None:
        """A timer, not the watchdog: that cannot be switched off, and resets the board mid-copy."""
        if self.hung:
            raise RuntimeError("the control loop hung, so the motors were cut")
        if self.moving:
            self.dead_man.init(mode=Timer.ONE_SHOT, period=HANG_MS, callback=self._cut)
        else:
            self.dead_man.deinit()

    def drive(self, left: float, right: float) -> None:
        self.moving = left != 0 or right != 0
        self._still_alive()
        self.set(left, right)

    def set(self, left: float, right: float) -> None:
        """`Motor.set`, in drivers/motors.py, turns each duty into PWM on the driver's pins."""
        if self.motors:
            self.motors[0].set(left)
            self.motors[1].set(right)
        for side in range(len(self.encoders)):
            duty = right if side else left
            if duty:
                self.encoders[side].direction = 1 if duty > 0 else -1

    def now(self) -> float:
        tick = time.ticks_us()
        self.elapsed_us += time.ticks_diff(tick, self.tick)
        self.tick = tick
        return self.elapsed_us / 1000

    def wait(self, ms: float) -> bool:
        end = self.now() + ms
        while not rp2.bootsel_button():
            self._still_alive()
            left_us = int(1000 * (end - self.now()))
            if left_us <= 0:
                return True
            busy_wait_us(min(left_us, 30_000))
        return False

    def ping(self) -> float:
        """`Sonar.ping`, in drivers/sonar.py, sends the pulse and times its echo."""
        self._still_alive()
        return self.sonar.ping(self.now())

    def turn_rate(self) -> float:
        return self.gyro.turn_rate()

    def wheel_count(self, side: int) -> int:
        return self.encoders[side].count

"""What the brain asks of a body. The twin swaps in functions of its own."""

NO_ECHO = -1.0
NO_ANSWER = -2.0
NOT_READY = -3.0  # still listening for the last ping, so this is no reading at all
NO_GYRO = 1e6


class Body:
    """`hardware.Board` is the real one."""

    ping_gap_ms = 60.0  # an earlier ping could hear the last one's echo

    def drive(self, left: float, right: float) -> None:
        raise NotImplementedError

    def wait(self, ms: float) -> bool:
        raise NotImplementedError

    def ping(self) -> float:
        raise NotImplementedError

    def now(self) -> float:
        raise NotImplementedError

    def turn_rate(self) -> float:
        raise NotImplementedError

    def wheel_count(self, side: int) -> int:
        raise NotImplementedError

    def line(self, index: int) -> float:
        raise NotImplementedError


def drive(body: Body, left: float, right: float) -> None:
    """Set each wheel's duty, from -1 to 1. At 0 it brakes, unless the decay is fast."""
    body.drive(left, right)


def wait(body: Body, ms: float) -> bool:
    """Let time pass. False means that someone pressed the button."""
    return body.wait(ms)


def ping(body: Body) -> float:
    """One raw reading in centimetres, or NO_ECHO, NO_ANSWER or NOT_READY."""
    return body.ping()


def now(body: Body) -> float:
    """Milliseconds since the run began."""
    return body.now()


def turn_rate(body: Body) -> float:
    """The gyro's raw reading in degrees a second, positive to the left, or NO_GYRO."""
    return body.turn_rate()


def wheel_count(body: Body, side: int) -> int:
    """An encoder's edges so far, forward less backward. Side 0 is the left."""
    return body.wheel_count(side)


def line(body: Body, index: int) -> float:
    """A line sensor, from 0 on white to 1 on black. Sensor 0 is the leftmost."""
    return body.line(index)

"""Count a Pico's work in bytecode operations: `python -m tools.step_time`.

The heading loop was once timed on an emulated RP2040, and that sets the scale for the rest.
"""

import gc
import sys
from pathlib import Path
from types import SimpleNamespace

import firmware
from course_lib import Drive, Kit, Network
from course_lib.pico.own_source import Source
from course_lib.pico.rehearsal import US_AN_OPERATION, operations, rehearse
from course_lib.robot.wiring import schemes_of

HEADING_LOOP_MS = 13.2 - 10  # its median in docs/figures.md, less the wait in it


class Part:
    """Any pin, bus or timer. Its methods are in C, as on a board, so they add no operations."""

    IN = OUT = PULL_UP = PULL_DOWN = IRQ_RISING = IRQ_FALLING = ONE_SHOT = 0
    value = read_u16 = staticmethod(bool)
    freq = duty_u16 = irq = init = deinit = staticmethod("".format)
    writeto_mem = readfrom_mem_into = staticmethod("".format)

    def __init__(self, *_: object, **__: object) -> None:
        pass


def loops() -> tuple[int, int]:
    """The operations in a turn of the heading loop and of the duty loop, on an XRP."""
    clock = iter(range(0, 10**12, 10**4)).__next__
    time = SimpleNamespace(ticks_us=clock, ticks_diff=int.__sub__, ticks_add=int.__add__)
    machine = SimpleNamespace(**dict.fromkeys(("ADC", "I2C", "PWM", "Pin", "Timer"), Part))
    machine.time_pulse_us = max
    gc.threshold = bool  # type: ignore[attr-defined]
    rp2 = SimpleNamespace(bootsel_button=bool)
    sys.modules.update(time=time, machine=machine, rp2=rp2)  # type: ignore[call-overload]
    sys.path.insert(0, str(Path(firmware.__file__).parent))
    import own_code  # type: ignore[import-not-found]
    from brain import controller, pilot, watching  # type: ignore[import-not-found]

    kit = Kit.preset("xrp")
    state, duty_loop = controller.Controller(bytearray(1)), pilot.Pilot()
    controller.configure(state, {"sensors": kit.sensor_data("lsm6dso", "quadrature")})
    state.feedback.on, state.feedback.power, state.rolling, duty_loop.lines = True, 0.6, True, 2
    state.sonar.next_ping_ms = state.config.time_limit_ms = 1e9
    duty_loop.period_ms = 0
    with own_code.LineBoard(kit.wiring | {"schemes": schemes_of(kit.wiring)}) as board:
        heading = operations(watching.keep_course, board, state)
        return heading, operations(pilot.steer, board, state, duty_loop, 0.4, 0.5)


if __name__ == "__main__":
    world = Drive()
    for hidden in (8, 16):
        network = Network.random(world, history=4, hidden=hidden)
        print(f"{network}: {rehearse(network, Source(network), world).step_ms:.1f} ms")
    heading, duty = loops()
    print(f"Heading loop: {heading} operations, {1000 * HEADING_LOOP_MS / heading:.1f} µs each")
    print(f"Duty loop: {duty} operations, {duty * US_AN_OPERATION / 1000:.1f} ms")

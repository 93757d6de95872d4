"""Runs at power-up. Nothing moves until BOOTSEL is pressed, and Ctrl-C always gets through."""

import sys
import time

import rp2
from machine import Pin

# LED patterns, one character for each 100 ms.
READY = "*-------------------"
TROUBLE = "*-*-*---------------"
COUNTDOWN = "*-" * 15


def pressed_during(pattern: str) -> bool:
    """Blink the pattern. If the button is pressed, wait for its release and return True."""
    led = Pin("LED", Pin.OUT)
    for mark in pattern:
        led.value(mark == "*")
        for _ in range(4):
            time.sleep_ms(25)
            if rp2.bootsel_button():
                wait_for_release()
                return True
    return False


def wait_for_release() -> None:
    while rp2.bootsel_button():
        time.sleep_ms(25)
    time.sleep_ms(100)  # contacts bounce


def drive_once() -> str:
    """Returns the LED pattern for what happened."""
    try:
        import robot

        ending = robot.run()
    except Exception as error:  # a bare except would swallow mpremote's Ctrl-C
        sys.print_exception(error)
        return TROUBLE
    print("The run ended:", ending)
    finished: tuple = ("arrived", "out of steps", "button")
    if "own_code" in sys.modules:  # a function has no other way to finish
        finished += ("out of time",)
    return READY if ending in finished else TROUBLE


def main() -> None:
    try:
        import store

        store.collect_often()
        import robot

        robot.rest()
    except Exception:
        pass  # a bare board, or a table that a press will report
    pattern = READY
    while True:
        wait_for_release()
        while not pressed_during(pattern):
            pass
        pattern = READY if pressed_during(COUNTDOWN) else drive_once()


main()

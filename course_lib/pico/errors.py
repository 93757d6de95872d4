"""What talking to a board can raise."""


class PicoError(RuntimeError):
    """Something between the notebook and the board went wrong. The message gives the fix."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows this instead of a traceback, which would only bury the message."""
        return [f"PicoError: {self}"]


class Busy(PicoError):
    """Another program holds the port."""


class TimedOut(PicoError):
    pass


class NoPrompt(PicoError):
    """The handshake failed."""


class NothingPushed(PicoError):
    pass


class CutShort(PicoError):
    """A trial ended early, for a reason that a person can put right."""

    def __init__(self, why: str) -> None:
        super().__init__(f"The trial was cut short ({why}). Put that right and repeat it.")
        self.why = why


class Dropped(PicoError):
    """The link to a browser's board has ended."""


class Unreachable(PicoError):
    """This browser or this Jupyter cannot carry bytes to a board at all."""


class Interrupted(KeyboardInterrupt):
    """The user interrupted a call that moves the robot. The message says what became of it."""

    def _render_traceback_(self) -> list[str]:
        return [f"Interrupted. {self}"]


OLDEST_MICROPYTHON = [1, 25]


def require_version(version: list[int]) -> None:
    if version < OLDEST_MICROPYTHON:
        raise PicoError(
            f"This board has MicroPython {version[0]}.{version[1]}, and the course needs 1.25 or "
            "newer. In older ones a sleep can hang where no timer can stop the motors, or the stop "
            "button misreads. Updating keeps your files: see docs/hardware.md."
        )


def in_the_way(port: str, name: str, why: str) -> PicoError:
    """`resume` skips the soft reset, which would start a looping boot.py again."""
    stem, dot, ending = name.partition(".")
    rename = f"import os; os.rename('{name}', '{stem}_mine{dot}{ending}')"
    return PicoError(
        f"{why} Nothing was changed. Rename it, which erases nothing, and try again: "
        f'mpremote connect {port} resume exec "{rename}"'
    )

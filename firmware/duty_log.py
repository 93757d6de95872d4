"""The log of a function's run. It waits in memory until the motors are off."""

import struct

from brain.controller import Controller
from brain.pilot import LEFT_DUTY, LINE, MAX_LINES, RIGHT_DUTY, Pilot
from logbook import Logbook

HEADER = (
    "# sim2real log of duties 1\n"
    "run,t_s,sonar_cm,heading_deg,turn_deg_s,left_cm,right_cm,left_duty,right_duty,"
    "line_0,line_1,line_2,line_3,line_4,step,event,error\n"
)
MAX_ROWS = 400  # besides its last. A longer run keeps every second step, or every third.
# What each reading is multiplied by to fit 16 bits, or 0 to keep it a float. MicroPython's own
# 16-bit floats round 0.4999 to 0.25.
SCALES = (0, 50, 0, 10, 0, 0) + (10_000,) * (2 + MAX_LINES)
DUTIES_AT = 20  # bytes into a row
PAGE = 16  # rows in each piece of memory: a used heap has no gap for them all


class DutyLog(Logbook):
    NAMES = "log.duties.csv", "log.duties.old.csv"
    HEAD, ROTATE_BYTES, PREFIX = HEADER, 100_000, "duties:"

    def __init__(self, report: bool, controller: Controller, pilot: Pilot) -> None:
        super().__init__(report)
        steps = int(controller.config.time_limit_ms / pilot.period_ms + 0.999)
        self.width = LINE + pilot.lines
        self.layout = "<" + "".join("h" if scale else "f" for scale in SCALES[: self.width])
        self.size = struct.calcsize(self.layout)
        self.every = (steps - 1) // MAX_ROWS + 1
        self.most = (steps - 1) // self.every + 1
        self.pages = [bytearray(self.size * PAGE) for _ in range(self.most // PAGE + 1)]
        self.halted = bytearray(self.most + 1)
        turns, wheels = controller.sensors.gyro, controller.sensors.encoders
        self.fitted = [True] * 2 + [turns or wheels] * 2 + [wheels] * 2 + [True] * (2 + MAX_LINES)
        self.step, self.start, self.ending, self.error = 0, "", "interrupted", ""
        self.waiting = self  # type: ignore[assignment]

    def _place(self, row: int) -> tuple[bytearray, int]:
        return self.pages[row // PAGE], row % PAGE * self.size

    def note(self, step: int, readings: list[float]) -> None:
        """A step that is not to be kept stays only until the next, so the last one survives."""
        self.step, self.rows = step, min((step + self.every - 1) // self.every, self.most)
        page, at = self._place(self.rows)
        values = readings[: self.width]
        for i in range(self.width):
            values[i] = round(values[i] * SCALES[i]) if SCALES[i] else values[i]
        struct.pack_into(self.layout, page, at, *values)

    def note_duties(self, left: float, right: float, halted: bool) -> None:
        page, at = self._place(self.rows)
        struct.pack_into("<2h", page, at + DUTIES_AT, round(10_000 * left), round(10_000 * right))
        self.halted[self.rows] |= halted

    def __iter__(self) -> object:
        """Rows are made as they are written, since all of them would not fit the heap."""
        for row in range(self.rows + 1):
            values = struct.unpack_from(self.layout, *self._place(row))
            cells = [f"{v / (SCALES[i] or 1):.4f}" * self.fitted[i] for i, v in enumerate(values)]
            cells += [""] * (LINE + MAX_LINES - self.width)
            event, error = "halted" * self.halted[row], ""
            if row == self.rows:
                cells[LEFT_DUTY] = cells[RIGHT_DUTY] = ""
                event, error = self.ending, '"' + self.error.replace('"', '""') + '"'
            event = event if row else f"start {self.start} {event}".strip()
            step = min(row * self.every, self.step)
            yield f"{self.run},{','.join(cells)},{step},{event},{error}\n"

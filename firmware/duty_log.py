"""The log of a function's run. It waits in memory until the motors are off."""

from array import array

from brain.controller import Controller
from brain.pilot import LEFT_DUTY, LINE, MAX_LINES, READINGS, RIGHT_DUTY, Pilot
from logbook import Logbook

HEADER = (
    "# sim2real log of duties 1\n"
    "run,t_s,sonar_cm,heading_deg,turn_deg_s,left_cm,right_cm,left_duty,right_duty,"
    "line_0,line_1,line_2,line_3,line_4,step,event,error\n"
)
MAX_ROWS = 400  # besides a run's last. A longer run keeps every second step, or every third...
_values = array("f", bytearray(4 * READINGS * (MAX_ROWS + 1)))  # once: a used heap has no such gap


class DutyLog(Logbook):
    NAMES = "log.duties.csv", "log.duties.old.csv"
    HEAD, ROTATE_BYTES, PREFIX = HEADER, 100_000, "duties:"

    def __init__(self, report: bool, controller: Controller, pilot: Pilot) -> None:
        super().__init__(report)
        steps = int(controller.config.time_limit_ms / pilot.period_ms + 0.999)
        self.every, self.width = (steps - 1) // MAX_ROWS + 1, LINE + pilot.lines
        turns, wheels = controller.sensors.gyro, controller.sensors.encoders
        self.fitted = [True, True] + [turns or wheels] * 2 + [wheels] * 2 + [True] * 2
        self.fitted += [index < pilot.lines for index in range(MAX_LINES)]
        self.halted = bytearray(MAX_ROWS + 1)
        for index in range(READINGS):  # in case it ends before its first readings
            _values[index] = 0
        self.step, self.start, self.ending, self.error = 0, "", "interrupted", ""
        self.waiting = self  # type: ignore[assignment]

    def note(self, step: int, readings: list[float]) -> None:
        """A step that is not to be kept stays only until the next, so the last one survives."""
        self.step = step
        self.rows = min((step + self.every - 1) // self.every, MAX_ROWS)
        for index in range(self.width):
            _values[self.rows * READINGS + index] = readings[index]

    def note_duties(self, left: float, right: float, halted: bool) -> None:
        _values[self.rows * READINGS + LEFT_DUTY] = left
        _values[self.rows * READINGS + RIGHT_DUTY] = right
        self.halted[self.rows] |= halted

    def __iter__(self):  # type: ignore[no-untyped-def]
        """Rows are made as they are written, since all of them would not fit the heap."""
        for row in range(self.rows + 1):
            cells = [f"{_values[row * READINGS + i]:.4f}" for i in range(READINGS)]
            cells = [cell if self.fitted[i] else "" for i, cell in enumerate(cells)]
            event, error = "halted" * self.halted[row], ""
            if row == self.rows:
                cells[LEFT_DUTY] = cells[RIGHT_DUTY] = ""
                event, error = self.ending, '"' + self.error.replace('"', '""') + '"'
            event = event if row else f"start {self.start} {event}".strip()
            step = min(row * self.every, self.step)
            yield f"{self.run},{','.join(cells)},{step},{event},{error}\n"

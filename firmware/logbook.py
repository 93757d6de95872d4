"""A bounded log on flash: the newest runs in `log.csv`, the ones before in `log.old.csv`."""

import gc
import os

HEADER = (
    "# sim2real log 1\n"
    "run,step,t_ms,row,col,heading,reading_cm,state,action,drive_ms,speed,surprise,event\n"
)
MAX_ROWS = 400  # in one run, besides its last


def _last_run(name: str) -> int:
    run = 0
    try:
        with open(name, "rb") as file:
            for line in file:
                first = line.split(b",")[0]
                if first.isdigit():
                    run = int(first.decode())
    except OSError:
        pass
    return run


def is_foreign(name: str) -> bool:
    """Someone else's file, which must be neither added to nor replaced."""
    try:
        with open(name, "rb") as file:
            start = file.read(14)
    except OSError:
        return False
    return not HEADER.encode().startswith(start)


class Logbook:
    NAMES = "log.csv", "log.old.csv"
    HEAD, ROTATE_BYTES, PREFIX = HEADER, 32_000, "log:"

    def __init__(self, report: bool) -> None:
        new, old = self.NAMES
        self.report = report
        self.run = (_last_run(new) or _last_run(old)) + 1
        self.waiting: list[str] = []
        self.rows = 0
        foreign = [name for name in self.NAMES if is_foreign(name)]
        for name in foreign:
            print(name, "is not the course's, so this run is not logged. Rename it, or push again.")
        try:
            size = os.stat(new)[6]
            if size > self.ROTATE_BYTES and not foreign:
                os.rename(new, old)
                size = 0
        except OSError:
            size = 0
        self.header = "" if size else self.HEAD
        try:  # it stays open: later, the heap may have no gap for a file's buffer
            self.file = None if foreign else open(new, "a")  # noqa: SIM115
        except OSError:
            self.file = None

    def add(self, row: str, last: bool = False) -> None:
        self.rows += 1
        if self.rows <= MAX_ROWS or last:
            # Rows kept among garbage would scatter, and leave no wide gap in the heap.
            gc.collect()
            self.waiting.append(f"{self.run},{row}\n")

    def flush(self) -> None:
        """Only call this with the motors off: flash writes and prints can stall the board."""
        try:
            if self.file:
                self.file.write(self.header)
                for row in self.waiting:
                    self.file.write(row)
                self.header = ""
                self.file.flush()
        except OSError:
            pass  # a full flash must not end the run
        if self.report:
            for row in self.waiting:
                print(self.PREFIX + row, end="")
        self.waiting = []

    def close(self) -> None:
        self.flush()
        try:
            if self.file:
                self.file.close()
        except OSError:
            pass

"""Runs on MicroPython: the virtual Pico's chip, losing power half-way through a write to flash."""

import sys

sys.path.append(sys.argv[4])
import chip
import littlefs

# A mark for each write, from which a test learns how many there are to cut.
count = open(sys.argv[1] + ".writes", "a")  # noqa: SIM115


class Flash(littlefs.Flash):
    writes = 0

    def writeblocks(self, block, buffer, offset=0):
        self.writes += 1
        count.write(".")
        cut = self.writes == int(sys.argv[3])
        super().writeblocks(block, buffer[: len(buffer) // 2] if cut else buffer, offset)
        if cut:
            littlefs.power_off()


littlefs.Flash = Flash
chip.main()

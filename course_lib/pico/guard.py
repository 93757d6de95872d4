"""A process that stops the robot if the kernel dies. Killing mpremote alone would leave it driving.

Its arguments are the command that stops the board. The kernel writes the id of each mpremote to its
standard input, and kills it once the robot has stopped. So the input ends only if the kernel does.
"""

import contextlib
import subprocess
import sys

import psutil

TRIES = 3  # mpremote sends one Ctrl-C and never retries
TRY_S = 15


def main() -> None:
    mpremote = None
    for line in sys.stdin:
        with contextlib.suppress(psutil.Error):
            mpremote = psutil.Process(int(line))
    if mpremote:  # it may have outlived the kernel, and still hold the port
        with contextlib.suppress(psutil.Error):
            mpremote.kill()
    for _ in range(TRIES):
        with contextlib.suppress(subprocess.SubprocessError):
            subprocess.run(sys.argv[1:], capture_output=True, timeout=TRY_S, check=True)
            return


if __name__ == "__main__":
    main()

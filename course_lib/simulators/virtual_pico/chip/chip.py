"""The virtual Pico's processor. MicroPython or CPython runs this file, as a child of the server.

Lines on stdin are JSON orders. Stdout is the board's own output, except for lines that start
with MARK, which are JSON requests to the server.
"""

import io
import json
import sys

import peripherals

MARK = "\x1e"
MICROPYTHON = sys.implementation.name == "micropython"
_stdin, _stdout = sys.stdin, sys.stdout
_sent = 0


def tell(*message: object) -> None:
    _stdout.write(MARK + json.dumps(message) + "\n")
    if not MICROPYTHON:
        _stdout.flush()


def receive() -> list:
    line = _stdin.readline()
    if not line:
        flash.power_off()
    try:
        return json.loads(line)
    except ValueError:  # Ctrl-C ate the start of this line
        return [None]


def call(*request: object) -> object:
    """Ask the server, and wait. Numbered, so a reply abandoned by Ctrl-C is never taken as ours."""
    global _sent
    _sent += 1
    tell(_sent, *request)
    while True:
        reply = receive()
        if reply[0] == _sent:
            if len(reply) == 1:
                raise KeyboardInterrupt
            return reply[1]


def execute(sent: list, mode: str, name: str, scope: dict) -> str:
    """Run a file, or take the code that mpremote sent out of its list. Returns any traceback."""
    try:
        if not sent:
            with flash.open_file(name) as file:
                sent.append(file.read())
        exec(compile(sent.pop(), name, mode), scope)  # a board does not keep the text either
    except SystemExit:
        pass
    except BaseException as error:
        text = io.StringIO()
        flash.print_exception(error, text)
        return text.getvalue()
    return ""


if MICROPYTHON:
    import littlefs as flash
else:
    import imitation as flash


def main() -> None:
    peripherals.call = call
    scope = flash.install(sys.argv[1], int(sys.argv[2]), peripherals.modules())
    while True:
        try:
            order = receive()
            if order[0] == "exec":
                error = execute([order.pop(1)], order[1], "<stdin>", scope)
            elif order[0] == "file":
                error = execute([], "exec", order[1], scope) if flash.exists(order[1]) else ""
            else:
                continue
            del order
            tell(0, "done", peripherals.take_events(), peripherals.now_us, error)
        except KeyboardInterrupt:
            tell(0, "done", peripherals.take_events(), peripherals.now_us, "KeyboardInterrupt: \n")


if __name__ == "__main__":
    main()

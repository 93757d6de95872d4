"""`machine`, `rp2` and `time` for the virtual Pico. Time passes only by waiting or pinging."""

PERIOD = 1 << 30
WRAP_AFTER_US = 3_000_000  # both tick counters wrap early, so every run meets the wrap
SYNC_US = 100_000
EDGES_US = 2000

call = None  # chip.py sets this
now_us = 0
_synced_us = 0
_edge_us = None  # while an interrupt is handled, when its edge came
_events: list = []
_timers: list = []
_levels: dict = {}
_sensed: dict = {}  # the levels of encoders' pins
_handlers: dict = {}
_awaited = [-1, -1]  # the last tick that was read, and the last that was compared with one
_inputs = [0, 0]  # the button, and the echo pin between pings


def take_events() -> list:
    global _events
    events, _events = _events, []
    return events


def ask(name: str, *arguments: object) -> object:
    global now_us, _synced_us, _edge_us
    reply = call(name, take_events(), now_us, *arguments)
    now_us, _inputs[0], _inputs[1], edges, ages, levels, answer = reply
    _synced_us = now_us
    for edge in edges:
        _edge_us = now_us - (ages.pop(0) if ages else 0)
        number, level = divmod(ord(edge) - 48, 2)
        _sensed[number] = level
        pin, handler, trigger = _handlers.get(number, (None, None, 0))
        if trigger & (Pin.IRQ_RISING if level else Pin.IRQ_FALLING):
            handler(pin)
    _edge_us = None
    for edge in levels:
        _sensed[(ord(edge) - 48) // 2] = ord(edge) % 2
    return answer


def _set(pin: object, level: float) -> None:
    if _levels.get(pin) != level:
        _levels[pin] = level
        _events.append((now_us, pin, level))
        if len(_events) > 32:
            ask("sync")


def sleep_us(us: float) -> None:
    global now_us
    end = now_us + int(us)
    while now_us < end:
        now_us = min(end, now_us + SYNC_US)
        for timer in _timers[:]:
            if now_us >= timer.due_us:
                timer.fire()
        if now_us - _synced_us >= (EDGES_US if _handlers else SYNC_US):
            ask("sync")


def ticks_us() -> int:
    if _edge_us is not None:
        return (_edge_us - WRAP_AFTER_US) % PERIOD
    sleep_us(1)  # so that a loop which only watches the clock ends
    _awaited[0] = (now_us - WRAP_AFTER_US) % PERIOD
    return _awaited[0]


def ticks_diff(new: int, old: int) -> int:
    """A loop that asks twice how long it is until one deadline is waiting, so skip to it."""
    gap = (new - old + PERIOD // 2) % PERIOD - PERIOD // 2
    if gap > 0 and old == _awaited[0] and _edge_us is None:
        if new == _awaited[1]:
            sleep_us(min(gap, SYNC_US) - 1)
        _awaited[1] = new
    return gap


def ticks_ms() -> int:
    sleep_us(1)
    return (now_us - WRAP_AFTER_US) // 1000 % PERIOD


def bootsel_button() -> int:
    sleep_us(1)
    return _inputs[0]


class Pin:
    IN, OUT, PULL_UP, PULL_DOWN = 0, 1, 1, 2
    IRQ_FALLING, IRQ_RISING = 4, 8
    modes = bytearray(b"\1" * 48)  # the last that each was given, through any object

    def __init__(self, id: object, mode: int = -1, pull: int = -1, *, value: object = None) -> None:
        if id != "LED" and id not in range(48):  # as many as the XRP has
            raise ValueError("invalid pin")
        self.id, self.mode, self.pull = id, mode, pull
        if mode != -1:
            PWM.owned.discard(id)
            if id != "LED":
                Pin.modes[id] = mode
            _set(id, int(bool(value)) if mode == Pin.OUT else 0)

    def value(self, level: object = None) -> object:
        if level is None and self.mode == Pin.IN:
            if _inputs[1] and self.pull == Pin.PULL_DOWN:  # a held echo may end at any time
                ask("sync")
            if self.pull == Pin.PULL_UP and self.id not in _sensed and _edge_us is None:
                level = ask("level", self.id)  # a line sensor's, unless it proves an encoder's
                return _sensed.get(self.id, int(level > 0.5))
            return _sensed.get(self.id, 0 if self.pull == Pin.PULL_UP else _inputs[1])
        if level is None:
            return int(_levels.get(self.id, 0) > 0)
        if self.id == "LED" or Pin.modes[self.id] != Pin.IN:
            _set(self.id, int(bool(level)))
        return None

    __call__ = value

    def irq(self, handler: object = None, trigger: int = 12, *, hard: bool = False) -> None:
        _handlers.pop(self.id, None)
        if handler:
            _handlers[self.id] = self, handler, trigger

    def on(self) -> None:
        self.value(1)

    def off(self) -> None:
        self.value(0)

    def toggle(self) -> None:
        self.value(not self.value())


class PWM:
    owned: set = set()

    def __init__(self, pin: Pin, *, freq: int = 1000, duty_u16: int = 0) -> None:
        self.id = pin.id if isinstance(pin, Pin) else pin
        PWM.owned.add(self.id)
        self.freq(freq)
        self.duty_u16(duty_u16)

    def freq(self, hz: int) -> None:
        if not 8 <= hz <= 62_500_000:
            raise ValueError("freq out of range")

    def duty_u16(self, level: int) -> None:
        if self.id in PWM.owned:  # as on the chip, a negative level wraps
            _set(self.id, (min(level, 65535) % 65536) / 65535)

    def deinit(self) -> None:
        """The chip freezes the pin where it is, possibly high. Assume the worst."""
        if _levels.get(self.id):
            _set(self.id, 1)


class ADC:
    def __init__(self, pin: Pin) -> None:
        self.id = pin.id

    def read_u16(self) -> int:
        return round(4095 * ask("level", self.id)) * 65535 // 4095  # it has 12 bits


class I2C:
    def __init__(
        self, id: int, *, sda: Pin, scl: Pin, freq: int = 400_000, timeout: int = 0
    ) -> None:
        if sda.id % 4 != 2 * id or scl.id % 4 != 2 * id + 1:
            raise ValueError("bad SDA or SCL pin")
        self.pins = sda.id, scl.id

    def _transfer(self, address: int, register: int, data: object) -> list:
        answer = ask("i2c", self.pins[0], self.pins[1], address, register, data)
        if answer is None:
            raise OSError(5)  # EIO
        return answer

    def writeto_mem(self, address: int, register: int, data: bytes) -> None:
        self._transfer(address, register, list(data))

    def readfrom_mem(self, address: int, register: int, count: int) -> bytes:
        return bytes(self._transfer(address, register, count))

    def readfrom_mem_into(self, address: int, register: int, buffer: bytearray) -> None:
        buffer[:] = self.readfrom_mem(address, register, len(buffer))


class Timer:
    ONE_SHOT, PERIODIC = 0, 1

    def __init__(self, id: int = -1, **options: object) -> None:
        if id != -1:
            raise ValueError("Timer doesn't exist")
        if options:
            self.init(**options)

    def init(self, *, mode: int = 1, period: int = 1000, callback: object = None) -> None:
        self.mode, self.period_us, self.callback = mode, 1000 * period, callback
        self.due_us = now_us + self.period_us
        if self not in _timers:
            _timers.append(self)

    def deinit(self) -> None:
        if self in _timers:
            _timers.remove(self)

    def fire(self) -> None:
        self.due_us += self.period_us
        if self.mode == Timer.ONE_SHOT:
            self.deinit()
        if self.callback:
            self.callback(self)


class Module:
    """A few names of our own, in front of those of a real module."""

    def __init__(self, behind: object = None, **names: object) -> None:
        self._behind = behind
        for name, value in names.items():
            setattr(self, name, value)

    def __getattr__(self, name: str) -> object:
        return getattr(self._behind, name)


def time_pulse_us(pin: Pin, level: int, timeout_us: int = 1_000_000) -> int:
    return ask("pulse", pin.id if Pin.modes[pin.id] == Pin.IN else -1, timeout_us)


def readline() -> str:
    while True:
        line = ask("readline")
        if line:
            return line


def modules() -> dict:
    return {
        "machine": Module(
            Pin=Pin,
            PWM=PWM,
            ADC=ADC,
            I2C=I2C,
            Timer=Timer,
            time_pulse_us=time_pulse_us,
            unique_id=lambda: ask("serial").encode(),
            reset=lambda: ask("reset"),
        ),
        "rp2": Module(bootsel_button=bootsel_button),
        "time": Module(
            sleep=lambda s: sleep_us(s * 1_000_000),
            sleep_ms=lambda ms: sleep_us(ms * 1000),
            sleep_us=sleep_us,
            ticks_us=ticks_us,
            ticks_ms=ticks_ms,
            ticks_add=lambda tick, delta: (tick + delta) % PERIOD,
            ticks_diff=ticks_diff,
        ),
        "virtual": Module(ask=ask),  # no real board has this: it is how the notebook can tell
    }


def uname() -> Module:
    return Module(sysname="rp2", nodename="rp2", machine="virtual Pico (simulated)")

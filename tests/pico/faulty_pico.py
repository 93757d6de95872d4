"""A virtual Pico that a test can watch, press and break."""

import math
import zlib
from pathlib import Path

from course_lib import QTable, pico
from course_lib.pico import transport, virtual_pico
from course_lib.robot.motor_drivers import DECAYS, DRIVERS, MotorDriver, Scheme
from course_lib.simulators.virtual_pico import devices, rig, server
from firmware.brain.body import NO_ECHO

PRESS_US = 300_000


class VirtualPico(virtual_pico.VirtualPico):
    server = "tests.pico.faulty_pico"
    _flash_with_firmware = None

    def fit_firmware(self):
        """Copying the firmware is most of a first push, so do it once and keep the flash."""
        if not VirtualPico._flash_with_firmware:
            pico.push(QTable(), self.port)
            transport.call(self.port, "import os\nos.remove('q_table.json')")
            VirtualPico._flash_with_firmware = self.control("flash")
            self.control("renew")
        self.control("flash", VirtualPico._flash_with_firmware)


class Sonar(devices.Sonar):
    def __init__(self, remember):
        super().__init__()
        self.fault, self.remember = "", remember

    def answers(self):
        return super().answers() and self.fault != "dead"

    def distance_cm(self, body):
        cm = super().distance_cm(body)
        cm = {"frozen": 60.0, "silent": NO_ECHO}.get(self.fault, cm)
        self.remember("ping", cm, 0.0)
        return cm


class Rig(rig.Rig):
    def __init__(self):
        super().__init__()
        self.sonar, self.history, self.pressed_until_us = Sonar(self.remember), [], 0
        self.driven, self.closed, self.faults = (0, 0), [], {}

    def remember(self, what, first, second):
        if len(self.history) < 20_000:
            self.history.append((what, self.body.t_ms, first, second))

    def drive(self, *shares):
        if shares[:2] != self.driven:  # a change from coasting to braking is no move
            self.remember("drive", *shares[:2])
        self.driven, self.closed = shares[:2], [*self.closed[-200:], shares]
        super().drive(*shares)

    def i2c(self, *transfer):
        fault = self.fault("gyro")
        if fault == "reset":  # a dip in its supply puts it back to sleep
            self.gyros["mpu6050"] = devices.Mpu6050()
        if fault == "frozen":
            self.gyros["mpu6050"].registers[devices.Mpu6050.PWR_MGMT_1] = devices.Mpu6050.SLEEP
        return None if fault == "unplugged" else super().i2c(*transfer)

    def edges(self):
        dead = {"left": (10, 11), "both": (10, 11, 12, 13)}.get(self.fault("encoders"), ())
        return [edge for edge in super().edges() if edge[0] not in dead]

    def fault(self, sensor):
        fault, from_ms = self.faults.get(sensor, ("", 0))
        moved_ms = next((ms for what, ms, *_ in self.history if what == "drive"), math.inf)
        return fault if not from_ms or self.body.t_ms >= moved_ms + from_ms else ""

    def run_until(self, us):
        super().run_until(us)
        self.button = int(self.now_us < self.pressed_until_us)

    def place(self, scene):
        self.history, self.driven = [], (0, 0)
        super().place(scene)


class Server(server.Server):
    rig_class = Rig
    cut_link_at = cut_power_at = 0

    def _chip_command(self):
        *python, chip, flash, blocks = super()._chip_command()
        if not self.cut_power_at:
            return [*python, chip, flash, blocks]
        faulty = Path(__file__).with_name("faulty_chip.py")
        return [*python, str(faulty), flash, blocks, str(self.cut_power_at), str(Path(chip).parent)]

    def _power_cycle(self, unplug):
        self.cut_power_at = 0
        super()._power_cycle(unplug)

    def _execute(self, source, mode):
        super()._execute(source, mode)
        self.cut_link_at -= 1
        if self.cut_link_at == 0:
            self._replug()

    def control(self, name, value=None):
        with self._lock:
            if name in ("history", "bridges"):  # the last pins set act only once time moves on
                self.rig.run_until(self.rig.now_us + 1)
            match name:
                case "about" if self.serial != Server.serial:
                    return {"port": self.port.name, "interpreter": None}
                case "pose_as_real":  # with this serial number
                    self.serial = value
                case "pins":
                    return {str(pin): level for pin, level in self.rig.pins.items()}
                case "history":
                    return self.rig.history
                case "add_driver":
                    name, inputs, *rows, truth = value
                    schemes = dict.fromkeys(DECAYS, Scheme(*rows))
                    DRIVERS[name] = MotorDriver(inputs, schemes, {tuple(k): v for k, v in truth})
                case "bridges":
                    return self.rig.closed
                case "sensor_faults":  # {sensor: (fault, ms after the first move, or 0)}
                    self.rig.faults = value
                case "press":
                    self.rig.pressed_until_us = self.rig.now_us + PRESS_US
                case "sonar_fault":
                    self.rig.sonar.fault, self.rig.sonar.echo_level = value, int(value == "high")
                case "cut_link":  # just as the board starts its nth command from now
                    self.cut_link_at = value
                case "cut_power":  # in the middle of the nth write to flash after a reset
                    self.cut_power_at = value
                    self._flash.with_suffix(".writes").write_text("")
                case "left_until" if value == "cut_link":
                    return self.cut_link_at
                case "left_until":
                    return self.cut_power_at - self._flash.with_suffix(".writes").stat().st_size
                case "renew":
                    self._end_chip()
                    self._flash.write_bytes(b"\xff" * server.BLOCK * self._blocks)
                    self.serial = Server.serial
                    self.rig, self._pace, self.cut_link_at = Rig(), 0.0, 0
                    self._power_cycle(unplug=True)
                case "flash" if value is None:
                    return zlib.compress(self._flash.read_bytes()).hex()
                case "flash":
                    self._end_chip()
                    self._flash.write_bytes(zlib.decompress(bytes.fromhex(value)))
                    self._power_cycle(unplug=False)
                case "power_cycle":
                    self._power_cycle(unplug=False)
            return super().control(name, value)


if __name__ == "__main__":
    server.serve_owner(Server)

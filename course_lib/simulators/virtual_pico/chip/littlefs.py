"""On MicroPython: swap the computer's file system for the Pico's own, littlefs, in one file."""

import os
import sys

import vfs
from peripherals import Module, readline, uname

BLOCK = 4096
open_file = open
print_exception = sys.print_exception


def power_off() -> None:
    import ffi  # a normal exit would run finalisers, and a power cut does not

    ffi.open(None).func("v", "_exit", "i")(0)


class Flash:
    def __init__(self, path: str, blocks: int) -> None:
        self.file, self.blocks = open(path, "r+b"), blocks  # noqa: SIM115

    def readblocks(self, block: int, buffer: bytearray, offset: int = 0) -> None:
        self.file.seek(block * BLOCK + offset)
        self.file.readinto(buffer)

    def writeblocks(self, block: int, buffer: bytes, offset: int = 0) -> None:
        self.file.seek(block * BLOCK + offset)
        self.file.write(buffer)

    def ioctl(self, operation: int, block: int) -> int:
        if operation == 6:  # erase
            self.file.seek(block * BLOCK)
            for _ in range(BLOCK // 64):  # a full heap may have no wider gap
                self.file.write(b"\xff" * 64)
        return {4: self.blocks, 5: BLOCK}.get(operation, 0)


def exists(name: str) -> bool:
    return name in os.listdir("/")


def install(path: str, blocks: int, modules: dict) -> dict:
    flash = Flash(path, blocks)
    try:
        files = vfs.VfsLfs2(flash, progsize=256)
    except OSError:
        vfs.VfsLfs2.mkfs(flash, progsize=256)
        files = vfs.VfsLfs2(flash, progsize=256)
    vfs.umount("/")
    vfs.mount(files, "/")
    os.chdir("/")
    sys.path.clear()
    sys.path.extend(["", "/lib"])
    sys.modules.clear()
    sys.modules.update(modules)
    sys.modules["os"] = Module(os, uname=uname, system=None)
    sys.modules["sys"] = Module(sys, stdin=Module(readline=readline), platform="rp2")
    return {"__name__": "__main__"}

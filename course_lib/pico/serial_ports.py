"""A serial port for its owner only: a pseudo-terminal where there is one, else a local socket."""

from __future__ import annotations

import contextlib
import os
import select
import socket
import sys
import threading
from collections.abc import Callable

import psutil

Receiver = Callable[[bytes], None]
STALL_S = 0.5  # as on a real board, output that nobody reads is dropped after this long


class PtyPort:
    """Only its owner can open it: the device's mode is 0600."""

    def __init__(self, receive: Receiver) -> None:
        if sys.platform == "win32":
            raise OSError("Windows has no pseudo-terminals. Use the socket port.")
        else:
            import tty

            self._board, self._host = os.openpty()
            tty.setraw(self._host)
            os.fchmod(self._host, 0o600)
            os.set_blocking(self._board, False)
            self.name = os.ttyname(self._host)
        self._open = True
        self._stalled = False
        threading.Thread(target=self._read, args=(receive,), daemon=True).start()

    def _read(self, receive: Receiver) -> None:
        while self._open:
            if select.select([self._board], [], [], 0.1)[0]:
                with contextlib.suppress(BlockingIOError):
                    receive(os.read(self._board, 4096))
        # The host's end stays open until this process ends. Otherwise the next terminal would
        # get this name, and a push in progress could reach somebody else's device.
        os.close(self._board)

    def write(self, data: bytes, stall_s: float = STALL_S) -> None:
        while data and self._open:
            wait_s = 0 if self._stalled else stall_s
            self._stalled = not select.select([], [self._board], [], wait_s)[1]
            if self._stalled:
                return
            with contextlib.suppress(BlockingIOError):
                data = data[os.write(self._board, data) :]

    def close(self) -> None:
        self._open = False


def _is_ours(peer: tuple[str, int], listener: tuple[str, int]) -> bool:
    """Does a process of this user hold the other end? Any local user can reach a TCP port."""
    me = psutil.Process().username()
    processes = psutil.process_iter(["username", "create_time"])
    for process in sorted(processes, key=lambda p: -(p.info["create_time"] or 0)):
        if process.info["username"] == me:
            with contextlib.suppress(psutil.Error):
                ends = [(c.laddr, c.raddr) for c in process.net_connections("tcp4")]
                if (peer, listener) in ends:
                    return True
    return False


class SocketPort:
    def __init__(self, receive: Receiver) -> None:
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._address = self._listener.getsockname()
        self._client: socket.socket | None = None
        self.name = f"socket://127.0.0.1:{self._address[1]}"
        threading.Thread(target=self._read, args=(receive,), daemon=True).start()

    def _read(self, receive: Receiver) -> None:
        while self._listener.fileno() >= 0:
            with contextlib.suppress(OSError):
                client, peer = self._listener.accept()
                with client:
                    if _is_ours(peer, self._address):
                        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                        self._client = client
                        while data := client.recv(4096):
                            receive(data)

    def write(self, data: bytes, stall_s: float = STALL_S) -> None:
        client = self._client
        with contextlib.suppress(OSError, ValueError):
            if client and select.select([], [client], [], stall_s)[1]:
                client.sendall(data)

    def close(self) -> None:
        for end in filter(None, (self._client, self._listener)):
            with contextlib.suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
        self._listener.close()

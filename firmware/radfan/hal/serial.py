"""Reads and writes the console one byte at a time, since anything more can block."""

import select
import sys
from time import ticks_diff, ticks_ms

from micropython import const

_STALL_MS = const(50)


class Serial:
    def __init__(self) -> None:
        self._byte = bytearray(1)
        self._writable = select.poll()
        self._writable.register(sys.stdout, select.POLLOUT)
        # An ESP32 always claims to have room, so on native USB a write can still wait.
        self.may_stall = sys.platform != "rp2"
        self.stalled = False

    def read(self) -> int:
        """Only once `serial_in.waiting` has said that there is a byte."""
        sys.stdin.buffer.readinto(self._byte)
        return self._byte[0]

    def write(self, byte: int) -> bool:
        """False if there is no room for it now."""
        for _ in self._writable.ipoll(0):
            self._byte[0] = byte
            started = ticks_ms()
            sys.stdout.buffer.write(self._byte)
            self.stalled = ticks_diff(ticks_ms(), started) > _STALL_MS
            return not self.stalled
        return False

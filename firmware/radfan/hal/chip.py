"""The running chip. `port` is the module for its MicroPython port."""

import sys

import machine

if sys.platform == "rp2":
    from radfan.hal import rp2 as port
else:
    from radfan.hal import esp32 as port

__all__ = ["WATCHDOG_MS", "port", "restart", "start_watchdog"]

# Long enough for a flash write, short enough to end a hang within 3 s.
WATCHDOG_MS = 2500


def start_watchdog(timeout_ms: int) -> machine.WDT:
    return machine.WDT(timeout=timeout_ms)


def restart() -> None:
    machine.reset()

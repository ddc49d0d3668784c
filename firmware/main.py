"""MicroPython runs this file at boot. It must stay source: `main.mpy` is never run."""

from radfan.boot import run

run()

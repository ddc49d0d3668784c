"""`radfan virtual`, in a process of its own."""

import subprocess
import sys
import time
from contextlib import contextmanager

import serial

from radfan_tools.host.virtual.server import control


class VirtualBoard:
    def __init__(self, link, process):
        self.link, self.process = link, process

    @classmethod
    @contextmanager
    def running(cls, link, *options):
        command = [sys.executable, "-m", "radfan_tools", "virtual", "--link", link, *options]
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as process:
            try:
                assert b"virtual" in process.stdout.readline()
                yield cls(link, process)
            finally:
                process.terminate()

    def stream(self):
        return serial.Serial(str(self.link), 115200, timeout=0)

    def set(self, *words):
        return control(self.link, list(words))["outputs"]

    def reaches(self, **outputs):
        deadline = time.monotonic() + 20
        while not outputs.items() <= self.set().items() and time.monotonic() < deadline:
            time.sleep(0.05)
        return outputs.items() <= self.set().items()

    def mpremote(self, *arguments):
        command = [sys.executable, "-m", "mpremote", "connect", self.link, *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

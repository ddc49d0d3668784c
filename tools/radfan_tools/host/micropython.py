"""Finds the MicroPython unix port, or installs it into the user's cache."""

import os
import re
import shutil
import subprocess
from functools import cache

from radfan_tools.host.conda import cached_program

VERSION = "1.29.0"
SIZE_MB = 15  # With its download.
OLDEST = (1, 23)  # The first with today's .mpy format.


@cache
def find_micropython() -> str:
    found = shutil.which("micropython")
    if found and _version(found) >= OLDEST:
        return os.path.abspath(found)
    why = f"{found} is too old" if found else "MicroPython is not on PATH"
    return cached_program("micropython", VERSION, SIZE_MB, why, ", or use --runtime cpython")


def _version(program: str) -> tuple[int, ...]:
    command = [program, "-c", "import sys; print(sys.implementation.version)"]
    said = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    return tuple(map(int, re.findall(r"\d+", said)[:2]))

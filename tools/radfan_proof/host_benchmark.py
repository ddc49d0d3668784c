"""The speed and memory of the whole `radfan sim` command, with its trace and its report."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

from radfan_proof.figures import Figure
from radfan_tools.errors import UserError


def _run(preset: str, hours: int) -> tuple[float, float]:
    """Seconds, and peak MB."""
    command = [sys.executable, "-m", "radfan_tools", "sim", preset, "traffic-jam"]
    command += [f"--duration={hours}h", "--trace=trace.csv", "--report=report.html"]
    with tempfile.TemporaryDirectory() as folder:
        started = time.monotonic()
        with subprocess.Popen(
            command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        ) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise UserError(f"This failed: {' '.join(command)}")
        return time.monotonic() - started, usage.ru_maxrss / 1024


def sim_figures(presets: list[str]) -> Iterator[Figure]:
    runs = {preset: _run(preset, 1) for preset in presets}
    for preset, (seconds, _) in runs.items():
        yield Figure(f"{preset}: times real time", 3600 / seconds, at_least=500)
    short_mb = runs[presets[0]][1]
    yield Figure(f"{presets[0]}: peak memory, MB", short_mb)
    yield Figure("...at ten times the length, %", 100 * _run(presets[0], 10)[1] / short_mb, 110)

"""The speed and memory of whole commands: `radfan check`, and `sim` with its trace and report."""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from random import Random
from statistics import median

import radfan
import radfan_tools
from radfan_proof.figures import Figure
from radfan_tools.errors import UserError

_TIMES = 9
_LOG_MB = 44


def _compile_as_pip_would() -> None:
    """A checkout may never have been allowed to keep its bytecode."""
    for package in (radfan, radfan_tools):
        compileall.compile_dir(package.__path__[0], quiet=1)


def _run(*arguments: str) -> tuple[float, float]:
    """Seconds, and peak MB."""
    command = [sys.executable, *arguments]
    with tempfile.TemporaryDirectory() as folder:
        started = time.monotonic()
        with subprocess.Popen(
            command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        ) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise UserError(f"This failed: {' '.join(command)}")
        return time.monotonic() - started, usage.ru_maxrss / 1024


def _sim(preset: str, hours: int) -> tuple[float, float]:
    options = f"--duration={hours}h", "--trace=trace.csv", "--report=report.html"
    return _run("-m", "radfan_tools", "sim", preset, "traffic-jam", *options)


def check_figures() -> Iterator[Figure]:
    """The two are timed by turns, since a host's speed wanders."""
    _compile_as_pip_would()
    libraries = "-c", "import typer, rich.console, tomlkit; from pydantic import BaseModel"
    check = "-m", "radfan_tools", "check", "landrover-v8"
    pairs = [(_run(*check)[0], _run(*libraries)[0]) for _ in range(_TIMES)]
    yield Figure("Seconds", median(check_s for check_s, _ in pairs))
    yield Figure("Times the import of its libraries", median(a / b for a, b in pairs), 2.5)


def sim_figures(presets: list[str]) -> Iterator[Figure]:
    _compile_as_pip_would()
    runs = {preset: _sim(preset, 1) for preset in presets}
    for preset, (seconds, _) in runs.items():
        yield Figure(f"{preset}: times real time", 3600 / seconds, at_least=500)
    short_mb = runs[presets[0]][1]
    yield Figure(f"{presets[0]}: peak memory, MB", short_mb)
    yield Figure("...at ten times the length, %", 100 * _sim(presets[0], 10)[1] / short_mb, 110)


def _write_log(path: Path, others: int) -> None:
    """Every reading changes in every row, which is the worst case."""
    rng = Random(others)
    with path.open("w") as file:
        names = [f"X{n}" for n in range(others)]
        print("Time (ms),Coolant,RPM,Battery (V)", *names, sep=",", file=file)
        for time_ms in count():
            coolant_c, rpm = rng.randrange(850, 1050) / 10, rng.randrange(700, 900)
            battery_v, rest = rng.randrange(130, 145) / 10, [rng.randrange(1000) for _ in names]
            print(time_ms, coolant_c, rpm, battery_v, *rest, sep=",", file=file)
            if time_ms % 1000 == 0 and file.tell() > _LOG_MB * 1e6:
                return


def log_figures() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        for others in (0, 60):
            _write_log(path := Path(folder, "log.csv"), others)
            seconds, peak_mb = _run("-m", "radfan_tools", "replay", "single-relay", str(path))
            title = f"{_LOG_MB} MB in {4 + others} columns"
            yield Figure(f"{title}: peak memory, MB", peak_mb, 100 + 3 * _LOG_MB)
            yield Figure(f"{title}: seconds", seconds, 30)

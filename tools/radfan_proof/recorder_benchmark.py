"""The recorder over many noisy hours on a real littlefs: what it keeps, its room, and its wear."""

import os
from collections import Counter
from collections.abc import Iterator
from random import Random
from typing import Any

from littlefs import LittleFS, LittleFSError
from littlefs.context import UserContext

from radfan.storage import drive_names, frames, summary
from radfan_proof.every_state import every_extra_and_can
from radfan_proof.fake_board import FakeBoard
from radfan_proof.figures import Figure
from radfan_tools.config.pack import board_content
from radfan_tools.history.archive import archive_of
from radfan_tools.host.bundle import firmware_files

_BLOCK_BYTES, _PICO_W_BLOCKS = 4096, 212  # It has the least flash, and so the most wear.
_HOURS_IN_15_YEARS = 15 * 365 * 2
_RATED_ERASES = 100_000
_DRIVE_S, _PARKED_S, _DRIVES = 1800, 60, 2
_WORN_HOURS = 300


def _traffic(car: FakeBoard, rng: Random, seconds: int) -> None:
    """Every reading wanders, the A/C's clutch cycles each 45 s, and the fans each two minutes."""
    for second in range(seconds):
        swing = abs(second % 120 - 60) / 60
        on = car.controller().car.cooling if car.controller() else 0
        values = {
            "coolant_c": 88 + 14 * swing + rng.gauss(0, 0.15),
            "fuel_c": 50 + rng.gauss(0, 0.15),
            "oil_c": 95 + 3 * swing + rng.gauss(0, 0.15),
            "battery_v": 13.9 - 0.3 * on + rng.gauss(0, 0.05),
            "ac_pressure_kpa": 1200 + 600 * swing + rng.gauss(0, 15),
            "speed_kmh": max(50 * (1 - 2 * swing) + rng.gauss(0, 2), 0),
            "ac": int(second % 45 < 25),
            "blower": 1,
            "ignition": 1,
        }
        values |= dict.fromkeys(("fan_current_a", "fan2_current_a"), on * (17 + rng.gauss(0, 0.4)))
        values |= dict.fromkeys(("fan_rpm", "fan2_rpm"), on * (2200 + rng.gauss(0, 40)))
        car.wait(1, **{name: values[name] for name in values.keys() & car.inputs.keys()})


def _stretches(car: FakeBoard) -> list[bytes]:
    data = car.flash.files[f"{drive_names.FOLDER}/{drive_names.RECORDINGS}0"]
    return [body for kind, body in frames.find(data) if kind == frames.STRETCH]


def hours_kept(preset: str, *settings: str) -> tuple[float, FakeBoard]:
    """From the rate at which it fills its files. One of them is always about to be dropped."""
    car, rng = FakeBoard(preset, *settings), Random(preset)
    for _ in range(_DRIVES):
        _traffic(car, rng, _DRIVE_S)
        car.wait(_PARKED_S, ignition=0)
    car.close()
    start = f"{drive_names.FOLDER}/{drive_names.RECORDINGS}"
    used = sum(len(data) for path, data in car.flash.files.items() if path.startswith(start))
    files, most_bytes = drive_names.RINGS[drive_names.RECORDINGS]
    # A file ends when the next stretch does not fit.
    longest_stretch_bytes = 8 + max(len(body) for body in _stretches(car))
    room_bytes = (files - 1) * (most_bytes - longest_stretch_bytes)
    return room_bytes / used * _DRIVES * _DRIVE_S / 3600, car


class _CountingChip(UserContext):
    def __init__(self) -> None:
        super().__init__(_BLOCK_BYTES * _PICO_W_BLOCKS)
        self.erases: Counter[int] = Counter()

    def erase(self, cfg: Any, block: int) -> int:
        self.erases[block] += 1
        return int(super().erase(cfg, block))


class _LittleOs:
    """As much of `os` and `open` as the recorder uses, with MicroPython's settings for a Pico."""

    def __init__(self) -> None:
        self.chip = _CountingChip()
        self.fs = LittleFS(
            self.chip,
            block_size=_BLOCK_BYTES,
            block_count=_PICO_W_BLOCKS,
            prog_size=256,
            read_size=32,
            cache_size=1024,
            block_cycles=100,
        )
        self.remove, self.listdir, self.mkdir = self.fs.remove, self.fs.listdir, self.fs.mkdir

    def open(self, path: str, mode: str) -> Any:
        if mode == "rb":
            self.stat(path)
        elif mode == "ab" and path.rpartition("/")[2] not in self.listdir(drive_names.FOLDER):
            mode = "wb"  # This binding's "ab" makes no file.
        return self.fs.open(path, mode)

    def stat(self, path: str) -> tuple[int, ...]:
        try:
            return (0,) * 6 + (self.fs.stat(path).size,)
        except LittleFSError:
            raise OSError(2, path) from None

    def statvfs(self, path: str) -> tuple[int, ...]:
        return (_BLOCK_BYTES, 0, 0, 0, _PICO_W_BLOCKS - self.fs.used_block_count)


def _wear(car: FakeBoard) -> Iterator[Figure]:
    """The firmware's own saver is given that board's stretches, again and again."""
    files, little, source = car.flash.files, _LittleOs(), car.source
    for path, data in board_content(car.installation, firmware_files()).items():
        for copy in {path, path.replace("radfan_a", "radfan_b")}:
            little.fs.makedirs(os.path.dirname(copy) or "/", exist_ok=True)
            with little.fs.open(copy, "wb") as file:
                file.write(data)
    empty_blocks = little.fs.used_block_count
    flash = source.module("radfan.hal.flash")
    flash.os, flash.open = little, little.open
    stretches = _stretches(car)
    layout = next(frames.find(files[f"{drive_names.FOLDER}/r0"]))[1]
    saver = source.module("radfan.features.recorder.saver").Saver(layout, None)
    latest, most_blocks = summary.find(files[f"{drive_names.FOLDER}/{drive_names.LATEST}"])[0], 0
    little.chip.erases.clear()
    saves_in_a_drive = 20  # Quarter-hour drives, with a save at each end.
    for save in range(_WORN_HOURS * 4 * saves_in_a_drive):
        latest = [save // saves_in_a_drive, *latest[1:]]
        codes = ["P0217"] if save % 500 == 0 else []
        for _ in saver.save(latest, stretches[save % len(stretches)], codes):
            pass
        if save % 7 == 0:
            most_blocks = max(most_blocks, little.fs.used_block_count - empty_blocks)
    stored = {
        f"{drive_names.FOLDER}/{n}": flash.read(f"{drive_names.FOLDER}/{n}")
        for n in little.listdir(drive_names.FOLDER)
    }
    yield Figure("Drives that still have a summary", len(archive_of(stored).drives()), at_least=200)
    yield Figure(
        "Flash in use at most, KB of 1000 bytes", (most_blocks + 1) * _BLOCK_BYTES / 1000, 300
    )
    worst = max(little.chip.erases.values()) * _HOURS_IN_15_YEARS / _WORN_HOURS
    yield Figure(
        "Erases of the busiest block, in 15 years at 2 h a day", round(worst, -2), _RATED_ERASES
    )


def recorder_figures() -> Iterator[Figure]:
    cars = {
        "landrover-v8": (),
        "jlr-pwm": (),
        "gm-five-relay": every_extra_and_can("gm-five-relay"),
    }
    for preset, settings in cars.items():
        hours, car = hours_kept(preset, *settings)
        yield Figure(
            f"Hours kept: {preset}{', with every extra' if settings else ''}", hours, at_least=20
        )
    yield from _wear(car)

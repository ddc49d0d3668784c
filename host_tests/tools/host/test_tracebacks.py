"""From a failure on a board to its line of source."""

import shutil
import time
from pathlib import Path

import pytest

from host_tests.support import GM, RELAY, ask, restart, running
from radfan_proof.fake_board import FakeBoard
from radfan_tools.files import FIRMWARE_DIR
from radfan_tools.host import bundle


@pytest.fixture
def plant_a_bug(tmp_path, monkeypatch):
    """In a copy of the firmware, which the commands then install. Gives its place."""
    copy = shutil.copytree(FIRMWARE_DIR, tmp_path / "copy/radfan")
    monkeypatch.setattr(bundle, "FIRMWARE_DIR", copy)

    def forget():
        bundle.firmware_units.cache_clear()
        bundle.firmware_files.cache_clear()

    def plant(path, function, bug):
        lines = (copy / path).read_text().split("\n")
        at = next(i for i, line in enumerate(lines) if f"def {function}(self" in line) + 1
        (copy / path).write_text("\n".join([*lines[:at], " " * 8 + bug, *lines[at:]]))
        forget()
        return f'File "firmware/radfan/{path}", line {at + 1}, in {function}'

    yield plant
    forget()


@pytest.mark.long
def test_on_micropython_a_dropped_part_a_crash_and_a_failed_trial(board, radfan, plant_a_bug):
    crash = plant_a_bug("strategies/staged.py", "update", "1 // (not readings.ac)")
    drop = plant_a_bug("features/recorder/tally.py", "add", "[][0] if self._level else 0")
    assert radfan("flash", RELAY).status == 0
    assert radfan("traceback").out == "There is no traceback."

    def last_traceback_ends(ending):
        deadline = time.monotonic() + 20
        while not radfan("traceback").out.endswith(ending) and time.monotonic() < deadline:
            time.sleep(0.3)
        return radfan("traceback").out.endswith(ending)

    board.set("coolant_c=105")
    assert last_traceback_ends(f"{drop} IndexError: list index out of range")
    board.set("coolant_c=60", "ac=1")
    assert last_traceback_ends(f"{crash} ZeroDivisionError: divide by zero")

    board.set("ac=0", "power_cycle")
    trial = plant_a_bug("outputs/relay.py", "__init__", "spec['misspelt']")
    assert "gone back" in radfan("flash", RELAY, "--set", "coolant.on_above=99C").err
    assert last_traceback_ends(f"{trial} KeyError: misspelt")
    radfan("faults", "--clear")
    assert radfan("traceback").out == "There is no traceback."


def test_one_that_was_copied_from_a_terminal(radfan):
    unit = next(unit for unit in bundle.firmware_units() if unit.name == "console")
    line = next(start for start, path in unit.starts.items() if path.endswith("line.py")) + 30
    Path("copied.txt").write_text(f'File "{unit.label}", line {line}, in serve\nValueError:')
    said = radfan("traceback", "copied.txt").out
    assert said == 'File "firmware/radfan/console/line.py", line 31, in serve ValueError:'


def test_a_crash_is_kept_while_the_fans_run_on():
    car = running(RELAY, coolant_c=120)
    fans_in_the_write = []
    car.flash.on_use = lambda read_bytes: (
        read_bytes is None and fans_in_the_write.append(car.outputs)
    )
    restart(car, 0.1, "crash")
    assert fans_in_the_write
    assert all(outputs == [1] for outputs in fans_in_the_write)
    car.wait(2)
    assert "InjectedCrash" in ask(car, "traceback", 3)["text"]


@pytest.mark.parametrize(
    ("preset", "inputs", "after_s"),
    [
        pytest.param(RELAY, {"coolant_c": 120}, 0.03, id="before the first decision"),
        pytest.param(RELAY, {"coolant_c": 120, "cranking": 1}, 3, id="an engine is waiting"),
        pytest.param(GM, {"coolant_c": 110}, 1, id="in a relay sequence"),
    ],
)
def test_a_crash_is_not_kept_if_that_would_hold_control_up(preset, inputs, after_s):
    car = FakeBoard(preset, **inputs)
    car.wait(after_s)
    restart(car, 2, "crash")
    assert (car.faults.count("P0606"), "radfan.error" in car.flash.files) == (1, False)

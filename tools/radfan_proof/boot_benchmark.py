"""What a boot costs, in counts that stand in for the time on a chip."""

from collections.abc import Iterator

from radfan_proof.every_state import every_state_drive
from radfan_proof.fake_board import FakeBoard
from radfan_proof.figures import Figure
from radfan_proof.run_measurement import run_measurement
from radfan_tools.config.load import load
from radfan_tools.host.micropython import find_micropython

# MicroPython takes four to find and open each unit. The firmware's own files take nine.
_MOST_OPERATIONS = {False: 25, True: 33}  # By whether it has a bus: four units, or six.
_MOST_READS = 9000  # At an ESP32's 110 µs each, a second: well inside the watchdog's 2.5 s.
# Loading takes 0.65 s of the 1 s that a boot may take, and 0.7 s of 1.5 s with everything.
_MOST_WAITING_MS = {False: 350, True: 800}  # By whether it waits for a CAN bus.
_MOST_WAITING_TO_ASK_MS = 1300  # Of the 2 s in all. OBD-II must listen before it may send.
_CALLS_FOR_FANS = ({"coolant_c": 120}, {"command_pct": 90}, {"ignition": 0, "after_run_trigger": 1})


def _waiting_ms(preset: str, settings: tuple[str, ...]) -> float:
    """Until the fans start, on a chip that loads in no time."""
    car = FakeBoard(preset, *settings)
    car.set(**next(call for call in _CALLS_FOR_FANS if call.keys() <= car.inputs.keys()))
    car.wait(0.02)
    fans = [slot for slot in car.installation.preset.outputs if slot.fan]
    off = car.outputs[: len(fans)]
    car.wait(3)
    car.close()
    since_off = [(time_ms, pins) for time_ms, pins in car.pin_log if time_ms >= 20]
    return next((t for t, pins in since_off if pins[: len(fans)] != off), float("inf"))


def boot_figures(preset: str, *settings: str) -> Iterator[Figure]:
    installation = load(preset, settings)
    drive = every_state_drive(installation)
    cost = run_measurement([find_micropython()], installation, drive, "count", module="boot_cost")
    most_operations = _MOST_OPERATIONS[bool(installation.can_inputs)]
    yield Figure("File operations in a boot", cost["operations"], most_operations, 1)
    yield Figure("Flash reads in a boot, as an ESP32 makes them", cost["reads"], _MOST_READS, 1)
    limit_ms = _MOST_WAITING_MS[bool(installation.can_inputs)]
    limit_ms = _MOST_WAITING_TO_ASK_MS if installation.obd_inputs else limit_ms
    yield Figure("Waiting for sensors in a boot, ms", _waiting_ms(preset, settings), limit_ms)

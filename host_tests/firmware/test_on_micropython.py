"""The built bundle on real MicroPython. If there is none it is installed; nothing is skipped."""

from subprocess import check_output

import pytest

from host_tests.support import (
    AFTER_RUN,
    CHIP_BOARDS,
    FACTORY,
    HONDA,
    LR_TIMER,
    MODULE,
    ONE_PWM,
    PRESETS,
    RELAY,
    ROOT,
    TWO_FANS,
)
from radfan_proof.every_state import (
    every_state_drive,
    everything_wired,
    extras_wired,
    from_ecu,
    on_an_ads1115,
    over_can,
)
from radfan_proof.run_measurement import run_measurement
from radfan_tools.config.load import load
from radfan_tools.host.micropython import find_micropython
from radfan_tools.host.runtimes import play_on_micropython
from radfan_tools.logs.drive import EVENTS, Moment
from radfan_tools.schema.can.signals import CanSignal
from radfan_tools.schema.inputs import SIGNALS
from radfan_tools.sim.jobs import play_drive

CASES = {
    f"{preset}, {board}": (preset, (board,) if preset == MODULE else (board, AFTER_RUN))
    for preset in PRESETS
    for board in CHIP_BOARDS[: 2 if preset in FACTORY else 1]
}
CASES |= {f"{preset}, everything wired": (preset, everything_wired(preset)) for preset in FACTORY}
CASES |= {f"{preset}, extras": (preset, extras_wired()) for preset in (TWO_FANS, ONE_PWM)}
# The timer lacks the wires that most faults need.
CASES[f"{LR_TIMER}, board=pico"] = (
    LR_TIMER,
    (
        "inputs.cranking.pin=2",
        "inputs.battery_v.pin=27",
        'inputs.coolant_c={pin=26, sensor="gm", pullup="1k"}',
    ),
)
CASES |= {"CAN": (HONDA, (*over_can(HONDA, "pico"), AFTER_RUN))}
CASES |= {"ADS1115": (RELAY, (*on_an_ads1115(), AFTER_RUN))}
ECUS = {ecu: (RELAY, from_ecu(ecu)) for ecu in ("obd2", "holley", "link")}


@pytest.mark.parametrize(
    ("case", "longest_step_s"),
    [("CAN", 1), *(pytest.param(case, 130, marks=pytest.mark.long) for case in CASES)],
)
def test_the_trace_is_the_same_as_on_cpython(case, longest_step_s):
    installation = load(*CASES[case])
    drive = every_state_drive(installation, longest_step_s)
    drive.moments += [
        Moment(drive.duration_ms + 6000 * i, {}, e) for i, e in enumerate((*EVENTS, None))
    ]
    on_micropython, on_cpython = [], []
    play_on_micropython(installation, drive, on_micropython.append)
    play_drive(installation, drive, on_cpython.append)
    assert on_micropython == on_cpython
    assert any("P0606" in row.faults for row in on_micropython)


@pytest.mark.parametrize("case", CASES)
@pytest.mark.grid(13)
def test_no_pass_allocates_in_any_state_or_fault(case):
    installation = load(*CASES[case])
    result = run_measurement(
        [find_micropython()], installation, every_state_drive(installation), "allocation"
    )
    assert result["allocating_passes"] == 0
    raised_at_boot = {"P0601", "P0606"}
    # Where the ADC saturates, a cut wire reads as cold. Only the coolant is failed for that.
    read_as_cold = {
        SIGNALS[name].codes[1]
        for name, channel in installation.channels.items()
        if channel.warm_mv is not None and name != "coolant_c"
    }
    assert set(result["possible_faults"]) - set(result["faults"]) == raised_at_boot | read_as_cold


@pytest.mark.parametrize("ecu", ECUS)
@pytest.mark.grid(3)
def test_nor_with_an_ecu(ecu):
    installation = load(*ECUS[ecu])
    drive = every_state_drive(installation, longest_step_s=10)
    result = run_measurement([find_micropython()], installation, drive, "allocation")
    assert (result["allocating_passes"], "P0217" in result["faults"]) == (0, True)


def test_nor_for_long_replies_or_two_senders():
    entry = load(RELAY, from_ecu("j1939")).can_inputs["coolant_c"]
    replies = ["1008410C1AF8057B", "210D005555555555", "05410D00057B5555"]
    program = f"""
import micropython, sys
sys.path.append({str(ROOT / "firmware")!r})
from radfan.inputs.can.replies import Replies
from radfan.inputs.can.signal import Signal
replies = Replies(lambda frame, sender: True)
signal = Signal({CanSignal("coolant_c", entry).spec()})
frames = [bytearray.fromhex("000000000008" + data) for data in {replies}]
senders = [bytearray.fromhex("00C7EAEE0%d08%s" % one) for one in ((0, "A2"), (1, "3C"))]
taken = 0
micropython.heap_lock()
for frame in frames:
    taken += replies.hear(frame, 0x7E8)
for frame in senders:
    signal.decode(frame)
micropython.heap_unlock()
print(taken, signal.read(0))
"""
    assert check_output([find_micropython(), "-c", program], text=True) == "2 1220\n"

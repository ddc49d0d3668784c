"""The built bundle on real MicroPython. If there is none it is installed; nothing is skipped."""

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
from radfan_tools.host.runtimes import Runtime, replay
from radfan_tools.logs.drive import EVENTS, Moment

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


@pytest.mark.parametrize("case", CASES)
def test_the_trace_is_the_same_as_on_cpython(case):
    installation = load(*CASES[case])
    drive = every_state_drive(installation, longest_step_s=130)
    drive.moments += [
        Moment(drive.duration_ms + 6000 * i, {}, e) for i, e in enumerate((*EVENTS, None))
    ]
    traces = {runtime: [] for runtime in Runtime}
    for runtime, rows in traces.items():
        replay(installation, drive, runtime, rows.append)
    assert traces[Runtime.MICROPYTHON] == traces[Runtime.CPYTHON]
    assert any("P0606" in row.faults for row in traces[Runtime.MICROPYTHON])


@pytest.mark.parametrize("case", CASES)
def test_no_pass_allocates_in_any_state_or_fault(case):
    installation = load(*CASES[case])
    result = run_measurement(
        [find_micropython()], installation, every_state_drive(installation), "allocation"
    )
    assert result["allocating_passes"] == 0
    raised_at_boot = {"P0601", "P0606"}
    assert set(result["possible_faults"]) - set(result["faults"]) == raised_at_boot


@pytest.mark.parametrize("ecu", ECUS)
def test_nor_with_an_ecu(ecu):
    installation = load(*ECUS[ecu])
    drive = every_state_drive(installation, longest_step_s=10)
    result = run_measurement([find_micropython()], installation, drive, "allocation")
    assert (result["allocating_passes"], "P0217" in result["faults"]) == (0, True)

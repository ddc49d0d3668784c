"""The built bundle on real MicroPython. If there is none it is installed; nothing is skipped."""

import pytest

from host_tests.support import AFTER_RUN, CHIP_BOARDS, MODULE, PRESETS
from radfan_proof.lean_run import run_lean
from radfan_proof.workout import everything_wired, workout
from radfan_tools.config.load import load
from radfan_tools.micropython import find_micropython
from radfan_tools.sim.drive import EVENTS, Moment
from radfan_tools.sim.replay import Runtime, replay

pytestmark = [
    pytest.mark.parametrize("board", [*CHIP_BOARDS[:2], "everything wired"]),
    pytest.mark.parametrize("preset", PRESETS),
]


def installed(preset, board):
    if board == "everything wired":
        return load(preset, everything_wired(preset))
    return load(preset, [board] if preset == MODULE else [board, AFTER_RUN])


def test_the_trace_is_the_same_as_on_cpython(preset, board):
    installation = installed(preset, board)
    drive = workout(installation, longest_step_s=130)
    drive.moments += [
        Moment(drive.duration_ms + 6000 * i, {}, e) for i, e in enumerate((*EVENTS, None))
    ]
    traces = {runtime: [] for runtime in Runtime}
    for runtime, rows in traces.items():
        replay(installation, drive, runtime, rows.append)
    assert traces[Runtime.MICROPYTHON] == traces[Runtime.CPYTHON]
    assert any("P0606" in row.faults for row in traces[Runtime.MICROPYTHON])


def test_no_pass_allocates_in_any_state_or_fault(preset, board):
    installation = installed(preset, board)
    result = run_lean([find_micropython()], installation, workout(installation), "allocation")
    assert result["allocating_passes"] == 0
    raised_at_boot = {"P0601", "P0606"}
    assert set(result["possible_faults"]) - set(result["faults"]) == raised_at_boot

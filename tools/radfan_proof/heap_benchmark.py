"""The least heap in which a set-up has control, its console and its recorder."""

from collections.abc import Iterator

from radfan_proof.every_state import every_state_drive
from radfan_proof.figures import Figure
from radfan_proof.micropython32 import find_micropython32
from radfan_proof.run_measurement import prepared
from radfan_tools.config.heap import heap_needed_kb
from radfan_tools.presets.installation import AnyInstallation

_ENOUGH_FOR_ANY_KB = 160
_STEP_KB = 2
_MOST_TO_SPARE_KB = 20  # Or `check` would refuse set-ups that work.


def heap_figures(installation: AnyInstallation) -> Iterator[Figure]:
    """It works downwards to the first failure, since a heap that fragments can fail by chance."""
    estimate_kb = heap_needed_kb(installation)
    drive = every_state_drive(installation, longest_step_s=0.3)
    with prepared(find_micropython32(), installation, drive, heap_mb=2) as run:
        fits = run("small_heap.run", _ENOUGH_FOR_ANY_KB)["works"]
        least_kb = estimate_kb + _STEP_KB
        while run("small_heap.run", least_kb - _STEP_KB)["works"]:
            least_kb -= _STEP_KB
    yield Figure(f"Control, console and recorder in {_ENOUGH_FOR_ANY_KB} KB", fits, at_least=1)
    yield Figure(
        "The least that does, against check's estimate, KB",
        least_kb,
        estimate_kb,
        estimate_kb - _MOST_TO_SPARE_KB,
    )

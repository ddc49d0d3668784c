"""Whether a board's heap can hold a set-up, with its console and its recorder."""

import math

from radfan_tools.config.recorder_spec import records
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.settings import Problem

# Fitted to the least heap in which each set-up works. `make bench` holds them against that.
_CORE_AND_CONSOLE_KB = 91
_RECORDER_KB = 22
_CAN_KB, _OBD_KB, _ADS1115_KB = 7, 4, 3
_INPUT_KB = 1.2
LONGEST_PACKED_BYTES = 8000
_PER_KB_OF_FILE = 1  # Of the user's file, once it is compressed.


def heap_needed_kb(installation: AnyInstallation) -> int:
    file_kb = 0.75 * len(installation.source.pack()) / 1024  # Less its base 64.
    needed_kb = _CORE_AND_CONSOLE_KB + _INPUT_KB * len(installation.inputs)
    for part_kb, is_used in (
        (_RECORDER_KB, records(installation)),
        (_CAN_KB, installation.can_inputs),
        (_OBD_KB, installation.obd_inputs),
        (_ADS1115_KB, installation.ads_inputs),
    ):
        needed_kb += part_kb if is_used else 0
    return math.ceil(needed_kb + _PER_KB_OF_FILE * file_kb)


def heap_problem(installation: AnyInstallation) -> Problem | None:
    if len(installation.source.pack()) > LONGEST_PACKED_BYTES:
        return Problem("", "the file is too long for the board to keep. Shorten its comments.")
    needed_kb, free_kb = heap_needed_kb(installation), installation.board.free_heap_kb
    if needed_kb <= free_kb:
        return None
    return Problem(
        "board",
        f"this set-up needs about {needed_kb} KB of memory, and this board has {free_kb} KB. "
        "Shorten the file's comments, delete inputs that you do not need, or set "
        f"recorder.enabled = false, which frees {_RECORDER_KB} KB.",
    )

"""The invariant for what a board sends on a car's bus."""

from itertools import pairwise

from radfan_proof.faults.oracle.expected import Check, Checks, Expected
from radfan_proof.faults.spans import at, held, span, union, within

_REQUEST_KEYS = (0x7DF, 0x7E0, 0x38DB33F1, 0x38DA10F1)
_BACK_OFFS_MS = (100, 400, 500, 1000, 2000)  # The least gap, after so many errors in a row.


def the_bus_is_not_disturbed(x: Expected) -> Checks:
    """It sends only paced OBD-II requests, never on a parked car, nor over a scan tool."""
    board, sent, troubles = x.board, x.run.sent, x.run.troubles
    sends, asking = union(at(one.time_ms) for one in sent), board.obd_asks
    asks = [bytes([2, 1, entry["pid"]]) for entry in x.file.on_can.values() if "pid" in entry]
    asks += [bytes([2, 1, 0x67])] if asks else []
    parked = held(~asking.possibly | board.paused | board.minimal, 20) if asks else -1
    yield Check("parked", parked, ~sends)
    stray = (one for one in sent if one.key not in _REQUEST_KEYS or one.data[:3] not in asks)
    yield Check("only requests", sends, ~union(at(one.time_ms) for one in stray))
    tool, unheard, errors, too_soon = troubles["scan tool"], troubles["no frames"], 0, 0
    afresh = ~asking.surely | board.dark | tool | within(unheard, 1000)
    for before, one in pairwise(sent):
        gap = span(before.time_ms, one.time_ms + 10)
        errors = 0 if before.taken or afresh & gap else min(errors + 1, len(_BACK_OFFS_MS) - 1)
        too_soon |= at(one.time_ms) if one.time_ms - before.time_ms < _BACK_OFFS_MS[errors] else 0
    yield Check("paced", sends, ~too_soon)
    yield Check("the bus's own rate", troubles["250 kbit/s car"], -all(one.taken for one in sent))
    tool_is_heard = tool & ~within(board.down | unheard | ~asking.surely, 1000)
    yield Check("a scan tool", held(tool_is_heard, 450), ~sends)
    free = held(~board.obd_may_pause & ~tool & ~board.degraded, 2000) if asks else 0
    coolant = union(at(one.time_ms) for one in sent if one.data[2] in (5, 0x67))
    yield Check("coolant every 2 s", free, within(coolant, 2000))

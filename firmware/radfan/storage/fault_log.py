"""The fault memory's file. It is read afresh each time, so that it holds no memory in between."""

from micropython import const

from radfan.hal import flash
from radfan.storage import record

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from radfan.runtime.controller import Controller

_FILE = const("radfan.log")
_KIND = const("radfan-log 1")


def load() -> dict:
    """A missing or damaged file is an empty one."""
    return record.unpack(_KIND, flash.read(_FILE)) or {
        "faults": {},
        "peak_coolant_dc": None,
        "fan_s": {},
        "relay_cycles": {},
    }


def store(log: dict) -> bool:
    return flash.write(_FILE, record.pack(_KIND, log))


def count_fault(faults: dict, code: str, times: int, readings: dict) -> None:
    """The readings of a code's first time are the ones that are kept."""
    faults.setdefault(code, {"count": 0, "readings": readings})["count"] += times


def count_new_faults(controller: "Controller") -> bool:
    """Add the faults that have just begun to the unsaved ones. True if one is new to the log."""
    history = controller.history
    first = False
    for fault in controller.faults.all:
        if fault.active and not fault.counted:
            if fault.code not in history.faults:
                # If the log cannot be written, no code ever gets into it. That must not hurry.
                first = first or not (history.failing or fault.code in load()["faults"])
            readings = controller.readings.snapshot(history.reading_names)
            count_fault(history.faults, fault.code, 1, readings)
        fault.counted = fault.active
    return first


def up_to_date(controller: "Controller") -> dict:
    """The log, with everything that is not yet saved added to it."""
    log = load()
    history = controller.history
    for code, entry in history.faults.items():
        count_fault(log["faults"], code, entry["count"], entry["readings"])
    if history.peak_dc > (log["peak_coolant_dc"] or 0):
        log["peak_coolant_dc"] = history.peak_dc
    fan_s, cycles = log["fan_s"], log["relay_cycles"]
    for fan in controller.fans:
        fan_s[fan.name] = fan_s.get(fan.name, 0) + fan.unsaved_ms // 1000
        for relay in controller.outputs[fan.name].relays:
            cycles[relay.name] = cycles.get(relay.name, 0) + relay.closings
    return log


def save(controller: "Controller") -> bool:
    """What a failed write held goes out with the next one."""
    if not store(up_to_date(controller)):
        return False
    controller.history.faults = {}
    for fan in controller.fans:
        fan.unsaved_ms %= 1000
        for relay in controller.outputs[fan.name].relays:
            relay.closings = 0
    return True

"""The running slot's compiled configuration, and its copy of the last one that ran well."""

import sys

from radfan.hal import flash
from radfan.storage import record

SLOT = sys.path[0]  # main.py puts it there.
CURRENT = SLOT + "/" + record.CONFIG_FILE
_LAST_GOOD = SLOT + "/radfan.good"


def load() -> tuple[dict | None, bool]:
    """The configuration, if there is one to trust, and whether the current file is damaged."""
    config = record.unpack(record.CONFIG_KIND, flash.read(CURRENT))
    if config:
        return config, False
    return record.unpack(record.CONFIG_KIND, flash.read(_LAST_GOOD)), True


def on_trial() -> bool:
    """Is this a new slot, which the next reset would roll back?"""
    named = flash.read(record.SLOT_FILE)
    return named.startswith(b"radfan_") and named != SLOT.encode()


def approve() -> None:
    """This firmware and this configuration have run well."""
    if on_trial():
        flash.write(record.SLOT_FILE, SLOT.encode())
    current = flash.read(CURRENT)
    if record.is_intact(record.CONFIG_KIND, current) and current != flash.read(_LAST_GOOD):
        flash.write(_LAST_GOOD, current)

"""The compiled configuration, and the copy of the last one that ran well."""

from micropython import const

from radfan import record
from radfan.hal import flash

_LAST_GOOD_FILE = const("radfan.good")


def load() -> tuple[dict | None, bool]:
    """The configuration, if there is one to trust, and whether the current file is damaged."""
    config = record.unpack(record.CONFIG_KIND, flash.read(record.CONFIG_FILE))
    if config:
        return config, False
    return record.unpack(record.CONFIG_KIND, flash.read(_LAST_GOOD_FILE)), True


def keep_as_last_good() -> None:
    current = flash.read(record.CONFIG_FILE)
    if record.is_intact(record.CONFIG_KIND, current) and current != flash.read(_LAST_GOOD_FILE):
        flash.write(_LAST_GOOD_FILE, current)

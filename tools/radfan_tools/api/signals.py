"""Taking inputs from a known ECU, or from a DBC file."""

from dataclasses import dataclass
from pathlib import Path

from radfan_tools.api.common import Config, load_changed, loaded, plain_text, source_of
from radfan_tools.config.can_edit import file_with_ecu, file_with_signals, refuse_unreachable
from radfan_tools.config.dbc import LIMIT_MB, Dbc
from radfan_tools.config.ecus import find_ecu
from radfan_tools.files import decode
from radfan_tools.presets import find_preset
from radfan_tools.schema.source import Source

_NAME = "the DBC file"


@dataclass(frozen=True)
class Imported:
    source: Source
    warnings: list[str]


def _dbc(dbc: str | bytes | Path, name: str) -> Dbc:
    if isinstance(dbc, Path):
        return Dbc(dbc)
    text = decode(dbc, name, LIMIT_MB) if isinstance(dbc, bytes) else plain_text(dbc)
    return Dbc(Path(name), text)


def with_ecu(config: Config, ecu: str) -> Source:
    """With that ECU's signals, and pins for an MCP2515. Only the coolant's wire is replaced."""
    with loaded(config, None) as installation:
        changed = source_of(config)._replace(text=file_with_ecu(installation, find_ecu(ecu)))
    return load_changed(changed, {}, None).source


def dbc_listing(
    dbc: str | bytes | Path, name: str = _NAME, find: str = ""
) -> list[tuple[str, str, str]]:
    """The name, identifier and unit of each signal that has `find` in its name."""
    return list(_dbc(dbc, name).listing(find))


def dbc_signals(dbc: str | bytes, name: str = _NAME) -> dict[str, str]:
    """Each signal's unit, by its name."""
    return {signal: unit for signal, _, unit in dbc_listing(dbc, name)}


def dbc_entries(
    preset: str, dbc: str | bytes | Path, signals: list[str], units: list[str], name: str = _NAME
) -> tuple[dict[str, str], list[str]]:
    """Lines for [can_inputs], and warnings, from each INPUT=MESSAGE.SIGNAL and INPUT=UNIT."""
    warnings: list[str] = []
    return _dbc(dbc, name).entries(find_preset(preset), signals, units, warnings.append), warnings


def with_entries(config: Config, entries: dict[str, str]) -> Source:
    with loaded(config, None) as installation:
        changed = source_of(config)._replace(text=file_with_signals(installation, entries))
    refuse_unreachable(load_changed(changed, {}, None), entries)
    return changed


def with_signal(
    config: Config, dbc: str | bytes, key: str, signal: str, unit: str = "", name: str = _NAME
) -> Imported:
    """With an input, such as "coolant_c", taken from that signal. `unit` outranks the file's."""
    installation, units = load_changed(config, {}, None), [f"{key}={unit}"] if unit.strip() else []
    entries, warnings = dbc_entries(installation.preset.name, dbc, [f"{key}={signal}"], units, name)
    return Imported(with_entries(installation, entries), warnings)

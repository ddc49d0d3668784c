"""Taking inputs from a known ECU, or from a DBC file."""

from dataclasses import dataclass
from pathlib import Path

from radfan_tools.api.common import Config, load_changed, loaded, plain_text, source_of
from radfan_tools.config.can_edit import file_with_ecu, file_with_signals, refuse_unreachable
from radfan_tools.config.dbc import LIMIT_MB, Dbc
from radfan_tools.config.ecus import find_ecu
from radfan_tools.files import decode
from radfan_tools.schema.source import Source

_NAME = "the DBC file"


@dataclass(frozen=True)
class Imported:
    source: Source
    warnings: list[str]


def _dbc(dbc: str | bytes, name: str) -> Dbc:
    return Dbc(
        Path(name), decode(dbc, name, LIMIT_MB) if isinstance(dbc, bytes) else plain_text(dbc)
    )


def with_ecu(config: Config, ecu: str) -> Source:
    """With that ECU's signals, and pins for an MCP2515. Only the coolant's wire is replaced."""
    with loaded(config, None) as installation:
        changed = source_of(config)._replace(text=file_with_ecu(installation, find_ecu(ecu)))
    return load_changed(changed, {}, None).source


def dbc_signals(dbc: str | bytes, name: str = _NAME) -> dict[str, str]:
    """Each signal's unit, by its name."""
    return {signal: unit for signal, _, unit in _dbc(dbc, name).listing("")}


def with_signal(
    config: Config, dbc: str | bytes, key: str, signal: str, unit: str = "", name: str = _NAME
) -> Imported:
    """With an input, such as "coolant_c", taken from that signal. `unit` outranks the file's."""
    warnings: list[str] = []
    with loaded(config, None) as installation:
        units = [f"{key}={unit}"] * bool(unit.strip())
        entries = _dbc(dbc, name).entries(
            installation.preset, [f"{key}={signal}"], units, warnings.append
        )
        changed = source_of(config)._replace(text=file_with_signals(installation, entries))
    refuse_unreachable(load_changed(changed, {}, None), entries)
    return Imported(changed, warnings)

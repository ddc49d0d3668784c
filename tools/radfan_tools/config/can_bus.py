"""An installation's CAN inputs: checked, compiled and explained."""

from collections.abc import Iterator

from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.can import registers
from radfan_tools.schema.can.settings import SPI_KEYS, CanInput, CanSettings
from radfan_tools.schema.can.signals import CanSignal
from radfan_tools.schema.settings import Problem
from radfan_tools.schema.units import show_time
from radfan_tools.schema.wires import Spec

_TRIES_IN_A_TIMEOUT = 3
_TRIES_ON_A_FULL_BUS = 10  # A frame that comes during a pass can be lost.
_LONGEST_ON_A_FULL_BUS_MS = 3000


def problems(installation: AnyInstallation) -> Iterator[Problem]:
    can: CanSettings = installation.settings.can
    entries, mcu = installation.can_inputs, installation.board.mcu
    if not entries:
        return
    for name, entry in entries.items():
        key = f"can_inputs.{name}"
        if getattr(installation.settings.inputs, name):
            yield Problem(key, f"inputs.{name} has a pin for this too. Delete one.")
        try:
            CanSignal(name, entry)
        except ValueError as error:
            yield Problem(key, str(error))
        if entry.period and entry.period * _TRIES_IN_A_TIMEOUT > can.timeout:
            message = "one or two lost frames would make this fail. Lengthen can.timeout."
            yield Problem(f"{key}.period", message, warning=entry.period < can.timeout)
    if (count := len({entry.key for entry in entries.values()})) > registers.MOST_IDENTIFIERS:
        message = (
            f"these are in {count} messages, and the MCP2515 has six filters. Wire some to pins."
        )
        yield Problem("can_inputs", message)
    if can.crystal not in (8_000_000, 16_000_000):
        yield Problem("can.crystal", "this must be 8 MHz or 16 MHz.")
    elif not registers.bit_timing(can.crystal, can.bitrate):
        remedy = "Use 125, 250 or 500 kbit/s; 1000 needs a 16 MHz crystal."
        yield Problem("can.bitrate", f"the MCP2515 cannot make this from {{crystal}}. {remedy}")
    if missing := [key for key in SPI_KEYS if key not in can.wires]:
        yield Problem(f"can.{missing[0]}", "this is missing. Add it, as { pin = 18 }.")
    elif _spi_bus(installation) is None:
        example = "sck 18, mosi 19 and miso 16; or sck 10, mosi 11 and miso 12"
        yield Problem("can", f"no SPI bus of the {mcu.title} has these pins. Try {example}.")


def _spi_bus(installation: AnyInstallation) -> int | None:
    wires = installation.settings.can.wires
    return installation.board.mcu.spi_bus(*(wires[key].pin for key in SPI_KEYS[:3]))


def _patience(entry: CanInput, can: CanSettings) -> int:
    """How many time-outs a signal gets while the bus overflows."""
    wanted_ms = min((entry.period or 1) * _TRIES_ON_A_FULL_BUS, _LONGEST_ON_A_FULL_BUS_MS)
    return max(wanted_ms // can.timeout, 1)


def spec(installation: AnyInstallation) -> Spec | None:
    can: CanSettings = installation.settings.can
    messages: dict[int, list[Spec]] = {}
    for name, entry in installation.can_inputs.items():
        signal = CanSignal(name, entry).spec() | {"patience": _patience(entry, can)}
        messages.setdefault(entry.key, []).append(signal)
    if not messages:
        return None
    timing = registers.bit_timing(can.crystal, can.bitrate) or []
    return {
        "bus": _spi_bus(installation),
        "mode": registers.mode(can.acknowledge),
        "setup": registers.setup_writes(messages, timing, can.acknowledge),
        "timeout_ms": can.timeout,
        "messages": list(map(list, messages.items())),
    } | {key: wire.pin for key, wire in can.wires.items()}


def jobs(installation: AnyInstallation) -> list[Spec]:
    """`spec` as a list of at most one, for programs written against release 0.1."""
    return [bus] if (bus := spec(installation)) else []


def describe(installation: AnyInstallation) -> Iterator[str]:
    can: CanSettings = installation.settings.can
    if entries := installation.can_inputs:
        yield (
            f"Over CAN at {can.bitrate} kbit/s: "
            f"{', '.join(f'{name} (0x{entry.id:X})' for name, entry in entries.items())}."
        )
        yield (
            f"With ignition on, a signal that is silent for {show_time(can.timeout)} raises U0100: "
            "a sensor then counts as failed, and the A/C as on."
        )
        patience = max(_patience(entry, can) for entry in installation.can_inputs.values())
        if patience > 1:
            longest = show_time(patience * can.timeout)
            yield f"On a busy bus some frames are lost, so a slow message gets up to {longest}."
        if can.acknowledge:
            yield "The board acknowledges frames, so a wrong bitrate or crystal will jam the bus."
        else:
            yield "The board only listens. If it is alone with the ECU, set can.acknowledge = true."

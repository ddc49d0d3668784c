"""An installation's CAN inputs: checked, compiled and explained."""

from collections.abc import Iterator

from radfan_tools.config.ecus import ecu_names
from radfan_tools.errors import suggest
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.can import obd, registers
from radfan_tools.schema.can.settings import SPI_KEYS, CanInput, CanSettings
from radfan_tools.schema.can.signals import CanSignal, flag_entry
from radfan_tools.schema.settings import Neighbour, Problem
from radfan_tools.schema.units import show_time
from radfan_tools.schema.wires import Spec
from radfan_tools.words import Key, Message

TRIES_IN_A_TIMEOUT = 3
_NEVER_OPTIONAL = ("coolant_c", "coolant_switch", "command_pct")
_LONGEST_BLIND_MS = 5000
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
            yield Problem(
                key, Message("{} has a pin for this too. Delete one.", Key(f"inputs.{name}"))
            )
        try:
            CanSignal(name, entry)
        except ValueError as error:
            yield Problem(key, error.args[0])
        yield from (problem.under(key) for problem in _entry_problems(name, entry, can))
    yield from _obd_problems(installation)
    if can.ecu and can.ecu.lower() not in ecu_names():
        yield Problem("can.ecu", f"there is no such ECU. {suggest(can.ecu.lower(), ecu_names())}")
    if can.crystal not in (8_000_000, 16_000_000):
        yield Problem("can.crystal", "this must be 8 MHz or 16 MHz.")
    elif not registers.bit_timing(can.crystal, can.bitrate):
        words = (
            "the MCP2515 cannot make this from {}. Use 125, 250 or 500 kbit/s; 1000 needs a "
            "16 MHz crystal."
        )
        yield Problem("can.bitrate", Message(words, Neighbour("crystal")))
    if missing := [key for key in SPI_KEYS if key not in can.wires]:
        yield Problem(f"can.{missing[0]}", "this is missing. Add it, as { pin = 18 }.")
    elif _spi_bus(installation) is None:
        example = "sck 18, mosi 19 and miso 16; or sck 10, mosi 11 and miso 12"
        yield Problem("can", f"no SPI bus of the {mcu.title} has these pins. Try {example}.")


def timeout_ms(entry: CanInput, can: CanSettings) -> int:
    return entry.timeout or can.timeout


def _entry_problems(name: str, entry: CanInput, can: CanSettings) -> Iterator[Problem]:
    limit_ms = timeout_ms(entry, can)
    if entry.period and entry.period * TRIES_IN_A_TIMEOUT > limit_ms:
        enough = show_time(entry.period * TRIES_IN_A_TIMEOUT)
        words = 'one or two lost frames would make this fail. Add timeout = "{}" to it.'
        message = Message(words, enough)
        yield Problem("period", message, warning=entry.period < limit_ms)
    if name in _NEVER_OPTIONAL and entry.optional:
        yield Problem("optional", "the fans could not be trusted without this. Delete the key.")
    elif name in _NEVER_OPTIONAL and limit_ms > _LONGEST_BLIND_MS:
        words = "if this stops, nothing notices for {}. Send it more often."
        yield Problem("timeout", Message(words, show_time(limit_ms)), warning=True)


def _obd_problems(installation: AnyInstallation) -> Iterator[Problem]:
    if not installation.obd_inputs:
        return
    if installation.settings.can.bitrate not in obd.RATES_KBPS:
        yield Problem("can.bitrate", "OBD-II runs at 500 or 250 kbit/s. Use one of those.")
    if len(_pids(installation)) > obd.MOST_PIDS:
        message = f"with over {obd.MOST_PIDS} PIDs, each would come too seldom. Delete some."
        yield Problem("can_inputs", message)


def _pids(installation: AnyInstallation) -> list[int]:
    """The one that matters most comes first."""
    entries = sorted(
        installation.obd_inputs.items(), key=lambda e: (e[0] != "coolant_c", e[1].optional)
    )
    return list(dict.fromkeys(entry.pid or 0 for _, entry in entries))


def _spi_bus(installation: AnyInstallation) -> int | None:
    wires = installation.settings.can.wires
    return installation.board.mcu.spi_bus(*(wires[key].pin for key in SPI_KEYS[:3]))


def _patience(entry: CanInput, can: CanSettings) -> int:
    """How many time-outs a signal gets while the bus overflows."""
    wanted_ms = min((entry.period or 1) * _TRIES_ON_A_FULL_BUS, _LONGEST_ON_A_FULL_BUS_MS)
    return max(wanted_ms // timeout_ms(entry, can), 1)


def _signal_spec(name: str, entry: CanInput, can: CanSettings) -> Spec:
    times: Spec = {"patience": _patience(entry, can), "timeout_ms": timeout_ms(entry, can)}
    signal = CanSignal(name, entry).spec() | times
    return signal | {"flag": signal["flag"] and signal["flag"] | times}


def _obd_spec(installation: AnyInstallation, masks: dict[int, int]) -> Spec:
    can: CanSettings = installation.settings.can
    has_key = "ignition" in installation.wired_inputs
    rates = sorted(obd.RATES_KBPS, key=lambda rate: rate != can.bitrate)
    return {
        "ignition": installation.switch_spec("ignition") if has_key else None,
        "pids": _pids(installation),
        "rates": [
            registers.timing_write(registers.bit_timing(can.crystal, r) or []) for r in rates
        ],
        "listen": registers.listen_to_all(),
        "talk": registers.send_once(obd.REPLIES, masks | obd.REQUESTS),
    }


def spec(installation: AnyInstallation) -> Spec | None:
    can: CanSettings = installation.settings.can
    if not (entries := installation.can_inputs):
        return None
    masks: dict[int, int] = {}
    ordered = [entries[name] for name in sorted(entries, key=lambda name: name != "coolant_c")]
    for entry in (*ordered, *map(flag_entry, ordered)):
        if entry.pid is None:
            masks[entry.key] = masks.get(entry.key, -1) & entry.key_mask
    asks = _obd_spec(installation, masks) if installation.obd_inputs else None
    timing = registers.bit_timing(can.crystal, can.bitrate) or []
    return {
        "type": "inputs.can.bus:CanBus",
        "bus": _spi_bus(installation),
        "setup": asks["listen"] if asks else registers.setup_writes(masks, timing, can.acknowledge),
        "signals": [_signal_spec(name, entry, can) for name, entry in entries.items()],
        "obd": asks,
    } | {key: wire.pin for key, wire in can.wires.items()}


def _describe_signal(name: str, entry: CanInput, can: CanSettings) -> str:
    words = f"{name} comes from {entry.message}."
    if entry.optional:
        return f"{words} If it does not come, it counts as not wired."
    words += f" It has failed after {show_time(timeout_ms(entry, can))} of silence"
    return words + (", or if the ECU says that its sensor is dead" if entry.dead else "") + "."


def _details(entries: dict[str, CanInput], can: CanSettings) -> Iterator[str]:
    yield from (_describe_signal(name, entry, can) for name, entry in entries.items())
    yield (
        "With ignition on, a signal that has failed by silence raises U0100. A sensor then counts "
        "as failed, and the A/C as on."
    )
    if longest_ms := max(
        _patience(entry, can) * timeout_ms(entry, can) * (_patience(entry, can) > 1)
        for entry in entries.values()
    ):
        longest = show_time(longest_ms)
        yield f"On a busy bus some frames are lost, so a slow message gets up to {longest}."


def describe(installation: AnyInstallation, verbose: bool) -> Iterator[str]:
    can: CanSettings = installation.settings.can
    if not (entries := installation.can_inputs):
        return
    if verbose:
        yield from _details(entries, can)
    if "battery_v" in entries:
        yield (
            "If the bus stops, the battery's reading stops too. The fans then run for as long as "
            "the key is on, however flat the battery is."
            + ("" if installation.board.can else " Wire battery_v to a pin to prevent that.")
        )
    if installation.obd_inputs:
        if "ignition" not in installation.inputs:
            yield (
                "The board must lose its power with the key. Asking a parked car can set off its "
                "alarm, and the socket's own pin 16 is always live."
            )
        yield (
            "The board asks the car five times a second, and never once it is parked. It finds "
            f"the bus's speed by listening. If the bus is silent, it uses {can.bitrate} kbit/s."
        )
        yield (
            "It stops asking while a scan tool is at work. If that tool does not show the coolant, "
            "the fans run until it is unplugged."
        )
    elif can.acknowledge:
        yield (
            f"The board acknowledges frames at {can.bitrate} kbit/s, so a wrong bitrate or crystal "
            "will jam the bus."
        )
    else:
        yield (
            f"The board only listens, at {can.bitrate} kbit/s. If it is alone with the ECU, set "
            "can.acknowledge = true."
        )

"""`make emulate UF2=...`: the combined image on an emulated RP2040, judged from its pins."""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from radfan.storage import record
from radfan_proof.circuit_rules import five_relay_breach
from radfan_proof.emulated_pico import EmulatedPico
from radfan_proof.figures import Figure, report
from radfan_tools.config.load import load
from radfan_tools.config.pack import SLOTS
from radfan_tools.host.bundle import bundle_files, firmware_files, firmware_units
from radfan_tools.host.link.tracebacks import in_source
from radfan_tools.protocol.history import open_archive
from radfan_tools.schema.input_record import Value

_OFF, _HIGH = (0, 0, 0), (1, 1, 1)
_FANS_ON_MS, _IN_A_WRITE_MS = 700, 400
_LEAST_HEAP_KB = 160  # A classic ESP32 has about this much.
# As many as a Pico has pins for. No MCP2515 answers, so the fans start for the wired sensor.
_EVERYTHING = (
    *("can.sck.pin=18", "can.mosi.pin=19", "can.miso.pin=16", "can.cs.pin=17"),
    *("after_run.enabled=true", "ac.run_on=5s", "cranking.wait_for_engine=true"),
    *(
        f"can_inputs.{name}={{id=0x200, start={bit}}}"
        for bit, name in enumerate(
            ("engine_running", "after_run_trigger", "fans_on", "ac_trinary", "bonnet_open")
        )
    ),
    'can_inputs.oil_c={id=0x300, start=0, length=8, offset=-40, unit="C"}',
    'can_inputs.speed_kmh={id=0x400, start=0, length=8, unit="km/h"}',
    *("inputs.fan_rpm.pin=20", "inputs.fan2_rpm.pin=21", "outputs.warning_lamp.pin=22"),
    *("outputs.power_hold.pin=0", "outputs.idle_up.pin=1", "outputs.compressor_permit.pin=15"),
)


def _pico(base: Path, preset: str, *settings: str, **inputs: Value) -> EmulatedPico:
    installation = load(preset, settings)
    return EmulatedPico(base, installation, bundle_files(installation), **inputs)


def _boots(base: Path) -> Iterator[Figure]:
    for preset in ("honda-l4", "jlr-pwm"):  # With the two below, the most that a preset loads.
        pico = _pico(base, preset, coolant_c=120)
        yield Figure(f"{preset}, ms", pico.time_to_ms((1,)), _FANS_ON_MS)


def _largest(base: Path) -> Iterator[Figure]:
    installation = load("jlr-pwm", _EVERYTHING)
    files = bundle_files(installation)
    take = f"import gc; gc.collect(); taken = bytearray(gc.mem_free() - {1024 * _LEAST_HEAP_KB})\n"
    files["main.py"] = take.encode() + files["main.py"]
    pico = EmulatedPico(base, installation, files, coolant_c=120)
    yield Figure(f"In {_LEAST_HEAP_KB} KB: power-on to fans on, ms", pico.time_to_ms((1,)), 1500)
    yield Figure("...in full control", "mode" not in pico.ask("status"), at_least=1)
    yield Figure("...and recording", bool(pico.ask("history")["layout"]), at_least=1)


def _traceback(base: Path) -> Iterator[Figure]:
    """From inside a pass, where the heap is locked. The fault is a band that lacks its end."""
    installation = load("single-relay")
    files = bundle_files(installation)
    path = f"{SLOTS[0]}/{record.CONFIG_FILE}"
    config = record.unpack(record.CONFIG_KIND, files[path]) or {}
    config["fans"][0]["strategy"]["coolant_dc"][0].pop()
    files[path] = record.pack(record.CONFIG_KIND, config)
    pico = EmulatedPico(base, installation, files, coolant_c=60)
    pico.wait(3000)
    pico.set(coolant_c=105)
    pico.wait(600)
    pico.set(coolant_c=60)
    pico.wait(1000)
    text = in_source(pico.ask("traceback")["text"], firmware_units())
    found = "strategies/base.py" in text and "IndexError" in text
    yield Figure("It names the error and its source file", found, at_least=1)


def _recorder(base: Path) -> Iterator[Figure]:
    pico = _pico(base, "single-relay", coolant_c=105)
    worst_ms = 0.0
    for _ in range(4):
        pico.time_to_ms((1,), cranking=0)
        pico.ask("hello")
        pico.write(b"history\r")  # It saves first.
        worst_ms = max(worst_ms, pico.time_from_write_ms((0,), erases=False, cranking=1))
        pico.time_to_ms((1,), cranking=0)
        pico.wait(500)
    yield Figure("Cranking to fans off in a save, ms", worst_ms, _IN_A_WRITE_MS)
    (drive,) = open_archive(pico.connected().console).drives()
    yield Figure("Fan starts in its summary, of 5", drive.fan_starts, 5, 4)


def _updates(base: Path) -> Iterator[Figure]:
    installation = load("landrover-v8")
    pico = _pico(base, "landrover-v8", coolant_c=105)
    pico.time_to_ms((1,))
    another_release = {name: code + b"\0" for name, code in firmware_files().items()}
    board = pico.connected()
    for title in ("new firmware", "the same"):
        before = len(pico.pin_log)
        board.flash(installation, another_release, False, lambda *_: None)
        pico.time_to_ms((1,))
        (stopped_ms, _), *_, (started_ms, _) = pico.pin_log[before:]
        yield Figure(f"Fans uncontrolled, with {title}, ms", started_ms - stopped_ms, 5000)
        board.confirm(installation)
    pico.write(b"reset\r")
    pico.time_to_ms((0,))
    yield Figure(
        "Reset to fans on, once flash has filled it, ms", pico.time_to_ms((1,)), _FANS_ON_MS
    )


def _cranking(base: Path) -> Iterator[Figure]:
    """A console that is loading is the longest that anything but a flash write holds a pass up."""
    worst_ms = 0.0
    for after_ms in range(10, 220, 35):
        pico = _pico(base, "single-relay", coolant_c=105)
        pico.time_to_ms((1,))
        pico.write(b"\rstatus\r")
        pico.wait(after_ms)
        worst_ms = max(worst_ms, pico.time_to_ms((0,), cranking=1))
    yield Figure("Cranking to fans off while the console loads, ms", worst_ms, 100)


def _pass_time(pico: EmulatedPico) -> Iterator[Figure]:
    timing = pico.ask("timing")
    yield Figure("Mean pass, µs", timing["mean_us"])
    yield Figure("Worst pass, µs", timing["worst_us"], 20_000)


def _five_relays(base: Path) -> Iterator[Figure]:
    pico = _pico(base, "gm-five-relay", coolant_c=97)
    yield Figure("Power-on to low speed, ms", pico.time_to_ms((1, 0, 0)), _FANS_ON_MS)
    pico.ask("timing")
    error_dc = abs(pico.ask("status")["readings"]["coolant_dc"] - 970)
    yield Figure("Error of the coolant reading, °C", error_dc / 10, 0.5)
    yield Figure(
        "A cut sensor wire to high speed, ms", pico.time_to_ms(_HIGH, coolant_c="open"), 4500
    )
    # The saves that were waiting for the last relay come now.
    stopped_ms = pico.time_from_write_ms(_OFF, erases=True, cranking=1)
    yield Figure("Cranking to fans off in a write that erases, ms", stopped_ms, _IN_A_WRITE_MS)
    pico.time_to_ms(_HIGH, cranking=0)
    pico.wait(2000)  # The recorder's first save has been waiting for that relay too.
    yield Figure("Cranking to fans off, ms", pico.time_to_ms(_OFF, cranking=1), 50)
    yield Figure("...and back to high speed, ms", pico.time_to_ms(_HIGH, cranking=0), 4500, 4000)
    yield from _pass_time(pico)
    pico.write(b"\x03")
    yield Figure("Ctrl-C to fans off, ms", pico.time_to_ms(_OFF), 200)
    yield Figure("...and to high speed again, ms", pico.time_to_ms(_HIGH), 7000)
    yield Figure("Faults that outlived it in flash", "P0118" in pico.ask("faults"), at_least=1)
    breach = five_relay_breach(pico.pin_log, pico.now_ms)
    yield Figure("Breaches of the relay rules", breach is not None, 0)


def _after_run(base: Path) -> Iterator[Figure]:
    pico = _pico(base, "landrover-v8", coolant_c=112, fuel_c=75)
    yield Figure("Power-on to fans on, ms", pico.time_to_ms((1,)), _FANS_ON_MS)
    pico.ask("timing")
    pico.set(ignition=0, battery_v=12.6)
    pico.wait(1000)
    yield Figure("Relay changes up to a second after key-off", len(pico.pin_log) - 1, 1)
    yield from _pass_time(pico)
    ends_ms = pico.ask("status")["after_run_ms"] + pico.now_ms
    pico.write(b"reset\r")
    pico.time_to_ms((0,))
    yield Figure("A reset to after-run resumed, ms", pico.time_to_ms((1,), coolant_c=60), 2000)
    pico.ask("hello")
    moved_ms = abs(pico.ask("status")["after_run_ms"] + pico.now_ms - ends_ms)
    yield Figure("How far that moved its end, ms", moved_ms, 5000)


if __name__ == "__main__":
    image = Path(sys.argv[1])
    if not image.is_file():
        sys.exit(f"There is no file {image}.")
    sections = {
        "Power-on to fans on": _boots,
        "Every extra and CAN": _largest,
        "The recorder": _recorder,
        "A traceback": _traceback,
        "Updates": _updates,
        "Cranking": _cranking,
        "gm-five-relay": _five_relays,
        "landrover-v8": _after_run,
    }
    wanted = sys.argv[2:] or sections
    report(*((title, partial(sections[title], image)) for title in wanted))

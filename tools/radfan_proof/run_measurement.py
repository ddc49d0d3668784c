"""Runs one of the measurements in `measure/` on a built bundle."""

import json
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from radfan_proof.measure.machine import ADS_PLACE, CAN_PLACE
from radfan_tools.config.recorder_spec import records
from radfan_tools.host.bundle import firmware_units, write_bundle
from radfan_tools.host.link.tracebacks import in_source
from radfan_tools.logs.drive import Drive
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.can.registers import identifier_bytes
from radfan_tools.schema.wires import ADS_PINS, CommandInput, FeedbackInput, PulseInput, Spec
from radfan_tools.sim.electrics import stimuli

_PASS_MS = 20
_WAVE_HZ = 140


def _script(installation: AnyInstallation, drive: Drive) -> Spec:
    mcu = installation.board.mcu
    raw_per_uv = mcu.raw_per_mv(installation.settings.sensors.supply) / 1000
    idle_levels = {
        wire.pin: int(getattr(wire, "active", "") == "low")
        for wire in installation.wired_inputs.values()
    }
    steps = []
    frames: dict[int, bytearray] = {}
    stimulus: Any
    for stimulus in stimuli(installation, drive):
        if stimulus[1] == "end":
            break
        time_ms, kind, pin, *_, value = stimulus
        if kind in ("can_signal", "obd_reading"):
            key, stream, value = 0x7E8, pin, stimulus[3]
            if kind == "can_signal":
                key, value, stream = pin, stimulus[5], stimulus[6]
            frame = frames.setdefault(stream, bytearray(14))
            frame[1:6] = [*identifier_bytes(key), 8 if value else 0]  # Empty, it says nothing.
            frame[6] = 7 if kind == "obd_reading" else frame[6]
            for place, level in value or ():
                frame[6 + place // 8] = (
                    frame[6 + place // 8] & ~(1 << place % 8) | level << place % 8
                )
            start = CAN_PLACE + 14 * list(frames).index(stream)
            steps += [[time_ms // _PASS_MS, start + i, byte] for i, byte in enumerate(frame)]
            continue
        if kind == "level" and value is None:
            value = idle_levels[pin]
        elif pin in ADS_PINS:
            pin, value = ADS_PLACE + ADS_PINS.index(pin), value // 125
        elif kind == "microvolts" and mcu.port == "rp2":
            value = min(round(value * raw_per_uv), 65535)
        elif kind == "hold_low":
            value = 0 if value else 500
        elif kind == "pulses":
            value = 500 if value else 0
        elif kind == "command":
            value //= 1000
        steps.append([time_ms // _PASS_MS, pin, value])
    inputs = installation.inputs.values()
    return {
        "port": mcu.port,
        "passes": (drive.duration_ms // 100 + 1) * 100 // _PASS_MS,  # Whole rounds of slow jobs.
        "steps": steps,
        "waves": [
            wire.pin
            for wire in inputs
            if isinstance(wire, CommandInput | FeedbackInput | PulseInput)
        ],
        "outputs": [wire.pin for wire in installation.outputs.values()],
        "records": records(installation),
        "period_us": 1_000_000 // _WAVE_HZ,
    }


@contextmanager
def prepared(
    micropython: Sequence[str], installation: AnyInstallation, drive: Drive, heap_mb: int = 16
) -> Iterator[Callable[..., Spec]]:
    """Gives a function of `MODULE.FUNCTION` and its arguments. Each call has a new board."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copytree(Path(__file__).with_name("measure"), folder / "host/measure")
        (folder / "script").write_text(json.dumps(_script(installation, drive)))
        write_bundle(installation, folder / "bundle")

        def run(function: str, *arguments: int) -> Spec:
            shutil.rmtree(folder / "board", ignore_errors=True)
            shutil.copytree(folder / "bundle", folder / "board")
            program = (
                "import sys; sys.path[:] = ['radfan_a', '../host']; "
                f"from measure import {function.partition('.')[0]}; "
                f"{function}(*{('../script', *arguments)})"
            )
            done = subprocess.run(
                [*micropython, "-X", f"heapsize={heap_mb}M", "-c", program],
                cwd=folder / "board",
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                check=False,
            )
            if done.returncode:
                said = in_source(done.stdout + done.stderr, firmware_units())
                raise RuntimeError(f"{installation.preset.name}: {said}")
            result: Spec = json.loads(done.stdout)
            return result

        yield run


def run_measurement(
    micropython: Sequence[str],
    installation: AnyInstallation,
    drive: Drive,
    function: str,
    *arguments: int,
    module: str = "measurements",
) -> Spec:
    with prepared(micropython, installation, drive) as run:
        return run(f"{module}.{function}", *arguments)

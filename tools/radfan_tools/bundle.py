"""The files that go on a board."""

import hashlib
import json
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import mpy_cross

from radfan.storage import record
from radfan_tools.config.compile import compile_config
from radfan_tools.errors import UserError
from radfan_tools.files import FIRMWARE_DIR, MAIN_PY
from radfan_tools.presets.installation import AnyInstallation

SLOTS = ("radfan_a", "radfan_b")


@cache
def _firmware_digest() -> bytes:
    sources = (path.read_bytes() for path in sorted(FIRMWARE_DIR.rglob("*.py")))
    return hashlib.sha256(b"".join(sources)).digest()


def identity(installation: AnyInstallation) -> str:
    """It changes with the firmware and with any setting, but not with a comment."""
    config = json.dumps(compile_config(installation)).encode()
    return hashlib.sha256(_firmware_digest() + config).hexdigest()[:12]


def packed_config(installation: AnyInstallation) -> bytes:
    """It holds the user's file too, so that the two can only ever change together."""
    console = {
        "identity": identity(installation),
        "source": installation.source.pack(),
        "limits": installation.preset.overheat_limits(installation.settings),
        "adc_pins": len(installation.channels),
    }
    return record.pack(record.CONFIG_KIND, compile_config(installation) | {"console": console})


def config_files(installation: AnyInstallation) -> dict[str, bytes]:
    """All that the firmware needs in flash when it runs from source."""
    return {f"{SLOTS[0]}/{record.CONFIG_FILE}": packed_config(installation)}


@cache
def firmware_files() -> dict[str, bytes]:
    """Bytecode only, which any MicroPython from 1.23 on runs, on any chip."""
    files = {}
    with tempfile.TemporaryDirectory() as folder:
        compiled = Path(folder, "module.mpy")
        for source in sorted(FIRMWARE_DIR.rglob("*.py")):
            name = source.relative_to(FIRMWARE_DIR.parent)
            # Line numbers and file names would take several KB of the board's heap.
            arguments = ["-O3", "-s", "radfan", "-o", str(compiled), str(source)]
            process = mpy_cross.run(*arguments, stderr=subprocess.PIPE, text=True)
            complaint = process.communicate()[1]
            if process.returncode:
                raise UserError(f"mpy-cross cannot compile {name}:\n{complaint}")
            files[name.with_suffix(".mpy").as_posix()] = compiled.read_bytes()
    return files


def slot_files(installation: AnyInstallation) -> dict[str, bytes]:
    """The configuration comes last: a slot that has one is complete."""
    return firmware_files() | {record.CONFIG_FILE: packed_config(installation)}


def bundle_files(installation: AnyInstallation) -> dict[str, bytes]:
    slot = {f"{SLOTS[0]}/{name}": content for name, content in slot_files(installation).items()}
    return slot | {record.SLOT_FILE: SLOTS[0].encode(), "main.py": MAIN_PY.read_bytes()}


def write_bundle(installation: AnyInstallation, folder: Path) -> dict[str, bytes]:
    """The folder must be new, empty, or an earlier build."""
    files = bundle_files(installation)
    if (folder / record.SLOT_FILE).is_file():
        # A stale module would go on to the board with the rest.
        shutil.rmtree(folder / SLOTS[0], ignore_errors=True)
    elif taken := [name for name in ("main.py", SLOTS[0]) if (folder / name).exists()]:
        raise UserError(f"{folder / taken[0]} is not from a build. Choose another folder.")
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return files

"""The firmware, compiled by mpy-cross, and the files that go on a board with it."""

import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import mpy_cross

from radfan.storage import record
from radfan_tools.config.pack import SLOTS, board_content, slot_content
from radfan_tools.errors import UserError
from radfan_tools.files import FIRMWARE_DIR
from radfan_tools.presets.installation import AnyInstallation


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
            process = mpy_cross.run(*arguments, stderr=subprocess.PIPE, encoding="utf-8")
            complaint = process.communicate()[1]
            if process.returncode:
                raise UserError(f"mpy-cross cannot compile {name}:\n{complaint}")
            files[name.with_suffix(".mpy").as_posix()] = compiled.read_bytes()
    return files


def slot_files(installation: AnyInstallation) -> dict[str, bytes]:
    return slot_content(installation, firmware_files())


def bundle_files(installation: AnyInstallation) -> dict[str, bytes]:
    return board_content(installation, firmware_files())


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

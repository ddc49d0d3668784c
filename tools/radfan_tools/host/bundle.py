"""The firmware, linked and compiled, and the files that go on a board with it."""

import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import mpy_cross

from radfan.storage import record
from radfan_tools.config.pack import SLOTS, board_content
from radfan_tools.errors import UserError
from radfan_tools.files import FIRMWARE_DIR
from radfan_tools.host.link.linker import Unit, link
from radfan_tools.host.link.tracebacks import in_source
from radfan_tools.presets.installation import AnyInstallation


@cache
def firmware_units() -> list[Unit]:
    paths = FIRMWARE_DIR.rglob("*.py")
    return link(
        {p.relative_to(FIRMWARE_DIR.parent).as_posix(): p.read_text("utf-8") for p in paths}
    )


def compile_unit(unit: Unit) -> bytes:
    """Bytecode only, which any MicroPython from 1.23 on runs, on any chip."""
    with tempfile.TemporaryDirectory() as folder:
        source, compiled = Path(folder, "unit.py"), Path(folder, "unit.mpy")
        source.write_bytes(unit.text.encode())
        arguments = ["-O2", "-s", unit.label, "-o", str(compiled), str(source)]  # -O3 drops lines.
        process = mpy_cross.run(*arguments, stderr=subprocess.PIPE, encoding="utf-8")
        complaint = process.communicate()[1].replace(str(source), unit.label)
        if process.returncode:
            raise UserError(
                f"mpy-cross cannot compile the firmware:\n{in_source(complaint, [unit])}"
            )
        return compiled.read_bytes()


@cache
def firmware_files() -> dict[str, bytes]:
    """By their names in a slot."""
    return {f"{unit.name}.mpy": compile_unit(unit) for unit in firmware_units()}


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

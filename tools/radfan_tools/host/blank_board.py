"""Puts MicroPython on a board that has none: by a Pico's drive, or through esptool."""

import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from importlib.util import find_spec
from pathlib import Path

import psutil

from radfan_tools.errors import UserError
from radfan_tools.host.images import Image
from radfan_tools.host.port import SerialPort, find_port
from radfan_tools.schema.chips import CHIPS, ChipRecord

_INFO_FILE = "INFO_UF2.TXT"
_STARTS_WITHIN_S = 30


def chip_of(drive: Path) -> ChipRecord | None:
    """None unless this is a Pico in BOOTSEL mode."""
    try:
        found = re.search(rb"Board-ID: *(\S+)", (drive / _INFO_FILE).read_bytes())
    except OSError:
        return None
    name = found[1].decode(errors="replace") if found else ""
    return next((c for c in CHIPS.values() if c.drive_id and name.startswith(c.drive_id)), None)


def find_drive() -> Path | None:
    mounted = {Path(partition.mountpoint) for partition in psutil.disk_partitions()}
    drives = sorted(filter(chip_of, mounted))
    if len(drives) > 1:
        names = ", ".join(map(str, drives))
        raise UserError(f"Several Picos are in BOOTSEL mode ({names}). Choose with --drive.")
    return drives[0] if drives else None


def check_drive(drive: Path, wanted: ChipRecord) -> None:
    if not (found := chip_of(drive)):
        raise UserError(
            f"{drive} is not a Pico's drive. Hold BOOTSEL while you plug the board in, and name "
            "the drive that appears."
        )
    if found.family != wanted.family:
        raise UserError(
            f"The board on {drive} has an {found.title}, but the configuration is for an "
            f"{wanted.title}. Plug in the right board, or correct the file's board line."
        )


def copy_to_drive(drive: Path, image: Image) -> None:
    try:
        with (drive / "micropython.uf2").open("wb") as file:
            file.write(image.content)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        # The Pico restarts as its last block arrives, and takes its drive away.
        if chip_of(drive):
            raise UserError(
                f"Could not write to {drive}: {error.strerror}. Plug the board in again, with "
                "BOOTSEL held, and try again."
            ) from None


def require_esptool() -> None:
    if not find_spec("esptool"):
        raise UserError(
            "Installing MicroPython on an ESP32 needs esptool. Run `pip install esptool`, "
            "and then this command again."
        )


def write_with_esptool(device: str, chip: ChipRecord, image: Image) -> None:
    """It erases the whole flash, but only once it has found that the chip is this one."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "micropython.bin")
        path.write_bytes(image.content)
        options = ["--chip", chip.name, "--port", device, "--baud", "460800"]
        write = ["write-flash", "--erase-all", hex(chip.image_address), str(path)]
        done = subprocess.run(
            [sys.executable, "-m", "esptool", *options, *write],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
    if done.returncode:
        said = "\n".join(done.stdout.strip().splitlines()[-4:])
        raise UserError(
            f"esptool could not install MicroPython:\n{said}\nCheck that the board has an "
            f"{chip.title}. Then hold its BOOT button, press RESET, let go of both, and try again."
        )


def _gives_a_prompt(port: SerialPort) -> bool:
    """After esptool, the old port lives on until MicroPython starts its own."""
    heard = b""
    for _ in range(10):  # Opening the port restarts some boards.
        port.write(b"\r\x02")  # Ctrl-B brings the prompt from either REPL.
        time.sleep(0.2)
        if b">>>" in (heard := heard + port.read(4096)):
            return True
    return False


def await_port(device: str | None, chip: ChipRecord, taken: set[str]) -> str:
    """The board's port, once MicroPython has started. `taken` are other devices' ports."""
    deadline = time.monotonic() + _STARTS_WITHIN_S
    while time.monotonic() < deadline:
        # An ESP32-S3 comes back with another USB id, and so perhaps under another name.
        for named in (device, None):
            with suppress(UserError, OSError):
                found = named or find_port(taken)
                with closing(SerialPort(found)) as port:
                    if chip.takes_uf2 or _gives_a_prompt(port):
                        return found
        time.sleep(0.3)
    remedy = "Unplug it and plug it in again" if chip.takes_uf2 else "Press its RESET button"
    raise UserError(
        f"MicroPython was written, but the board has not come back. {remedy}, then run this "
        "command again. Its port may have a new name."
    )

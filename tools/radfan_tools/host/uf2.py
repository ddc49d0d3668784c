"""Joins a MicroPython image for a Pico with a filesystem that holds the firmware."""

import struct
from pathlib import Path

from littlefs import LittleFS

from radfan_tools.errors import UserError

_HEADER = struct.Struct("<8I")
_MAGIC = (0x0A324655, 0x9E5D5157)
_MAGIC_END = 0x0AB16F30
_HAS_FAMILY = 0x2000
_RP2040_FAMILY = 0xE48BFF56
_BLOCK_BYTES = 512
_PAGE_BYTES = 256
SECTOR_BYTES = 4096
_FLASH_START = 0x10000000
_FLASH_END = 0x10200000
_LIMIT_BYTES = 16 << 20

PICO_SECTORS = 352
# With any other count, MicroPython formats the filesystem without a word.
_SECTORS = {b"Raspberry Pi Pico with RP2040": PICO_SECTORS, b"Raspberry Pi Pico W with RP2040": 212}


def filesystem(sectors: int, mount: bool = True) -> LittleFS:
    """As MicroPython sets it up on an RP2040."""
    return LittleFS(
        mount=mount,
        block_size=SECTOR_BYTES,
        block_count=sectors,
        read_size=32,
        prog_size=256,
        cache_size=1024,
        lookahead_size=32,
        block_cycles=100,
        disk_version=0x00020001,
    )


def filesystem_image(files: dict[str, bytes], sectors: int) -> bytes:
    fs = filesystem(sectors)
    for name, content in files.items():
        if "/" in name:
            fs.makedirs(name.rpartition("/")[0], exist_ok=True)
        with fs.open(name, "wb") as file:
            file.write(content)
    return bytes(fs.context.buffer)


def _read_flash(path: Path) -> bytearray:
    wrong = UserError(
        f"{path} is not a MicroPython image for a Pico or Pico W. Download the .uf2 file from "
        "https://micropython.org/download/RPI_PICO/."
    )
    size = path.stat().st_size
    if not 0 < size <= _LIMIT_BYTES or size % _BLOCK_BYTES:
        raise wrong
    content, flash = path.read_bytes(), bytearray()
    for start in range(0, size, _BLOCK_BYTES):
        *magic, _, address, length, _, total, family = _HEADER.unpack_from(content, start)
        known = tuple(magic) == _MAGIC and family == _RP2040_FAMILY and length == _PAGE_BYTES
        if not (known and total * _BLOCK_BYTES == size and _FLASH_START <= address < _FLASH_END):
            raise wrong
        offset = address - _FLASH_START
        flash += b"\xff" * (offset + length - len(flash))
        flash[offset : offset + length] = content[
            start + _HEADER.size : start + _HEADER.size + length
        ]
    if not any(name in flash for name in _SECTORS):
        raise wrong
    return flash


def to_uf2(regions: dict[int, bytes]) -> bytes:
    """Regions are padded to whole sectors, which the boot ROM needs (erratum RP2040-E14)."""
    pages = [
        (address + start, padded[start : start + _PAGE_BYTES])
        for address, content in regions.items()
        for padded in [content + b"\xff" * (-len(content) % SECTOR_BYTES)]
        for start in range(0, len(padded), _PAGE_BYTES)
    ]
    return b"".join(
        _HEADER.pack(*_MAGIC, _HAS_FAMILY, address, _PAGE_BYTES, number, len(pages), _RP2040_FAMILY)
        + page.ljust(_BLOCK_BYTES - _HEADER.size - 4, b"\0")
        + _MAGIC_END.to_bytes(4, "little")
        for number, (address, page) in enumerate(pages)
    )


def combine(base: Path, files: dict[str, bytes]) -> bytes:
    flash = _read_flash(base)
    sectors = next(count for name, count in _SECTORS.items() if name in flash)
    start = _FLASH_END - sectors * SECTOR_BYTES
    if len(flash) > start - _FLASH_START:
        raise UserError(f"{base} already holds files. Use the plain MicroPython download.")
    # Every sector is written, or an older filesystem's could be taken for part of this one.
    return to_uf2({_FLASH_START: bytes(flash), start: filesystem_image(files, sectors)})

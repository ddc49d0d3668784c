"""Reads a MicroPython image for a Pico, and joins it with a filesystem that holds the firmware."""

import struct
from pathlib import Path
from typing import NamedTuple

from littlefs import LittleFS

from radfan_tools.errors import UserError
from radfan_tools.files import check_size
from radfan_tools.schema.board import Board
from radfan_tools.schema.chips import CHIPS

_HEADER = struct.Struct("<8I")
_MAGIC = (0x0A324655, 0x9E5D5157)
_MAGIC_END = 0x0AB16F30
_HAS_FAMILY = 0x2000
_RP2040_FAMILY = CHIPS["rp2040"].image_id
_ABSOLUTE_FAMILY = 0xE48BFF57  # An RP2350 image starts with one such block, for erratum E10.
_BLOCK_BYTES = 512
_PAGE_BYTES = 256
SECTOR_BYTES = 4096
_FLASH_START = 0x10000000
_LIMIT_BYTES = 16 << 20

PICO_SECTORS = 352


class _Build(NamedTuple):
    title: str
    chip: str
    sectors: int  # Of its filesystem. With any other count, MicroPython formats it without a word.
    flash_mb: int

    @property
    def files_at(self) -> int:
        return (self.flash_mb << 20) - self.sectors * SECTOR_BYTES


# By the name that each carries inside it.
_BUILDS = {
    b"Raspberry Pi Pico with RP2040": _Build("Pico", "rp2040", PICO_SECTORS, 2),
    b"Raspberry Pi Pico W with RP2040": _Build("Pico W", "rp2040", 212, 2),
    b"Raspberry Pi Pico2 with RP2350": _Build("Pico 2", "rp2350", 768, 4),
    b"Raspberry Pi Pico 2 W with RP2350": _Build("Pico 2 W", "rp2350", 640, 4),
}


class Image(NamedTuple):
    flash: bytes
    family: int
    preamble: bytes  # Whole blocks, which go first.
    build: _Build | None  # None if it is not for one of Raspberry Pi's own boards.


def filesystem(sectors: int, mount: bool = True) -> LittleFS:
    """As MicroPython sets it up on a Pico."""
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


def parse(content: bytes, name: str, board: Board | None = None) -> Image:
    """Raises UserError unless it is a whole MicroPython image, and for the chip of `board`."""
    page = f"https://micropython.org/download/{board.micropython_build if board else 'RPI_PICO'}/"
    remedy = f"Download the .uf2 file from {page}."
    wrong = UserError(f"{name} is not a MicroPython image for a Pico, or is cut short. {remedy}")
    if not content or len(content) % _BLOCK_BYTES:
        raise wrong
    preamble = content[: _BLOCK_BYTES * (_HEADER.unpack_from(content)[-1] == _ABSOLUTE_FAMILY)]
    flash, families = bytearray(), set()
    for start in range(len(preamble), len(content), _BLOCK_BYTES):
        *magic, _, address, length, _, total, family = _HEADER.unpack_from(content, start)
        offset = address - _FLASH_START
        whole = total * _BLOCK_BYTES == len(content) - len(preamble)
        if not (tuple(magic) == _MAGIC and length == _PAGE_BYTES and whole):
            raise wrong
        if not 0 <= offset < _LIMIT_BYTES:
            raise wrong
        families.add(family)
        flash += b"\xff" * (offset + length - len(flash))
        data_at = start + _HEADER.size
        flash[offset : offset + length] = content[data_at : data_at + length]
    chip = next((chip for chip in CHIPS.values() if {chip.image_id} == families), None)
    if board and len(families) == 1 and (not chip or chip.name != board.mcu.family):
        found = f"an {chip.title}" if chip else "another processor"
        raise UserError(f"{name} is for {found}, and this board has an {board.mcu.title}. {remedy}")
    build = next((build for mark, build in _BUILDS.items() if mark in flash), None)
    if not (chip and (build or b"MicroPython" in flash)):
        raise wrong
    if build and board and board.refuses_pico_images:
        why = f"needs {build.flash_mb} MB of flash, and this board has {board.flash_mb} MB"
        why = why if board.flash_mb else f"is for a {build.title}, which has fewer pins"
        named = not board.micropython_build.startswith("RPI_")
        raise UserError(
            f"{name} {why}. {remedy if named else 'Use the image that its maker names.'}"
        )
    if build and len(flash) > build.files_at:
        raise UserError(f"{name} already holds files, which would replace the board's. {remedy}")
    return Image(bytes(flash), chip.image_id, preamble, build)


def read_image(path: Path) -> bytes:
    if not path.is_file():
        raise UserError(f"There is no file {path}. Name the image that you downloaded.")
    check_size(str(path), path.stat().st_size, _LIMIT_BYTES >> 20)
    return path.read_bytes()


def to_uf2(regions: dict[int, bytes], family: int = _RP2040_FAMILY) -> bytes:
    """Regions are padded to whole sectors, which the boot ROM needs (erratum RP2040-E14)."""
    pages = [
        (address + start, padded[start : start + _PAGE_BYTES])
        for address, content in regions.items()
        for padded in [content + b"\xff" * (-len(content) % SECTOR_BYTES)]
        for start in range(0, len(padded), _PAGE_BYTES)
    ]
    return b"".join(
        _HEADER.pack(*_MAGIC, _HAS_FAMILY, address, _PAGE_BYTES, number, len(pages), family)
        + page.ljust(_BLOCK_BYTES - _HEADER.size - 4, b"\0")
        + _MAGIC_END.to_bytes(4, "little")
        for number, (address, page) in enumerate(pages)
    )


def combine(base: Path, files: dict[str, bytes], board: Board | None = None) -> bytes:
    image = parse(read_image(base), str(base), board)
    if not (build := image.build):
        titles = ", ".join(build.title for build in _BUILDS.values())
        raise UserError(f"{base} is for none of these boards: {titles}. Use `radfan flash`.")
    # Every sector is written, or an older filesystem's could be taken for part of this one.
    content = filesystem_image(files, build.sectors)
    regions = {_FLASH_START: image.flash, _FLASH_START + build.files_at: content}
    return image.preamble + to_uf2(regions, image.family)

"""MicroPython's official images: downloading one, and checking that it suits a board."""

import hashlib
import os
import re
import struct
from http.client import HTTPException
from typing import NamedTuple
from urllib.parse import urljoin
from urllib.request import urlopen

from radfan_tools.errors import UserError
from radfan_tools.files import check_size
from radfan_tools.host import uf2
from radfan_tools.protocol.install import FLAWED_MICROPYTHON, OLDEST_MICROPYTHON
from radfan_tools.schema.board import Board
from radfan_tools.schema.chips import CHIPS

_SITE = "https://micropython.org"
_LIMIT_MB = 16
_PATIENCE_S = 30
_ESP_MAGIC = 0xE9
_ESP_HEADER = struct.Struct("<BB10xH9xB")  # Magic, segments, chip, and whether a hash follows.
_ESP_PROGRAM_ADDRESS = 0x10000


class Image(NamedTuple):
    name: str
    content: bytes


def _get(url: str) -> bytes:
    try:
        with urlopen(url, timeout=_PATIENCE_S) as reply:
            content: bytes = reply.read((_LIMIT_MB << 20) + 1)
    except (OSError, HTTPException, ValueError) as error:
        cause = getattr(error, "reason", error)
        raise UserError(
            f"Could not download {url}: {getattr(cause, 'strerror', None) or cause}. Check the "
            "network, or download it another way and add --micropython FILE."
        ) from None
    check_size(url, len(content), _LIMIT_MB)
    return content


def download(board: Board) -> Image:
    """The newest release, which is no preview and no variant. It has not been checked."""
    build, suffix = board.micropython_build, "uf2" if board.mcu.takes_uf2 else "bin"
    page = f"{os.environ.get('RADFAN_MICROPYTHON_SITE', _SITE).rstrip('/')}/download/{build}/"
    pattern = rf"""(/resources/firmware/{build}-\d{{8}}-v(\d+(?:\.\d+)+)\.{suffix})["'>]"""
    links = re.findall(pattern, _get(page).decode(errors="replace"))
    if not links:
        raise UserError(f"{page} lists no image. Download one, and add --micropython FILE.")
    path, _ = max(links, key=lambda link: _numbers(link[1]))
    return Image(path.rpartition("/")[2], _get(urljoin(page, path)))


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, version.split(".")))


def check(image: Image, board: Board) -> list[str]:
    """Raises UserError unless it is whole, for this chip and new enough. Returns any warnings."""
    warnings = []
    if board.mcu.takes_uf2:
        program, _, _, build = uf2.parse(image.content, image.name, board)
        if build and build.title.endswith("W") != board.micropython_build.endswith("_W"):
            warnings.append(
                f"{image.name} is for a {build.title}, which is not the board in your file. "
                "radfan runs on it all the same."
            )
    else:
        program = _esp_program(image, board)
    found = re.search(rb"MicroPython v(\d+\.\d+\.\d+)", program)
    version = _numbers(found[1].decode()) if found else None
    if found and version and (version < OLDEST_MICROPYTHON or version == FLAWED_MICROPYTHON):
        raise UserError(
            f"{image.name} is MicroPython {found[1].decode()}, and radfan needs 1.26.1 or newer. "
            "Leave out --micropython to get the newest."
        )
    return warnings


def _esp_program(image: Image, board: Board) -> bytes:
    name, content = image
    remedy = f"Download the .bin file from {_SITE}/download/{board.micropython_build}/."
    wrong = UserError(f"{name} is not a MicroPython image for an ESP32, or is cut short. {remedy}")
    try:
        magic, _, chip_id, _ = _ESP_HEADER.unpack_from(content)
        if magic == _ESP_MAGIC and chip_id != board.mcu.image_id:
            chip = next((chip for chip in CHIPS.values() if chip.image_id == chip_id), None)
            found = f"an {chip.title}" if chip else "another processor"
            raise UserError(
                f"{name} is for {found}, and this board has an {board.mcu.title}. {remedy}"
            )
        program = content[_ESP_PROGRAM_ADDRESS - board.mcu.image_address :]
        if magic != _ESP_MAGIC or not _is_whole(program) or b"MicroPython" not in program:
            raise wrong
    except struct.error:
        raise wrong from None
    return program


def _is_whole(program: bytes) -> bool:
    magic, segments, _, hashed = _ESP_HEADER.unpack_from(program)
    end = _ESP_HEADER.size
    for _ in range(segments):
        end += 8 + struct.unpack_from("<I", program, end + 4)[0]
    end = end // 16 * 16 + 16  # A checksum ends the last 16 bytes.
    digest = hashlib.sha256(program[:end]).digest() if hashed else b""
    return magic == _ESP_MAGIC and len(program) >= end and program[end:].startswith(digest)

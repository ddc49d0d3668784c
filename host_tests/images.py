"""Files in the shape of MicroPython's downloads."""

import hashlib
import struct

from radfan_tools.host import uf2

FAMILIES = (0xE48BFF56, 0xE48BFF59)
_NAMES = {
    "pico": b"Pico with RP2040",
    "pico-w": b"Pico W with RP2040",
    "pico-2": b"Pico2 with RP2350",
    "pico-2-w": b"Pico 2 W with RP2350",
}


def pico_image(board, version=b"1.29.0"):
    program = b"x" * 5000 + b"MicroPython v%s; Raspberry Pi %s" % (version, _NAMES[board])
    image = uf2.to_uf2({0x10000000: program}, FAMILIES["2" in board])
    if "2" not in board:
        return image
    header = struct.pack("<8I", 0x0A324655, 0x9E5D5157, 0xA000, 0x10FFFF00, 256, 0, 2, 0xE48BFF57)
    return header.ljust(508, b"\xef") + image[508:512] + image


def _esp_program(chip_id, text):
    header = struct.pack("<BB10xH9xB", 0xE9, 1, chip_id, 1)
    body = header + struct.pack("<II", 0x3F400020, 64) + text.ljust(64)
    body = body.ljust(len(body) // 16 * 16 + 16, b"\0")
    return body + hashlib.sha256(body).digest()


def esp_image(chip_id, address, text=b"MicroPython v1.29.0"):
    """A bootloader, a partition table at 0x8000, and the program at 0x10000."""
    image = _esp_program(chip_id, b"bootloader").ljust(0x8000 - address, b"\xff") + b"\xaa\x50"
    return image.ljust(0x10000 - address, b"\xff") + _esp_program(chip_id, text)

"""One image that holds MicroPython and the firmware."""

import struct
from pathlib import Path

import pytest

from host_tests.images import FAMILIES, pico_image
from host_tests.support import LR, ROOT
from radfan_tools.config.load import load
from radfan_tools.host import uf2
from radfan_tools.host.bundle import bundle_files


@pytest.mark.parametrize(
    ("board", "start", "sectors"),
    [
        ("pico", 0x100A0000, 352),
        ("pico-w", 0x1012C000, 212),
        ("pico-2", 0x10100000, 768),
        ("pico-2-w", 0x10180000, 640),
    ],
)
def test_the_combined_image_holds_micropython_and_every_file(radfan, board, start, sectors):
    base, options = pico_image(board), ("--set", f"board={board}")
    Path("base.uf2").write_bytes(base)
    assert radfan("build", LR, *options, "--uf2", "base.uf2", "-o", "all.uf2").status == 0
    image, pages = Path("all.uf2").read_bytes(), {}
    if "2" in board:  # Erratum E10's block stays first.
        assert image[:512] == base[:512]
        image, base = image[512:], base[512:]
    for number, offset in enumerate(range(0, len(image), 512)):
        address, *numbering = struct.unpack_from("<5I", image, offset + 12)
        assert numbering == [256, number, len(image) // 512, FAMILIES["2" in board]]
        pages[address] = image[offset + 32 : offset + 288]
    assert pages[0x10000000] == base[32:288]
    fs = uf2.filesystem(sectors, mount=False)
    fs.context.buffer[:] = b"".join(pages[at] for at in range(start, start + 4096 * sectors, 256))
    fs.mount()
    for path, content in bundle_files(load(LR, [f"board={board}"])).items():
        with fs.open(path, "rb") as file:
            assert file.read() == content
    assert "already holds files" in radfan("build", LR, *options, "--uf2", "all.uf2").err


def test_an_image_for_the_other_pico(radfan):
    Path("base.uf2").write_bytes(pico_image("pico-2"))
    assert "is for an RP2350, and this board has" in radfan("build", LR, "--uf2", "base.uf2").err


def test_a_file_that_is_no_image(radfan):
    Path("base.uf2").write_bytes(bytes(1024))
    assert "not a MicroPython image" in radfan("build", LR, "--uf2", "base.uf2").err


def test_an_image_for_a_larger_flash_chip(radfan):
    Path("base.uf2").write_bytes(pico_image("pico-2"))
    Path("mine.toml").write_text("flash_mb = 2\n" + (ROOT / "boards/pico-2.toml").read_text())
    said = radfan("build", LR, "--set", "board=mine.toml", "--uf2", "base.uf2").err
    assert "needs 4 MB of flash, and this board has 2 MB" in said

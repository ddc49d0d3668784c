"""calibrate, the sweep's arithmetic, the combined image, and ports that do not open."""

import errno
import struct
from pathlib import Path

import pytest
import serial

from host_tests.images import FAMILIES, pico_image
from host_tests.support import LR
from radfan_tools.config.load import load
from radfan_tools.errors import UserError
from radfan_tools.host import port, uf2
from radfan_tools.host.bundle import bundle_files
from radfan_tools.protocol import sweep


def test_calibrate_fits_and_saves_a_sensor(radfan):
    radfan("init", LR)
    said = radfan("calibrate", "--point", "68F=37.3k", "--point", "100C=2070", "--write")
    assert 'nearest ready-made sensor is "ford"' in said.out
    assert load("fans.toml").inputs["coolant_c"].curve().celsius(2070) == pytest.approx(100)


@pytest.mark.parametrize(
    ("points", "message"),
    [
        (["20C=2k"], "two or more"),
        (["20C=2k", "30C=1.5k"], "too close"),
        (["20C=200", "100C=2k"], "must fall"),
        (["20=2k", "100C=200"], "needs a unit"),
    ],
)
def test_calibrate_refuses_bad_points_and_changes_nothing(radfan, points, message):
    radfan("init", LR)
    before = Path("fans.toml").read_text()
    assert message in radfan("calibrate", "--write", *(f"--point={p}" for p in points)).err
    assert Path("fans.toml").read_text() == before


@pytest.mark.parametrize(
    ("ratings", "window"),
    [
        ("00123578899", (6, 15, 90)),
        ("90123578990", (10, 15, 85)),
        ("09987532100", (94, 85, 15)),
    ],
)
def test_a_sweep_finds_the_window_inside_the_fail_safe_bands(ratings, window):
    speeds = dict(zip(sweep.DUTIES_PCT, map(int, ratings), strict=True))
    assert sweep.find_window(speeds) == sweep.Window(*window)


@pytest.mark.parametrize(("ratings", "message"), [("9" * 11, "follow"), ("11223578899", "never")])
def test_a_sweep_that_shows_nothing(ratings, message):
    with pytest.raises(UserError, match=message):
        sweep.find_window(dict(zip(sweep.DUTIES_PCT, map(int, ratings), strict=True)))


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


def test_no_board_says_how_to_install_micropython(radfan, monkeypatch):
    monkeypatch.setattr(port, "comports", list)
    monkeypatch.delenv("RADFAN_PORT", raising=False)
    said = radfan("flash", LR).err
    assert "No board was found" in said
    assert "BOOTSEL" in said


def test_a_port_without_permission(radfan, monkeypatch):
    def refuse(self):
        raise serial.SerialException(errno.EACCES, "Permission denied")

    monkeypatch.setattr(serial.Serial, "open", refuse)
    assert "dialout" in radfan("status", "--port", "tty").err

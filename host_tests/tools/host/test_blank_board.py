"""From a board with no MicroPython, with a local server for the site and a folder for the drive."""

import functools
import itertools
import json
import os
import threading
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from host_tests.images import esp_image, pico_image
from host_tests.support import LR
from radfan_tools.config.boards import find_board
from radfan_tools.errors import UserError
from radfan_tools.host import blank_board, images
from radfan_tools.host.port import SerialPort

S3 = "waveshare-esp32s3-relay-6ch"
DOWNLOADS = {
    "RPI_PICO-20250809-v1.9.4.uf2": b"old",
    "RPI_PICO-20260824-v1.29.0.uf2": pico_image("pico"),
    "RPI_PICO-20261030-v1.30.0-preview.206.g8ee4798dc2.uf2": b"preview",
    "RPI_PICO_W-20260824-v1.29.1.uf2": b"a login page",
    "ESP32_GENERIC-SPIRAM-20260824-v1.29.1.bin": b"a variant",
    "ESP32_GENERIC-20260824-v1.29.0.app-bin": b"no bootloader",
    "ESP32_GENERIC-20260824-v1.29.0.bin": esp_image(0, 0x1000),
}


@pytest.fixture(autouse=True)
def site(tmp_path, monkeypatch):
    root, asked = tmp_path / "site", []
    (root / "resources/firmware").mkdir(parents=True)
    for name, content in DOWNLOADS.items():
        (root / "resources/firmware" / name).write_bytes(content)
    for build in ("RPI_PICO", "RPI_PICO_W", "ESP32_GENERIC", "ESP32_GENERIC_S3"):
        (root / "download" / build).mkdir(parents=True)
        links = (f'<a href="/resources/firmware/{name}">x</a>' for name in DOWNLOADS)
        (root / "download" / build / "index.html").write_text("".join(links))

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            asked.append(self.path)

    with HTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=root)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("RADFAN_MICROPYTHON_SITE", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield asked
        server.shutdown()


@pytest.fixture
def drive(tmp_path, monkeypatch):
    folder = tmp_path / "RPI-RP2"
    folder.mkdir()
    (folder / "INFO_UF2.TXT").write_text("UF2 Bootloader v3.0\nBoard-ID: RPI-RP2\n")
    mounted = [SimpleNamespace(mountpoint=str(path)) for path in (tmp_path, folder)]
    monkeypatch.setattr(psutil, "disk_partitions", lambda: mounted)
    monkeypatch.delenv("RADFAN_PORT", raising=False)
    return folder


def answer(monkeypatch, text):
    monkeypatch.setattr("builtins.input", lambda *_: text)


def test_a_pico_in_bootsel_mode_is_found_filled_and_flashed(board, drive, radfan, monkeypatch):
    def ports():
        started = (drive / "micropython.uf2").exists()
        names = ["another board", *[str(board.link)] * started]
        return [SimpleNamespace(device=name, vid=0x2E8A) for name in names]

    monkeypatch.setattr("radfan_tools.host.port.comports", ports)
    answer(monkeypatch, "y")
    result = radfan("flash", LR)
    assert (drive / "micropython.uf2").read_bytes() == pico_image("pico")
    assert "The board is controlling" in result.out, result.err


@pytest.mark.parametrize("typed", ["n", ""])
def test_nothing_is_fetched_or_written_without_a_yes(drive, radfan, monkeypatch, site, typed):
    answer(monkeypatch, typed)
    assert "Nothing was changed" in radfan("flash", LR).err
    assert (os.listdir(drive), site) == (["INFO_UF2.TXT"], [])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--set", "board=pico-2"], "has an RP2040, but the configuration is for an RP2350"),
        (["--set", "board=pico-w"], "v1.29.1.uf2 is not a MicroPython image"),
        (["--drive", "."], "is not a Pico's drive"),
        (["--micropython", "missing.uf2"], "no file missing.uf2"),
        (["--micropython", "all.uf2"], "already holds files"),
        (["--micropython", "two.uf2"], "two.uf2 is for an RP2350"),
    ],
)
def test_a_wrong_chip_drive_or_image_changes_nothing(drive, radfan, options, words):
    Path("two.uf2").write_bytes(pico_image("pico-2"))
    Path("one.uf2").write_bytes(pico_image("pico"))
    radfan("build", LR, "--uf2", "one.uf2", "-o", "all.uf2")
    assert words in radfan("flash", LR, "--yes", *options).err
    assert os.listdir(drive) == ["INFO_UF2.TXT"]


def test_a_file_needs_no_site_and_a_board_that_stays_away_is_said(drive, radfan, monkeypatch, site):
    monkeypatch.setattr(blank_board, "_STARTS_WITHIN_S", 0)
    Path("mine.uf2").write_bytes(pico_image("pico-w"))
    said = radfan("flash", LR, "--yes", "--micropython", "mine.uf2").err
    assert ("is for a Pico W, which is not" in said, "plug it in again" in said) == (True, True)
    assert ((drive / "micropython.uf2").read_bytes(), site) == (pico_image("pico-w"), [])


@pytest.mark.parametrize(("name", "words"), [("pico-2", "Could not download"), (S3, "no image")])
def test_a_download_that_fails_offers_the_file_option(name, words):
    with pytest.raises(UserError, match=f"{words}.*--micropython FILE"):
        images.download(find_board(name))


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("pico", pico_image("pico")[:-512], "cut short"),
        ("pico", esp_image(0, 0x1000), "not a MicroPython image for a Pico"),
        ("pico", b"", "not a MicroPython image"),
        ("pico", pico_image("pico", b"1.26.0"), "is MicroPython 1.26.0"),
        ("pico-2", pico_image("pico-2", b"1.25.0"), "needs 1.26.1"),
        ("pico-2-w", pico_image("pico-w"), "is for an RP2040"),
        (S3, esp_image(0, 0x1000), "is for an ESP32, and this board has an ESP32-S3"),
        (S3, esp_image(5, 0), "another processor"),
        (S3, esp_image(9, 0)[:-1], "cut short"),
        (S3, esp_image(9, 0)[0x10000:], "not a MicroPython image"),
        (S3, esp_image(9, 0).replace(b"1.29", b"1.28"), "not a MicroPython image"),
        (S3, esp_image(9, 0, b"ESPHome"), "not a MicroPython image"),
        (S3, pico_image("pico"), "not a MicroPython image for an ESP32"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_images_that_are_refused(name, content, words):
    with pytest.raises(UserError, match=words):
        images.check(images.Image("the file", content), find_board(name))


@pytest.mark.parametrize("board", ["esp32-devkit"], indirect=True)
@pytest.mark.long
def test_an_esp32_with_no_micropython_goes_through_esptool(board, radfan, monkeypatch, tmp_path):
    (tmp_path / "esptool.py").write_text(
        "import json, os, pathlib, sys\n"
        "if os.path.exists('stuck'): sys.exit('Failed to connect')\n"
        "pathlib.Path('written').write_bytes(pathlib.Path(sys.argv[-1]).read_bytes())\n"
        "pathlib.Path('arguments').write_text(json.dumps(sys.argv[1:-1]))\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    read, trickle = SerialPort.read, itertools.cycle([0, 0, 0, 99])

    def dumb_until_written(stream, size):
        if Path("written").exists():
            return read(stream, size)
        read(stream, size)
        return b"invalid header: 0xffffffff\r\n"[: next(trickle)]

    monkeypatch.setattr(SerialPort, "read", dumb_until_written)
    flash = functools.partial(radfan, "flash", LR, "--set", "board=esp32-devkit")
    answer(monkeypatch, "n")
    assert ("ERASES EVERYTHING" in flash().out, Path("written").exists()) == (True, False)
    Path("stuck").touch()
    assert "Failed to connect Check that the board has an ESP32" in flash("--yes").err
    Path("stuck").unlink()
    assert "The board is controlling" in flash("--yes").out
    assert Path("written").read_bytes() == esp_image(0, 0x1000)
    assert " ".join(json.loads(Path("arguments").read_text())) == (
        f"--chip esp32 --port {board.link} --baud 460800 write-flash --erase-all 0x1000"
    )


@pytest.mark.parametrize("board", ["esp32-devkit"], indirect=True)
@pytest.mark.long
def test_a_board_that_goes_quiet_in_an_update_is_not_taken_for_a_blank_one(
    board, radfan, monkeypatch, site
):
    flash = functools.partial(radfan, "flash", LR, "--set", "board=esp32-devkit", "--yes")
    flash()
    read, heard = SerialPort.read, bytearray()

    def brown_out(stream, size):
        if b"restart it." in heard:
            return b""
        heard.extend(data := read(stream, size))
        return data

    monkeypatch.setattr(SerialPort, "read", brown_out)
    assert "stopped answering" in flash("--set", "coolant.on_above=99C").err
    assert (site, Path(f"{LR}-from-board.toml").exists()) == ([], True)

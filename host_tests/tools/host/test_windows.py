"""What differs on Windows, as far as it can be shown elsewhere."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import serial

from host_tests.support import LR
from radfan_tools.config import pack
from radfan_tools.config.load import load
from radfan_tools.files import BOARDS_DIR, FIRMWARE_DIR
from radfan_tools.host import port


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr("platform.system", lambda: "Windows")


def test_no_file_is_in_the_systems_encoding_and_any_console_will_do(tmp_path):
    (tmp_path / "Kühler 日本.csv").write_text("time_s,coolant_c\n0,105\n2,\n", "utf-16")
    program = """
from radfan_tools.cli import main
for line in (
    "init landrover-v8 --units us", "check fans.toml", "wiring fans.toml", "build fans.toml",
    "list", "scenario heat-soak", "replay fans.toml Kühler_日本.csv --trace t.csv --report r.html",
):
    try:
        main([word.replace("_", " ") for word in line.split()])
    except SystemExit as end:
        assert not end.code, line
"""
    done = subprocess.run(
        [sys.executable, "-X", "warn_default_encoding", "-c", program],
        cwd=tmp_path,
        env=os.environ | {"PYTHONIOENCODING": "cp437"},
        capture_output=True,
    )
    ours = [line for line in done.stderr.splitlines() if b"radfan_tools" in line]
    assert (done.returncode, ours) == (0, []), done.stderr
    assert "212 °F".encode("cp437") in done.stdout


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_notepad_saves_it(radfan, encoding):
    radfan("init", LR)
    text = Path("fans.toml").read_text("utf-8").replace('"100 C"', '"98 °C"')
    Path("fans.toml").write_text(text, encoding, newline="\r\n")
    assert load("fans.toml").settings.coolant.on_above == 980


def test_a_board_file_on_another_drive(radfan, monkeypatch):
    def other_drive(*_):
        raise ValueError("path is on mount 'D:', start on mount 'C:'")

    monkeypatch.setattr(os.path, "relpath", other_drive)
    assert radfan("init", LR, "--board", BOARDS_DIR / "pico-2.toml").status == 0
    assert load("fans.toml").board.chip == "rp2350"


def test_a_path_with_backslashes_in_the_file_is_explained(radfan):
    Path("fans.toml").write_text('preset = "landrover-v8"\nboard = "C:\\Users\\me\\my.toml"')
    assert "with / in place of" in radfan("check", "fans.toml").err


def test_the_next_command_is_quoted_for_its_shell(radfan, windows):
    assert radfan("init", LR, "-o", "my car.toml").out.endswith('radfan check "my car.toml"')


def test_a_file_that_excel_has_open(radfan, monkeypatch):
    def refuse(self, target):
        raise PermissionError(13, "Access is denied", str(self))

    monkeypatch.setattr(Path, "replace", refuse)
    assert "fans.toml cannot be replaced. Close" in radfan("init", LR).err
    assert os.listdir() == []


def test_a_checkout_with_windows_line_ends_is_the_same_firmware(tmp_path, monkeypatch):
    for path in FIRMWARE_DIR.rglob("*.py"):
        copy = tmp_path / path.relative_to(FIRMWARE_DIR)
        copy.parent.mkdir(exist_ok=True)
        copy.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    digest = pack._firmware_digest()
    monkeypatch.setattr(pack, "FIRMWARE_DIR", tmp_path)
    assert pack._firmware_digest.__wrapped__() == digest


@pytest.mark.parametrize("typed", ["COM12", "com12", "COM12:", "12", "(COM12)", " COM 12"])
def test_a_com_port_as_people_type_it(windows, monkeypatch, typed):
    monkeypatch.setattr(port, "SerialTransport", lambda device, timeout: device)
    assert port.open_port(typed) == "COM12"


@pytest.mark.parametrize(
    ("cause", "words"),
    [
        ("PermissionError(13, 'Zugriff verweigert', None, 5)", "COM3 is in use"),
        ("FileNotFoundError(2, 'Das System kann ...', None, 2)", "no board on COM3"),
    ],
)
def test_a_com_port_that_will_not_open(radfan, windows, monkeypatch, cause, words):
    def refuse(self):
        raise serial.SerialException(f"could not open port 'COM3': {cause}")

    monkeypatch.setattr(serial.Serial, "open", refuse)
    assert words in radfan("status", "--port", "COM3").err


def test_what_needs_the_unix_port_says_so(radfan, windows):
    Path("in.csv").write_text("time_s,coolant_c\n0,80\n")
    assert "cannot run on Windows" in radfan("virtual", "--link", "board").err
    assert "--runtime cpython" in radfan("replay", LR, "in.csv", "--runtime", "micropython").err

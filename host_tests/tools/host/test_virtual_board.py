"""End to end: the commands, against real MicroPython on a pty."""

import csv
import io
import json
import re
import threading
import time
from pathlib import Path

import pytest
import serial

from host_tests.support import GM, LR
from radfan_tools.protocol.board_files import BoardFiles


def test_flash_set_reflash_pull_and_service(board, radfan, ok):
    ok("init", LR)
    Path("mine.py").write_text("print('mine')")
    board.mpremote("cp", "mine.py", ":main.py")
    assert "--force" in radfan("flash", "fans.toml").err
    assert "controlling" in ok("flash", "fans.toml", "--force").out
    board.set("coolant_c=open")
    assert board.reaches(fan_relay=1)

    ok("set", "coolant.on_above=97C")
    assert 'on_above = "97C"' in Path("fans.toml").read_text()
    before = Path("fans.toml").read_text()
    assert "must be" in radfan("set", "coolant.on_above=90C").err
    assert Path("fans.toml").read_text() == before
    board.set("coolant_c=98")
    ok("pull", "-o", "pulled.toml")
    assert Path("pulled.toml").read_text() == before

    ok("flash", GM)
    assert board.reaches(low=1, mid=0, high=0)
    assert json.loads(ok("status", "--json").out)["preset"] == GM
    assert "P0118 coolant sensor open" in ok("faults", "--clear").out
    assert "No faults" in ok("faults").out

    assert "main_backup.py" in board.mpremote("ls")
    time.sleep(3.5)  # The watchdog brings control back.
    assert "NOT CONTROLLED" in ok("service").out
    assert board.reaches(low=0)
    assert board.mpremote("exec", "import time; time.sleep(3); print(6 * 7)").strip() == "42"
    ok("service", "--resume")
    assert board.reaches(low=1)


@pytest.mark.parametrize("board", ["esp32-devkit"], indirect=True)
@pytest.mark.long
def test_monitor_records_through_a_reset_and_bench_overrides(board, radfan, ok, monkeypatch):
    assert "with --board pico." in radfan("flash", LR).err
    ok("flash", LR, "--set", "board=esp32-devkit")
    assert "fans: on (bench override)" in ok("bench", "--force", "on", "--seconds", 1.5).out
    assert board.reaches(fan_relay=0)
    Path("in.csv").write_text("time_s,coolant_c\n0,80\n1,116\n3,\n")
    assert "fans: on (overheat)" in ok("bench", "--play", "in.csv").out

    board.set("coolant_c=60")
    threading.Timer(2, board.set, ["coolant_c=105", "reset"]).start()
    assert re.search(r"22[01]\.\d °F", ok("monitor", "-f", "--record=log.csv", "--seconds=7").out)
    rows = list(csv.DictReader(io.StringIO(Path("log.csv").read_text())))
    assert [round(float(row["coolant_c"])) for row in (rows[0], rows[-1])] == [60, 105]
    assert "fans on coolant hot" in ok("replay", LR, "log.csv").out

    with serial.Serial(str(board.link), exclusive=True):
        assert "is in use" in radfan("status").err
    monkeypatch.setattr(BoardFiles, "make_folder", lambda *_: board.process.kill())
    pulled = radfan("flash", LR, "--set", "board=esp32-devkit")
    assert (pulled.status, pulled.err) == (
        1,
        "The board stopped answering. Check the USB cable, then try again. The board restarts "
        "within 10 s, with the firmware and settings that it had.",
    )
    assert "no board" in radfan("status").err


@pytest.mark.long
def test_a_forgotten_pause_ends_with_the_key_even_after_mpremote(board, ok):
    ok("init", LR)
    ok("flash", "fans.toml")
    assert "ignition goes from off to on" in ok("service").out
    board.set("ignition=0", "coolant_c=105")
    assert "radfan_a" in board.mpremote("ls")  # It soft-resets the board, which stops its timers.
    assert board.set()["fan_relay"] == 0
    board.set("ignition=1")
    assert board.reaches(fan_relay=1)
    ok("set", "after_run.enabled=false", "inputs.ignition=none", "outputs.power_hold=none")
    assert "cannot see the key" in ok("service").err

"""Ports that do not open."""

import errno
import os
from contextlib import closing
from threading import Thread

import pytest
import serial

from host_tests.support import LR
from radfan_tools.errors import UserError
from radfan_tools.host import blank_board, port
from radfan_tools.schema.chips import CHIPS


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


def test_a_write_to_a_board_that_reads_nothing_ends(monkeypatch):
    monkeypatch.setattr(port, "_BYTE_TIMEOUT_S", 0.1)
    board, own = os.openpty()
    with closing(port.SerialPort(os.ttyname(own))) as stream:
        writer = Thread(target=stream.write, args=[bytes(1 << 20)], daemon=True)
        writer.start()
        writer.join(20)
        assert not writer.is_alive()
    os.close(board)
    os.close(own)


def test_the_port_that_esptool_left_is_not_taken_for_micropythons(monkeypatch):
    monkeypatch.setattr(blank_board, "_STARTS_WITHIN_S", 0.1)
    monkeypatch.setattr(blank_board.time, "sleep", lambda seconds: None)
    monkeypatch.setattr(port, "comports", list)
    board, own = os.openpty()
    with pytest.raises(UserError, match="has not come back"):
        blank_board.await_port(os.ttyname(own), CHIPS["esp32s3"], set())
    os.close(board)
    os.close(own)

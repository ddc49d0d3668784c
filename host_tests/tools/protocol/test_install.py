"""An update, cut at every point: the board boots the old firmware or the new, never a mix."""

from contextlib import suppress
from itertools import count

import pytest

from host_tests.support import LR
from radfan.storage import record
from radfan_proof.fake_board import FakeBoard
from radfan_tools.config import pack
from radfan_tools.config.load import load
from radfan_tools.config.pack import SLOTS
from radfan_tools.errors import UserError
from radfan_tools.host.bundle import bundle_files, firmware_files
from radfan_tools.protocol import install
from radfan_tools.protocol.board_files import Identity

OLD, NEW = load(LR), load(LR, ["coolant.on_above=90C", "coolant.off_below=85C"])


class Cut(Exception):  # noqa: N818
    pass


class Board:
    """Files that can be cut off before any change, or half-way through a write."""

    def __init__(self, files, changes_left=-1):
        self.files, self.changes_left = dict(files), changes_left

    def _change(self):
        self.changes_left -= 1
        if self.changes_left == -1:
            raise Cut

    def read(self, path):
        return self.files.get(path)

    def is_empty(self, path):
        return not self.read(path)

    def copy(self, old, new, content):
        if self.read(old) == content:
            self.write(new, content)
        return self.read(old) == content

    def write(self, path, content, progress=None):
        for part in (b"", content[: len(content) // 2], content):
            self._change()
            self.files[path] = part

    def rename(self, old, new):
        self._change()
        self.files[new] = self.files.pop(old)

    def make_folder(self, path):
        pass

    def wipe(self, path):
        for name in [name for name in self.files if f"{name}/".startswith(f"{path}/")]:
            self._change()
            del self.files[name]


def flash(board, installation=NEW, force=False):
    return install.install_slot(board, slot_files(installation), force, lambda *_: None)


def boot(files, seconds=1, on_load=lambda car, module: None):
    """At 95 °C, only the new configuration runs the fan."""
    car = FakeBoard(LR, coolant_c=95)
    car.flash.files = dict(files)
    car.allow_own_errors = True
    car.source.on_load = lambda module: on_load(car, module)
    car.wait(seconds)
    return car


def updated(files, installation):
    board = Board(files)
    flash(board, installation)
    return board.files


def slot_files(installation):
    return pack.slot_content(installation, firmware_files())


def slot_content(files, slot):
    return {n.partition("/")[2]: c for n, c in files.items() if n.startswith(f"{slot}/")}


@pytest.mark.parametrize("before", ["one slot", "both slots", "an update that has not booted"])
def test_every_cut_point(before):
    files = bundle_files(OLD) | {"radfan.log": b"history", "notes.txt": b"mine"}
    if before != "one slot":
        files = updated(files, OLD)
    if before == "both slots":
        files[record.SLOT_FILE] = SLOTS[1].encode()
    fans = []
    for cut_at in count():
        board = Board(files, cut_at)
        with suppress(Cut):
            flash(board)
        assert (board.files["radfan.log"], board.files["notes.txt"]) == (b"history", b"mine")
        car = boot(board.files)
        expected = slot_files(NEW if car.outputs == [1] else OLD)
        assert slot_content(board.files, car.modules["sys"].path[0]) == expected
        assert car.faults == []
        fans.append(car.outputs[0])
        car.close()
        if board.changes_left >= 0:
            break
    assert len(fans) > 12  # Three places in each of four writes, and more.
    assert (fans[0], fans[-1], fans) == (0, 1, sorted(fans))


def test_a_first_install_has_no_main_py_until_all_else_is_there():
    whole = updated({}, NEW)
    for cut_at in count():
        board = Board({}, cut_at)
        try:
            flash(board)
            break
        except Cut:
            assert "main.py" not in board.files
            assert updated(board.files, NEW)["main.py"] == whole["main.py"]
    assert boot(board.files).outputs == [1]


def test_a_new_slot_that_has_run_is_kept():
    car = boot(updated(bundle_files(OLD), NEW), 6)
    car.event("power_cycle")
    car.wait(2)
    assert car.outputs == [1]


def test_a_failed_read_of_the_slots_name_does_not_bring_the_old_slot_back():
    car = boot(updated(bundle_files(OLD), NEW), 6)
    car.flash.failing_reads = 1
    car.event("power_cycle")
    car.wait(6)
    assert (car.outputs, car.flash.files[record.SLOT_FILE]) == ([1], SLOTS[1].encode())


@pytest.mark.parametrize("module_name", ["radfan.boot", "radfan.runtime.scheduler"])
@pytest.mark.parametrize("hangs", [False, True])
def test_a_new_slot_that_cannot_boot_rolls_back(module_name, hangs):
    def sabotage(car, module):
        if module.__name__ == module_name and car.modules["sys"].path[0] == SLOTS[1]:
            if hangs:
                car.chip.run_for(5_000_000)
            raise ValueError("incompatible .mpy file")

    car = boot(updated(bundle_files(OLD), NEW), 20, sabotage)
    assert (car.modules["sys"].path[0], car.reasons) == (SLOTS[0], ["no demand"])
    assert car.flash.files[record.SLOT_FILE] == SLOTS[0].encode()


def test_the_users_own_main_py_is_replaced_only_when_asked_and_is_kept():
    mine = {"main.py": b"print('mine')", "main_backup.py": b"older"}
    board = Board(mine)
    with pytest.raises(UserError, match="replace_main=True"):
        flash(board)
    assert board.files == mine
    assert flash(board, force=True) == "main_backup1.py"
    assert (board.files["main_backup1.py"], board.files["main_backup.py"]) == tuple(mine.values())


@pytest.mark.parametrize(
    ("found", "message"),
    [
        (
            Identity("esp32s3", (1, 29, 0)),
            "has an ESP32-S3, but the configuration is for an RP2040",
        ),
        (Identity("rp2350", (1, 29, 0)), "has an RP2350"),
        (Identity("esp32c3", (1, 29, 0)), "has an ESP32C3"),
        (Identity("rp2040", (1, 22, 2)), "MicroPython 1.22.2.*BOOTSEL"),
    ],
)
def test_the_wrong_board(found, message):
    board = Board({})
    board.identity = lambda: found
    with pytest.raises(UserError, match=message):
        install.check_board(board, OLD)


@pytest.mark.parametrize(("version", "warned"), [((1, 26, 0), 1), ((1, 26, 1), 0)])
def test_micropython_1_26_0_gets_a_warning(version, warned):
    board = Board({})
    board.identity = lambda: Identity("rp2040", version)
    assert sum("1.26.0 can hang" in line for line in install.check_board(board, OLD)) == warned


def test_a_pico_w_is_sent_to_its_own_micropython_whatever_the_file_says():
    board = Board({})
    board.identity = lambda: Identity("rp2040", (1, 26, 0), wireless=True)
    assert "download/RPI_PICO_W/" in install.check_board(board, OLD)[0]

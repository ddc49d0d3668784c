"""An install never loses the user's settings, and leaves the board in control if it fails."""

import json
from pathlib import Path

import pytest

from host_tests.support import GM, LR, PWM
from host_tests.virtual_board import VirtualBoard
from radfan_tools import api
from radfan_tools.config.keeping import save_beside
from radfan_tools.config.load import load


@pytest.mark.parametrize(
    ("preset", "changes", "expected"),
    [
        (LR, {"coolant.on_above": "212 F", "units": "us"}, []),
        (LR, {"coolant.on_above": "98 C"}, [("coolant.on_above", "100 C", "98 C")]),
        (LR, {"sensors.fail_after": "2 s"}, [("sensors.fail_after", "1 s", "2 s")]),
        (LR, {"after_run.enabled": False}, [("after_run.enabled", "true", "false")]),
        (LR, {"inputs.fans_on.pin": 20}, [("inputs.fans_on", "none", "pin 20")]),
        (PWM, {"outputs.main.profile": "gm"}, [("outputs.main.profile", "landrover", "gm")]),
    ],
)
def test_differences_are_of_settings_not_of_spelling(preset, changes, expected):
    old = api.init(preset)
    assert api.differences(old, api.edit(old, changes) + "# A comment") == expected


def test_between_presets_the_wiring_is_compared_and_the_rules_are_not():
    old = api.edit(api.init(LR), {"inputs.battery_v.top": "103k"})
    found = {key: rest for key, *rest in api.differences(old, api.init(GM, "pico-2"))}
    assert found["inputs.battery_v.top"] == ["103k", "100k"]
    assert found["outputs.fan_relay"] == ["pin 10, active high", "none"]
    assert {key.split(".")[0] for key in found} == {"preset", "board", "inputs", "outputs"}


def test_a_saved_file_replaces_no_other_and_is_not_saved_twice(tmp_path):
    first, second = api.Source("format = 99"), api.Source(api.init(LR))
    names = [save_beside(one, tmp_path / "car.toml").name for one in (second, first, second)]
    assert names == ["car-from-board.toml", "car-from-board-2.toml", "car-from-board.toml"]
    assert save_beside(first, tmp_path / names[0]).name == names[1]
    assert {path.read_text("utf-8") for path in tmp_path.iterdir()} == {
        second.text,
        first.text,
    }


def test_flash_shows_and_saves_what_it_replaces_and_update_needs_no_file(quick, radfan):
    quick(LR, "coolant.on_above=97C")
    Path("car").mkdir()
    radfan("init", LR, "-o", "car/fans.toml", "--without", "warning_lamp,power_hold")
    assert "saved" not in radfan("flash", "car/fans.toml", "--set", "coolant.on_above=97C").out
    radfan("service")  # With radfan not answering, the file is read from flash.
    said = radfan("flash", "car/fans.toml").out
    assert "coolant.on_above 97C 100 C" in said
    assert f"saved as {Path('car/fans-from-board.toml')}" in said
    assert load("car/fans-from-board.toml").settings.coolant.on_above == 970

    said = radfan("flash", GM).out
    assert f"preset {LR} {GM}" in said
    assert Path(f"{GM}-from-board.toml").read_text() == Path("car/fans.toml").read_text()
    assert "is controlling: gm-five-relay" in radfan("update").out
    radfan("service")
    assert "is controlling: gm-five-relay" in radfan("update").out


@pytest.mark.long
def test_a_full_flash_leaves_the_old_firmware_in_control_with_room_for_its_faults(board, radfan):
    radfan("flash", LR)
    radfan("service")
    fill = "f = open('big', 'wb'); [f.write(bytes(4096)) for _ in range(os.statvfs('/')[3] - 14)]"
    assert "VfsLfs2" in board.mpremote("df")
    left_open = "open('left', 'wb').write(bytes(999)); gc.collect()"
    board.mpremote("exec", f"import gc, os; {left_open}; {fill}; f.close()")
    assert "flash is full" in radfan("flash", GM).err
    board.set("coolant_c=open")
    assert board.reaches(fan_relay=1)
    assert json.loads(radfan("status", "--json").out)["preset"] == LR
    assert "radfan_b" not in board.mpremote("ls")


@pytest.mark.long
def test_a_board_that_restarts_whenever_its_port_opens(radfan, tmp_path):
    with VirtualBoard.running(tmp_path / "tty", "--resets-on-open") as board:
        for preset in (LR, GM):
            assert f"is controlling: {preset}" in radfan("flash", preset, "--port", board.link).out
        assert json.loads(radfan("status", "--json", "--port", board.link).out)["preset"] == GM

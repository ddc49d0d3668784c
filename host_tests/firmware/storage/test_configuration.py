"""A configuration that is damaged, or that another release compiled."""

from itertools import pairwise

import pytest

from host_tests.support import CHIP_BOARDS, LR, ask, at, broken, restart, running, stored
from radfan.storage import record
from radfan_proof.fake_board import FakeBoard

DAMAGE = [
    lambda content: content[:-9],
    lambda content: content.replace(b"1000", b"1200"),
    lambda content: content.replace(b"config 1", b"config 2"),
    lambda content: b"",
    lambda content: record.pack(record.CONFIG_KIND, {"preset": "compiled by release 0.1"}),
]


def spoil(car, damage):
    name = "radfan_a/radfan.cfg"
    car.flash.files[name] = damage(car.flash.files[name])


@pytest.mark.parametrize("board", CHIP_BOARDS[:2])
@pytest.mark.parametrize("damage", DAMAGE)
def test_with_no_good_configuration_the_pins_stay_undriven_and_it_says_so(board, damage):
    car = FakeBoard(LR, board, coolant_c=105)
    spoil(car, damage)
    led = set()
    for _ in range(60):
        car.wait(0.1)
        led.add(car.chip.pads[25].driven_high_ppm())
    driven = {gpio for gpio, pad in car.chip.pads.items() if pad.mode != "off"}
    assert (driven, len(led)) == (({25}, 2) if board == "board=pico" else (set(), 1))
    assert (car.reasons, list(stored(car)["faults"])) == (["no valid configuration"], ["P0601"])
    assert car.chip.reset_us == 0


@pytest.mark.parametrize("damage", DAMAGE)
def test_it_falls_back_to_the_last_good_configuration(damage):
    car = running(LR, coolant_c=105)
    spoil(car, damage)
    for _ in range(2):
        car.event("power_cycle")
        car.wait(15)
        assert (car.outputs, car.reasons, car.faults) == ([1], ["coolant hot"], ["P0601"])


def test_only_a_board_with_no_configuration_blinks_and_its_console_is_there_at_once():
    assert broken(LR).chip.pads[25].mode == "off"
    car, levels = FakeBoard(LR), []
    spoil(car, DAMAGE[0])
    car.wait(0.8)
    assert ask(car, "status", 0.3)["mode"] == "no valid configuration"
    for _ in range(100):
        car.wait(0.02)
        levels.append(car.chip.pads[25].latch)
    assert sum(before != after for before, after in pairwise(levels)) == at(20, 1)


def test_a_configuration_that_is_damaged_after_boot_does_not_become_the_last_good_one():
    car = FakeBoard(LR)
    car.wait(1)
    spoil(car, DAMAGE[0])
    car.wait(5)
    assert "radfan_a/radfan.good" not in car.flash.files


def test_the_console_gives_the_file_that_is_in_force():
    car = FakeBoard(LR)
    car.wait(0.5)
    assert ask(car, "source", 2)["source"] == car.installation.source.pack()
    car.wait(3)
    spoil(car, DAMAGE[3])
    restart(car, 2)
    assert ask(car, "source", 2)["source"] == car.installation.source.pack()
    del car.flash.files["radfan_a/radfan.good"]
    restart(car, 3)
    assert ask(car, "source", 2) == {"source": None}

"""`check` against a board's heap. `make bench` holds the estimate against measurement."""

from pathlib import Path

from host_tests.support import RELAY
from radfan_proof.every_state import largest_set_up
from radfan_tools.config.heap import heap_needed_kb
from radfan_tools.config.load import load
from radfan_tools.files import BOARDS_DIR
from radfan_tools.schema.chips import CHIPS


def test_a_set_up_is_refused_if_the_heap_cannot_hold_it_and_the_remedy_works(radfan):
    radfan("init", RELAY)
    needed_kb = heap_needed_kb(load("fans.toml"))

    def check(heap_kb, *arguments):
        Path("mine.toml").write_text(
            f"heap_kb = {heap_kb}\n{(BOARDS_DIR / 'pico.toml').read_text()}"
        )
        return radfan("check", "fans.toml", "--set", 'board="mine.toml"', *arguments)

    assert check(needed_kb + 1).status == 0
    refused = check(needed_kb - 5)
    assert (refused.status, f"this board has {needed_kb - 5} KB" in refused.err) == (1, True)
    assert check(needed_kb - 5, "--set", "recorder.enabled=false").status == 0
    assert "gc.mem_free()" in check(-1).err


def test_every_chip_holds_the_largest_set_up():
    assert heap_needed_kb(largest_set_up()) <= min(chip.heap_kb for chip in CHIPS.values())


def test_check_and_build_refuse_the_same_long_file(radfan):
    radfan("init", "single-relay")
    with open("fans.toml", "a") as file:
        file.writelines(f"# {number**7}\n" for number in range(3500))
    for command in ("check", "build"):
        assert "too long for the board" in radfan(command, "fans.toml").err

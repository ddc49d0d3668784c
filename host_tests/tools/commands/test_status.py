"""What `radfan status` tells the owner of a board that is not in normal control."""

from rich.console import Console as Screen

from host_tests.support import restart
from radfan_proof.fake_board import FakeBoard
from radfan_proof.fan_trials import BoardStream
from radfan_tools.commands.status_view import render_status
from radfan_tools.protocol.console import Console
from radfan_tools.protocol.status import read_status


def shown(car):
    screen, console = Screen(width=200, record=True), Console(BoardStream(car))
    console.greet()
    screen.print(render_status(read_status(console, car.installation), False))
    return screen.export_text()


def test_the_way_out_of_minimal_mode_is_told_and_works():
    car = FakeBoard("gm-five-relay")
    car.wait(1)
    for _ in range(3):
        restart(car, 3, "crash")
    assert "turn the key off for 10 s" in shown(car)
    car.wait(10.5, ignition=0)
    car.wait(3, ignition=1)
    assert "Not in normal control" not in shown(car)

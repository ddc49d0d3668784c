"""A fan tester's samples, and its current limit."""

import pytest

from host_tests.support import TESTER, ask, at, calls, restart
from radfan_proof.fake_board import FakeBoard

LIMIT = ("tester.current_limit=20A",)


def bench(*settings, **inputs):
    board = FakeBoard(TESTER, *LIMIT, *settings, **inputs)
    board.wait(0.5)
    return board


def samples(board):
    taken = board.controller().probe.take()
    return list(zip(taken[::3], taken[1::3], taken[2::3], strict=True))


def test_every_pass_gives_its_time_the_current_and_the_new_pulses():
    board = bench(fan_current_a=5, fan_rpm=3000)
    first, *others = samples(board)
    assert (len(others), first[0], first[2]) == (24, 0, 0)
    assert {(ms, pulses) for ms, _, pulses in others} == {(-20, 2)}  # It has no power yet.
    assert [current_da for _, current_da, _ in others] == at([50] * 24, 1)
    ask(board, "force main 1000", 0.5)
    assert samples(board)[-1][0] == 20
    assert samples(board) == []


def test_it_keeps_the_last_200_and_gives_60_at_a_time():
    board = bench(fan_current_a=1)
    for amps in range(2, 12):
        board.wait(0.5, fan_current_a=amps)
    taken = [samples(board) for _ in range(5)]
    assert [len(some) for some in taken] == [60, 60, 60, 20, 0]
    amps = [round(current_da / 10) for some in taken for _, current_da, _ in some]
    assert amps == [each for each in range(4, 12) for _ in range(25)]


def test_a_sensor_that_is_not_wired_reads_nothing():
    board = bench("inputs.fan_current_a=none", "inputs.fan_rpm=none")
    assert {sample[1:] for sample in samples(board)} == {(0, 0)}


def test_its_console_command_also_renews_an_override():
    board = bench()
    assert ask(board, "probe", 1)["held"] is False
    ask(board, "force main 1000")
    reply = ask(board, "probe", 1)
    assert (reply["held"], reply["faults"], len(reply["samples"])) == (True, [], 180)


class TestItsCurrentLimit:
    def forced(self, *spells):
        """Gives the board, and for how long the fan has had power since the first spell began."""
        board = bench()
        ask(board, "force main 1000", 0.5)
        for seconds, amps in spells:
            board.set(fan_current_a=amps)
            ask(board, "keep", seconds)
        return board, [round(time_s - 1, 2) for time_s, on in board.changes("fan_wake") if not on]

    @pytest.mark.parametrize(("amps", "off_s"), [(19.5, []), (20.5, [1.74]), ("open", [1.74])])
    def test_allows_an_inrush(self, amps, off_s):
        assert self.forced((0.24, 0), (2, amps))[1] == off_s

    def test_is_the_most_that_is_allowed(self):
        board = bench(fan_current_a=25)
        amps = samples(board)[-1][1] / 10
        board = bench(f"tester.current_limit={amps}A", fan_current_a=25)
        ask(board, "force main 1000", 1.9)
        assert board["fan_wake"] == 1

    def test_falls_no_faster_than_it_rose(self):
        assert self.forced((0.24, 0), (1, 30), (0.5, 10), (2, 30))[1] == [2.74]

    def test_holds_the_fan_off_until_the_override_has_ended(self):
        board, _ = self.forced((1.9, 30), (1.5, 0), (1.5, 0))
        assert (board["fan_wake"], board.faults) == (0, ["P0484"])
        assert board.reasons == ["over the current limit"]
        decisions = calls(board.controller().supervisor, "update")
        ask(board, "keep", 1)
        assert len(decisions) == 10
        ask(board, "release")
        assert (board.faults, board.reasons) == ([], ["no demand"])
        board.set(fan_current_a=30)
        ask(board, "force main 1000", 1)
        assert (board["fan_wake"], board.reasons) == (1, ["bench override"])


@pytest.mark.parametrize(
    ("line", "powered"), [("force main 0", 0), ("force main 1", 1), ("duty main 300", 1)]
)
def test_the_fan_has_power_only_while_the_bench_asks_for_it(line, powered):
    board = bench()
    ask(board, line)
    assert board["fan_wake"] == powered
    restart(board, 2)
    assert board["fan_wake"] == 0


def test_it_can_change_the_signals_frequency():
    board = bench()
    ask(board, "frequency main 250")
    assert board.chip.pads[board.installation.outputs["main"].pin].pwm_hz == 250

"""When the starter holds the fans off, and when its wire is no longer believed."""

from radfan_proof.faults.oracle.board import CONTROL_MS, QUIET_MS, SLACK_MS, Board
from radfan_proof.faults.oracle.fans import wired_fans
from radfan_proof.faults.oracle.readings import Switch
from radfan_proof.faults.spans import Maybe, around, held, latch, nth_pulse, perhaps, union, within

REAL_START_MS = 3000  # A pulse this long is taken for a start, even in an overheat.
_LOOSE_STARTS = 6
_PULSES_IN_ALL_MS, _FREE_MS = 6000, 2000


class Starter:
    def __init__(self, board: Board, urgent: int, overheated: int) -> None:
        """`urgent` is when the engine may be overheating, or its sensor may have failed."""
        times = board.recording.installation.settings.cranking
        self.wire = Switch(board, "cranking")
        signal, pulses = self.wire.on, self.wire.closed & ~board.restarting
        stuck = board.car_timer(signal, times.limit).until(~signal | board.may_forget)

        quiet = board.car_timer(~signal, QUIET_MS)
        forgets = (quiet | board.may_forget).possibly
        on, off = (state.surely & ~board.down for state in (signal, ~signal))
        counted = latch(on, forgets)
        for _ in range(_LOOSE_STARTS - 1):
            counted = latch(latch(counted & off, forgets) & on, forgets)
        loose = Maybe(counted, nth_pulse(pulses, _LOOSE_STARTS, quiet.surely | board.unpowered))

        # Short pulses and their delays may keep the fans off an overheating engine only so long.
        # This says when they may be cut short. The strict rule sees to it that they are.
        real = board.car_timer(signal, REAL_START_MS).surely
        holding = within(signal.possibly, times.delay + SLACK_MS) & ~real
        # In an overheat, the rests of a fan that does not turn count towards that time.
        stalled = board.recording.codes.where(lambda codes: {"P0483", "P0484"} & {*codes})
        running = union(fan.running for fan in wired_fans(board.recording))
        stalled &= around(~running, SLACK_MS) & overheated
        chain = within(holding | stalled, _FREE_MS + SLACK_MS) & ~real & within(urgent, QUIET_MS)
        spent = held(chain, _PULSES_IN_ALL_MS - 2 * SLACK_MS) & holding
        spent |= holding & within(board.restarting & within(holding & urgent, CONTROL_MS), QUIET_MS)
        again = nth_pulse(pulses, 2, ~within(signal.possibly, QUIET_MS)) & signal.possibly
        loose |= perhaps(latch(within(spent, _FREE_MS + SLACK_MS) & again, quiet.surely))

        loose |= perhaps(
            latch(board.restarting & within(holding & urgent, CONTROL_MS), quiet.surely)
        )

        self.fault = stuck | loose
        self.cranking = signal & ~self.fault
        undisturbed = latch(self.cranking.surely, board.down | self.fault.possibly) & ~spent
        delay = self.cranking.lingers(times.delay, SLACK_MS) & ~perhaps(~undisturbed)
        self.holds_off = self.cranking | delay

"""Whether the key counts as on, and what a car that stands with it on may still ask for."""

from radfan_proof.faults.oracle.board import CONTROL_MS, QUIET_MS, SLACK_MS, Board
from radfan_proof.faults.oracle.readings import Sensor, Switch
from radfan_proof.faults.spans import (
    ALWAYS,
    NEVER,
    Maybe,
    exactly,
    held,
    latch,
    nth_pulse,
    perhaps,
    union,
    within,
)

UNSURE = perhaps(-1)
_LOOSE_DROPS = 3
_OVERHEAT_RUNS_MS = 5000
_TWO_READINGS_MS = 500  # An overheat's 10 s must hold the coolant's lag as well as the battery's.
_DEAD_CHIP_MS = 400  # To notice it.
_LAG_MS = 1000  # Of a battery reading, and so of any time that is counted from one.
_GUESS_ENDS_EARLY_MS = 5000
_KEY_CYCLE_MS = 500  # A shorter drop of ignition is a loose wire.


class Key:
    def __init__(self, board: Board, overheated: int) -> None:
        """`overheated` is when the last coolant reading may have been an overheat."""
        self._board = board
        self._settings = settings = board.recording.installation.settings
        self.ignition = ignition = Switch(board, "ignition")
        self.engine = Switch(board, "engine_running")
        self.battery = Sensor(board, "battery_v", UNSURE, UNSURE)
        volts = settings.broken_ignition
        self._charging = self.battery.above(volts.charging_above / 1000)
        self._still_charging = self.battery.above(volts.charging_ends_below / 1000)

        self.reads_on = ignition.on if ignition.exists else ALWAYS
        self.fell_silent = ignition.silent & ignition.last_on
        deaf, assumed = self._deaf() if ignition.on_can else (NEVER, NEVER)
        self.really_on = self.reads_on | deaf
        guessed = self._evidence() if ignition.on_can else NEVER
        self.on = self.really_on | guessed
        self.last_read_on = self.on | ignition.last_on | assumed
        self.engine_shows = ~self.on & (self.engine.on | self._charging)
        self.wire_broken = self._broken_wire(overheated) if ignition.exists else NEVER
        self.needs_power = self.on | self.wire_broken & self.engine_shows
        self.engine_may_run = self.on | self.wire_broken
        self.in_use = self.on | (self.wire_broken & self.engine.on)
        fading = self._fading() & ~deaf & ~guessed & ~self.wire_broken if ignition.on_can else NEVER
        # An override that began in a drive may keep the sensors on duty after it.
        self.sensors_due = self.in_use | perhaps(board.benched)
        self.bus_in_use = self.in_use & ~fading | perhaps(board.benched)
        self.ecu_may_be_on = self.sensors_due | self.last_read_on | self.wire_broken

    def _fading(self) -> Maybe:
        """A bus that is going to sleep is no fault, whichever signal is the first to time out."""
        board, ignition = self._board, self.ignition
        others = (Switch(board, name) for name in board.recording.installation.can_inputs)
        stopped_first = union(held(other.quiet & ~ignition.quiet, 100) for other in others)
        may_stay_lost = within(stopped_first, self._settings.can.timeout + _LAG_MS)
        surely = held(ignition.hushed.surely, 400) & ~ignition.silent.surely & ~may_stay_lost
        return Maybe(surely, ignition.hushed.possibly)

    def _deaf(self) -> tuple[Maybe, Maybe]:
        """When a board that cannot hear the key takes it to be on; and to have last read on."""
        board, ignition = self._board, self.ignition
        heard = ~ignition.hushed | board.power_cut
        dead = board.noticed(board.recording.troubles["dead mcp2515"], _DEAD_CHIP_MS)
        died = dead & ignition.on.lingers(_DEAD_CHIP_MS + 200, 0)
        deaf = (died & ignition.last_on).until(~ignition.last_on | ~dead | exactly(board.minimal))
        deaf |= perhaps(died.until(heard).possibly)
        deaf |= exactly(board.minimal) & (ALWAYS if self.battery.on_can else ~self.battery.known)
        # What minimal mode took for granted stands for a reading, until there is a real one.
        assumed = perhaps(deaf.possibly & board.minimal).until(heard)
        not_timed_out = perhaps(within(board.down, self._settings.can.timeout + 2 * SLACK_MS))
        return deaf | (assumed & not_timed_out), assumed

    def _evidence(self) -> Maybe:
        """Ignition is silent, but the engine or the battery shows a drive."""
        board, guess, unknown = self._board, self._settings.guess, self.ignition.silent
        # A reset in the middle of a drive brings no new wait.
        resumed = perhaps(within(board.down | board.benched, guess.charging_for + CONTROL_MS))
        by_engine, shown = (
            board.car_timer(sign, guess.charging_for) | (sign & resumed)
            for sign in (unknown & self.engine.on, unknown & self._charging)
        )
        ends = Maybe(
            board.car_timer(~self._charging, guess.lasts).surely,
            held((~self._charging).possibly, guess.lasts - _GUESS_ENDS_EARLY_MS - SLACK_MS),
        )
        opens = Maybe(self.reads_on.surely, self.really_on.possibly | by_engine.possibly)
        opens |= board.power_cut | self.battery.below(guess.dip_below / 1000)
        # Once ignition has read off, the voltage must fall before a rise can show a start.
        read_off = (
            self.ignition.off | perhaps(board.restarting | board.benched) & ~self.ignition.last_on
        )
        fell = self.battery.known & ~self._charging
        shown &= ~read_off.until(fell | self.reads_on | board.power_cut)
        by_voltage = NEVER
        for _ in range(3):  # A guess that ends opens the window for another.
            opened = opens | by_voltage
            undisturbed = latch(opened.surely, board.down | board.benched)
            window = Maybe(
                within(opened.surely, guess.window - 2 * _LAG_MS) & undisturbed,
                within(opened.possibly, guess.window + guess.charging_for + 2 * _LAG_MS),
            )
            by_voltage = (shown & window).until(~unknown | ends | board.may_forget)
        return by_engine | by_voltage

    def _broken_wire(self, overheated: int) -> Maybe:
        """The key reads off, but the engine has shown for long enough that it runs."""
        board, closed, off = self._board, self.ignition.closed, (~self.on).possibly
        delay_ms, lately_ms = self._settings.broken_ignition.delay, QUIET_MS + _LAG_MS
        waited, shows = board.car_timer(self.engine_shows, delay_ms), self.engine_shows.possibly

        # The wait may be skipped for a loose wire, after a reset, and in an overheat.
        quiet = ~within((~closed & within(closed, lately_ms)) | shows, lately_ms)
        chatters = nth_pulse(~closed, _LOOSE_DROPS, quiet)
        # To the board, a sign of an engine that comes and goes is like a key that does.
        by_wire, by_volts = off & self.engine.closed, off & self._charging.possibly
        early = chatters | nth_pulse(by_wire, _LOOSE_DROPS, quiet)
        early |= nth_pulse(by_volts, _LOOSE_DROPS, quiet)
        early |= (
            latch(by_volts, quiet) & latch(by_wire, quiet) & nth_pulse(by_wire | by_volts, 2, quiet)
        )
        early |= latch(by_volts, quiet) & nth_pulse(by_wire, 2, quiet)
        resumed = within(board.down | board.benched, lately_ms)
        early |= resumed & (latch(waited.possibly, quiet) | overheated)
        hot = shows & overheated
        early |= held(hot, min(delay_ms, QUIET_MS - _TWO_READINGS_MS) - _LAG_MS)
        early |= hot & nth_pulse(hot, 2, ~within(hot, lately_ms))
        # On a hot engine, a loose wire needs no sign that it runs.
        too_hot = overheated | Switch(board, "coolant_switch").on.possibly
        hot_drop = chatters & too_hot & off & within(self.on.possibly, 100)
        unsigned = board.noticed(within(hot_drop, QUIET_MS + 2 * SLACK_MS), 0).possibly & off

        begins = waited | perhaps((early & shows) | (unsigned & self._still_charging.possibly))
        goes_on = ~self.on & (self.engine.on | self._still_charging | perhaps(board.down))
        # In an overheat, fans that have just started get a while, whatever the voltage does.
        goes_on |= perhaps(off & overheated & within(begins.possibly, _OVERHEAT_RUNS_MS + SLACK_MS))
        return begins.until(~goes_on | board.may_forget) | perhaps(unsigned)

    def flat(self, cranking: Maybe) -> Maybe:
        """The battery has ended every guess, until a key cycle or charging."""
        board, guess = self._board, self._settings.guess
        low = self.battery.below(guess.battery_below / 1000) & ~self.engine.on
        ended = board.car_timer(low & self.on & ~cranking, guess.battery_delay)
        recovers = self._still_charging | self.engine.on | ~self.on | cranking
        return ended.until(recovers | board.may_forget)

    def parked(self, cranking: Maybe) -> Maybe:
        """The key is on, but nothing has charged for so long that the car seems parked."""
        board, wait_ms = self._board, self._settings.stuck_ignition.drop_ac_after
        idle = self.on & ~self.engine.on & ~cranking & self.battery.known & ~self._still_charging
        idle |= perhaps(board.down | board.benched | board.bare)
        return board.car_timer(idle & ~board.power_cut, wait_ms, _LAG_MS)

    def waiting_for_engine(self) -> Maybe:
        board, times, on = self._board, self._settings.cranking, self.really_on
        if not (times.wait_for_engine and self.engine.exists):
            return NEVER
        turned_off = board.timer(~on, _KEY_CYCLE_MS) | ~on & perhaps(board.down | board.benched)
        armed = turned_off | board.power_cut | perhaps(board.paused | board.benched)
        ran = self.engine.on | perhaps((on & self.engine.silent).possibly)
        reset = perhaps(board.down & ~latch(board.unpowered, ~board.down) | board.benched)
        expired = board.car_timer(on | perhaps(~turned_off.surely), times.wait_limit, 2 * SLACK_MS)
        return armed.until(ran | expired | reset) & on & ~perhaps(self.engine.on.possibly)

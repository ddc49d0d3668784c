"""What the rules say of the car at each moment: the key, the engine, the battery and the heat."""

from functools import cache

from radfan_proof.faults.maybe import ALWAYS, NEVER, UNSURE, Maybe, perhaps
from radfan_proof.faults.oracle.board import SLACK_MS, Board
from radfan_proof.faults.oracle.readings import Input, Sensor
from radfan_proof.faults.spans import at, held, in_all, latch, union, within
from radfan_proof.faults.transcript import SILENT

COOLED_MS = 2000  # A shorter run does not clear the guard's count.
_GUARD_FIRES_MS, _BOOT_MS, _TRUSTED_MS = 5000, 1500, 10_000
_DROP_MS, _STEADY_MS, _CONSOLE_MS = 2000, 60_000, 60_000
_WADES_MS = 600_000
_DEAD_C, _COLD_C, _WARM_C, _RISE_C = 0, 40, 60, 3


def _steadied(wire: Input) -> Maybe:
    """Once it has dropped and come back within 2 s, a drop counts only when it has lasted 2 s."""
    board, on = wire.board, wire.on
    dropped = wire.off & ~wire.closed & on.lingers(_DROP_MS, 500)
    dropped = dropped.sure_only(~within(board.forgets.possibly, _DROP_MS))
    came_back = on & wire.closed & dropped.lingers(300, 0)
    came_back |= perhaps(on & within(wire.wire.equals(SILENT), 1500))  # Silence is a drop too.
    steady = board.timer(on, _STEADY_MS, 3000) | board.timer(~on, _STEADY_MS, 3000)
    loose = came_back.until(steady | board.forgets | perhaps(wire.hushed))
    return on | loose & ~board.timer(~on, _DROP_MS)


def _overheats(coolant: Sensor) -> Maybe:
    """It may go on after a gap in the readings."""
    board, hot = coolant.board, coolant.band("overheat", "starts_at", "ends_below")
    cooled = ~coolant.reads_above(board.file["overheat.ends_below"]) | board.unpowered
    # Noise can lift a short into the hot end of the range.
    noisy_short = within(coolant.short.possibly, 1000) & board.run.troubles["noise coolant_c"]
    return hot | perhaps((hot.until(cooled) | noisy_short) & coolant.known)


class Car:
    def __init__(self, board: Board, running: int) -> None:
        """`running` is when any fan ran. A fan module is a car with only a key."""
        self.board, self.file, file = board, board.file, board.file
        self.ignition = Input(board, "ignition", UNSURE)
        self.engine_wire = Input(board, "engine_running", UNSURE)
        self.cranking_wire = Input(board, "cranking", UNSURE).on
        self.key = key = _steadied(self.ignition) if self.ignition.exists else ALWAYS
        self.engine = engine = _steadied(self.engine_wire)
        speaks = ~self.engine_wire.silent | perhaps(self.engine_wire.awaited)
        self.engine_stopped = ~engine & speaks & self.engine_wire.present
        self.battery = battery = Sensor(board, "battery_v", UNSURE)
        self.shows = engine | battery.above(file["broken_ignition.charging_above"])
        self.flat = battery.below(file["guess.battery_below"])

        # Whether the coolant's sensor may sleep depends on the car's state, and that on the heat.
        coolant, switch = Sensor(board, "coolant_c", UNSURE), Input(board, "coolant_switch", UNSURE)
        self.fell, self.never_warms = self._fell(coolant), self._never_warms(coolant)
        untrue = self.fell | self.never_warms
        hot = _overheats(coolant)
        hot |= perhaps(hot.until(~hot & (key | ~self.shows)))  # It may sleep while in doubt.
        blind = Sensor(board, "coolant_c", UNSURE, untrue).failed | board.minimal | switch.lost
        blind |= perhaps(coolant.hushed | switch.hushed)  # The wait for an ECU counts, if it fails.
        self.may_need = (hot | switch.on | blind & (key | engine) | board.injected).possibly
        self.may_fire = self._guard_may_fire(running)
        self.keyless = self._keyless(hot)
        self.in_use = key | self.keyless & engine
        self.watched = self.in_use | perhaps(engine & board.benched)
        self.switch = cache(lambda name: Input(board, name, self.watched))
        self.sensor = cache(lambda name: Sensor(board, name, self.watched))
        self.coolant = Sensor(board, "coolant_c", self.watched, untrue)

        # Until the key is doubted, fans that are running may go on.
        in_doubt = self.shows | battery.hushed & battery.awaited
        in_doubt &= within(key.possibly | running << 1, 1000)
        self.heat_counts = key | self.keyless | perhaps(in_doubt)
        above = self.coolant.above(file["overheat.starts_at"]).surely
        overheat = _overheats(self.coolant) & self.heat_counts
        self.overheat = overheat.sure_only(above | latch(above, ~key.surely))
        self._work_out_the_starter()
        lively = battery.above(file["broken_ignition.charging_ends_below"])
        recovers = ~key | engine | self.cranking
        last_read_flat = perhaps(battery.hushed & ~battery.reads_above(file["guess.battery_below"]))
        drained = board.car_timer(
            (self.flat | last_read_flat) & ~recovers, file["guess.battery_delay"]
        )
        self.sparing = board.state(drained, recovers | lively)
        self.may_guess = self.in_use & ~self.sparing | perhaps(self.heat_counts & engine)
        switched = self.switch("fans_off").on
        overridden = latch(self.may_fire, ~within(self.may_need, 500) | board.unpowered)
        self.wading = (switched & ~board.timer(switched, _WADES_MS)).sure_only(~overridden)

    def _fell(self, coolant: Sensor) -> Maybe:
        """From warm to a dead sensor's value in one step, with no time-out or key-off between."""
        board, saturates = self.board, "coolant_c" in self.board.run.saturating
        dead = coolant.shows(lambda c: c <= _DEAD_C) if coolant.on_can or saturates else 0
        warm = coolant.shows(lambda c: c > (_DEAD_C if saturates else _WARM_C))
        lapses = (~self.key | board.forgets | coolant.hushed).possibly
        stepped = latch(dead & coolant.above(_WARM_C + 1).surely << 1, ~dead | lapses)
        timed_out = coolant.silent & ~coolant.awaited
        cooled = (~coolant.reads_above(_WARM_C) & ~dead | timed_out).surely & ~warm
        possibly = latch(dead & latch(warm, cooled), coolant.reads_above(_DEAD_C).surely)
        # Once it has failed, a key cycle does not mend it.
        failed = held(stepped, 1000 + coolant.late_ms + self.file["sensors.fail_after"])
        mended = coolant.shows(lambda c: c > _DEAD_C) | board.forgets.possibly
        still = latch(failed, mended) & dead & ~lapses
        return Maybe(held(stepped | still, 500 + coolant.late_ms), possibly)

    def _never_warms(self, coolant: Sensor) -> Maybe:
        """It has stayed cold, and risen less than 3 °C, while the engine showed."""
        board, limit_ms = self.board, self.file["sensors.cold_limit"]
        warmed = coolant.reads_above(_COLD_C).doubted(~coolant.present)
        cold = ~warmed & coolant.present
        shows = self.shows & ~self.engine_stopped
        started = (self.cranking_wire | self.flat | ~self.battery.present).until(~self.key)
        shows |= perhaps(started & ~coolant.reads_above(_DEAD_C) & ~self.engine_stopped)
        talking = within(board.requests, _CONSOLE_MS + 3000)
        steady = union(held(mask, 10) for mask in coolant.values.values()) & ~talking
        sure = (cold & shows & self.key & coolant.known & ~board.forgets).surely & steady
        rose = union(at(t) for t, step in coolant.wire.steps() if step > _RISE_C + 1.5)
        afresh = rose & held(coolant.known.surely & ~coolant.wire.equals(-40), 1000) << 1
        afresh |= (~cold | board.car_timer(~self.key & ~self.engine, 0) | board.unpowered).surely
        possibly = in_all((cold & shows).possibly, limit_ms - 3000, afresh, board.run.end_ms)
        return board.state(Maybe(held(sure, limit_ms + 1500), possibly), warmed)

    def _guard_may_fire(self, running: int) -> int:
        """From 5 s without fans in all, and for their minimum run. A boot may be charged more."""
        board, lasts_ms = self.board, self.file["broken_ignition.lasts"]
        need = self.may_need & (self.key | self.shows.lingers(lasts_ms, 5000)).possibly
        cleared = held((running | ~need) & ~board.away & ~board.benched, COOLED_MS + 2 * SLACK_MS)
        counted = need & ~held(running, 300) & ~(self.cranking_wire & self.flat).surely
        fires = in_all(counted, _GUARD_FIRES_MS - 2 * SLACK_MS, cleared, board.run.end_ms)
        fires |= latch(board.dark & ~board.unpowered, cleared)
        powered_on = latch(board.unpowered | at(0), cleared)
        fires |= powered_on & in_all(counted, _GUARD_FIRES_MS - _BOOT_MS, cleared, board.run.end_ms)
        return within(fires & need, self.file["timing.minimum_run"] + 1500) & within(need, 500)

    def _keyless(self, hot: Maybe) -> Maybe:
        """The ignition wire is taken to be broken."""
        board, file, doubt = self.board, self.file, self.shows & ~self.key
        begins = board.car_timer(doubt, file["broken_ignition.delay"])
        begins |= perhaps(doubt & (self.may_fire | within(board.dark & ~board.unpowered, 12_000)))
        low = self.battery.below(file["broken_ignition.charging_ends_below"])
        stopped = (low | perhaps(~self.battery.known) | ~self.battery.present) & ~self.engine
        stopped = stopped.sure_only(~(hot | self.cranking_wire | self.may_fire).possibly)
        lapsed = board.car_timer(~self.shows, file["broken_ignition.lasts"], 5000)
        return board.state(begins, self.key | lapsed | board.car_timer(stopped, 0))

    def _work_out_the_starter(self) -> None:
        board, wire = self.board, self.cranking_wire
        stuck = board.car_timer(wire, self.file["cranking.limit"])
        stuck |= wire & self.may_fire & Maybe(held(board.run.shows("P0615"), 500), -1)
        self.cranking_fault = board.state(stuck, board.car_timer(~wire, _TRUSTED_MS))
        self.cranking = wire & ~self.cranking_fault
        lapses = (board.forgets | self.cranking_fault).possibly
        delay = self.cranking.lingers(self.file["cranking.delay"], SLACK_MS)
        self.starter = self.cranking | delay.sure_only(latch(self.cranking.surely, lapses))

    def waiting_for_engine(self) -> Maybe:
        board, file, key = self.board, self.file, self.key
        if not (file["cranking.wait_for_engine"] and self.engine_wire.exists):
            return NEVER
        armed = board.car_timer(~key, 0) | board.forgets
        ran = self.engine.sure_only(~board.away) | perhaps(self.engine_wire.silent | board.minimal)
        ran |= perhaps(board.forgets & ~within(board.unpowered, 2000))
        expired = board.car_timer(key, file["cranking.wait_limit"], 2000)
        return armed.until(ran | expired) & key & ~self.engine

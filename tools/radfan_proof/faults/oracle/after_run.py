"""When after-run must run, and when it may."""

from radfan_proof.faults.maybe import Maybe, exactly, perhaps
from radfan_proof.faults.oracle.car import Car
from radfan_proof.faults.oracle.readings import Sensor
from radfan_proof.faults.spans import held, latch, later, rises, within

_SLACK_MS = 1000


class AfterRun:
    def __init__(self, car: Car, unexplained: int) -> None:
        """`unexplained` is when a fan ran for no other reason, which settles a start in doubt."""
        board, file, enabled = car.board, car.file, car.board.run.during("after_run")
        away, key_on = board.forgets.possibly, (car.key | car.cranking).sure_only(~board.undone)
        forgets = board.unpowered | rises(enabled)  # A timer belongs to its configuration.
        new_cycle = key_on | forgets | perhaps(board.minimal)
        parked = ~key_on & enabled & ~board.minimal

        def says(sensor: Sensor, limit_c: float) -> tuple[Maybe, Maybe]:
            """Hot, and against. With the key off, one that fails or sleeps keeps its last word."""
            unread = ~sensor.known.surely & within(~key_on.surely | away, 500)
            out = (sensor.failed | perhaps(unread)) & key_on | forgets | perhaps(board.minimal)
            hot, cool = sensor.above(limit_c), sensor.below(limit_c)
            if sensor is not car.coolant and "fuel_c" in board.run.saturating:  # Cold, or cut.
                off_scale = perhaps(within(sensor.shows(lambda c: c <= 0), 1500))
                cool, out = cool & ~off_scale, out | off_scale & key_on
            awaited = perhaps(~sensor.known & sensor.awaited & sensor.present)
            return hot.until(cool | out), cool.until(hot | out) | awaited

        coolant = says(car.coolant, file["after_run.coolant_above"])
        fuel = says(car.sensor("fuel_c"), file["after_run.fuel_above"])
        hot = (coolant[0] | fuel[0]) & ~(coolant[1] | fuel[1])
        window_ms, keyed = file["after_run.window"], key_on.surely & ~away
        may_watch = within(new_cycle.possibly, window_ms + _SLACK_MS)
        may_watch |= within(new_cycle.possibly, window_ms + 7000) & latch(away, keyed)
        may_watch = latch(may_watch, ~may_watch & ~within(away, 3000))  # It makes its one check.
        watching = within(keyed | board.unpowered, max(window_ms - _SLACK_MS, 300))
        trigger, grace_ms = car.switch("after_run_trigger").on, file["after_run.trigger_grace"]
        due = Maybe(watching, may_watch) & hot.sure_only(later(held(hot.surely, 800), -200))
        due |= trigger.lingers(grace_ms, 500).sure_only(~within(away, grace_ms))
        due = (due & parked).sure_only(~away)
        may_start = due.until(new_cycle).possibly
        self.ran = latch(unexplained & ~away & may_start, new_cycle.possibly)
        # After a power-on, runs are rationed until the key is next on.
        self.key_seen = car.key.sure_only(~away).until(perhaps(board.minimal) | forgets)
        spends = may_start << 1 & (rises(new_cycle.possibly) | rises(board.dark))
        used = latch(spends & ~self.key_seen.surely << 1, self.key_seen.surely)
        used |= board.run.troubles["flash"]
        granted = self.key_seen.surely | (~used if file["after_run.power_on_runs"] else 0)
        started = due.sure_only(granted).until(new_cycle) | self.ran
        self.watching = exactly(watching) & parked & ~started | perhaps(may_watch)

        over = board.kept_timer(started, file["after_run.duration"])
        if cool_c := file["after_run.stop_below"]:
            over |= board.car_timer(car.coolant.below(cool_c) & started, 10_000).until(new_cycle)
        low = car.battery.below(file["after_run.battery_below"]) & ~key_on
        flat = board.car_timer(low, file["after_run.battery_delay"]) & started & ~over
        self.battery_ended = flat.until(new_cycle) & parked
        self.running = started & ~over & ~self.battery_ended & parked

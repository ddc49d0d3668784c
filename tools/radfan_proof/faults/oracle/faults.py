"""The invariants that say what the driver is told."""

from collections import defaultdict
from collections.abc import Iterator

from radfan_proof.faults.maybe import NEVER, Maybe, any_of, exactly, perhaps
from radfan_proof.faults.oracle.board import POLL_MS, SLACK_MS
from radfan_proof.faults.oracle.expected import MOTORS, Check, Checks, Expected
from radfan_proof.faults.spans import around, at, held, in_all, latch, later, rises, union, within

_SENSOR_CODES = {  # Shorted, then open.
    **{"coolant_c": "P0117 P0118", "fuel_c": "P0182 P0183", "oil_c": "P0197 P0198"},
    **{"ac_pressure_kpa": "P0532 P0533", "battery_v": "P0560 P0560"},
    **{"fan_current_a": "P0485 P0485", "fan2_current_a": "P0485 P0485"},
    **{"logic_temp_c": "P0668 P0669", "power_temp_c": "P06AD P06AE"},
}
_LAMP_CYCLE_MS = 7000  # Seven blinks and their pause.
_MOTOR_CODE_MS = 14_000  # For a rest, a start in steps, the spin-up, and then to be sure.
Causes = Iterator[tuple[str, Maybe]]


def _of_sensors_and_fans(x: Expected) -> Causes:
    board, car = x.board, x.car
    for name in _SENSOR_CODES.keys() & x.file.inputs.keys():
        sensor = car.coolant if name == "coolant_c" else car.sensor(name)
        kinds = [sensor.short, sensor.open]
        if sensor is car.coolant:
            # A pause keeps only that a sensor is dead, and not how that was found out.
            dead = car.fell | perhaps(car.never_warms & latch(board.paused, board.unpowered))
            stuck = (car.never_warms & ~car.fell).sure_only(~sensor.broken_wire)
            kinds = [sensor.short, sensor.open | dead.sure_only(~sensor.short.possibly), stuck]
        for code, kind in zip([*_SENSOR_CODES[name].split(), "P0125"], kinds, strict=False):
            latest = Maybe(board.timer(kind, 1000).surely, kind.possibly).doubted(board.blinded)
            yield code, sensor.broken & (latest | perhaps(latest.until(~sensor.broken & ~latest)))
    yield "U0100", any_of(car.switch(name).lost for name in x.file.on_can).lingers(250, 250)
    no_converter = board.sees(x.run.troubles["adc dead ADS1115"], POLL_MS)
    yield "P060B", board.timer(no_converter, 1000).sure_only(~board.minimal & ~board.blinded)
    steps, whole = car.coolant.wire.steps(), ~board.benched & ~board.degraded
    for code, count, sizes_c in (("P0119", 12, range(9, 300)), ("P0116", 5, range(13))):
        moves = union(at(t) for t, step in steps if int(abs(step)) in sizes_c)
        plain = held(car.coolant.known.surely & whole & ~x.run.troubles["coolant_c"], 24_000)
        possibly = in_all(moves, 10 * count, 0, x.run.end_ms)
        is_asked_for = "pid" in x.file.on_can.get("coolant_c", {})  # Then it may miss a move.
        yield code, Maybe(0 if is_asked_for else x.run.truth[code].where(bool) & plain, possibly)
    powered = car.key | perhaps(car.keyless | x.after_run.running | x.may_run | board.benched)
    for motor, names in enumerate(MOTORS):
        fan, (amps, rpm) = x.fan_of(motor), map(car.sensor, names)
        tried = car.overheat & ~x.named(fan, "the starter", "an open bonnet", "a stopped engine")
        tried &= ~car.wading
        at_rest = board.timer(rpm.known & ~powered, x.file["fan_check.spin_down"])  # No ram air.
        for code, trouble, shows in (
            ("P0483", "dead fan", (amps.below(0.5) | rpm.known) & fan.at_least(fan.full)),
            ("P0484", "jammed fan", amps.known & tried),
            ("P0495", "welded relay", (amps.known | at_rest) & ~fan.running),
        ):
            plain = x.run.troubles[f"{trouble} {motor}"] & shows.surely & whole
            tested = (~fan.running if code == "P0495" else fan.at_least(fan.full)) & ~board.down
            yield code, Maybe(held(plain, _MOTOR_CODE_MS), x.suspect(motor, tested & whole))
    for code, fan in zip(("P0480", "P0481"), x.fans, strict=False):
        wire = car.switch(f"feedback_{fan.name}")
        low = powered & (wire.on if wire.on_can else board.sees(wire.closed, SLACK_MS))
        yield code, board.timer(low.sure_only(car.key.surely & whole), x.file["timing.feedback"])


def _of_the_car(x: Expected) -> Causes:
    board, car = x.board, x.car
    yield "P0217", car.overheat
    yield "P0615", car.cranking_fault
    yield "P2535", car.sparing
    yield "P0562", x.after_run.battery_ended | perhaps(board.injected)
    yield "P0634", x.module.stopped
    yield "P0601", exactly(x.run.during("damaged"))
    heat = any_of(x.named(fan, "coolant", "overheat", "hot oil") & fan.running for fan in x.fans)
    cooling = (heat & ~x.after_run.running & ~board.benched).surely
    yield "P2534", car.keyless & Maybe(cooling, x.may_run)
    fatal = (x.run.failed("crash") | held(board.hung, 2900)) & later(within(board.dark, 50), -50)
    fatal &= ~around(x.run.troubles["reset asked for"], 200) & ~board.booting
    may_have_failed = x.run.failed("crash", "optional") | board.hung | board.degraded
    failed = Maybe(fatal, may_have_failed) | board.minimal | board.dropped
    key_on, parked = (board.car_timer(state, 0, 500) for state in (car.key, ~car.in_use))
    new_cycle = key_on & parked.lingers(900, 0)
    new_cycle |= perhaps(car.in_use & ~car.key | board.leaving | board.paused) | board.unpowered
    # A retry of the whole firmware first saves its faults, and waits for the bench.
    retries = within(parked.possibly | board.benched, 3100) & (board.degraded | board.minimal)
    new_cycle |= perhaps(key_on & retries)
    yield "P0606", failed | failed.until(new_cycle.sure_only(~failed.possibly))


def codes_tell_the_truth(x: Expected) -> Checks:
    """A fault shows its code, and a healthy car shows none."""
    board, due = x.board, defaultdict[str, Maybe](lambda: NEVER)
    for code, cause in (*_of_sensors_and_fans(x), *_of_the_car(x)):
        due[code] |= cause
    seen = ~within(board.hung | board.stalled | board.dark | board.paused, POLL_MS)
    for code in sorted({*due, *(code for codes in x.run.codes.masks for code in codes)}):
        cause, shown = due[code].sure_only(~around(board.down, POLL_MS)), x.run.shows(code)
        yield Check(code, held(cause.surely, POLL_MS + 100), shown, "missing")
        may_show = within(cause.possibly, POLL_MS + 100)
        may_show = latch(may_show, ~may_show & ~board.unchecked)  # A dropped part's code stands.
        yield Check("no cause", ~may_show & seen, ~shown, code)


def the_lamp_warns(x: Expected) -> Checks:
    """The lamp tests itself at key-on, blinks for a fault, and is otherwise dark."""
    if "warning_lamp" not in x.file.outputs:
        return
    board, in_use, lit = x.board, x.car.in_use, x.run.on("warning_lamp")
    awake = (in_use | x.car.keyless & x.may_run).possibly
    testing = within(in_use.possibly & within(~in_use.surely | board.down, 50), 1500)
    # A message that is only just too late, or a very short run with no key, may not be polled.
    unpolled = (x.car.coolant.lost & ~board.blinded | x.car.keyless & rises(x.running)).possibly
    faulty = within(around(x.run.shows() | unpolled | board.dark, POLL_MS), _LAMP_CYCLE_MS)
    confirming, wading = within(later(x.button.released, -300), 2200), x.car.wading
    waded = (wading & (in_use | x.car.keyless | x.after_run.running | board.benched)).possibly
    may_light = awake & (testing | faulty) | waded | confirming | board.frozen | board.paused
    yield Check("dark", ~within(may_light, 300), ~lit)
    yield Check("minimal mode", held(in_use.surely & board.minimal & ~board.down, 500), lit)
    watched = in_use.surely & ~board.away & ~board.minimal & ~board.degraded & ~confirming
    yield Check("wading", held(watched & wading.surely & ~faulty, 8000), within(lit, 4500))
    key_on = later(rises(in_use.surely) & within(held(~awake & ~board.down, SLACK_MS), 500), 500)
    yield Check("self-test", key_on & held(watched & ~board.down, 500), within(lit, 500))
    for case, codes, gap_ms in (("a fault", (), 4000), ("an alarm", ("P0217", "P0634"), 1000)):
        showing = held(watched & ~board.stalled & x.run.shows(*codes), 2 * gap_ms)
        yield Check(case, showing, within(lit, gap_ms) & within(~lit, gap_ms))

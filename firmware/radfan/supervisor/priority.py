"""The whole priority order, for relay and PWM fans alike."""

from radfan.core import demand, reasons
from radfan.core.car_state import CarState
from radfan.core.readings import LIVE, LOST, Readings
from radfan.supervisor.fan import Fan

_RAM_AIR_MEETS = demand.COOLANT | demand.AC


class Situation:
    """What the order needs to know beside the car's state. The supervisor renews it each time."""

    def __init__(self) -> None:
        self.starter_busy = False  # Cranking, or the delay after it.
        self.guard_reason = ""  # While the guard runs the fans.
        self.guard_due = False  # It does so even over a jam.
        self.waiting_for_engine = False
        self.ram_air_is_enough = False
        self.after_run = False
        self.key_off_reason = reasons.IGNITION_OFF
        self.cooling_asked = False  # Of any fan.
        self.failed_fans = 0


def weigh(fan: Fan, readings: Readings, car: CarState, now: Situation) -> None:
    """Find the highest of the fan's demands that counts now, or the reason why none does."""
    # While the engine is in doubt, a fan may go on but not start.
    honoured = car.honoured if fan.level or car.key_on or car.keyless else 0
    level = kinds = 0
    dropped = False
    reason = reasons.NO_DEMAND
    for one in fan.demands:
        if not one.level:
            continue
        if one.kind & honoured:
            kinds |= one.kind
            most = one.level if one.kind == demand.GUESS else fan.strategy.quiet_level
            if min(one.level, most) > level:
                level = min(one.level, most)
                reason = one.reason
        else:
            dropped = True

    if level and now.ram_air_is_enough and not kinds & ~_RAM_AIR_MEETS:
        level = 0
        reason = reasons.ROAD_SPEED
    elif not level:
        if not car.key_on:
            reason = now.key_off_reason
        elif car.sparing and (dropped or readings.coolant_dc.failed):
            reason = reasons.LOW_BATTERY
        else:
            reason = fan.strategy.ac_reason  # It may say why the A/C gets nothing.
    fan.demand_level = level
    fan.demand_reason = reason


def _hands_may_be_near(readings: Readings, car: CarState, guarded: str) -> bool:
    """A bonnet that is only taken to be open, because its signal sleeps, yields to an overheat."""
    assumed = readings.signals["bonnet_open"] != LIVE
    return not (car.key_on or car.engine_runs or (assumed and (car.overheating or guarded)))


def choose(fan: Fan, readings: Readings, car: CarState, now: Situation) -> None:
    """The first rule that fits decides. Only the last few wait for run and rest times."""
    strategy = fan.strategy
    coolant_switch = readings.coolant_switch and car.honoured & demand.COOLANT
    after_run_level = fan.after_run_level if now.after_run else 0
    level = 0
    urgent = True
    for_after_run = on_bench = False

    # What the circuit allows, and hands beside the fan.
    if strategy.blocked_reason:
        reason = strategy.blocked_reason
    elif readings.bonnet_open and _hands_may_be_near(readings, car, now.guard_reason):
        reason = reasons.BONNET_OPEN
    elif strategy.needs_engine and not car.key_on:
        reason = reasons.IGNITION_OFF
    elif strategy.needs_engine and car.engine_stopped:
        reason = reasons.ENGINE_STOPPED
    # An engine in need has waited long enough.
    elif now.guard_reason and (now.guard_due or not fan.resting_from_jam):
        level = strategy.full_level
        reason = now.guard_reason
    # Blades break in water, the starter needs the battery, and a jammed motor its rest.
    elif car.wading:
        reason = reasons.FANS_OFF
    elif now.starter_busy:
        reason = reasons.CRANKING
    elif fan.resting_from_jam:
        reason = reasons.RETRY_WAIT
    # An engine that overheats, or may be overheating.
    elif car.overheating:
        level = strategy.full_level
        reason = reasons.OVERHEAT
    elif readings.coolant_dc.failed and car.honoured & demand.GUESS:
        level = strategy.full_level
        reason = reasons.COOLANT_SENSOR_FAILED
    # The bench.
    elif fan.forced_level is not None and not coolant_switch:
        level = fan.forced_level
        reason = reasons.BENCH
        on_bench = True
    # Waits at boot and at key-on.
    elif not readings.settled and car.honoured and not after_run_level:
        reason = reasons.STARTING
    elif now.waiting_for_engine and not (
        coolant_switch or readings.signals["coolant_switch"] == LOST
    ):
        reason = reasons.WAITING_FOR_ENGINE
        urgent = fan.for_after_run
    # The highest demand, or after-run. With the key off, few demands count or none.
    else:
        level = fan.demand_level
        reason = fan.demand_reason
        if after_run_level > level:
            level = after_run_level
            reason = reasons.AFTER_RUN
            for_after_run = True
        # What the key or after-run started may stop at once.
        keyed = car.key_on or car.keyless
        urgent = for_after_run or fan.for_after_run or not keyed
        # A fan that does not turn is tried at full, and any other that may run covers for it.
        covers = now.failed_fans and now.cooling_asked and (keyed or fan.level or now.after_run)
        if covers and level < strategy.full_level:
            if fan.stalled:
                level = strategy.full_level
                reason = reasons.RETRY
            elif now.failed_fans > fan.reports_fault:
                level = strategy.full_level
                reason = reasons.OTHER_FAN_FAILED

    fan.wanted_level = level
    fan.reason = reason
    fan.urgent = urgent
    fan.for_after_run = for_after_run
    fan.on_bench = on_bench

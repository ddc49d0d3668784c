"""The right fault codes appear and clear, and no others."""

from collections.abc import Sequence

from radfan_proof.faults.oracle.board import POLL_MS, Board
from radfan_proof.faults.oracle.order import Order
from radfan_proof.faults.oracle.plausibility import plausibility_codes
from radfan_proof.faults.oracle.readings import Sensor, Source
from radfan_proof.faults.oracle.state import State
from radfan_proof.faults.oracle.verdict import Verdict
from radfan_proof.faults.spans import (
    NEVER,
    TICK_MS,
    Maybe,
    any_of,
    around,
    exactly,
    held,
    latch,
    later,
    perhaps,
    span,
    union,
    within,
)

# Shorted, then open.
SENSOR_CODES = {
    "coolant_c": ("P0117", "P0118"),
    "fuel_c": ("P0182", "P0183"),
    "oil_c": ("P0197", "P0198"),
    "ac_pressure_kpa": ("P0532", "P0533"),
    "battery_v": ("P0560", "P0560"),
    "fan_current_a": ("P0485", "P0485"),
    "fan2_current_a": ("P0485", "P0485"),
    "logic_temp_c": ("P0668", "P0669"),
    "power_temp_c": ("P06AD", "P06AE"),
}
Codes = dict[str, Maybe]


def sensor_codes(sensors: list[Sensor]) -> Codes:
    codes: Codes = {}
    for sensor in sensors:
        short, opened = SENSOR_CODES[sensor.name]
        for code, is_short in ((short, True), (opened, False)):
            fault = sensor.broken if short == opened else sensor.fault(is_short)
            codes[code] = codes.get(code, NEVER) | fault
    return codes


def board_codes(board: Board, key_on: Maybe) -> Codes:
    failures = union(span(t, t + TICK_MS) for t, _ in board.recording.failures)
    # A failure that the firmware catches and survives need leave no fault.
    fatal = board.watchdog_resets & later(board.hung, TICK_MS)
    fatal |= board.crashes & ~board.hung & later(within(board.restarting, 50), -50)
    # A key that is turned during a bench override counts when that ends.
    key_on = key_on.open_during(latch(~key_on.surely & board.benched, ~board.benched))
    new_cycle = Maybe(
        held(key_on.surely, 400)
        & within(held((~key_on).surely & ~board.down, 400), 1000)
        & ~within(board.down | board.minimal, 3000),
        key_on.possibly & within((~key_on).possibly, 500),
    )
    forgiven = perhaps(within(board.leaving, 1000) | board.paused)
    failed = Maybe(fatal, within(failures | board.hung, 3500)).until(
        new_cycle | forgiven | board.power_cut
    )
    no_converter = board.noticed(board.recording.troubles["adc dead ADS1115"], POLL_MS)
    return {
        "P0606": failed | perhaps(board.minimal),
        "P0601": exactly(board.damaged),
        "P060B": board.timer(
            no_converter, board.recording.installation.settings.sensors.fail_after
        ),
    }


def _cooling_the_engine(order: Order) -> Maybe:
    cooling = NEVER
    for plan in order.plans:
        fan, heat = plan.fan, plan.named("coolant", "overheat", "hot oil")
        surely = fan.running & heat.surely & ~order.after_run.running.possibly
        cooling |= Maybe(surely, around(fan.running, fan.dead_ms + 100))
    return cooling


def car_codes(state: State, order: Order) -> Codes:
    key, installation = state.key, state.board.recording.installation
    codes = sensor_codes([state.sensor(name) for name in SENSOR_CODES])
    codes |= board_codes(state.board, key.on.open_during(key.on.possibly & ~key.reads_on.surely))
    codes |= plausibility_codes(state.coolant)
    motors = [plan.motors for plan in order.plans]
    low = key.battery.below(state.settings.stuck_ignition.fault_below / 1000)
    codes |= {
        "P0217": state.overheat,
        "P0615": state.starter.fault,
        "P2534": key.wire_broken & _cooling_the_engine(order),
        "P2535": (state.parked & low).until(~state.parked | perhaps((~low).possibly)),
        "P0562": order.after_run.battery_ended,
        "P0483": any_of(motor.still for motor in motors),
        "P0484": any_of(motor.jammed for motor in motors),
        "P0495": any_of(motor.runs_on for motor in motors),
        "U0100": bus_code([state.switch(name) for name in installation.can_inputs], key.bus_in_use),
    }
    codes |= {code: motor.reports for code, motor in zip(("P0480", "P0481"), motors, strict=False)}
    for code in ("P0217", "P2534", "P0562"):  # An injected reading may raise these, or hide them.
        codes[code] = codes[code].open_during(within(state.injected, POLL_MS))
    return codes


def bus_code(sources: Sequence[Source], in_use: Maybe) -> Maybe:
    lost = any_of(source.lost(in_use) for source in sources)
    return lost | perhaps(within(lost.possibly, 500) & in_use.possibly)


def judge_codes(verdict: Verdict, board: Board, expected: Codes) -> None:
    shown, late_ms = board.recording.codes.masks, POLL_MS + 100
    unseen = within(board.hung | board.stalled | board.restarting | board.paused, POLL_MS)
    for code in sorted({*expected, *(code for codes in shown for code in codes)}):
        due = expected.get(code, NEVER)
        active = union(mask for codes, mask in shown.items() if code in codes)
        # Minimal mode reads no sensor, and reports only why it is there.
        reports = ~around(board.down, POLL_MS) & (
            -1 if code in ("P0606", "P0601") else ~board.minimal
        )
        verdict.require(f"{code} appears", held(due.surely & reports, late_ms), active)
        uncaused, has_been = ~within(due.possibly, late_ms) & ~unseen, latch(due.surely, 0)
        verdict.require("a fault code clears", uncaused & has_been, ~active, code)
        verdict.require("no fault code without its cause", uncaused & ~has_been, ~active, code)

"""The model of the car, against arithmetic and against figures from elsewhere."""

from itertools import pairwise

import pytest

from host_tests.support import GM, HONDA, LR, MODULE, PWM, VEHICLES
from radfan_tools.config.load import load
from radfan_tools.sim.car.motors import Motors
from radfan_tools.sim.car.parameters import CarParameters
from radfan_tools.sim.car.thermal import refrigerant_kpa
from radfan_tools.sim.scenario import Scenario, load_scenario, shipped_scenarios
from radfan_tools.sim.simulate import simulate


def run(preset, scenario, *settings, duration=None):
    rows = []
    if isinstance(scenario, str):
        scenario = load_scenario(scenario, duration)[0]
    simulate(load(preset, settings), scenario, rows.append)
    return rows


def column(rows, name):
    return [row.model[name] for row in rows]


def first(rows, condition):
    return next(row for row in rows if condition(row))


# Solved with ngspice, for fans of 0.75 ohm and resistors of 0.25 ohm.
@pytest.mark.parametrize(
    ("lines", "left_v", "right_v", "battery_a"),
    [
        ([0, 0, 0], 0, 0, 0),
        ([1, 0, 0], 5.79, 5.79, 7.71),
        ([0, 1, 0], 10.12, 10.12, 27.0),
        ([1, 1, 0], 13.5, 10.12, 31.5),
        ([1, 1, 1], 13.5, 13.5, 36.0),
        ([0, 1, 1], 10.12, 13.5, 31.5),
        ([0, 0, 1], 0, 13.5, 18.0),
        ([1, 0, 1], 0, 13.5, 18.0),
    ],
)
def test_the_five_relay_network(lines, left_v, right_v, battery_a):
    motors = Motors(load(GM), CarParameters())
    motors.connect(lines, 13.5, 0)
    motors.run(20)
    solved = (motors.volts(0), motors.volts(1), motors.battery_a)
    assert solved == pytest.approx((left_v, right_v, battery_a), abs=0.02)


def test_a_dead_fan_stops_its_partner_in_series():
    motors = Motors(load(GM), CarParameters())
    motors.health[0] = "dead"
    motors.connect([1, 0, 0], 13.5, 0)
    motors.run(5)
    assert (motors.speed(1), motors.battery_a) == pytest.approx((0, 0), abs=1e-3)


def test_inrush_sags_the_battery_and_dies_away():
    motors = Motors(load(HONDA), CarParameters())
    motors.connect([1, 0], 12.6, 0.012)
    stalled_a = 12.6 / (0.75 / 4.5 + 0.012)
    assert motors.battery_a == pytest.approx(stalled_a, rel=1e-3)
    assert motors.supply_v == pytest.approx(12.6 - 0.012 * stalled_a, rel=1e-3)
    motors.run(1.5)
    assert motors.run(3600) / 3600 == pytest.approx(12.6 / 0.762, rel=0.005)


@pytest.mark.parametrize(
    ("celsius", "absolute_kpa"), [(0, 293), (40, 1017), (60, 1682), (90, 3244)]
)
def test_refrigerant_pressure_follows_r134a(celsius, absolute_kpa):
    assert refrigerant_kpa(celsius) + 101 == pytest.approx(absolute_kpa, rel=0.02)


def test_a_small_car_cycles_at_idle_as_a_logged_one_did():
    rows = run(LR, "small-car-idle", "coolant.on_above=95C", "coolant.off_below=89C")
    changes_s = [b.time_ms / 1000 for a, b in pairwise(rows) if a.outputs != b.outputs]
    spans_s = [later - earlier for earlier, later in pairwise(changes_s)]
    assert len(spans_s) > 10
    assert spans_s[::2] == pytest.approx([33] * len(spans_s[::2]), rel=0.25)
    assert spans_s[1::2] == pytest.approx([75] * len(spans_s[1::2]), rel=0.25)


def test_heat_soak_starts_the_after_run_and_heat_and_charge_add_up():
    rows, car = run(LR, "heat-soak"), CarParameters()
    key_off = first(rows, lambda row: row.reasons == ["ignition off"])
    after_run = [row for row in rows if row.reasons == ["after-run"]]
    assert key_off.model["true_coolant_c"] < 106
    assert after_run[0].time_ms - key_off.time_ms > 60_000
    assert after_run[-1].time_ms - after_run[0].time_ms == pytest.approx(600_000, abs=1500)

    def integral(name):
        return sum(b.model[name] * (b.time_ms - a.time_ms) for a, b in pairwise(rows))

    def change(name, since=rows[0]):
        return rows[-1].model[name] - since.model[name]

    stored_j = car.metal * change("metal_c") + car.coolant * change("true_coolant_c")
    made_j = integral("engine_heat_kw")
    assert made_j - integral("heat_to_air_kw") - stored_j == pytest.approx(0, abs=made_j / 1000)
    used_ah = change("charge_ah", key_off)
    assert used_ah == pytest.approx(2 * 12.2 / 0.75 / 6, rel=0.03)
    assert change("battery_pct", key_off) == pytest.approx(-100 * used_ah / car.battery, rel=0.01)


@pytest.mark.parametrize("preset", [*VEHICLES, MODULE])
@pytest.mark.long
def test_every_preset_holds_a_traffic_jam(preset):
    rows = run(preset, "traffic-jam")
    assert max(column(rows, "true_coolant_c")) < 115
    assert (rows[-1].time_ms, {code for row in rows for code in row.faults}) == (3_600_000, set())


@pytest.mark.parametrize(
    ("preset", "scenario", "codes"),
    [
        (GM, "dead-fans", {"P0217"}),
        (GM, "broken-sensor", {"P0117", "P0118"}),
        (LR, "weak-battery", {"P0562"}),
        (MODULE, "hot-fan-module", {"P0634"}),
        (GM, "towing", set()),
    ],
)
@pytest.mark.grid(5)
def test_each_scenario_shows_what_it_is_for(preset, scenario, codes):
    assert {code for row in run(preset, scenario) for code in row.faults} == codes


@pytest.mark.long
def test_a_hot_module_stops_and_is_seen_two_minutes_later():
    rows = run(PWM, "hot-fan-module")
    hot = first(rows, lambda r: r.model["fan1_logic_c"] >= 135 or r.model["fan1_power_c"] >= 145)
    seen = first(rows, lambda row: row.faults)
    assert (seen.faults, seen.model["fan1_pct"]) == (["P0480"], pytest.approx(0, abs=0.1))
    assert seen.time_ms - hot.time_ms == pytest.approx(121_000, abs=1500)
    assert first(rows, lambda row: row.time_ms > seen.time_ms + 3000).outputs[1] == 900
    assert (rows[-1].faults, rows[-1].model["fan1_pct"] > 30) == ([], True)


def test_honda_drops_the_ac_request_at_over_pressure():
    cut = first(
        run(HONDA, "ac-overpressure"), lambda row: row.time_ms > 5000 and not row.outputs[0]
    )
    assert cut.model["true_ac_pressure_kpa"] > 3140


def test_ram_air_needs_no_fan_and_a_cold_engine_none_either():
    assert not any(row.outputs[0] for row in run(LR, "motorway", duration="9 min"))
    rows = run(GM, "cold-start", duration="12 min")
    assert not any(any(row.outputs) or row.faults for row in rows)
    assert min(column(rows, "true_battery_v")) < 11


def test_a_jam_is_seen_through_the_fans_own_current():
    at = [{"time": "0 s", "ac": True}, {"time": "20 s", "fan2": "jammed"}]
    scenario = Scenario(duration="1 min", at=at)
    rows = run(HONDA, scenario, "board=esp32-devkit", "inputs.fan2_current_a.pin=32")
    assert (rows[-1].faults, max(column(rows, "fan2_pct")[-10:])) == (["P0484"], 0)


def test_steps_repeat_and_events_act():
    at = [
        {"time": "0 s", "event": "hang"},
        {"time": "10 s", "every": "20 s", "until": "30 s", "speed": "50 mph"},
        {"time": "20 s", "every": "20 s", "speed": "0 mph"},
    ]
    rows = run(LR, Scenario(duration="70 s", at=at))
    speeds = {row.time_ms // 1000: row.model["true_speed_kmh"] for row in rows}
    assert [speeds[time_s] for time_s in range(5, 70, 10)] == [0, 80.5, 0, 80.5, 0, 0, 0]
    assert rows[-1].faults == ["P0606"]


@pytest.mark.parametrize("name", shipped_scenarios())
def test_every_scenario_loads_with_no_warning(name):
    scenario, warnings = load_scenario(name)
    assert (bool(scenario.title), warnings) == (True, [])

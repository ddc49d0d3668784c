"""The aftermarket circuits, and what any car can add."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from host_tests.support import (
    AFTER_RUN,
    CHIP_BOARDS,
    FULL,
    GM,
    HIGH,
    HONDA,
    LR,
    MEDIUM,
    OFF,
    OIL,
    ONE_PWM,
    PRESSURE,
    RELAY,
    SERIES,
    SHARED,
    TWO_FANS,
    TWO_SPEED,
    ExactBoard,
    at,
    running,
    stored,
)
from radfan_proof.fake_board import FakeBoard

SPEED = "inputs.speed_kmh.pin=20"
IDLE_UP, PERMIT = "outputs.idle_up.pin=21", "outputs.compressor_permit.pin=22"


@pytest.mark.parametrize("preset", [TWO_FANS, TWO_SPEED, SERIES])
def test_two_stages_by_coolant_and_by_pressure(preset):
    car, stages = ExactBoard(preset, PRESSURE), (OFF[preset], [1, 0], FULL[preset])
    for coolant_c, stage in (
        (95, 0),
        (95.1, 1),
        (102, 1),
        (102.1, 2),
        (97, 2),
        (96.9, 1),
        (90, 1),
        (89.9, 0),
    ):
        assert car.hold(coolant_c=coolant_c) == stages[stage]
    car.set(ac=1)
    for kpa, stage in ((1700, 1), (1701, 2), (1400, 2), (1399, 1)):
        assert car.hold(ac_pressure_kpa=kpa) == stages[stage]
    assert car.reasons[-1] == ("no demand" if preset == TWO_FANS else "A/C on")
    car.wait(3, ac_pressure_kpa="open")
    assert car.outputs == FULL[preset]


@pytest.mark.parametrize("preset", [TWO_FANS, SERIES])
def test_the_second_relay_follows_the_first_by_a_second(preset):
    car = running(preset, coolant_c=110)
    (first_ms, first), (second_ms, second) = car.pin_log[-2:]
    assert (first, second, second_ms - first_ms) == ([1, 0], [1, 1], 1000)


def test_series_parallel_goes_from_low_to_high_at_once_and_restarts_at_once():
    car = running(SERIES, "cranking.delay=0s", coolant_c=96)
    car.wait(0.45, coolant_c=120)
    assert car.outputs == [1, 1]
    car.wait(0.1, cranking=1)
    car.wait(0.1, cranking=0)
    assert car.outputs == [1, 0]
    car.wait(0.8)
    assert car.outputs == [1, 0]


ACTS = st.sampled_from([80, 96, 110, 120, "open", "reset", "crash", "cranking"])


@pytest.mark.parametrize(("preset", "never"), [(TWO_SPEED, [1, 1]), (SERIES, [0, 1])])
@given(st.lists(st.tuples(ACTS, st.sampled_from([0.05, 0.4, 1.5])), max_size=15))
def test_the_forbidden_pattern_never_appears(preset, never, acts):
    car = FakeBoard(
        preset, CHIP_BOARDS[1], "timing.minimum_run=0s", "timing.rest=0s", coolant_c=110
    )
    car.wait(2)
    for act, seconds in acts:
        if act in ("reset", "crash"):
            car.event(act)
        elif act != "cranking":
            car.set(coolant_c=act)
        car.wait(seconds, cranking=int(act == "cranking"))
    assert never not in [outputs for _, outputs in car.pin_log]
    if preset == TWO_SPEED:
        changes = sorted((*c, line) for line in ("low", "high") for c in car.changes(line))
        for (opened_s, _, line), (closed_s, _, other) in pairwise(changes):
            assert line == other or closed_s - opened_s >= 0.25


@pytest.mark.parametrize("preset", [TWO_SPEED, SERIES])
def test_each_relay_is_counted_once(preset):
    car = running(preset, coolant_c=96)
    car.wait(5, coolant_c=110)
    car.wait(60, ignition=0)
    assert stored(car)["relay_cycles"] == {"low": 1, "high": 1}


def test_series_parallel_starts_from_off_and_a_crash_opens_both_relays():
    car = running(SERIES, AFTER_RUN, "after_run.speed=high", CHIP_BOARDS[1], coolant_c=112)
    car.wait(1, ignition=0)
    car.event("crash")
    car.wait(0.1)
    assert car.outputs == [0, 0]  # An ESP32 would have held them through the reset.
    car.wait(3)
    assert [outputs for _, outputs in car.pin_log[-2:]] == [[1, 0], [1, 1]]


def test_a_two_speed_motor_in_minimal_mode_has_only_its_high_winding():
    car = running(TWO_SPEED, CHIP_BOARDS[1], coolant_c=96)
    for _ in range(3):
        car.event("crash")
        car.wait(1)
    car.wait(5)
    assert (car.outputs, car.reasons) == ([0, 1], ["minimal mode"])


@pytest.mark.parametrize(
    ("profile", "hertz", "off", "full"),
    [
        ("gm", 128, 1000, 100),
        ("ford", 100, 970, 100),
        ("Land Rover", 140, 60, 900),
        ("mercedes", 10, 100, 900),
        ("bmw", 100, 50, 900),
        ("toyota", 100, 50, 900),
        ("4-wire", 25_000, 0, 1000),
    ],
)
def test_a_profile_as_the_share_of_time_that_the_wire_is_high(profile, hertz, off, full):
    car = running(ONE_PWM, f"outputs.main.profile={profile}", coolant_c=110)
    assert (car.outputs, car.chip.pads[car.installation.outputs["main"].pin].pwm_hz) == (
        [full],
        hertz,
    )
    car.wait(0.05, cranking=1)
    assert car.outputs == [off]


def test_curves_of_several_points_on_a_fan_of_your_own():
    own = 'outputs.main={pin=10, polarity="low", off_duty=0, min_duty=0, max_duty=100}'
    curve = 'main_fan.curve=[["92 C", 20], ["100 C", 30], ["104 C", 90], ["110 C", 100]]'
    ac = 'main_fan.ac_curve=[["10 bar", 10], ["20 bar", 20], ["22 bar", 100]]'
    car = ExactBoard(ONE_PWM, own, curve, ac, PRESSURE)
    assert [1000 - car.hold(coolant_c=c)[0] for c in (96, 102, 107, 80)] == [250, 600, 950, 0]
    car.set(ac=1)
    assert [1000 - car.hold(ac_pressure_kpa=kpa)[0] for kpa in (500, 1500, 2100)] == [100, 150, 600]


class TestOil:
    def test_its_band(self):
        car = ExactBoard(SERIES, OIL)
        assert [car.hold(oil_c=c)[1] for c in (115, 115.1, 108, 107.9)] == [0, 1, 1, 0]

    def test_it_still_cools_with_a_broken_ignition_wire(self):
        car = running(RELAY, OIL, oil_c=120, ignition=0, battery_v=14)
        assert (car.outputs, car.reasons) == ([1], ["oil hot"])

    def test_a_failed_sensor_cools_but_not_in_a_parked_car(self):
        car = running(RELAY, OIL, oil_c="short", battery_v=14)
        assert (car.outputs, car.faults, car.reasons) == ([1], ["P0197"], ["oil sensor failed"])
        car.wait(20, ignition=0)
        assert car.outputs == [0]


@pytest.mark.parametrize(
    ("switch", "reason"), [("fans_on", "dashboard switch"), ("ac_trinary", "A/C pressure high")]
)
def test_a_switch_for_full_speed_obeys_the_priority_order(switch, reason):
    car = running(GM, f"inputs.{switch}.pin=20")
    assert car.outputs == OFF[GM]
    car.wait(2.1, **{switch: 1})
    assert (car.outputs, car.reasons) == (HIGH, [reason])
    for change in ({"cranking": 1}, {"cranking": 0, "ignition": 0}):
        car.wait(9, **change)
        assert car.outputs == OFF[GM]


def test_an_open_bonnet_blocks_only_key_off_running():
    car = running(LR, "inputs.bonnet_open.pin=20", coolant_c=112, fuel_c=80, bonnet_open=1)
    assert car.outputs == [1]
    car.wait(0.05, ignition=0)
    assert (car.outputs, car.reasons) == ([0], ["bonnet open"])
    car.wait(60, bonnet_open=0)
    assert (car.outputs, car.reasons) == ([1], ["after-run"])
    car.wait(541)
    assert car.outputs == [0]


def test_an_open_bonnet_does_not_stop_the_cooling_of_a_running_engine():
    wires = "inputs.bonnet_open.pin=20", "inputs.engine_running.pin=21"
    car = running(RELAY, *wires, coolant_c=100, bonnet_open=1, ignition=0, engine_running=1)
    assert car.outputs == [1]


def test_an_extra_keeps_what_the_circuit_forbids():
    car = running(HONDA, "inputs.fans_on.pin=20", fans_on=1, engine_running=0)
    assert (car.outputs, car.reasons[1]) == ([1, 0], "engine not running")


class TestRoadSpeed:
    @pytest.mark.parametrize("demand", [{"ac": 1}, {"coolant_c": 100}, {"ac": 1, "coolant_c": 100}])
    def test_cuts_with_hysteresis(self, demand):
        car, seen = FakeBoard(RELAY, SPEED, **demand), []
        for speed_kmh in (76, 86, 75, 66, 86):
            car.wait(15, speed_kmh=speed_kmh)
            seen += car.outputs
        assert (seen, car.reasons) == ([1, 0, 0, 1, 0], ["road speed"])

    def test_never_beats_a_hot_engine(self):
        car = ExactBoard(RELAY, SPEED, speed_kmh=120)
        assert [car.hold(coolant_c=c)[0] for c in (105, 105.1, 100, 99.9)] == [0, 1, 1, 0]

    @pytest.mark.parametrize(
        ("inputs", "outputs"),
        [
            ({"ac": 1, "ac_pressure_kpa": 1800, "coolant_c": 97}, MEDIUM),
            ({"ac": 1, "ac_pressure_kpa": "open"}, HIGH),
            ({"coolant_c": "open"}, HIGH),
            ({"coolant_c": 103, "battery_v": "open"}, MEDIUM),
            ({"fans_on": 1}, HIGH),
        ],
    )
    def test_never_beats_pressure_a_fault_or_the_driver(self, inputs, outputs):
        assert (
            running(GM, SPEED, "inputs.fans_on.pin=21", speed_kmh=120, **inputs).outputs == outputs
        )

    def test_never_beats_a_coolant_switch_and_claims_nothing_when_idle(self):
        car = running(LR, SPEED, "inputs.coolant_switch.pin=21", speed_kmh=120)
        assert car.reasons == ["no demand"]
        car.wait(1, coolant_switch=1)
        assert (car.outputs, car.reasons) == ([1], ["coolant switch closed"])


class TestSharedSensor:
    def test_reads_through_the_ecus_pull_up(self):
        car = running(RELAY, SHARED, coolant_c=100)
        assert car.chip.pads[26].wired_uv == pytest.approx(2.5e6 * 177 / (2490 + 177), rel=0.002)
        assert car.reading("coolant_dc") == pytest.approx(1000, abs=5)

    def test_the_ecus_fading_supply_is_neither_heat_nor_a_fault(self):
        car = running(RELAY, SHARED, AFTER_RUN, coolant_c=85)
        car.wait(2, ignition=0, coolant_c=130)
        car.wait(30, coolant_c="short")
        car.wait(3, ignition=1, coolant_c=85)
        assert (len(car.pin_log), car.faults, car.reading("coolant_dc")) == (
            1,
            [],
            pytest.approx(850, abs=5),
        )

    def test_after_run_takes_the_reading_at_key_off(self):
        car = running(RELAY, SHARED, AFTER_RUN, coolant_c=112)
        car.wait(30, ignition=0, coolant_c="short")
        assert (car.outputs, car.faults) == ([1], [])

    def test_it_is_read_again_if_the_engine_runs_with_ignition_reading_off(self):
        assert running(RELAY, SHARED, coolant_c=100, ignition=0, battery_v=14).outputs == [1]


class TestIdleUp:
    @pytest.mark.parametrize("preset", [RELAY, HONDA])
    def test_leads_the_fan_and_ends_with_it(self, preset):
        car = running(preset, IDLE_UP)
        car.wait(0.3, ac=1)
        assert (car.outputs[0], car["idle_up"], car.reasons[0]) == (0, 1, "raising the idle")
        car.wait(3)
        car.wait(20, ac=0)
        (on_s, _), (off_s, _) = car.changes("idle_up")
        assert car.changes(car.columns[0]) == [(at(on_s + 0.5, 0.001), 1), (off_s, 0)]

    def test_delays_no_overheat_and_is_off_in_after_run(self):
        car = FakeBoard(RELAY, IDLE_UP, AFTER_RUN, coolant_c=116)
        car.wait(0.65)
        assert car.outputs == [1, 1]
        car.wait(1, ignition=0)
        assert car.outputs == [1, 0]


class TestCompressorPermit:
    def test_its_window(self):
        car = ExactBoard(GM, PERMIT)
        pressures = (196, 195, 225, 226, 3140, 3141, 2550, 2549)
        assert [car.hold(ac_pressure_kpa=kpa)[3] for kpa in pressures] == [1, 0, 0, 1] * 2

    @pytest.mark.parametrize(
        "trouble",
        [
            {"ac_pressure_kpa": "open"},
            {"coolant_c": 116},
            {"cranking": 1},
            {"ignition": 0, "engine_running": 1},
            {"engine_running": 0},
        ],
    )
    def test_is_withdrawn_in_trouble(self, trouble):
        car = running(HONDA, PERMIT)
        assert car.changes("compressor_permit") == [(at(5.25, 0.1), 1)]  # From its first reading.
        car.wait(2, **trouble)
        assert car["compressor_permit"] == 0

    def test_is_withdrawn_with_the_ac_on_a_flat_battery(self):
        car = running(GM, PERMIT, "guess.battery_delay=10s", battery_v=11)
        assert [on for _, on in car.changes("compressor_permit")] == [1, 0]

    def test_the_fans_can_be_kept_on_at_over_pressure(self):
        car = running(HONDA, PERMIT, "ac_pressure.keep_fans_on=true", ac=1, ac_pressure_kpa=3300)
        assert car.outputs == [1, 1, 0]
        car.wait(3, ac_pressure_kpa=100)
        assert car.outputs == [0, 0, 0]


def test_what_is_not_wired_is_not_loaded():
    loaded = " ".join(running(RELAY).modules["sys"].modules)
    for word in ("extras", "can", "spi", "idle_up", "compressor", "shared", "after_run", "pwm"):
        assert word not in loaded

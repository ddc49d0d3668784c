"""What every strategy must do. A new preset joins these tests by existing."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from host_tests.support import CHIP_BOARDS, FULL, OFF, PRESETS, VEHICLES, at, running
from radfan.core import reasons
from radfan.core.readings import Readings
from radfan.parts import part
from radfan_proof.fake_board import FakeBoard
from radfan_tools.config.compile import compile_config
from radfan_tools.config.load import load

REASONS = {value for name, value in vars(reasons).items() if name.isupper()}
SPECS = [fan["strategy"] for name in PRESETS for fan in compile_config(load(name))["fans"]]
SWITCHES = ("ignition", "ac", "blower", "coolant_switch", "engine_running")
SENSORS = {"coolant_dc": 1850, "ac_pressure_kpa": 4000, "command_permille": 1000}


@st.composite
def any_readings(draw):
    readings = Readings()
    for name in SWITCHES:
        setattr(readings, name, draw(st.booleans()))
    for name, highest in SENSORS.items():
        reading = getattr(readings, name)
        reading.value = draw(st.none() | st.integers(0, highest))
        reading.failed = reading.value is None and draw(st.booleans())
    return readings


def demands(strategy):
    return strategy.cooling_level, strategy.ac_level, strategy.blocked_reason


@pytest.mark.parametrize("spec", SPECS, ids=lambda spec: spec["type"])
class TestStrategy:
    @given(st.lists(any_readings(), min_size=1, max_size=5))
    @pytest.mark.grid(5)
    def test_gives_whole_levels_in_range_with_reasons_and_settles_at_once(self, spec, drive):
        strategy = part(spec)(spec)
        for readings in drive:
            strategy.update(readings)
            for level in (strategy.cooling_level, strategy.ac_level):
                assert type(level) is int
                assert 0 <= level <= strategy.full_level
            assert {strategy.cooling_reason, strategy.ac_reason} <= REASONS
            assert readings.ac or not strategy.ac_level
            first = demands(strategy)
            strategy.update(readings)
            assert demands(strategy) == first

    def test_asks_nothing_when_nothing_is_wired(self, spec):
        strategy = part(spec)(spec)
        strategy.update(Readings())
        assert demands(strategy) == (0, 0, None)

    def test_starts_with_every_stage_off(self, spec):
        strategy, readings = part(spec)(spec), Readings()
        for on_dc, off_dc in spec.get("coolant_dc", [])[:1]:
            readings.coolant_dc.value = (on_dc + off_dc) // 2
        assert demands(strategy) == (0, 0, None)
        strategy.update(readings)
        assert demands(strategy) == (0, 0, None)

    @pytest.mark.parametrize("kpa", [210, 3000])
    def test_starts_with_the_ac_request_standing(self, spec, kpa):
        strategy, readings = part(spec)(spec), Readings()
        readings.ac, readings.ac_pressure_kpa.value = True, kpa
        strategy.update(readings)
        assert strategy.ac_reason != reasons.AC_PRESSURE_CUT

    def test_never_asks_less_as_the_need_rises_and_ends_at_full(self, spec):
        strategy, readings, levels = part(spec)(spec), Readings(), []
        for step in range(30, 1001):
            readings.coolant_dc.value = 150 + step
            readings.command_permille.value = step
            strategy.update(readings)
            levels.append(strategy.cooling_level)
        assert levels == sorted(levels)
        assert (levels[0], levels[-1]) == (0, strategy.full_level)


@pytest.mark.parametrize("board", CHIP_BOARDS)
@pytest.mark.parametrize("preset", PRESETS)
def test_boots_to_off_without_a_pulse(preset, board):
    car = FakeBoard(preset, board)
    car.wait(5)
    assert car.outputs == OFF[preset]
    assert {time_ms for time_ms, _ in car.pin_log} == {0}
    undriven = car.pin_log[0][1]
    for _, outputs in car.pin_log:
        assert all(now in pair for now, *pair in zip(outputs, undriven, OFF[preset], strict=True))
    assert car.faults == []


@pytest.mark.parametrize("preset", VEHICLES)
class TestVehicle:
    def test_is_in_control_within_two_seconds_of_boot(self, preset):
        car = FakeBoard(preset, coolant_c=112)
        car.wait(1)
        assert car.outputs != OFF[preset]

    @pytest.mark.parametrize("board", CHIP_BOARDS)
    @pytest.mark.parametrize(
        ("coolant_c", "code", "reason"),
        [
            (116, "P0217", "overheat"),
            ("open", "P0118", "coolant sensor failed"),
            ("short", "P0117", "coolant sensor failed"),
        ],
    )
    def test_runs_at_full_when_in_doubt(self, preset, board, coolant_c, code, reason):
        car = running(preset, board, coolant_c=80)
        car.wait(2, coolant_c=coolant_c)
        assert car.faults == [code]
        assert car.outputs != OFF[preset]
        car.wait(2.1)
        assert car.outputs == FULL[preset]
        assert set(car.reasons) == {reason}

    @pytest.mark.parametrize("phase_ms", [0, 1, 10, 19])
    @pytest.mark.parametrize("switch", [{"cranking": 1}, {"ignition": 0}])
    def test_sheds_even_an_overheat_within_50_ms(self, preset, phase_ms, switch):
        car = FakeBoard(preset, coolant_c=120, battery_v=12.6)
        car.wait(4 + phase_ms / 1000)
        assert car.outputs == FULL[preset]
        car.wait(0.05, **switch)
        assert car.outputs == OFF[preset]
        assert set(car.reasons) == {"cranking" if "cranking" in switch else "ignition off"}

    @pytest.mark.parametrize("phase_ms", range(0, 20, 3))
    def test_ignores_a_15_ms_pulse(self, preset, phase_ms):
        car = running(preset, coolant_c=112, battery_v=12.6)
        car.wait(phase_ms / 1000)
        car.wait(0.015, cranking=1, ignition=0)
        car.wait(3, cranking=0, ignition=1)
        assert (car.outputs, car.pin_log[-1][0] < 15_000) == (FULL[preset], True)

    @pytest.mark.parametrize("phase_ms", [0, 20, 50, 99])
    @pytest.mark.parametrize("wild", [150, "open", "short"])
    def test_ignores_a_100_ms_spike(self, preset, phase_ms, wild):
        car = FakeBoard(preset, coolant_c=85)
        car.wait(1 + phase_ms / 1000)
        car.wait(0.1, coolant_c=wild)
        for _ in range(30):
            car.wait(0.1, coolant_c=85)
            assert (car.outputs, car.faults) == (OFF[preset], [])

    @pytest.mark.parametrize(
        ("cranks_s", "coolant_c", "back_s"), [(8, 112, 10), (1, 112, 5), (1, 116, 3)]
    )
    def test_returns_after_cranking_and_after_its_rest(self, preset, cranks_s, coolant_c, back_s):
        car = running(preset, coolant_c=coolant_c)
        car.wait(cranks_s, cranking=1)
        car.wait(9, cranking=0)
        restart_ms = next(t for t, outputs in car.pin_log if t > 15_100 and outputs != OFF[preset])
        assert 0 <= restart_ms / 1000 - 15 - back_s < 0.15

    def test_ignores_cranking_after_30_s_even_through_a_reset(self, preset):
        car = running(preset, coolant_c=112)
        car.wait(30, cranking=1)
        assert (car.outputs, car.faults) == (OFF[preset], [])
        car.wait(5)
        assert (car.outputs, car.faults) == (FULL[preset], ["P0615"])
        car.event("reset")
        car.wait(4)
        assert (car.outputs, car.faults) == (FULL[preset], ["P0615"])
        car.wait(10.1, cranking=0)
        assert (car.outputs, car.faults) == (FULL[preset], [])

    def test_a_fan_that_the_ac_started_stops_with_it_inside_the_coolant_band(self, preset):
        blower = {"blower": 1} if "blower" in load(preset).inputs else {}
        car = running(preset, ac=1, coolant_c={"landrover-v8": 97}.get(preset, 91.5), **blower)
        assert car.reasons[0] == "A/C on"
        assert car.outputs != OFF[preset]
        car.wait(0.05, ac=0)
        assert car.outputs == OFF[preset]
        assert set(car.reasons) == {"no demand"}

    def test_cools_a_charging_engine_whose_ignition_wire_has_broken(self, preset):
        car = running(preset, battery_v=14)
        car.wait(9.9, ignition=0, coolant_c=109)
        assert (car.outputs, car.faults) == (OFF[preset], [])
        car.wait(3)
        assert (car.outputs[0], car.faults) == (FULL[preset][0], ["P2534"])
        car.event("reset")
        car.wait(3.5, coolant_c=116)
        assert (car.outputs[0], car.faults) == (FULL[preset][0], ["P0217", "P2534"])
        car.wait(15, coolant_c=80, ac=1)
        assert (car.outputs, car.faults) == (OFF[preset], [])
        assert set(car.reasons) == {"ignition off"}
        car.wait(8, coolant_c="open")  # On a battery charger, this would never end.
        assert (car.outputs, car.faults) == (OFF[preset], ["P0118"])

    def test_works_with_only_a_coolant_sensor(self, preset):
        unwired = [f"inputs.{name}=none" for name in load(preset).inputs if name != "coolant_c"]
        car = running(preset, *unwired, "after_run.enabled=false", coolant_c=112)
        assert (car.outputs, car.faults) == (FULL[preset], [])
        car.wait(0.5, coolant_c=80)
        assert car.pin_log[-1] == (at(15_300, 150), OFF[preset])

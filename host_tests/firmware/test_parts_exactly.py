"""Fixed figures, at and beside their boundaries. A pass is too coarse to show these at the pins."""

from fractions import Fraction
from itertools import product
from math import floor
from statistics import median
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from host_tests.support import MODULE, RELAY, running
from radfan_proof.search.explore import idle_board
from radfan_tools.config.compile import compile_config


@pytest.fixture
def part():
    board = idle_board(RELAY)

    def load(place):
        module, name = place.split(":")
        return getattr(board.source.load(f"radfan.{module}"), name)

    return load


def test_a_timer_stops_short_of_overflow(part):
    held, forever_ms = part("core.timing:held"), part("core.timing:FOREVER_MS")
    assert (held(forever_ms - 1, True, 1), held(forever_ms, True, 9)) == (forever_ms, forever_ms)


@pytest.mark.parametrize("assumed", [False, True])
@pytest.mark.parametrize(("quiet_ms", "chatters"), [(9999, True), (10_000, False)])
def test_chatter_is_forgotten_after_ten_seconds(part, assumed, quiet_ms, chatters):
    chatter = part("core.timing:Chatter")(1)
    chatter.assume(True) if assumed else chatter.update(True, 0)
    chatter.update(False, quiet_ms)
    assert chatter.update(False, 0) == chatters


@pytest.mark.parametrize(("free_ms", "total_ms"), [(1999, 700), (2000, 0)])
def test_time_without_fans_is_forgotten_after_two_seconds(part, free_ms, total_ms):
    held_off = part("core.timing:HeldOff")()
    for held, elapsed_ms in ((True, 700), (False, free_ms), (False, 0)):
        held_off.update(held, elapsed_ms)
    assert held_off.total_ms == total_ms


@given(st.lists(st.integers(-9, 9), min_size=12))
def test_the_median_is_of_the_last_five(samples):
    window = idle_board(RELAY).source.load("radfan.inputs.median").Median(0)
    expected = [median(samples[i - 5 : i]) for i in range(5, len(samples) + 1)]
    assert [window.add(sample) for sample in samples] == [None] * 4 + expected


def test_a_raw_reading_is_rounded_to_the_nearest_value(part):
    table = [0, 7, 4]
    adc = part("inputs.adc:Adc")({"pin": 26, "table": table, "ecu_powered": False}, None)
    for raw in range(512):
        step, rest = divmod(raw, 256)
        exact = table[step] + Fraction(rest * (table[step + 1] - table[step]), 256)
        assert adc.convert(raw) == floor(exact + Fraction(1, 2))


class TestFalseCold:
    @pytest.fixture
    def check(self, part):
        spec = {"cold_dc": 0, "warm_dc": 600, "limit_ms": 1000, "needs_engine": True}
        self.car = SimpleNamespace(in_use=True, engine_stopped=False)
        return part("inputs.false_cold:FalseCold")(spec, self.car, False)

    @pytest.mark.parametrize(("before_dc", "false"), [(600, False), (601, True)])
    def test_the_warmth_from_which_no_engine_falls(self, check, before_dc, false):
        check.is_false(before_dc, 100)
        assert check.is_false(0, 100) == false

    @pytest.mark.parametrize("after", ["a warmer reading", "another cold one", "a sleep"])
    def test_an_unchanged_reading_is_false_when_its_time_is_reached(self, check, after):
        check.is_false(-10 if after == "another cold one" else 0, 500)
        if after == "a warmer reading":
            check.is_false(50, 100)
        elif after == "a sleep":
            check.forget()
        assert [check.is_false(0, elapsed_ms) for elapsed_ms in (999, 1)] == [False, True]

    def test_a_car_that_is_not_in_use_may_stay_frozen(self, check):
        self.car.in_use = False
        assert not check.is_false(0, 5000)


class TestStarter:
    @pytest.fixture
    def starter(self, part):
        starter = part("supervisor.starter:Starter")({"limit_ms": 30_000, "delay_ms": 20_000})
        starter.recall(False, False)
        return starter

    @pytest.mark.parametrize(("off_ms", "still_off"), [(5999, True), (6000, False)])
    @pytest.mark.parametrize("pulse_ms", [0, 3000])
    def test_an_engine_that_must_be_cooled_waits_six_seconds(
        self, starter, pulse_ms, off_ms, still_off
    ):
        """A pulse of three seconds is a real start, and is not counted."""
        for signal, elapsed_ms in ((True, 0), (True, pulse_ms), (False, off_ms), (False, 0)):
            starter.update(signal, True, False, elapsed_ms)
        assert starter.fans_off == still_off

    def test_a_shorter_pulse_is_counted(self, starter):
        for signal, elapsed_ms in ((True, 0), (True, 2999), (False, 3001), (False, 0)):
            starter.update(signal, True, False, elapsed_ms)
        assert not starter.fans_off


class TestPlausibility:
    @pytest.fixture
    def feed(self, part):
        """Takes readings, each with how long it lasts, and gives the codes that are then active."""
        kit = SimpleNamespace(
            readings=part("core.readings:Readings")(),
            faults=part("core.faults:Faults")(),
            hooks=part("core.hooks:Hooks")(),
        )
        part("features.plausibility:Plausibility")({}, kit)

        def feed(steps):
            for value_dc, elapsed_ms in steps:
                kit.readings.coolant_dc.value = value_dc
                kit.hooks.samples[0](elapsed_ms)
            return kit.faults.active_codes()

        feed([(0, 0)])
        return feed

    @staticmethod
    def slopes(*parts, start_dc=0):
        """So many seconds, each of which moves the reading this far."""
        for seconds, change_dc in parts:
            for _ in range(seconds):
                start_dc += change_dc
                yield start_dc, 1000

    @pytest.mark.parametrize(
        ("steps", "jumpy"),
        [
            ([(100, 500), (0, 500)], True),
            ([(99, 500), (0, 500)], False),
            ([(0, 1), (100, 499)], False),
        ],
    )
    def test_a_jump_is_ten_degrees_for_half_a_second(self, feed, steps, jumpy):
        assert ("P0119" in feed(steps * 10)) == jumpy

    def test_half_a_second_is_counted_afresh_after_a_jump(self, feed):
        up, down = [(100, 500), (0, 499), (100, 4001)], [(0, 500), (100, 499), (0, 4001)]
        assert "P0119" not in feed((up + down) * 10)

    def test_that_warning_lasts_a_minute(self, feed):
        feed([(100, 500), (0, 500)] * 10)
        assert (feed([(0, 1000)] * 59), feed([(0, 1000)])) == (["P0119"], [])

    @pytest.mark.parametrize(
        ("parts", "swings"),
        [
            (((100, 0), (10, 65), (5, -65)), True),
            (((10, 65), (4, -65), (1, -64)), False),
            (((10, -65), (4, 65), (1, 64)), False),
            (((60, 15), (30, -15)), True),
            (((60, 14), (60, -65)), False),
            (((60, -65),), False),
        ],
    )
    def test_a_swing_is_thirty_degrees_each_way(self, feed, parts, swings):
        assert feed(self.slopes(*parts)) == ["P0116"] * swings

    @pytest.mark.parametrize(("down_s", "lasts_s"), [(5, 60), (20, 100)])
    def test_that_warning_fades_by_half_a_degree_a_second(self, feed, down_s, lasts_s):
        *_, (last_dc, _) = steps = list(self.slopes((20, 65), (down_s, -65)))
        assert feed(steps + [(last_dc, 1000)] * (lasts_s - 1)) == ["P0116"]
        assert feed([(last_dc, 1000)]) == []


class TestMinimalModesOwnSensors:
    @pytest.fixture
    def board(self):
        board = idle_board(MODULE)
        board.raw = 0
        board.source.load("radfan.hal.chip").port.adc_reader = lambda pin: lambda: board.raw
        return board

    @staticmethod
    def settle(board, sensor, raw):
        board.raw = raw
        for _ in range(5):
            sensor.sample()

    def test_a_good_reading_lies_between_the_limits(self, board):
        spec = {"pin": 26, "limits_raw": [10, 20]}
        sensor, seen = board.source.load("radfan.runtime.minimal_inputs").Analogue(spec), []
        for raw in (10, 11, 19, 20):
            self.settle(board, sensor, raw)
            seen.append(sensor.raw)
        assert seen == [None, 11, 19, None]

    def test_each_thermal_stop_moves_at_its_own_figures_and_leaves_the_other_alone(self, board):
        backup = board.source.load("radfan.storage.backup")
        memory, seen = backup.Backup(), []
        spec, other = compile_config(board.installation)["minimal"]["guards"]
        memory.put(backup.TIMER, other["bit"])
        stop = board.source.load("radfan.runtime.minimal_car")._ThermalStop(spec, memory)
        stop_raw, resume_raw = spec["raw"]
        for raw in (stop_raw + 1, stop_raw, resume_raw, resume_raw + 1):
            self.settle(board, stop, raw)
            seen.append(memory.get(backup.TIMER) - other["bit"])
        assert seen == [0, spec["bit"], spec["bit"], 0]


def test_the_time_since_the_last_write_stops_short_of_overflow():
    history = running(RELAY, "inputs.coolant_c=none", ignition=0).controller().history
    for _ in range(9):
        history._sample(1 << 27)
    assert history._since_write_ms < 1 << 29


def test_charging_that_returns_just_as_a_guess_ends_must_prove_itself_again(part):
    readings = part("core.readings:Readings")()
    readings.signals["ignition"], battery = part("core.readings:LOST"), readings.battery_mv
    spec = {"charging_above_mv": 13_500, "dip_below_mv": 0, "proof_ms": 1000, "window_ms": 9000}
    key = part("supervisor.key:Key")(spec | {"lasts_ms": 3000}, readings)
    key.recall(0, SimpleNamespace(get=lambda field: 0), 0, True)
    seen = []
    for battery.value in (14_000, 14_000, 12_000, 14_000, 14_000):
        key.update(1000)
        seen.append(key.on)
    assert seen == [False, True, False, False, True]


def test_three_first_samples_count_only_if_all_of_them_agree(part):
    for samples in product((1, 3, 4), repeat=3):
        window = part("inputs.median:Median")(3)
        expected = samples[2] if max(samples) - min(samples) < 3 else None
        assert [window.add(sample) for sample in samples] == [None, None, expected]


@pytest.mark.parametrize(
    ("calls", "speeds"),
    [
        ([(120, 12)] * 10, [None] * 4 + [100] * 6),
        ([(100, 10)] * 4 + [(121, 0), (100, 10)], [None] * 5 + [100]),
        ([(500, 0), (500, 50), (500, 0), (500, 100)], [None, 100, 100, 200]),
        ([(100, 10)] * 5 + [(100, 0)] * 5, [None] * 4 + [100] * 5 + [0]),
    ],
)
def test_a_tachometer_skips_a_late_count_but_never_two(part, calls, speeds):
    spec = {"pin": 9, "pull": "up", "scale": 1000}
    tachometer, pulses = part("inputs.tachometer:Tachometer")(spec, None), iter(calls)
    tachometer._counter.take = lambda: next(pulses)[1]
    assert [tachometer.read(elapsed_ms) for elapsed_ms, _ in calls] == speeds


def test_a_pwm_fan_is_at_rest_when_built_and_when_released(part):
    duties = {"off_permille": 60, "min_permille": 100, "max_permille": 900}
    pin = {"pin": 9, "inverted": False, "frequency_hz": 100, "settle_ms": 0}
    fan = part("outputs.pwm_fan:PwmFan")(duties | pin | {"ramp_permille_per_s": 500})
    busy = [fan.busy]
    for elapsed_ms in (9000, 1000):
        fan.drive(500, elapsed_ms)
        busy.append(fan.busy)
    fan.drive(900, 0)
    fan.release()
    assert [*busy, fan.busy] == [False, True, False, False]

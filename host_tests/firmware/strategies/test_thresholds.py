"""Every threshold, just below it, on it and just above it, from ADC to pins."""

import pytest

from host_tests.support import (
    AFTER_RUN,
    GM,
    HIGH,
    HONDA,
    LOW,
    LR,
    MEDIUM,
    MODULE,
    OFF,
    PWM,
    ExactBoard,
)

AC = {"ac": 1}
COMMANDED = {"command_pct": 50}
HALF, STOPPED = [500, 0], [0, 0]

# Preset, other inputs, input, value to start from, threshold, outputs before and after it.
STRICT = [
    (LR, {}, "coolant_c", 90, 100, [0], [1]),
    (LR, {}, "coolant_c", 105, 95, [1], [0]),
    (GM, {}, "coolant_c", 90, 96, OFF[GM], LOW),
    (GM, {}, "coolant_c", 90, 102, LOW, MEDIUM),
    (GM, {}, "coolant_c", 90, 108, MEDIUM, HIGH),
    (GM, {}, "coolant_c", 110, 104, HIGH, MEDIUM),
    (GM, {}, "coolant_c", 110, 98, MEDIUM, LOW),
    (GM, {}, "coolant_c", 110, 92, LOW, OFF[GM]),
    (GM, AC, "ac_pressure_kpa", 1000, 1700, LOW, MEDIUM),
    (GM, AC, "ac_pressure_kpa", 1000, 2400, MEDIUM, HIGH),
    (GM, AC, "ac_pressure_kpa", 3000, 2200, HIGH, MEDIUM),
    (GM, AC, "ac_pressure_kpa", 3000, 1400, MEDIUM, LOW),
    (PWM, {}, "coolant_c", 80, 92, [60, 60], [304, 304]),
    (PWM, {}, "coolant_c", 100, 89, [300, 300], [60, 60]),
    (HONDA, {}, "coolant_c", 80, 95, [0, 0], [1, 1]),
    (HONDA, {}, "coolant_c", 100, 90, [1, 1], [0, 0]),
    (HONDA, AC, "ac_pressure_kpa", 1000, 196, [1, 1], [0, 0]),
    (HONDA, AC, "ac_pressure_kpa", 100, 225, [0, 0], [1, 1]),
    (HONDA, AC, "ac_pressure_kpa", 1000, 3140, [1, 1], [0, 0]),
    (HONDA, AC, "ac_pressure_kpa", 3300, 2550, [0, 0], [1, 1]),
    (MODULE, COMMANDED, "logic_temp_c", 140, 120, STOPPED, HALF),
    (LR, {"ignition": 0, "fuel_c": 80}, "coolant_c", 100, 110, [0], [1]),
    (LR, {"ignition": 0, "coolant_c": 112}, "fuel_c", 60, 70, [0], [1]),
]
INCLUSIVE = [
    (MODULE, COMMANDED, "logic_temp_c", 100, 135, HALF, STOPPED),
    (MODULE, COMMANDED, "power_temp_c", 100, 145, HALF, STOPPED),
    (MODULE, COMMANDED, "power_temp_c", 150, 135, STOPPED, HALF),
]


def approach(preset, others, name, start, threshold):
    """The outputs one step short of the threshold, on it, and one step past it."""
    car = ExactBoard(preset, **others, **{name: start})
    car.wait(15)
    step = (0.1 if name.endswith("_c") else 1) * (1 if threshold > start else -1)
    return [car.hold(**{name: round(threshold + i * step, 1)}) for i in (-1, 0, 1)]


@pytest.mark.parametrize("case", STRICT, ids=str)
def test_above_and_below_leave_out_the_value(case):
    *drive, before, after = case
    assert approach(*drive) == [before, before, after]


@pytest.mark.parametrize("case", INCLUSIVE, ids=str)
def test_reaches_and_falls_to_take_in_the_value(case):
    *drive, before, after = case
    assert approach(*drive) == [before, after, after]


def test_overheat_starts_at_115_and_ends_below_110():
    car = ExactBoard(GM)
    seen = []
    for celsius in (114.9, 115, 110, 109.9, 114.9):
        car.hold(3, coolant_c=celsius)
        seen.append(car.faults)
    assert seen == [[], ["P0217"], ["P0217"], [], []]


@pytest.mark.parametrize(
    ("power_c", "motor"), [(134.9, 1000), (135, 1000), (135.1, 995), (140, 750), (144.9, 505)]
)
def test_the_module_derates_in_a_line(power_c, motor):
    assert ExactBoard(MODULE, command_pct=90).hold(power_temp_c=power_c) == [motor, 0]


@pytest.mark.parametrize(
    ("coolant_c", "duty"), [(99, 600), (105.9, 895), (106, 900), (106.1, 900), (114, 900)]
)
def test_pwm_duty_follows_coolant(coolant_c, duty):
    assert ExactBoard(PWM).hold(coolant_c=coolant_c) == [duty, duty]


@pytest.mark.parametrize(
    ("kpa", "duty", "reason"),
    [
        (1599, 420, "A/C on"),
        (1600, 420, "A/C on"),
        (1610, 424, "A/C pressure high"),
        (2150, 660, "A/C pressure high"),
        (2700, 900, "A/C pressure high"),
        (2701, 900, "A/C pressure high"),
    ],
)
def test_pwm_duty_follows_pressure(kpa, duty, reason):
    car = ExactBoard(PWM, ac=1)
    assert car.hold(ac_pressure_kpa=kpa) == [duty, duty]
    assert car.reasons == [reason, reason]


def test_battery_thresholds():
    car = ExactBoard(GM, AFTER_RUN, ignition=0, coolant_c=105)
    assert car.hold(battery_v=13.5) == OFF[GM]
    assert car.hold(battery_v=13.501) == MEDIUM
    assert car.hold(battery_v=13.0) == MEDIUM
    assert car.hold(battery_v=12.999) == OFF[GM]
    assert car.hold(battery_v=12.2, coolant_c=112) == LOW
    assert car.hold(battery_v=11.5) == LOW
    assert car.hold(battery_v=11.499) == OFF[GM]

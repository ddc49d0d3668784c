"""The board as the module inside a fan."""

import pytest

from host_tests.support import CHIP_BOARDS, MODULE, SPI_PINS, ExactBoard, at, running
from radfan_proof.fake_board import FakeBoard

STOPS = [("logic_temp_c", 136, "logic too hot"), ("power_temp_c", 146, "power stage too hot")]


@pytest.mark.parametrize("board", CHIP_BOARDS[:2])
@pytest.mark.parametrize("frequency", ["10Hz", "140Hz", "500Hz"])
def test_duty_becomes_speed(board, frequency):
    car = FakeBoard(MODULE, board, f"command.frequency={frequency}")
    speeds = {0: 1000, 2.9: 1000, 3: 0, 10: 0, 12: 25, 50: 500, 90: 1000, 91: 1000, 100: 1000}
    for duty_pct, speed in speeds.items():
        car.wait(3, command_pct=duty_pct)
        assert car["motor_pct"] == speed, duty_pct
        lost = not 3 <= duty_pct <= 90
        assert car.reasons == [
            "no valid command" if lost else "commanded" if speed else "no demand"
        ]


def test_an_inverting_input_stage_is_allowed_for():
    assert running(MODULE, "inputs.command_pct.inverted=true", command_pct=30)["motor_pct"] == 250


@pytest.mark.parametrize("wild_pct", [0, 90, 100])
def test_a_100_ms_glitch_in_the_command_does_nothing(wild_pct):
    car = running(MODULE)
    car.wait(0.1, command_pct=wild_pct)
    car.wait(2, command_pct=6)
    assert car.changes("motor_pct") == []


def test_the_motor_ramps_and_is_off_with_the_ignition():
    car = running(MODULE, ignition=0, command_pct=90)
    assert car.reasons == ["ignition off"]
    car.wait(3, ignition=1)
    car.wait(0.05, ignition=0)
    assert car.changes("motor_pct")[-2:] == [(17.02, 1000), (18.02, 0)]


@pytest.mark.parametrize(("name", "celsius", "reason"), STOPS)
@pytest.mark.parametrize("phase_ms", [0, 21, 41, 99])
def test_a_stop_takes_under_half_a_second(name, celsius, reason, phase_ms):
    car = running(MODULE, command_pct=90, **{name: celsius - 1.5})
    car.wait(phase_ms / 1000)
    car.wait(0.5, **{name: celsius - 0.5})
    assert (car.outputs, car.reasons, car.faults) == ([0, 0], [reason], ["P0634"])


def test_it_never_starts_when_it_boots_hot():
    assert running(MODULE, command_pct=90, logic_temp_c=140).changes("motor_pct") == []


def test_it_waits_for_a_slow_sensor_at_boot():
    car = FakeBoard(MODULE, command_pct=90, logic_temp_c="open")
    car.wait(1)
    assert (car.outputs, car.reasons) == ([0, 0], ["starting up"])


@pytest.mark.parametrize(("name", "celsius", "reason"), STOPS)
def test_feedback_comes_120_s_after_a_stop_and_its_end_does_not_start_the_motor(
    name, celsius, reason
):
    car = running(MODULE)
    car.wait(130, **{name: celsius})
    assert car.changes("feedback") == [(at(135.3, 0.11), 1)]
    assert car.reading("command_permille") is None
    car.wait(5, **{name: 100})
    assert (car.outputs, car.faults, car.changes("motor_pct")) == ([0, 0], [], [])


def test_a_new_stop_starts_the_feedback_delay_again():
    car = running(MODULE, "motor.feedback_delay=20s", logic_temp_c=140)
    car.wait(1, logic_temp_c=100)
    car.wait(19, logic_temp_c=140)
    assert car.changes("feedback") == []


def test_the_stops_latch_separately():
    car = running(MODULE, command_pct=50, logic_temp_c=136, power_temp_c=140)
    car.wait(3, logic_temp_c=119)
    assert car["motor_pct"] == 500
    car.wait(1, logic_temp_c=130, power_temp_c=146)
    car.wait(3, power_temp_c=130)
    assert car["motor_pct"] == 500


@pytest.mark.parametrize("board", CHIP_BOARDS[:2])
@pytest.mark.parametrize("event", ["reset", "hang", "crash"])
@pytest.mark.parametrize(
    ("name", "hot_c", "band_c"), [("logic_temp_c", 136, 125), ("power_temp_c", 146, 140)]
)
def test_a_stop_and_its_timer_survive_a_reset(board, event, name, hot_c, band_c):
    other = {"logic_temp_c": 125, "power_temp_c": 140}
    car = running(
        MODULE, board, "motor.feedback_delay=30s", command_pct=50, **other | {name: hot_c}
    )
    car.wait(1, **{name: band_c})
    car.event(event)
    car.wait(16)
    assert (car.changes("motor_pct"), car.changes("feedback")) == ([], [(at(30.5, 0.2), 1)])
    car.wait(4, **{name: 100})
    assert car.outputs == [500, 0]


def test_a_reset_does_not_invent_a_stop():
    car = running(MODULE, command_pct=50, logic_temp_c=125, power_temp_c=140)
    car.event("reset")
    car.wait(3)
    assert car.outputs == [500, 0]


@pytest.mark.parametrize(
    ("name", "broken", "code"),
    [
        ("logic_temp_c", "short", "P0668"),
        ("logic_temp_c", "open", "P0669"),
        ("power_temp_c", "short", "P06AD"),
        ("power_temp_c", "open", "P06AE"),
    ],
)
def test_a_failed_sensor_caps_the_speed(name, broken, code):
    car = running(MODULE, command_pct=90, **{name: broken})
    assert (car.outputs, car.faults, car.reasons) == ([500, 0], [code], ["internal sensor failed"])
    car.wait(1, command_pct=50)
    assert (car.outputs, car.reasons) == ([500, 0], ["commanded"])


def test_derating_is_the_reason_only_when_it_lowers_the_speed():
    car = running(MODULE, command_pct=90, power_temp_c=130)
    assert car.reasons == ["commanded"]
    car.wait(1, power_temp_c=140)
    assert car.reasons == ["power stage hot: derated"]


@pytest.mark.parametrize(("name", "celsius", "reason"), STOPS)
def test_a_sensor_that_fails_cannot_release_a_stop(name, celsius, reason):
    car = running(MODULE, command_pct=90, **{name: celsius})
    car.wait(10, **{name: "open"})
    assert (car.outputs, car.reasons) == ([0, 0], [reason])


def test_a_failed_sensor_is_not_blamed_for_a_cap_that_it_does_not_lower():
    car = ExactBoard(MODULE, "motor.failed_sensor_speed=75", command_pct=90, logic_temp_c="open")
    car.hold(5, power_temp_c=140)
    assert (car["motor_pct"], car.reasons) == (750, ["power stage hot: derated"])


def test_it_stands_still_until_its_command_has_had_time_to_come():
    entry = "can_inputs.command_pct={id=9, start=0, length=8}"
    car = FakeBoard(MODULE, *SPI_PINS, "inputs.command_pct=none", entry, command_pct="open")
    car.wait(1)
    assert (car.changes("motor_pct"), car.reasons) == ([], ["starting up"])

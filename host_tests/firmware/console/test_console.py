"""No host, however rude, may delay control; and an override is never the last word."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from host_tests.support import (
    CHIP_BOARDS,
    FULL,
    GM,
    HIGH,
    HONDA,
    LOW,
    LR,
    MODULE,
    OFF,
    PWM,
    RELAY,
    ask,
    keep,
    most_uncooled_s,
    running,
    stored,
)
from radfan_proof.circuit_rules import five_relay_breach
from radfan_proof.fake_board import FakeBoard


def longest_gap_ms(car, seconds, data):
    """Between two feeds of the watchdog, while this is sent over and over."""
    fed_us, feed = [car.chip.now_us], car.chip.feed_watchdog
    car.chip.feed_watchdog = lambda: (fed_us.append(car.chip.now_us), feed())
    for _ in range(seconds * 10):
        car.chip.usb.send(data)
        car.wait(0.1)
    return max(b - a for a, b in zip(fed_us, [*fed_us[1:], car.chip.now_us], strict=True)) / 1000


def test_it_is_silent_and_unloaded_until_it_is_spoken_to():
    car = running(LR, coolant_c=120)
    assert not car.chip.usb.received_by_host
    assert car.source.module("radfan.console.line") is None
    assert ask(car, "status")["fans"] == {"fans": [1, "overheat"]}


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("nonsense", "error unknown command: try help"),
        ("force fans", "error usage: force FAN LEVEL"),
        ("force fans 2", "error the level must be 0 to 1"),
        ("force pump 1", "error no such fan: see status"),
        ("duty fans 500", "error that is not a PWM fan module"),
        ("inject oil 1", "error no such reading: see status"),
        ("inject ac 7", "error that value is out of range"),
        ("keep", "error no override is in force"),
        ("service now", "error this stops the fans: add the word begin"),
        ("x" * 101, "error line too long"),
        ("@7 RELEAZ\bSE", "@7 ok {}"),
    ],
)
def test_answers_to_what_a_person_types(line, answer):
    car = running(LR)
    assert (ask(car, line), car.outputs) == (answer, [0])


@pytest.mark.parametrize("board", CHIP_BOARDS[:2])
@pytest.mark.parametrize("data", [b"status\r" * 80, b"x" * 512, b"\r" * 512, b"\xff\x00" * 256])
def test_a_flood_delays_nothing(board, data):
    car = running(GM, board, coolant_c=112)
    assert longest_gap_ms(car, 5, data) == 20
    car.wait(0.05, cranking=1)
    assert car.outputs == OFF[GM]


@pytest.mark.parametrize(("board", "bound_ms"), [(CHIP_BOARDS[0], 20), (CHIP_BOARDS[2], 500)])
def test_a_host_that_has_stopped_reading(board, bound_ms):
    car = running(GM, board, coolant_c=112)
    car.chip.usb.host_reads = False
    assert longest_gap_ms(car, 5, b"status\r") == bound_ms
    assert longest_gap_ms(car, 20, b"status\r") == 20
    assert (car.outputs, car.faults) == (HIGH, [])
    car.chip.usb.host_reads = True
    car.wait(30)
    assert ask(car, "hello")["protocol"] == 1


WORDS = "force duty inject keep release clear status faults fans coolant_dc ignition failed 0 1 -1"
CHUNKS = st.binary(max_size=60) | st.lists(st.sampled_from(WORDS.split()), max_size=3).map(
    lambda words: " ".join(words).encode() + b"\r"
)


@given(st.lists(CHUNKS, max_size=25))
def test_no_bytes_keep_an_overheating_engine_from_being_cooled(chunks):
    car = FakeBoard(GM, coolant_c=120)
    car.wait(4)
    for chunk in chunks:
        car.chip.usb.send(chunk)
        car.wait(0.3)
    car.wait(8)
    assert (car.outputs, car.faults) == (HIGH, ["P0217"])
    assert five_relay_breach(car.pin_log, car.now_ms, transit_ms=4000) is None
    assert b"internal" not in car.chip.usb.received_by_host
    if b"\x03" not in b"".join(chunks):
        assert car.pin_log[-1][0] < 4000


def test_ctrl_c_gives_the_repl_and_the_watchdog_gives_control_back():
    car = running(LR, coolant_c=105)
    car.chip.usb.send(b"\x03")
    car.wait(1)
    assert (car.controller(), car.outputs) == (None, [0])
    car.wait(3)
    assert (car.outputs, car.faults) == ([1], [])


@pytest.mark.parametrize("board", CHIP_BOARDS[:2])
@pytest.mark.parametrize("coolant_c", [105, "short"])
def test_an_endless_stream_of_ctrl_c_lets_every_boot_cool_the_engine(coolant_c, board):
    car = running(LR, board, coolant_c=coolant_c)
    for _ in range(300):
        car.chip.usb.send(b"\x03")
        car.wait(0.1)
    assert 2.5 < most_uncooled_s(car) < 10


@pytest.mark.parametrize("board", CHIP_BOARDS[:2])
def test_nor_can_it_keep_a_modules_motor_off(board):
    car = running(MODULE, board, command_pct=70)
    for _ in range(300):
        car.chip.usb.send(b"\x03")
        car.wait(0.1)
    assert 2.5 < most_uncooled_s(car, 15) < 10


def test_ctrl_c_is_refused_in_an_overheat():
    car = running(LR, coolant_c=120)
    assert ask(car, "\x03") == "error it is overheating: let it cool first"
    assert car.changes("fan_relay", 1) == []


def test_service_is_a_pause_with_the_fans_off_until_the_next_reset():
    car = running(PWM, coolant_c=112)
    ask(car, "service begin")
    car.wait(60)
    assert car.outputs == OFF[PWM]
    assert "NOT CONTROLLED" in car.source.printed[-1]
    car.event("reset")
    car.wait(4)
    assert (car.outputs, car.faults) == (FULL[PWM], [])


def test_after_a_service_pause_the_fans_are_told_off_before_its_hook_is_taken_out():
    car, outputs = running(PWM), []
    ask(car, "service begin", 3)
    car.flash.before_change = lambda: outputs.append(car.outputs)
    car.event("reset")
    car.wait(1.5)
    assert (outputs[0], "boot.py" in car.flash.files) == (OFF[PWM], False)


def test_a_slow_write_after_a_service_pause_leaves_the_boot_its_whole_watchdog():
    car, stalls_us = running(RELAY, coolant_c=105), [2_000_000]
    ask(car, "service begin", 3)
    car.flash.before_change = lambda: car.chip.run_for(stalls_us.pop() if stalls_us else 0)
    car.source.on_load = lambda module: car.chip.run_for(0 if stalls_us else 50_000)
    car.event("reset")
    car.wait(8)
    assert (car.outputs, car.faults, stalls_us) == (FULL[RELAY], [], [])


def test_a_hang_on_the_way_to_an_update_ends_in_three_seconds():
    car = running(RELAY, coolant_c=105)
    saves = car.source.module("radfan.features.fault_memory").FaultMemory
    saves.save_faults = lambda self: car.chip.run_for(20_000_000)
    ask(car, "update begin", 4.5)
    assert (car.outputs, car.faults) == (FULL[RELAY], ["P0606"])


def test_an_abandoned_update_ends_by_itself():
    car = running(GM, coolant_c=112)
    ask(car, "update begin")
    assert car.outputs == OFF[GM]
    car.wait(11.5)
    assert (car.outputs, car.faults) == (HIGH, [])


@pytest.mark.parametrize("line", ["service begin", "update begin", "force fans 0", "inject ac 1"])
def test_an_overheat_refuses_whatever_could_stop_the_fans(line):
    car = running(GM, coolant_c=116)
    assert "overheating" in ask(car, line)
    assert car.pin_log[-1][0] < 4000


def test_status_counts_the_heat_soak_window_and_the_after_run_down():
    car = running(LR, coolant_c=80, fuel_c=80)
    car.wait(10, ignition=0)
    assert ask(car, "status")["watching_ms"] == pytest.approx(590_000, abs=500)
    car.wait(20, coolant_c=112)
    assert ask(car, "status")["after_run_ms"] == pytest.approx(580_000, abs=500)


def test_clear_erases_the_stored_faults_but_not_the_totals():
    car = running(LR, coolant_c=116)
    car.wait(15, coolant_c=80)
    assert ask(car, "faults")["P0217"]["count"] == 1
    ask(car, "clear")
    assert list(ask(car, "faults")) == ["totals"]
    assert (stored(car)["faults"], stored(car)["relay_cycles"]) == ({}, {"fan_relay": 1})


class TestOverrides:
    def test_last_while_they_are_renewed_and_expire_within_ten_seconds(self):
        car = running(GM)
        ask(car, "force fans 1")
        keep(car, 20)
        assert car.outputs == LOW
        car.wait(8)
        assert car.outputs == OFF[GM]

    @given(st.lists(st.tuples(st.integers(0, 3), st.sampled_from([0.1, 0.3, 1.1])), max_size=12))
    def test_obey_the_relay_rules(self, steps):
        car = FakeBoard(GM)
        car.wait(1)
        for level, seconds in steps:
            car.chip.usb.send(f"force fans {level}\r".encode())
            car.wait(seconds)
        car.wait(10)
        assert five_relay_breach(car.pin_log, car.now_ms) is None

    @pytest.mark.parametrize(
        ("preset", "line"),
        [
            (GM, "force fans 0"),
            (GM, "inject coolant_dc 200"),
            (GM, "inject ignition 0"),
            (GM, "inject cranking 1"),
            (PWM, "duty main 60"),
        ],
    )
    def test_never_beat_a_real_overheat(self, preset, line):
        car = running(preset)
        assert ask(car, line) == {}
        car.set(coolant_c=116)
        keep(car, 5)
        assert car.outputs == FULL[preset]

    def test_yield_to_real_cranking(self):
        car = running(LR)
        ask(car, "inject cranking 0")
        ask(car, "force fans 1")
        assert car.outputs == [1]
        car.wait(0.05, cranking=1)
        assert car.outputs == [0]

    def test_cannot_run_the_condenser_fan_of_a_stopped_engine(self):
        car = running(HONDA, engine_running=0)
        ask(car, "force radiator 1")
        ask(car, "force condenser 1", 3)
        assert car.outputs == [1, 0]

    def test_cannot_beat_a_thermal_stop(self):
        car = running(MODULE)
        ask(car, "force motor 1000", 3)
        assert car["motor_pct"] == 1000
        car.wait(0.5, power_temp_c=146)
        assert car["motor_pct"] == 0

    def test_cannot_beat_a_failed_sensors_cap(self):
        car = running(MODULE, logic_temp_c="open")
        ask(car, "force motor 1000", 3)
        assert car["motor_pct"] == 500

    def test_a_raw_duty_is_put_on_the_wire_and_taken_off_again(self):
        car = running(PWM)
        ask(car, "duty main 950")
        assert car.outputs == [950, 60]
        ask(car, "release")
        assert car.outputs == OFF[PWM]

    def test_leave_no_overheat_behind(self):
        car = running(GM, coolant_c=112)
        ask(car, "inject coolant_dc 1250")
        assert car.faults == ["P0217"]
        ask(car, "release")
        assert car.faults == []

    def test_leave_no_trigger_behind(self):
        car = running(LR, ignition=0)
        ask(car, "inject after_run_trigger 1")
        assert car.outputs == [1]
        ask(car, "release")
        assert car.outputs == [0]

    def test_leave_no_history_and_no_after_run_behind(self):
        car = running(LR, ignition=0)
        ask(car, "inject fuel_dc 800")
        ask(car, "inject coolant_dc 1200")
        keep(car, 3)
        assert car.outputs == [1]
        car.wait(90)
        assert car.outputs == [0]
        assert list(ask(car, "faults")) == ["totals"]


def test_a_coolant_switch_asks_for_the_one_speed_that_there_is():
    car = running(LR, "inputs.coolant_switch.pin=9", coolant_switch=1)
    assert ask(car, "status")["fans"] == {"fans": [1, "coolant switch closed"]}


def test_a_module_takes_a_forced_speed_but_no_raw_duty():
    car = running(MODULE)
    assert "not a PWM fan module" in ask(car, "duty motor 500")
    ask(car, "force motor 200")
    assert (car["motor_pct"], car.reasons) == (200, ["bench override"])


def test_forcing_a_running_pwm_fan_does_not_stop_it_first():
    car = running(PWM, coolant_c=106)
    ask(car, "force main 1000")
    assert car.changes("main_duty_pct", 15) == []


def test_a_bench_override_may_end_on_a_low_battery():
    car = running(RELAY, battery_v=11)
    ask(car, "force fan 1")
    ask(car, "release")
    assert (car.outputs, car.faults) == ([0], [])

"""Where a real chip is harsher than an ideal one. Each test turns one hardship on."""

import re
from itertools import pairwise

import pytest

from host_tests.support import FULL, GM, HIGH, LR, MODULE, ONE_PWM, PWM, RELAY, ask, restart, stored
from radfan_proof.circuit_rules import five_relay_breach
from radfan_proof.fake_board import FakeBoard
from radfan_tools.config.explain import explain
from radfan_tools.config.load import load

CLASSIC, S3, PICO_2 = "board=esp32-devkit", "board=waveshare-esp32s3-relay-6ch", "board=pico-2"
SLOW_FAN = "outputs.main.profile=mercedes"  # 10 Hz, and off at 10 %.


def harsh(preset, *settings, inputs={}, **hardships):  # noqa: B006
    car = FakeBoard(preset, *settings, **inputs)
    assert hardships.keys() <= vars(car.chip.hardships).keys()
    vars(car.chip.hardships).update(hardships)
    return car


def said(preset, *settings):
    return " ".join(line for lines in explain(load(preset, settings)).values() for line in lines)


def longest_lap_ms(car, seconds):
    fed_us, feed = [], car.chip.feed_watchdog
    car.chip.feed_watchdog = lambda: (fed_us.append(car.chip.now_us), feed())
    car.wait(seconds)
    return max(later - earlier for earlier, later in pairwise(fed_us)) / 1000


class TestAdc:
    @pytest.mark.parametrize("top_mv", [2900, 3000, 3076])
    def test_a_cut_wire_is_seen_whatever_the_top_of_an_s3(self, top_mv):
        car = harsh(RELAY, S3, inputs={"coolant_c": 80}, adc_top_uv=1000 * top_mv)
        car.wait(8)
        car.wait(3, coolant_c="open")
        assert (car.outputs, car.faults) == ([1], ["P0118"])

    @pytest.mark.parametrize(("board", "error_mv"), [(CLASSIC, 60), (S3, 50)])
    def test_check_gives_the_error_that_an_esp32_can_have(self, board, error_mv):
        read_c = []
        for sign in (1, -1):
            car = harsh(
                RELAY, board, inputs={"coolant_c": 100}, adc_error_uv=sign * error_mv * 1000
            )
            car.wait(2)
            read_c.append(round(car.reading("coolant_dc") / 10))
        assert re.search("100 °C .* from {} °C .* to {} °C".format(*read_c), said(RELAY, board))
        assert "radfan calibrate" in said(RELAY, board)
        assert "may read as" not in said(RELAY)

    @pytest.mark.parametrize("board", [CLASSIC, S3])
    def test_a_cut_wire_is_seen_on_a_chip_that_reads_low(self, board):
        pin, mcu = load(PWM, [board]).inputs["coolant_c"].pin, load(PWM, [board]).board.mcu
        circuit = 'pullup="680", ecu_supply="5 V", top="120k", bottom="100k"'
        shared = f'inputs.coolant_c={{pin={pin}, sensor="gm", {circuit}}}'
        car = harsh(PWM, board, shared, adc_error_uv=-1000 * mcu.adc_error_mv)
        car.wait(8, coolant_c=80)
        car.wait(3, coolant_c="open", ac_pressure_kpa="open")
        assert sorted(car.faults) == ["P0118", "P0533"]

    def test_a_threshold_that_only_some_s3s_reach_is_a_warning(self):
        divider = 'inputs.battery_v={pin=10, top="35.7k", bottom="10k"}'  # 13.5 V gives 2.95 V.
        assert any("can only measure" in line for line in load(RELAY, [S3, divider]).warnings)


class TestPwm:
    @pytest.mark.parametrize("phase_ms", range(0, 200, 10))
    def test_cranking_in_a_ramp_stops_a_10_hz_fan_on_a_classic_esp32(self, phase_ms):
        car = harsh(ONE_PWM, CLASSIC, SLOW_FAN, inputs={"coolant_c": 114})
        car.wait(1 + phase_ms / 1000)
        assert car.outputs[0] > 100
        car.wait(0.26, cranking=1)
        assert car.outputs == [100]

    def test_its_ramp_ends_at_full_speed_and_holds_up_no_pass(self):
        car = harsh(ONE_PWM, CLASSIC, SLOW_FAN, inputs={"coolant_c": 120}, pwm_spins=True)
        assert (longest_lap_ms(car, 8), car.outputs) == (20, [900])

    @pytest.mark.parametrize("phase_ms", range(0, 200, 40))
    def test_giving_up_control_in_a_ramp_stops_it(self, phase_ms):
        car = harsh(ONE_PWM, CLASSIC, SLOW_FAN, inputs={"coolant_c": 114})
        car.wait(1 + phase_ms / 1000)
        car.chip.usb.send(b"\x03")
        car.wait(2.4)
        while "stopped" not in "".join(car.source.printed):
            car.wait(0.1)
        assert car.outputs == [100]

    def test_a_duty_that_waits_for_its_period_is_at_most_that_late(self):
        car = harsh(ONE_PWM, SLOW_FAN, inputs={"coolant_c": 120}, pwm_waits_for_period=True)
        car.wait(10.05)
        car.wait(1, cranking=1)
        assert car.pin_log[-1] == (10_100, [100])

    def test_check_objects_to_a_signal_slower_still(self):
        warnings = load(ONE_PWM, [CLASSIC, "outputs.main.frequency=1Hz"]).warnings
        assert any("2.0 s late" in line for line in warnings)

    def test_an_s3_has_only_four_timers(self):
        machine = FakeBoard(RELAY, S3).modules["machine"]
        for pin in range(4, 8):
            machine.PWM(machine.Pin(pin), freq=100 + pin)
        with pytest.raises(RuntimeError):
            machine.PWM(machine.Pin(8), freq=200)


class TestInterrupts:
    def test_a_command_that_is_far_too_fast_does_not_starve_control(self):
        car = harsh(MODULE, inputs={"command_pct": 50}, pass_us=600, handler_us=60)
        car.wait(1)
        pin = car.installation.inputs["command_pct"].pin
        car.apply(["command", pin, 10_000, 500_000])
        assert longest_lap_ms(car, 3) < 40
        assert (car.faults, car.reading("command_permille")) == ([], 500)

    def test_nor_does_noise_on_a_speed_wire(self):
        car = harsh(RELAY, "inputs.speed_kmh.pin=9", pass_us=600, handler_us=60)
        car.wait(1, coolant_c=120)
        car.apply(["pulses", 9, 20_000])
        assert longest_lap_ms(car, 3) < 40
        assert (car.outputs, car.faults) == ([1], ["P0217"])

    def test_a_command_at_the_top_of_its_window_is_valid_when_handlers_run_late(self):
        car = harsh(MODULE, CLASSIC, inputs={"command_pct": 90}, handler_late_us=60)
        car.wait(1)
        reasons = set()
        for _ in range(100):
            car.wait(0.1)
            reasons.update(car.reasons)
        assert reasons == {"commanded"}

    def test_that_allowance_is_under_one_point(self):
        car = FakeBoard(MODULE, command_pct=90.9)
        car.wait(2)
        assert car.reasons == ["commanded"]

    def test_that_allowance_never_takes_in_a_steady_line(self):
        car = FakeBoard(MODULE, "command.max_duty=99.5%", command_pct="open")
        car.wait(2)
        assert car.reasons == ["no valid command"]

    def test_check_gives_the_highest_command_frequency(self):
        assert "500 Hz" in said(MODULE)

    @pytest.mark.parametrize("write_ms", [45, 400])
    def test_pulses_lost_in_a_flash_write_start_no_fan_at_speed(self, write_ms):
        inputs = {"speed_kmh": 82, "ac": 0}
        car = harsh(RELAY, "inputs.speed_kmh.pin=9", inputs=inputs, flash_write_us=1000 * write_ms)
        car.wait(2)
        car.set(ac=1)
        speeds_kmh = set()
        for _ in range(60):
            car.wait(0.1)
            speeds_kmh.add(car.reading("speed_kmh"))
        assert car.flash.commits
        assert (min(speeds_kmh) > 79, car.changes("fan_relay")) == (True, [])


class TestResets:
    def test_memory_that_outlives_a_power_cut_is_not_believed_after_a_second_reset(self):
        car = FakeBoard(LR, CLASSIC, coolant_c=112, fuel_c=80)
        car.wait(5)
        car.wait(5, ignition=0)
        assert car.reasons == ["after-run"]
        car.source.load_times_us = {"radfan.runtime.assembly": 500_000}
        car.set(coolant_c=20, fuel_c=20)
        restart(car, 0.85, "power_cycle")
        restart(car, 5)
        assert car.outputs == [0]

    def test_relays_that_outlive_a_watchdog_reset_are_let_go_in_order(self):
        car = harsh(GM, CLASSIC, inputs={"coolant_c": 120}, pins_outlive_watchdog=True)
        car.wait(10)
        restart(car, 2.7, "hang")
        assert car.outputs == HIGH
        car.wait(6)
        assert (car.outputs, five_relay_breach(car.pin_log, car.now_ms)) == (HIGH, None)

    def test_a_switch_on_a_strapping_pin_can_stop_the_boot_and_check_says_so(self, tmp_path):
        board = tmp_path / "mine.toml"
        board.write_text('chip = "esp32"\nanalogue = [32, 33]\ndigital = [4, 16, 17, 18, 19, 0]')
        car = FakeBoard(RELAY, f"board={board}", "inputs.ac.pin=0", ac=1, coolant_c=120)
        car.wait(3)
        assert car.outputs == [0]
        assert "fail to start" in car.installation.warnings[0]


class TestFlash:
    def test_a_heap_in_small_pieces_costs_neither_the_console_nor_the_spare_copy(self):
        car = FakeBoard(LR, coolant_c=120)
        car.wait(1)
        car.flash.largest_hole_bytes = 2000
        car.wait(5)
        files = car.flash.files
        assert (car.faults, files["radfan_a/radfan.good"]) == (
            ["P0217"],
            files["radfan_a/radfan.cfg"],
        )
        pieces = (
            car.source.load("radfan.console.commands").Commands(car.controller()).answer("source")
        )
        assert 0 < max(map(len, pieces)) < 300
        assert ask(car, "source", 2)["source"] == car.installation.source.pack()

    @pytest.mark.parametrize("good_reads", range(5))
    def test_a_read_that_fails_once_loses_nothing(self, good_reads):
        car = FakeBoard(RELAY, coolant_c="open")
        car.wait(8)
        left, use = iter(range(good_reads, -99, -1)), car.chip.use_flash

        def fail_once(read_bytes):
            car.flash.failing_reads = next(left) == 0
            use(read_bytes)

        car.chip.use_flash = fail_once
        car.set(coolant_c=120)
        restart(car, 8, "power_cycle")
        assert (car.faults, list(stored(car)["faults"])) == (["P0217"], ["P0118", "P0217"])

    def test_a_copy_that_cannot_be_read_whole_replaces_nothing(self):
        car = FakeBoard(RELAY)
        car.wait(1)
        car.flash.failing_reads = 1
        car.wait(5)
        assert "radfan_a/radfan.good" not in car.flash.files

    def test_a_write_into_a_missing_folder_is_refused(self):
        with pytest.raises(FileNotFoundError):
            FakeBoard(RELAY).flash.open("radfan_b/radfan.cfg", "wb")


class TestPico2:
    @pytest.mark.parametrize("board", [PICO_2, "board=pico-2-w", "board=pico-w"])
    def test_it_remembers_a_hang_through_the_reset(self, board):
        car = FakeBoard(LR, board, coolant_c=105)
        car.wait(5)
        restart(car, 5, "hang")
        assert (car.outputs, car.faults) == (FULL[LR], ["P0606"])

    def test_no_register_is_touched_on_a_chip_that_is_not_known(self):
        car = FakeBoard(LR, coolant_c=105)
        car.modules["sys"].implementation._machine = "A later Pico with RP2999"
        car.modules["machine"].mem32 = None
        car.wait(5)
        restart(car, 5, "hang")
        assert car.outputs == FULL[LR]

    def test_an_active_high_switch_needs_the_resistor_that_check_asks_for(self):
        settings = PICO_2, "inputs.ac.active=high"
        assert "fit 4.7k from it to ground" in said(RELAY, *settings)
        for fitted in (True, False):
            car = FakeBoard(RELAY, *settings, ac=1)
            car.wait(1)
            car.chip.wire(car.installation.inputs["ac"].pin, 0 if fitted else None)
            car.wait(60)
            assert car.outputs == [not fitted]

    def test_a_pico_w_with_no_configuration_does_not_wait_for_its_radio(self):
        car = FakeBoard(RELAY, "board=pico-w")
        car.flash.files["radfan_a/radfan.cfg"] = b"damaged"
        car.wait(5)
        assert (car.faults, car.chip.reset_us) == (["P0601"], 0)

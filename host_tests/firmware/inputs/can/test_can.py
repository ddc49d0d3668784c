"""The real driver on a register-level MCP2515."""

from itertools import pairwise

import cantools
import pytest
from cantools.database.conversion import BaseConversion
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from host_tests.support import (
    CAN_COOLANT,
    FULL,
    GM,
    HONDA,
    MODULE,
    OFF,
    PWM,
    RELAY,
    SPI_PINS,
    calls,
    pulse,
    restart,
    running,
)
from radfan_proof.every_state import from_ecu, over_can
from radfan_proof.fake_board import FakeBoard
from radfan_proof.search.explore import idle_board
from radfan_tools.schema.can.settings import CanInput
from radfan_tools.schema.can.signals import CanSignal

TWO = over_can(HONDA, "pico", ("coolant_c", "ac"))
LONG = 1 << 29
PINS = ("can.sck.pin=18", "can.mosi.pin=19", "can.miso.pin=16", "can.cs.pin=17")


def moved(name, entry):
    return f"inputs.{name}=none", f"can_inputs.{name}={entry}"


def send(car, key, data, seconds=0.05):
    car.can.wire.send(car.chip.now_us, key, bytes(data))
    car.wait(seconds)


@pytest.mark.parametrize("board", ["pico", "esp32-devkit", "waveshare-esp32s3-relay-6ch"])
def test_the_ac_request_and_the_coolant_arrive_and_the_bus_is_left_alone(board):
    car = running(HONDA, *over_can(HONDA, board, ("coolant_c", "ac")), coolant_c=80)
    assert (car.outputs, car.faults) == (OFF[HONDA], [])
    car.wait(1.3, ac=1)
    assert (car.outputs, car.reasons[0]) == (FULL[HONDA], "A/C on")
    car.wait(0.5, ac=0, coolant_c=96)
    assert (car.reading("coolant_dc"), car.reasons[0]) == (960, "coolant hot")
    assert car.can.bus_disturbances == 0


def test_it_acknowledges_only_when_told_to():
    car = running(HONDA, *TWO, "can.acknowledge=true", ac=1)
    assert (car.outputs, car.faults, car.can.bus_disturbances > 0) == (FULL[HONDA], [], True)


@pytest.mark.parametrize(
    ("crystal", "rate"), [(c, r) for c in (8, 16) for r in (125, 250, 500)] + [(16, 1000)]
)
def test_bit_timing(crystal, rate):
    car = FakeBoard(HONDA, *TWO, f"can.crystal={crystal}MHz", f"can.bitrate={rate}kbit/s", ac=1)
    car.wait(2)
    bits_per_s, sample_point_pct = car.can.timing()
    assert (bits_per_s, car.faults) == (1000 * rate, [])
    assert 75 <= sample_point_pct <= 88


@pytest.mark.parametrize(
    ("registers", "crystal_hz", "bits_per_s"),
    [
        ((0x00, 0x90, 0x82), 8e6, 500e3),
        ((0x01, 0xB1, 0x85), 8e6, 125e3),
        ((0x41, 0xF1, 0x85), 16e6, 250e3),
    ],
)
def test_the_fake_reads_timing_as_widely_used_drivers_write_it(registers, crystal_hz, bits_per_s):
    chip = FakeBoard(HONDA, *TWO, f"can.crystal={crystal_hz:.0f}Hz").can
    chip.registers[0x28:0x2B] = bytes(registers[::-1])
    assert chip.timing()[0] == bits_per_s


@pytest.mark.parametrize(
    ("name", "reason"), [("coolant_c", "coolant sensor failed"), ("ac", "A/C on")]
)
def test_a_silent_signal_fails_after_a_second_and_comes_back(name, reason):
    car = running(HONDA, *TWO, coolant_c=80, ac=0)
    good = car.inputs[name]
    car.wait(0.85, **{name: "open"})
    assert (car.outputs, car.faults) == (OFF[HONDA], [])
    car.wait(0.45)
    assert (car.outputs[0], car.faults, car.reasons[0]) == (1, ["U0100"], reason)
    car.wait(12, **{name: good})
    assert (car.outputs, car.faults) == (OFF[HONDA], [])


def test_silence_with_ignition_off_is_normal_and_the_ecu_has_time_to_wake():
    car = running(HONDA, *TWO, coolant_c=80)
    car.wait(60, ignition=0, coolant_c="open", ac="open")
    car.wait(4.7, ignition=1)
    car.wait(5, coolant_c=80, ac=0)
    assert (len(car.pin_log), car.faults) == (1, [])


@pytest.mark.parametrize(("after_s", "faults"), [(2.8, []), (3.4, ["U0100"])])
def test_silence_in_cranking_and_for_two_seconds_after_is_not_counted(after_s, faults):
    car = running(HONDA, *TWO, coolant_c=80)
    car.wait(12, cranking=1, coolant_c="open")
    assert car.reading("coolant_dc") is None
    car.wait(after_s, cranking=0)
    assert car.faults == faults


def test_an_ecu_that_the_starter_silences_before_it_has_woken_gets_its_two_seconds_too():
    car = FakeBoard(HONDA, *TWO, coolant_c="open")
    car.wait(2)
    car.wait(4, cranking=1)
    car.wait(1.8, cranking=0)
    assert "U0100" not in car.faults
    car.wait(0.5)
    assert "U0100" in car.faults


def test_neither_a_pulsing_cranking_wire_nor_resets_hide_a_dead_ecu():
    car = running(HONDA, *TWO, coolant_c=80)
    car.set(coolant_c="open")
    for _ in range(22):
        pulse(car, "cranking", 0.2, 1.3)
    assert "U0100" in car.faults
    restart(car, 2)
    assert "U0100" in car.faults


def test_turning_the_key_does_not_make_an_old_reading_new():
    car = running(RELAY, *SPI_PINS, *CAN_COOLANT, "can.timeout=3s", coolant_c=80)
    car.wait(2.5, ignition=0, coolant_c="open")
    car.wait(1, ignition=1)
    assert (car.reading("coolant_dc"), car.faults) == (None, [])


def test_a_slow_boot_does_not_count_as_silence():
    car = FakeBoard(HONDA, *TWO, "can.timeout=0.5s", coolant_c=80)
    car.source.load_times_us = {"radfan.runtime.controller": 1_500_000}
    for _ in range(40):
        car.wait(0.1)
        assert (car.outputs, car.faults) == (OFF[HONDA], [])


def test_after_run_is_judged_on_the_last_reading():
    car = running(HONDA, *TWO, "after_run.enabled=true", coolant_c=112)
    car.wait(30, ignition=0, coolant_c="open", ac="open")
    assert (car.outputs, car.faults) == ([1, 0], [])


@pytest.mark.parametrize("acknowledge", ["true", "false"])
@pytest.mark.parametrize("stuck_at", [0, 0xFF, 0x60, 0x80])
def test_a_missing_chip_never_stops_control_and_is_picked_up_later(stuck_at, acknowledge):
    car = FakeBoard(HONDA, *TWO, f"can.acknowledge={acknowledge}", coolant_c=80)
    car.can.stuck_at = stuck_at
    car.wait(6.5)
    assert (car.outputs, car.faults) == (FULL[HONDA], ["U0100"])
    car.can.stuck_at = None
    car.wait(12)
    assert (car.outputs, car.faults) == (OFF[HONDA], [])


def test_a_chip_that_browns_out_is_set_up_again_before_anything_fails():
    car = running(HONDA, *TWO, coolant_c=80)
    car.can.reset(car.chip.now_us)
    car.wait(5)
    assert len(car.pin_log) == 1


def test_the_wrong_bitrate_is_a_fault_but_disturbs_nothing():
    car = FakeBoard(HONDA, *TWO)
    car.can.wire.bitrate_kbps = 250
    car.wait(6)
    assert (car.faults, car.can.bus_disturbances) == (["U0100"], 0)


@pytest.mark.parametrize(
    ("key", "data", "damaged"),
    [
        (0x100, [130], True),
        (0x100, [], False),
        (0x100, [251], False),
        (0x101, [9], False),
        (LONG | 0x100 << 18, [9], False),
    ],
)
def test_frames_that_must_not_be_believed(key, data, damaged):
    car = FakeBoard(HONDA, *TWO, "can_inputs.coolant_c.max=210", coolant_c="open", ac="open")
    car.wait(0.3)
    for _ in range(7):
        send(car, 0x100, [120], 0.1)
    for _ in range(7):
        car.can.damage_next = damaged
        send(car, key, data, 0.1)
        assert car.reading("coolant_dc") == 800


def test_a_frame_that_only_repeats_not_available_is_silence():
    car = FakeBoard(HONDA, *TWO, "can_inputs.coolant_c.max=210", coolant_c="open", ac=0)
    for data, faults in (([120], []), ([251], ["U0100"]), ([120], [])):
        for _ in range(130):
            send(car, 0x100, data)
        assert car.faults == faults


def test_the_same_frame_after_a_silence_counts_again():
    car = FakeBoard(HONDA, *TWO, coolant_c=80, ac="open")
    car.wait(6)
    for _ in range(2):
        for _ in range(250):
            send(car, 0x200, [0, 0])
        assert (car.outputs, car.faults) == (OFF[HONDA], [])
        car.wait(1.5)
        assert car.faults == ["U0100"]


def test_a_switch_that_moves_in_every_frame_does_not_stop_the_recorder():
    car = running(HONDA, *TWO, coolant_c=80, ac="open")
    polls = calls(car.controller().recorder, "poll")
    for turn in range(50):
        send(car, 0x200, [0, 32 * (turn % 2)], 0.04)
    assert len(polls) >= 24


@given(
    st.sets(st.integers(0, 0x7FF) | st.integers(LONG, 2 * LONG - 1), min_size=1, max_size=6),
    st.binary(min_size=2, max_size=2),
)
def test_the_filters_pass_what_is_wanted_whatever_its_data(keys, data):
    names = ["fans_on", "ac_trinary", "bonnet_open", "after_run_trigger", "ac", "cranking"]
    entries = [
        f"can_inputs.{name}={{id={key % LONG}, extended={str(key >= LONG).lower()}, start=16}}"
        for name, key in zip(names, keys, strict=False)
    ]
    car = FakeBoard(HONDA, *PINS, "inputs.ac=none", "inputs.cranking=none", *entries)
    car.set(**dict.fromkeys(car.installation.can_inputs, "open"))
    car.can.filters_while_listening = True
    car.wait(0.25)
    for name, key in zip(names, keys, strict=False):
        send(car, key, [*data, 1])
        assert getattr(car.controller().readings, name) is True
    for key in {key ^ (1 << 20 if key >= LONG else 1) for key in keys}:
        if not any(key >> 18 == own >> 18 if key >= LONG else key == own for own in keys):
            car.can.wire.send(car.chip.now_us, key, data)
    car.can.catch_up(car.chip.now_us + 5000)
    assert car.can.registers[0x2C] == 0


@pytest.mark.parametrize("filters_work", [False, True])
@pytest.mark.parametrize("phase_us", [0, 7000, 19_900])
@pytest.mark.grid(6)
def test_a_full_bus_starves_neither_a_signal_nor_the_pass(filters_work, phase_us):
    fast = "can_inputs.speed_kmh.period=1ms", "can_inputs.engine_running.period=1ms"
    car = FakeBoard(HONDA, *over_can(HONDA, "pico"), *fast, "can_inputs.ac.period=300ms")
    car.can.filters_while_listening = filters_work
    for key in (0x50, 0x101, 0x6FF):
        car.can.wire.repeat(phase_us, key, 100)
    car.wait(1.5)
    fed_us, feed = [], car.chip.feed_watchdog
    car.chip.feed_watchdog = lambda: (fed_us.append(car.chip.now_us), feed())
    for coolant_c in range(60, 68):
        car.wait(0.7, coolant_c=coolant_c)
        assert (car.reading("coolant_dc"), car.faults) == (10 * coolant_c, [])
    gaps_us = [later - earlier for earlier, later in pairwise(fed_us)]
    assert 15_000 < min(gaps_us) <= max(gaps_us) < 22_000
    assert len(car.pin_log) == 1


def test_a_slow_message_that_a_flood_crowds_out_during_passes_is_no_fault():
    car = FakeBoard(RELAY, *PINS, *moved("ac", '{id=5, start=0, period="300 ms"}'), ac=1)
    car.chip.hardships.pass_us = 4000
    car.can.filters_while_listening = False
    car.can.wire.repeat(0, 0x101, 250)
    car.can.wire.set_signal(0x101, "flood", [[0, 1]])
    for _ in range(300):
        car.wait(0.1)
        assert car.faults == []
    car.wait(3.5, ac="open")
    assert car.faults == ["U0100"]


@pytest.mark.parametrize("event", ["hang", "crash"])
def test_an_event_strikes_a_board_that_is_too_busy_reading_to_sleep(event):
    car = running(HONDA, *TWO, coolant_c=80)
    car.wait(0.5, coolant_c="open")
    car.can.registers[0x2D] = 0xC0  # EFLG: frames have been lost.
    car.wait(0.3)
    car.event(event)
    car.wait(4)
    assert "P0606" in car.faults


@pytest.mark.parametrize(("overflows", "fails_after_s"), [(False, 1), (True, 3)])
def test_a_slow_message_gets_longer_only_while_frames_are_being_lost(overflows, fails_after_s):
    car = running(RELAY, *PINS, *moved("ac", '{id=5, start=0, period="300 ms"}'))
    car.can.filters_while_listening = False
    if overflows:
        car.can.wire.repeat(car.chip.now_us, 0x101, 250)
        car.can.wire.set_signal(0x101, "busy", [[0, 1]])
        car.chip.hardships.pass_us = 19_000
    car.wait(fails_after_s / 2, ac="open")
    assert car.faults == []
    car.wait(fails_after_s / 2 + 0.3)
    assert car.faults == ["U0100"]


def test_a_signal_that_flickers_does_not_freeze_the_sensors():
    car = running(GM, *PINS, *moved("ac", '{id=5, start=0, period="1 ms"}'), coolant_c=80)
    for tick in range(150):
        car.wait(0.02, ac=tick % 2, coolant_c=116)
    assert car.faults == ["P0217"]


def test_a_fan_modules_command_and_a_fans_feedback_can_come_over_can_too():
    car = running(
        MODULE, *PINS, *moved("command_pct", "{id=9, start=0, length=8, scale=0.5}"), command_pct=50
    )
    assert car["motor_pct"] == 500
    car.wait(3, command_pct="open")
    assert (car["motor_pct"], car.faults) == (1000, ["U0100"])
    car = running(PWM, *PINS, *moved("feedback_main", "{id=9, start=0}"), ac=1, feedback_main=1)
    assert (car["aux_duty_pct"], car.faults) == (900, ["P0480"])


UNITS = {"C": lambda v: v, "F": lambda v: (v - 32) / 1.8, "K": lambda v: v - 273.15}


@pytest.fixture(scope="module")
def firmware():
    return idle_board(HONDA).source.load


@settings(max_examples=500)
@given(
    length=st.integers(4, 30),
    start=st.integers(0, 63),
    order=st.sampled_from(["little", "big"]),
    signed=st.booleans(),
    scale=st.sampled_from([1, 0.75, 0.1, 0.03125, 0.0234375, 0.001, -0.5, 2.5]),
    offset=st.sampled_from([0, -40, -48.373, -273, 100]),
    unit=st.sampled_from(list(UNITS)),
    noise=st.binary(min_size=8, max_size=8),
    aim_c=st.none() | st.integers(-50, 190),
)
def test_decoding_agrees_with_cantools(
    firmware, length, start, order, signed, scale, offset, unit, noise, aim_c
):
    entry = CanInput(
        id=1,
        start=start,
        length=length,
        byte_order=order,
        signed=signed,
        scale=scale,
        offset=offset,
        unit=unit,
    )
    assume(not list(entry.problems()))
    try:
        compiled = CanSignal("coolant_c", entry)
    except ValueError:
        assume(False)
    data = int.from_bytes(noise, "little")
    for place, level in () if aim_c is None else compiled.encode(aim_c):
        data = data & ~(1 << place) | level << place
    data = data.to_bytes(8, "little")
    conversion = BaseConversion.factory(scale, offset)
    theirs = cantools.database.Signal(
        "t", start, length, f"{order}_endian", signed, conversion=conversion
    )
    celsius = UNITS[unit](cantools.database.Message(1, "m", 8, [theirs]).decode(data)["t"])

    spec = compiled.spec()
    signal = firmware("radfan.inputs.can.signal").Signal(spec)
    signal.decode(bytearray(b"\0\0\x20\0\0\x08") + data)
    if -59.99 < celsius < 199.99:
        assert signal.read(100) == pytest.approx(10 * celsius, abs=0.51)
    elif not -60.01 < celsius < 200.01:
        assert signal.read(100) == (1 if celsius > 0 else -1) << 28
    times, plus, over = spec["conversion"]
    assert max(abs(raw * times) + abs(plus) + over for raw in spec["valid"]) < 1 << 30


@pytest.mark.parametrize(("off_s", "cools"), [(0.3, True), (1.9, True), (2.3, False)])
def test_a_loose_key_does_not_give_a_dead_ecu_new_time_to_wake(off_s, cools):
    car = running(RELAY, *SPI_PINS, *CAN_COOLANT, "can.timeout=2s", ignition=0, coolant_c="open")
    for _ in range(9):
        car.wait(0.7, ignition=1)
        car.wait(off_s, ignition=0)
    assert bool(car.changes("fan_relay")) == cools


def test_a_chip_that_has_not_yet_taken_its_mode_is_not_read():
    car = running(HONDA, *TWO, coolant_c=80)
    chip = car.controller().bus._chip
    car.can.registers[0x0E] = 0x80  # CANSTAT: still being configured, whatever CANCTRL asks.
    chip.check()
    assert not chip.alive


def test_a_quiet_bus_leaves_the_time_between_passes_free():
    car = running(RELAY, *from_ecu("j1939"), coolant_c=80)
    reads = calls(car.controller().bus._chip, "receive")
    car.wait(1)
    assert len(reads) == 40


def test_a_crowded_bus_is_drained_for_a_signal_whose_silence_is_excused():
    car = running(HONDA, *TWO, coolant_c=80)
    car.wait(0.5, cranking=1)
    car.wait(0.5, coolant_c="open")
    reads = calls(car.controller().bus._chip, "receive")
    car.can.registers[0x2D] = 0xC0  # EFLG: frames have been lost.
    car.wait(0.5)
    assert len(reads) > 100

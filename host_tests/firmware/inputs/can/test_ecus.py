"""Each ECU's frames, written out from its layout, through the real driver."""

import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from host_tests.support import RELAY, calls
from radfan_proof.every_state import from_ecu
from radfan_proof.fake_board import FakeBoard
from radfan_proof.search.explore import idle_board
from radfan_tools.config.ecus import ecu_names, find_ecu
from radfan_tools.schema.can.settings import CanInput
from radfan_tools.schema.can.signals import CanSignal

pack = struct.pack
# Coolant at 105 °C comes first. Then 800 rpm, 36 km/h, 13.5 V, oil at 90 °C, and the A/C on.
FRAMES = {
    "megasquirt": [
        (0x5E8, pack(">xxHhxx", 800, 2210)),
        (0x5EC, pack(">H6x", 100)),
        (0x5EB, pack(">h6x", 135)),
    ],
    "rusefi": [
        (0x203, pack("<xxB5x", 145)),
        (0x201, pack("<H4xBx", 800, 36)),
        (0x204, pack("<4xBxH", 130, 13_500)),
    ],
    "haltech": [
        (0x3E0, pack(">H4xH", 3782, 3632)),
        (0x360, pack(">H6x", 800)),
        (0x370, pack(">H6x", 360)),
        (0x372, pack(">H6x", 135)),
        (0x3E4, pack("3xB4x", 0x20)),
    ],
    "speeduino": [
        (0x3E0, pack(">H6x", 3782)),
        (0x360, pack(">H6x", 800)),
        (0x370, pack(">H6x", 360)),
        (0x372, pack(">H6x", 135)),
    ],
    "holley": [
        (0x1E07D5A7, pack(">f4x", 221)),
        (0x1E0055A7, pack(">f4x", 800)),
        (0x1E3715A7, pack(">f4x", 22.37)),
        (0x1E0855A7, pack(">f4x", 13.5)),
    ],
    "holley-sniper": [(0x1E0695A7, pack(">f4x", 221))],
    "link": [
        (0x3E8, pack("<B5xH", 2, 155)),
        (0x3E8, pack("<BxH4x", 0, 800)),
        (0x3E8, pack("<B7x", 1)),
        (0x3E8, pack("<BxHxxH", 8, 140, 360)),
        (0x3E8, pack("<B3xHxx", 3, 1350)),
    ],
    "ecumaster": [
        (0x602, pack("<HxBxxh", 36, 90, 105)),
        (0x600, pack("<H6x", 800)),
        (0x604, pack("<xxH4x", 500)),
    ],
    "aem": [
        (0x1F0A000, pack(">H5xb", 2048, 105)),
        (0x1F0A003, pack(">xxHxxH", 5727, 54_990)),
        (0x1F0A004, pack("7xB", 0x10)),
    ],
    "maxxecu": [
        (0x530, pack("<h4xh", 1350, 1050)),
        (0x520, pack("<h6x", 800)),
        (0x522, pack("<6xh", 360)),
        (0x536, pack("<6xh", 900)),
    ],
    "gm-e38": [
        (0x4C1, pack("xxB5x", 145)),
        (0x0C9, pack(">xH5x", 3200)),
        (0x4D1, pack("xB6x", 130)),
    ],
    "bmw-e46": [
        (0x329, pack("xB6x", 204)),
        (0x316, pack("<xxH4x", 5120)),
        (0x1F0, pack("<H6x", 0xF000 + 576)),
        (0x545, pack("4xB3x", 138)),
        (0x615, pack("B7x", 0x80)),
    ],
    "j1939": [
        (0x18FEEE00, pack("<BxH4x", 145, 11_616)),
        (0x0CF00400, pack("<3xH3x", 6400)),
        (0x0CFEF147, pack("<xH5x", 9216)),
        (0x18FEF700, pack("<4xHxx", 270)),
        (0x18FEEE03, b"\xff" * 8),
    ],
}
DEAD = {
    "holley": (0x1E07D5A7, pack(">f3xB", 100, 14)),
    "ecumaster": (0x604, pack("<xxHB3x", 500, 1)),
    "aem": (0x1F0A008, pack("7xB", 2)),
    "bmw-e46": (0x329, pack("xB6x", 255)),
    "j1939": (0x18FEEE00, b"\xfe" + b"\xff" * 7),
}
READINGS = {"coolant_c": 1050, "speed_kmh": 36, "battery_v": 13_500, "oil_c": 900}


def car_with(name):
    return FakeBoard(RELAY, *from_ecu(name), **dict.fromkeys(find_ecu(name).signals, "open"))


def broadcast(car, frames, seconds):
    """In bursts, as many ECUs do."""
    for _ in range(round(seconds / 0.103)):
        for identifier, data in frames:
            car.can.wire.send(car.chip.now_us, identifier | (identifier > 0x7FF) << 29, data)
        car.wait(0.103)


def test_every_profile_is_here_and_gives_its_sources():
    assert {*FRAMES, "obd2"} == set(ecu_names())
    assert all(ecu.sources and ecu.setup and ecu.unconfirmed for ecu in map(find_ecu, ecu_names()))


@pytest.mark.parametrize("filters_work", [False, True])
@pytest.mark.parametrize("name", FRAMES)
@pytest.mark.grid(3)
def test_each_of_its_signals_is_read(name, filters_work):
    car = car_with(name)
    car.can.filters_while_listening = filters_work
    frames = FRAMES[name]
    if filters_work and car.can.wire.bitrate_kbps == 1000:
        # A stated limit: at this rate, the third of three wanted frames in a row can be lost.
        frames = [frame for wanted in frames for frame in (wanted, (0x111, bytes(8)))]
    broadcast(car, frames, 4)
    found = car.controller().readings.snapshot(car.controller().reading_names)
    found = dict(zip(car.installation.inputs, found.values(), strict=True))
    for signal in find_ecu(name).signals:
        assert found[signal] == pytest.approx(READINGS.get(signal, 1), rel=0.002), signal
    assert (car.outputs, car.faults) == ([1], [])


@pytest.mark.parametrize("name", FRAMES)
def test_only_the_coolants_silence_is_a_fault(name):
    car = car_with(name)
    broadcast(car, FRAMES[name][:1], 5)
    assert (car.reasons, car.faults) == (["coolant hot"], [])
    car.wait(3.5)
    assert (car.reasons, car.faults) == (["coolant sensor failed"], ["U0100"])


@pytest.mark.parametrize("name", DEAD)
def test_a_dead_sensor_flag_fails_the_reading_until_it_goes(name):
    car = car_with(name)
    others = [frame for frame in FRAMES[name][:1] if frame[0] != DEAD[name][0]]
    broadcast(car, [*others, DEAD[name]], 3)
    assert (car.reasons, car.faults) == (["coolant sensor failed"], ["P0118"])
    broadcast(car, FRAMES[name][:1], 8)
    assert (car.reading("coolant_dc"), car.faults) == (1050, [])


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("name", "hot", "cool"),
    [
        ("j1939", (0x18FEEE00, pack("B7x", 162)), (0x18FEEE01, pack("B7x", 60))),
        ("holley", (0x1E07D5A7, pack(">f4x", 251.6)), (0x1E07D1A7, pack(">f4x", 68))),
    ],
)
def test_of_two_senders_the_hotter_counts_until_it_stops(name, hot, cool, order):
    car = car_with(name)
    for step in range(20):
        broadcast(car, [hot, cool][::order], 0.3)
        assert step < 2 or car.reading("coolant_dc") == 1220
    for _ in range(20):
        broadcast(car, [cool], 0.3)
        assert "U0100" not in car.faults
    assert car.reading("coolant_dc") == 200


def test_a_flag_that_has_not_come_says_nothing_and_one_that_has_asks_for_no_decision():
    car = car_with("aem")
    car.set(ignition=0)
    broadcast(car, FRAMES["aem"][:1], 0.9)
    assert car.reading("coolant_dc") == 1050
    decisions = calls(car.controller().supervisor, "update")
    broadcast(car, [DEAD["aem"]], 0.8)
    assert min(elapsed_ms for *_, elapsed_ms in decisions) > 80


def test_an_oil_sensor_that_is_not_fitted_is_no_fault():
    car = car_with("haltech")
    broadcast(car, [(0x3E0, pack(">H6x", 3532))], 5)
    assert (car.outputs, car.faults) == ([0], [])


@pytest.mark.parametrize("name", ecu_names())
def test_the_simulated_ecu_speaks_its_language(name):
    car = FakeBoard(RELAY, *from_ecu(name), coolant_c=105)
    car.wait(5)
    assert (car.reading("coolant_dc"), car.faults) == (pytest.approx(1050, abs=1), [])


@pytest.fixture(scope="module")
def signal_class():
    return idle_board(RELAY).source.load("radfan.inputs.can.signal").Signal


@given(st.floats(width=32) | st.floats(-70, 210, width=32), st.sampled_from(["<", ">"]))
def test_any_float_is_read_right_or_not_at_all(signal_class, value, order):
    place = {"start": 0} if order == "<" else {"start": 7, "byte_order": "big"}
    signal = signal_class(
        CanSignal("coolant_c", CanInput(id=0, length=32, is_float=True, unit="C", **place)).spec()
    )
    signal.decode(bytearray(5) + b"\x08" + pack(f"{order}f4x", value))
    read = signal.read(100)
    if -59.9 < value < 199.9:
        assert read == pytest.approx(10 * value, abs=0.52)
    elif not -60.1 < value < 200.1:
        assert read == ((1 if value > 0 else -1) << 28 if abs(value) < float("inf") else None)

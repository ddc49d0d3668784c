"""Asking a car for its readings, and doing no harm. The fault runs hold these rules too."""

import threading
from itertools import pairwise

import can
import pytest

from host_tests.support import RELAY, ask, break_firmware, restart
from radfan_proof.every_state import from_ecu
from radfan_proof.fake_board import FakeBoard
from radfan_tools.fake.obd_ecu import ObdEcu

LONG = 1 << 29
SILENT = dict.fromkeys(("coolant_c", "engine_running", "speed_kmh", "battery_v", "oil_c"), "open")


def obd_car(*settings, **inputs):
    car = FakeBoard(RELAY, *from_ecu("obd2"), *settings, **{"coolant_c": 80} | inputs)
    car.sent = []
    car.can.on_send = lambda now_us, key, data, taken: car.sent.append(
        (now_us / 1e6, key, data, taken)
    )
    return car


def gaps(times):
    return [later - earlier for earlier, later in pairwise(times)]


def times_of(car, pid=None):
    return [time_s for time_s, _, data, _ in car.sent if pid in (None, data[2])]


@pytest.mark.parametrize("key", [0x7E8, LONG | 0x18DAF110, LONG | 0x18DAF111])
@pytest.mark.parametrize("rate", [500, 250])
def test_it_finds_the_width_and_the_rate_and_reads_all_five(key, rate):
    car = obd_car(coolant_c=104, speed_kmh=30, battery_v=14.1, oil_c=99)
    car.can.wire.ecus[0].key, car.can.wire.bitrate_kbps = key, rate
    car.can.wire.repeat(0, 0x1A0, 20_000)
    car.wait(20)
    readings = [car.reading(name) for name in ("coolant_dc", "speed_kmh", "battery_mv", "oil_dc")]
    assert (readings, car.outputs, car.faults) == ([1040, 30, 14_100, 990], [1], [])
    assert car.changes("fan_relay")[0][0] < 3
    assert all(taken for *_, taken in car.sent)
    assert min(gaps(times_of(car))) >= 0.1
    assert max(gaps(times_of(car, 5))) < 1.2


def test_what_the_car_lacks_is_soon_left_alone_and_is_no_fault():
    car = obd_car(**SILENT | {"coolant_c": 80})
    car.wait(30)
    assert (len(times_of(car, 0x5C)), car.outputs, car.faults) == (5, [0], [])
    assert car.controller().readings.engine_running is None


def test_nothing_is_sent_with_the_key_off_even_in_after_run_or_on_the_bench():
    car = obd_car("after_run.enabled=true", coolant_c=112)
    car.wait(5)
    car.wait(20, ignition=0)
    assert car.reasons == ["after-run"]
    disturbances = car.can.bus_disturbances
    car.can.wire.repeat(car.chip.now_us, 0x1A0, 20_000)
    assert ask(car, "inject ignition 1", 5) == {}
    assert (max(times_of(car)) <= 5, car.can.bus_disturbances) == (True, disturbances)


@pytest.mark.parametrize("pause", ["update begin", "service begin", None])
def test_nor_in_a_pause_or_in_minimal_mode(pause):
    car = obd_car()
    car.wait(5)
    if pause:
        ask(car, pause)
    else:
        break_firmware(car)
        restart(car, 0.1)
    count = len(car.sent)
    car.wait(7)
    assert len(car.sent) == count > 10


def test_a_bus_that_takes_nothing_gets_few_tries_and_then_none_until_the_next_key_on():
    car = obd_car()
    car.can.wire.cut = True
    car.wait(200)
    assert (len(car.sent) < 20, max(times_of(car)) < 121) == (True, True)
    assert (car.outputs, car.faults, ask(car, "status", 2)["obd"]) == ([1], ["U0100"], "given up")
    car.can.wire.cut = False
    car.wait(2, ignition=0)
    car.wait(3, ignition=1)
    assert car.reading("coolant_dc") == 800


def test_one_damaged_frame_on_a_quiet_bus_does_not_change_the_rate():
    car = obd_car()
    car.wait(5)
    car.wait(3, ignition=0)
    car.can.damage_next = True
    car.can.wire.send(car.chip.now_us, 0x100, b"")
    car.wait(5)
    car.wait(6, ignition=1)
    assert (car.faults, all(taken for *_, taken in car.sent)) == ([], True)


def test_a_bus_with_little_traffic_still_shows_its_rate():
    car = obd_car()
    car.can.wire.bitrate_kbps = 250
    car.can.wire.repeat(600_000, 0x1A0, 500_000)
    car.wait(6)
    assert (car.faults, all(taken for *_, taken in car.sent)) == ([], True)


def test_a_bus_at_neither_rate_is_never_spoken_to():
    car = obd_car()
    car.can.wire.bitrate_kbps = 125
    car.can.wire.repeat(0, 0x1A0, 100_000)
    car.wait(30)
    assert (car.sent, car.can.bus_disturbances, car.outputs) == ([], 0, [1])


@pytest.mark.parametrize("gearbox_delay_us", [1000, 9000])
def test_it_keeps_to_the_engine_whichever_answers_first(gearbox_delay_us):
    car = obd_car(coolant_c=104)
    gearbox = ObdEcu(0x7E9, gearbox_delay_us)
    gearbox.replies[5] = bytes([3, 0x41, 5, 60, 0, 0, 0, 0])
    car.can.wire.ecus.append(gearbox)
    car.wait(2)
    for _ in range(50):
        car.wait(0.1)
        assert car.reading("coolant_dc") == 1040
    car.wait(5, **SILENT)
    assert car.reasons == ["coolant sensor failed"]


@pytest.mark.parametrize("keys", [(0x7E8, 0x7E9, 0x7EA), (0x38DAF110, 0x38DAF118, 0x38DAF11D)])
def test_quicker_ecus_cannot_crowd_the_engine_out(keys):
    car = obd_car(coolant_c=104)
    car.chip.hardships.pass_us = 2000
    wire = car.can.wire
    wire.ecus[0].key, wire.ecus[0].delay_us = keys[0], 1200
    for key in keys[1:]:
        wire.ecus.append(ObdEcu(key, 300))
        wire.ecus[-1].replies[5] = bytes([3, 0x41, 5, 100, 0, 0, 0, 0])
    car.wait(4)
    for _ in range(30):
        car.wait(0.2)
        assert (car.reading("coolant_dc"), car.faults) == (1040, [])


@pytest.mark.parametrize("refusal", [0x11, 0x78])
def test_another_modules_refusal_changes_nothing(refusal):
    car = obd_car()
    car.can.wire.ecus[0].key = 0x38DAF110
    car.can.wire.ecus.append(other := ObdEcu(0x7EA))
    other.replies[5] = bytes([3, 0x7F, 1, refusal, 0, 0, 0, 0])
    car.wait(3)
    assert car.reading("coolant_dc") == 800


def scan(car, seconds, pids):
    for turn in range(5 * seconds):
        request = bytes([2, 1, pids[turn % len(pids)], 0, 0, 0, 0, 0])
        car.can.wire.send(car.chip.now_us, 0x7E0, request)
        car.can.wire.take(car.chip.now_us, 0x7DF, request)
        car.wait(0.2)


def test_a_scan_tool_is_given_way_to_and_its_answers_are_used():
    car = obd_car()
    car.wait(5)
    car.set(coolant_c=104)
    scan(car, 30, [5] + [0x0C] * 34)  # The coolant comes round every 7 s.
    assert (max(times_of(car)) < 5.1, car.reasons, car.faults) == (True, ["coolant hot"], [])
    car.wait(4)
    assert max(times_of(car)) > 38


def test_a_scan_tool_that_never_asks_for_the_coolant_makes_the_fans_run():
    car = obd_car()
    car.wait(5)
    scan(car, 9, [0x0C])
    assert (car.outputs, car.faults) == ([1], ["U0100"])


@pytest.mark.parametrize(
    "reply", [[3, 0x7F, 1, 0x12], [2, 0x41, 5, 200], [3, 0x42, 5, 200], [0x10, 0x41, 5, 200]]
)
def test_what_is_not_a_whole_answer_is_not_a_reading(reply):
    car = obd_car(**SILENT)
    car.can.wire.ecus[0].replies[5] = bytes([*reply, 0, 0, 0, 0])
    car.wait(12)
    assert (car.reading("coolant_dc"), car.faults) == (None, ["U0100"])


def test_an_answer_that_is_pending_keeps_the_request_open():
    car = obd_car(**SILENT)
    car.can.wire.ecus[0].replies[5] = bytes([3, 0x7F, 1, 0x78, 0, 0, 0, 0])
    car.wait(12)
    heard = zip(car.sent, gaps(times_of(car)), strict=False)
    assert min(gap_s for (_, key, *_), gap_s in heard if key < LONG) > 4.9


class ScapyEcu:
    """Somebody else's ECU, on python-can's virtual bus."""

    awake, delay_us = True, 8000

    def __init__(self, asked_at, answers_at):
        from scapy.config import conf

        conf.contribs["CANSocket"] = {"use-python-can": True}
        conf.contribs["ISOTP"] = {"use-can-isotp-kernel-module": False}
        from scapy.contrib.automotive.ecu import EcuAnsweringMachine, EcuResponse
        from scapy.contrib.automotive.obd import obd
        from scapy.contrib.cansocket_python_can import PythonCANSocket
        from scapy.contrib.isotp import ISOTPSoftSocket

        answers = [
            obd.OBD_PID05(data=103),
            obd.OBD_PID0C(data=1850),
            obd.OBD_PID0D(data=47),
            obd.OBD_PID42(data=13.75),
        ]
        records = (obd.OBD_S01_PR_Record() / answer for answer in answers)
        responses = [
            EcuResponse(responses=obd.OBD() / obd.OBD_S01_PR(data_records=[r])) for r in records
        ]
        self._asked_at, self._done = asked_at, False
        self._bus = can.Bus(f"obd{asked_at}", "virtual")
        self._can = PythonCANSocket(interface="virtual", channel=f"obd{asked_at}")
        self._socket = ISOTPSoftSocket(
            self._can, answers_at, asked_at, basecls=obd.OBD, padding=True
        )
        machine = EcuAnsweringMachine(
            supported_responses=responses, main_socket=self._socket, basecls=obd.OBD
        )
        options = {"timeout": 60, "stop_filter": lambda packet: self._done}
        self._thread = threading.Thread(target=machine, kwargs=options, daemon=True)
        self._thread.start()

    def answer(self, key, data):
        frame = can.Message(arbitration_id=key % LONG, is_extended_id=key >= LONG, data=data)
        self._bus.send(frame)
        reply = self._bus.recv(10 if key % LONG == self._asked_at else 0.2)
        return reply and (reply.arbitration_id | LONG * reply.is_extended_id, bytes(reply.data))

    def close(self):
        self._done = True
        self.answer(self._asked_at | LONG * (self._asked_at > 0x7FF), b"\x02\x01\x05")
        self._thread.join(5)
        self._socket.close()
        self._can.close()
        self._bus.shutdown()


@pytest.mark.parametrize("identifiers", [(0x7DF, 0x7E8), (0x18DB33F1, 0x18DAF110)])
def test_against_scapys_ecu(identifiers):
    car, ecu = obd_car(), ScapyEcu(*identifiers)
    car.can.wire.ecus = [ecu]
    try:
        car.wait(6)
    finally:
        ecu.close()
    readings = [car.reading(name) for name in ("coolant_dc", "speed_kmh", "battery_mv", "oil_dc")]
    assert (readings, car.outputs, car.faults) == ([1030, 47, 13_750, None], [1], [])
    assert car.controller().readings.engine_running is True


def test_a_wired_engine_running_covers_a_broken_ignition_wire():
    car = obd_car("can_inputs.engine_running=none", "inputs.engine_running.pin=9", engine_running=1)
    car.wait(5)
    car.wait(16, ignition=0)
    assert (car.reasons, max(times_of(car)) <= 5) == (["coolant sensor failed"], True)


def test_the_last_answers_before_key_off_do_not_pass_for_an_engine_that_runs_on():
    car = obd_car("broken_ignition.delay=3s", coolant_c=104, battery_v=14.1)
    car.wait(10)
    car.wait(10, ignition=0)
    assert [level for _, level in car.changes("fan_relay")] == [1, 0]
    assert "P2534" not in ask(car, "faults")

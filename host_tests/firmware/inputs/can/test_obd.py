"""Asking a car for its readings, and doing no harm. The fault runs hold these rules too."""

import threading
from itertools import pairwise

import can
import pytest

from host_tests.support import RELAY, ask, break_firmware, calls, firmware, pulse, restart
from radfan_proof.every_state import from_ecu
from radfan_proof.fake_board import FakeBoard
from radfan_tools.fake.obd_ecu import ObdEcu
from radfan_tools.schema.can.registers import identifier_bytes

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
@pytest.mark.grid(3)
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
    assert (max(times_of(car)) < 6, car.can.bus_disturbances) == (True, disturbances)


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


@pytest.mark.parametrize("switched_feed", [True, False])
def test_a_bus_that_takes_nothing_gets_few_tries_and_on_a_switched_feed_then_none(switched_feed):
    car = obd_car(*["inputs.ignition=none"][:switched_feed])
    car.can.wire.cut = True
    car.wait(140)
    assert (len(car.sent) < 23, max(times_of(car)) < 121) == (True, switched_feed)
    assert (car.outputs, car.faults) == ([1], ["U0100"])
    assert (ask(car, "status", 2)["obd"] == "given up") == switched_feed
    car.can.wire.cut = False
    car.wait(10)
    assert car.reading("coolant_dc") == (None if switched_feed else 800)


def test_a_spike_on_the_keys_wire_does_not_end_the_back_off():
    car = obd_car()
    car.can.wire.cut = True
    car.wait(20)
    for _ in range(40):
        pulse(car, "ignition", 0.015, 0.492, level=0)
    assert min(gaps([time_s for time_s in times_of(car) if time_s > 15])) > 7


def test_with_a_broken_ignition_wire_it_asks_until_the_engine_stops():
    car = obd_car(engine_running=1)
    car.wait(5)
    car.wait(15, ignition=0)
    car.wait(3, coolant_c=120)
    assert (car.outputs, car.faults) == ([1], ["P0217", "P2534"])
    car.wait(10, engine_running=0)
    assert (car.outputs, 22 < max(times_of(car)) < 24.1) == ([0], True)


@pytest.mark.parametrize("key", [0x7E8, LONG | 0x18DAF110])
@pytest.mark.parametrize("gearbox", [False, True])
def test_a_coolant_that_is_only_pid_0x67_is_found_before_any_fault(key, gearbox):
    car = obd_car(coolant_c="open")
    (engine,) = ecus = car.can.wire.ecus
    engine.key, engine.replies[0x67] = key, bytes([5, 0x41, 0x67, 3, 120, 90, 0, 0])
    if gearbox:
        ecus.append(ObdEcu(key + (8 if key > LONG else 1), 3000))
        ecus[1].replies[5] = bytes([3, 0x41, 5, 60, 0, 0, 0, 0])
    car.wait(12)
    assert (car.reading("coolant_dc"), car.faults, car.changes("fan_relay")) == (800, [], [])


def test_a_bus_that_wakes_late_is_tried_in_each_form_at_once_and_then_slowly_again():
    car = obd_car("inputs.ignition=none", **SILENT)
    car.can.wire.ecus[0].replies[0x46] = bytes(8)  # It is awake, but has nothing that is asked for.
    car.can.wire.cut = True
    car.wait(13)
    car.can.wire.cut = False
    car.wait(15)
    taken = [time_s for time_s, _, _, is_taken in car.sent if is_taken]
    assert [round(gap, 1) for gap in gaps(taken)[:18]] == [0.2] * 16 + [0.8] * 2


def in_frames(reply):
    if len(reply) < 8:
        return [bytes([len(reply), *reply]).ljust(8, b"U")]
    rest = [bytes([0x21 + n, *reply[6 + 7 * n : 13 + 7 * n]]) for n in range(len(reply) // 7)]
    return [bytes([0x10, len(reply), *reply[:6]]), *(frame.ljust(8, b"U") for frame in rest)]


@pytest.mark.parametrize(
    ("reply", "lost", "coolant_dc"),
    [
        ("41 0D00 0578", None, 800),
        ("41 0C0505 6701785A", None, 800),
        ("41 0C0505 670278 5A", None, None),
        ("41 0C0505 0405 100505 423600 1105 0578", None, 800),
        ("41 0C0505 0405 100505 423600 1105 0578", 1, None),
        ("41 0578 A600000005 0D00", None, 800),
        ("41 A600000578", None, None),
        ("41 068080 0578", None, None),
    ],
)
def test_the_coolant_is_found_at_any_place_in_a_scan_tools_reply(reply, lost, coolant_dc):
    car = obd_car(**SILENT)
    for _ in range(8):
        for number, frame in enumerate(in_frames(bytes.fromhex(reply))):
            if number != lost:
                car.can.wire.send(car.chip.now_us + 45_000 * number, 0x7E8, frame)
        car.wait(0.3)
    assert car.reading("coolant_dc") == coolant_dc


def test_a_gearboxs_long_reply_does_not_break_into_the_engines():
    car = obd_car(**SILENT)
    engines, gearboxs = (in_frames(bytes.fromhex(f"41 0C0505 0D00 05{c}")) for c in ("78", "55"))
    frames = [(0x7E8, engines[0]), (0x7E9, gearboxs[0]), (0x7E9, gearboxs[1]), (0x7E8, engines[1])]
    for key, frame in frames * 8:
        car.can.wire.send(car.chip.now_us, key, frame)
        car.wait(0.045)
    assert car.reading("coolant_dc") == 800


def test_each_pids_length_is_the_same_as_scapys():
    from scapy.contrib.automotive.obd.pid.pids import OBD_S01_PR_Record

    known = {place["pid"]: len(kind()) for place, kind in OBD_S01_PR_Record.payload_guess}
    ours = {pid: firmware("inputs.can.replies:_length_of")(pid, None) for pid in range(0x68)}
    known |= {0x02: 2, 0x10: 2}  # A trouble code and the air flow, which scapy has too short.
    assert ours == {pid: known[pid] for pid in ours}


def test_all_ones_is_an_open_sensor():
    car = obd_car(coolant_c="open")
    car.can.wire.ecus[0].replies[5] = bytes([3, 0x41, 5, 255, 0, 0, 0, 0])
    car.wait(5)
    assert (car.outputs, car.faults) == ([1], ["P0118"])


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


def scan(car, seconds, pids, key=0x7DF):
    for turn in range(5 * seconds):
        request = bytes([2, 1, pids[turn % len(pids)], 0, 0, 0, 0, 0])
        car.can.wire.send(car.chip.now_us, 0x7E0, request)
        car.can.wire.take(car.chip.now_us, key, request)
        car.wait(0.2)


def test_a_scan_tool_is_given_way_to_and_its_answers_are_used():
    car = obd_car()
    car.wait(5)
    car.set(coolant_c=104)
    scan(car, 30, [5] + [0x0C] * 34)  # The coolant comes round every 7 s.
    assert (max(times_of(car)) < 5.1, car.reasons, car.faults) == (True, ["coolant hot"], [])
    car.wait(4)
    assert max(times_of(car)) > 38


def test_so_is_one_whose_requests_are_all_crowded_out_by_the_replies_to_ours():
    car = obd_car(*(f"can_inputs.{name}=none" for name in SILENT if name != "coolant_c"))
    car.can.wire.ecus.append(gearbox := ObdEcu(0x7E9, 3000))
    gearbox.replies = car.can.wire.ecus[0].replies
    car.wait(5)
    for turn in range(1, 50):
        time_us = round(1e6 * times_of(car)[-1]) + 200_000 * turn + 8000
        car.can.wire.send(time_us, 0x7DF, bytes([2, 1, 5, 0, 0, 0, 0, 0]))
        car.can.wire.take(time_us, 0x7DF, bytes([2, 1, 5, 0, 0, 0, 0, 0]))
    car.wait(10)
    assert (max(times_of(car)) < 5.7, car.faults) == (True, [])


@pytest.mark.parametrize("late_ms", [0, 7, 14])
def test_a_gearbox_that_answered_first_is_not_believed_beside_a_scan_tool(late_ms):
    others = (f"can_inputs.{name}=none" for name in SILENT if name != "coolant_c")
    car = obd_car(*others, coolant_c="open")
    car.can.wire.ecus[0].delay_us = 1500
    car.can.wire.ecus.append(gearbox := ObdEcu(0x7E9, 1000))
    gearbox.replies[5] = bytes([3, 0x41, 5, 85, 0, 0, 0, 0])
    car.wait(1.5 + late_ms / 1000)
    car.set(coolant_c=120)
    scan(car, 9, [5])
    assert car.outputs == [1]


@pytest.mark.parametrize(("address", "faults"), [(0x10, []), (0x11, []), (0x12, ["U0100"])])
def test_beside_a_scan_tool_only_an_engines_address_is_believed(address, faults):
    car = obd_car()
    car.can.wire.ecus[0].key = LONG | 0x18DAF100 | address
    car.wait(0.3)
    scan(car, 10, [5], LONG | 0x18DB33F1)
    assert car.faults == faults


def test_an_ecu_at_a_corvettes_address_does_not_end_the_search_for_the_engine():
    others = (f"can_inputs.{name}=none" for name in SILENT if name != "coolant_c")
    car = obd_car(*others, coolant_c="open")
    car.can.wire.ecus[0].key = LONG | 0x18DAF128
    engine, other = ObdEcu(LONG | 0x18DAF110, 2000), ObdEcu(LONG | 0x18DAF111, 1000)
    engine.replies[0x67] = bytes([5, 0x41, 0x67, 1, 160, 0, 0, 0])
    other.replies[5] = bytes([3, 0x41, 5, 85, 0, 0, 0, 0])
    car.can.wire.ecus += [engine, other]
    car.wait(8)
    assert (car.reading("coolant_dc"), car.outputs) == (1200, [1])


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


def asked(car, since_s=0):
    """When, to whom and for what."""
    return [(round(t, 1), key % LONG, data[2]) for t, key, data, _ in car.sent if t >= since_s]


def test_it_asks_for_each_reading_in_turn_a_second_after_the_key():
    car = obd_car(engine_running=0)
    car.wait(2.1)
    car.wait(1, ignition=0)
    car.wait(1, ignition=1)
    pids = [pid for *_, pid in asked(car)]
    assert pids == [5, 0x42, 0x0C, 0x5C, 0x0D, 5, 5, 0x42]
    assert [time_s for time_s, *_ in asked(car)] == [1, 1.2, 1.4, 1.6, 1.8, 2, 3.8, 4]
    assert car.sent[0][1:] == (0x7DF, b"\x02\x01\x05UUUUU", True)


def test_with_no_answer_it_tries_each_form_and_slows_down_after_six_seconds():
    car = obd_car(**SILENT | {"speed_kmh": 0})
    car.wait(9.5)
    forms = [0x7DF, 0x18DB33F1, 0x7E0, 0x18DA10F1]
    tries = [(key, pid) for pid in (5, 0x67) for key in forms] * 4
    assert [(key, pid) for _, key, pid in asked(car)] == tries[:30]
    assert [time_s for time_s, *_ in asked(car, 5.5)] == [5.6, 5.8, 6, 6.8, 7.6, 8.4, 9.2]


def test_an_answer_ends_that_slow_pace_at_once():
    car = obd_car(**SILENT | {"speed_kmh": 0})
    car.wait(8)
    car.can.wire.send(car.chip.now_us, 0x7E8, bytes([3, 0x41, 0x0D, 0]))  # It was not asked for.
    car.wait(0.5)
    car.can.wire.ecus[0].replies[0x67] = bytes([5, 0x41, 0x67, 1, 120, 0, 0, 0])
    car.wait(2.4)
    assert [time_s for time_s, *_ in asked(car, 8)] == [8.4, 9.2, 10, 10.2, 10.4, 10.6, 10.8]


def test_each_failed_request_doubles_the_wait_up_to_eight_seconds():
    car = obd_car()
    car.can.wire.cut = True
    car.wait(28)
    assert [time_s for time_s, *_ in asked(car)] == [1, 1.8, 2.6, 3.9, 6.2, 10.5, 18.8, 27.1]
    car.can.wire.cut = False
    car.wait(8)
    car.can.wire.cut = True
    car.wait(3.2)
    assert gaps(times_of(car))[-3:] == pytest.approx([0.8, 0.8, 1.3], abs=0.01)


def test_a_reading_is_given_up_after_five_misses_in_a_key_cycle_unless_it_has_once_come():
    car = obd_car(oil_c="open", engine_running=0)
    car.wait(2)
    car.wait(7, speed_kmh="open")
    assert (len(times_of(car, 0x5C)), times_of(car, 0x0D)[-1] > 8) == (5, True)
    pulse(car, "ignition", 0.5, 8, level=0)
    assert len(times_of(car, 0x5C)) == 10


@pytest.mark.parametrize(
    ("key", "forms"),
    [
        (0x7E9, {0x7DF, 0x7E0}),
        (LONG | 0x18DAF100, {0x18DB33F1}),
        (LONG | 0x18DAF110, {0x18DB33F1}),
        (LONG | 0x18DAF111, {0x18DB33F1, 0x18DA10F1}),
    ],
)
def test_it_goes_on_looking_for_the_engine_while_only_another_answers(key, forms):
    car = obd_car()
    car.can.wire.ecus[0].key = key
    car.wait(4)
    assert {to for _, to, _ in asked(car, 1.3)} == forms


@pytest.mark.parametrize("delay_us", [5000, 25_000])
def test_a_frame_that_moves_no_switch_brings_no_decision_forward(delay_us):
    car = obd_car(engine_running="open")
    car.can.wire.ecus.append(other := ObdEcu(0x7E9, delay_us + 2000))
    other.replies[5] = bytes([3, 0x41, 5, 60, 0, 0, 0, 0])
    car.can.wire.ecus[0].delay_us = delay_us
    car.can.wire.ecus[0].replies[0x5C] = bytes([3, 0x7F, 1, 0x12, 0, 0, 0, 0])
    car.wait(0.5)
    decisions = calls(car.controller().supervisor, "update")
    car.wait(1.52)
    for key in (0x7D8, 0x7E0) * 5:
        car.can.wire.send(car.chip.now_us, key, bytes(8))
        car.wait(0.07)
    assert min(elapsed_ms for *_, elapsed_ms in decisions) > 80


@pytest.mark.parametrize(("error_s", "next_s"), [(1.25, 2), (1.35, 2.1)])
def test_an_error_on_the_bus_makes_it_listen_again_but_loses_no_good_frame(error_s, next_s):
    car = obd_car(engine_running="open")
    car.wait(error_s)
    car.can.damage_next = True
    for key, data in ((0x100, []), (0x7E8, [4, 0x41, 0x0C, 40, 0])):
        car.can.wire.send(car.chip.now_us, key, bytes(data))
    car.wait(1)
    assert asked(car)[2] == (next_s, 0x7DF, 0x42 if error_s < 1.3 else 0x0C)
    assert car.controller().readings.engine_running is True


def test_after_a_damaged_frame_it_listens_at_each_rate_before_it_speaks():
    car = obd_car()
    car.wait(0.55)
    car.can.damage_next = True
    car.can.wire.send(car.chip.now_us, 0x100, b"")
    car.wait(4)
    assert times_of(car)[0] > 3


def test_being_outbid_skips_no_form():
    car = obd_car(**SILENT | {"speed_kmh": 0})
    car.can.wire.outbid_every = 2
    car.wait(2.5)
    assert [key for _, key, _ in asked(car)] == [0x7DF, 0x18DB33F1, 0x7E0, 0x18DA10F1]


@pytest.mark.parametrize("late_ms", [0, 7, 14])
def test_nor_does_a_scan_tool_make_it_take_a_gearboxs_coolant_for_the_engines(late_ms):
    others = (f"can_inputs.{name}=none" for name in SILENT if name != "coolant_c")
    car = obd_car(*others, coolant_c=120)
    wire, request = car.can.wire, bytes([2, 1, 5, 0, 0, 0, 0, 0])
    wire.ecus.append(ObdEcu(0x7E9, 1000))
    wire.ecus[1].replies[5] = bytes([3, 0x41, 5, 85, 0, 0, 0, 0])
    car.wait(0.3 + late_ms / 1000)
    for _ in range(40):
        wire.send(car.chip.now_us, 0x7DF, request)
        wire.take(car.chip.now_us, 0x7DF, request)
        car.wait(0.2)
    assert (car.reading("coolant_dc"), car.outputs) == (1200, [1])


@pytest.mark.parametrize("stuck_at", [0, 0x9F])
def test_a_chip_that_missed_its_reset_is_not_left_at_its_old_rate(stuck_at):
    car = obd_car(ignition=0)
    car.can.wire.bitrate_kbps = 250
    car.can.wire.repeat(0, 0x1A0, 50_000)
    car.wait(3)
    car.can.stuck_at = stuck_at
    restart(car, 1)
    car.can.stuck_at = None
    car.wait(5, ignition=1)
    assert {taken for *_, taken in car.sent} == {True}


def test_nor_is_one_that_missed_only_the_resets_and_answers_all_else():
    car = obd_car(ignition=0)
    car.can.wire.bitrate_kbps = 250
    car.can.wire.repeat(0, 0x1A0, 50_000)
    car.wait(3)
    car.can.reset = lambda now_us: None
    restart(car, 1)
    del car.can.reset
    car.wait(5, ignition=1)
    assert {taken for *_, taken in car.sent} == {True}


def test_a_gearbox_is_not_believed_before_the_coolant_has_been_answered():
    car = obd_car(**SILENT)
    car.wait(0.5)
    for _ in range(7):
        car.can.wire.send(car.chip.now_us, 0x7E9, bytes([3, 0x41, 0x0D, 50, 0, 0, 0, 0]))
        car.wait(0.1)
    assert car.reading("speed_kmh") is None


def test_one_that_does_brings_it_forward():
    car = obd_car()
    car.wait(2)
    decisions = calls(car.controller().supervisor, "update")
    for rpm in (0, 40) * 3:
        car.can.wire.send(car.chip.now_us, 0x7E8, bytes([4, 0x41, 0x0C, rpm, 0]))
        car.wait(0.07)
    assert min(elapsed_ms for *_, elapsed_ms in decisions) <= 80


def test_a_request_that_is_outbid_is_asked_again():
    car = obd_car()
    car.can.wire.outbid_every = 2
    car.wait(3.1)
    assert [(time_s, key) for time_s, key, _ in asked(car)][::5] == [(1, 0x7DF), (3, 0x7DF)]
    assert len({pid for *_, pid in asked(car)[:5]}) == 5


@pytest.mark.parametrize(
    ("key", "data", "gives_way"),
    [
        (0x7DE, [2, 1, 5], False),
        (0x7DF, [3, 0x41, 5, 0], True),
        (0x7E7, [3, 0x41, 5, 0], True),
        (0x7E8, [7, 0x41, 6, 0], False),
        (0x7E8, [8, 0x41, 6, 0], True),
        (0x7E8, [3, 0x43, 5, 0], True),
        (0x7E8, [3, 0x7F, 1, 0x12], False),
        (0x7E8, [3, 0x7F, 3, 0x12], True),
        (LONG | 0x7E0 << 18, [2, 1, 5], False),
        (LONG | 0x18DB33F1, [2, 1, 5], True),
        (LONG | 0x18DA10F1, [3, 0x41, 5, 0], True),
        (LONG | 0x18DBF110, [3, 0x41, 5, 0], True),
        (LONG | 0x18DAF110, [3, 0x41, 6, 0], False),
        (LONG | 0x18D9F110, [2, 1, 5], False),
        (LONG | 0x18DEF110, [2, 1, 5], False),
    ],
)
def test_it_gives_way_for_three_seconds_to_any_diagnosis_but_its_own(key, data, gives_way):
    car = obd_car()
    car.wait(1.25)
    header = identifier_bytes(key)
    car.can.registers[0x61:0x6E] = bytes(header) + bytes([8, *data]).ljust(9, b"\0")
    car.can.registers[0x2C] |= 1  # Whatever the filters would have made of it.
    car.wait(3.1)
    assert asked(car, 1.25)[0][0] == (4.2 if gives_way else 1.4)


@pytest.mark.parametrize(
    ("length", "sent", "rpm_read"),
    [(4, 8, True), (4, 5, True), (3, 8, False), (3, 5, False), (4, 4, False)],
)
def test_padding_is_neither_needed_nor_taken_for_data(length, sent, rpm_read):
    car = obd_car(engine_running="open")
    car.can.wire.ecus[0].replies[0x0C] = bytes([length, 0x41, 0x0C, 40, 0, 9, 9, 9])[:sent]
    car.wait(2)
    assert bool(car.controller().readings.engine_running) == rpm_read


def test_the_console_says_what_it_is_doing():
    car, states = obd_car(engine_running=0), []
    for seconds, inputs in ((0.5, {}), (1, {}), (0.1, {"ignition": 0}), (2, {"ignition": 1})):
        car.wait(seconds, **inputs)
        states.append(car.controller().bus.obd.state())
    scan(car, 1, [5])
    assert [*states, ask(car, "status", 1.5)["obd"]] == [
        *("listening", "asking", "key off", "asking", "giving way")
    ]


def test_a_damaged_frame_among_good_ones_does_not_change_the_rate():
    car = obd_car()
    car.can.wire.repeat(0, 0x7DE, 10_000)
    car.wait(0.55)
    car.can.damage_next = True
    car.wait(1)
    assert (times_of(car)[0] < 1.3, all(taken for *_, taken in car.sent)) == (True, True)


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


@pytest.mark.parametrize(("length", "coolant_dc"), [(3, None), (4, 800)])
def test_pid_0x67_must_hold_its_first_sensor(length, coolant_dc):
    car = obd_car(coolant_c="open")
    car.can.wire.ecus[0].replies[0x67] = bytes([length, 0x41, 0x67, 1, 120, 0, 0, 0])
    car.wait(6)
    assert car.reading("coolant_dc") == coolant_dc


BROADCAST_ENGINE = "can_inputs.engine_running=none", "can_inputs.engine_running={id=9, start=0}"


def test_a_broadcast_engine_speed_does_not_keep_it_asking_after_key_off():
    car = obd_car(*BROADCAST_ENGINE, engine_running=1)
    car.wait(5)
    car.wait(5, ignition=0)
    assert max(times_of(car)) < 5.1


def test_nor_does_a_scan_tool_stretch_that_signals_time_out():
    car = obd_car(*BROADCAST_ENGINE, engine_running=1)
    scan(car, 6, [5])
    car.set(engine_running="open")
    for turn in range(7):
        car.can.wire.send(car.chip.now_us + 200_000 * turn, 0x7E0, bytes([2, 1, 5]))
    car.wait(1.4)
    assert "U0100" in car.faults

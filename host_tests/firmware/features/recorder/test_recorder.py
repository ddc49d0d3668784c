"""What the board records, when it writes, and what is left after things go wrong."""

import io
from base64 import b64decode
from itertools import pairwise

import pytest

from host_tests.support import (
    CAN_COOLANT,
    GM,
    HOLD,
    LR,
    MODULE,
    PWM,
    RELAY,
    SPI_PINS,
    ask,
    on_can,
    restart,
    started,
)
from radfan.core import reasons
from radfan.storage import drive_names, frames
from radfan.storage import summary as s
from radfan_proof.every_state import every_extra_and_can
from radfan_proof.fake_board import FakeBoard
from radfan_tools.errors import UserError
from radfan_tools.history.archive import archive_of

FOLDER = drive_names.FOLDER


def drives(car):
    return archive_of(car.flash.files).drives()


def recording(car, number=None):
    return archive_of(car.flash.files).recording(number)


def changes(car, read, number=None):
    """When, to half a second, this part of a sample changed, and to what."""
    found = []
    for sample in recording(car, number).samples:
        if not found or read(sample) != found[-1][1]:
            found.append((round(sample.time_ms / 500) / 2, read(sample)))
    return found


def writes_of(car):
    times = []
    car.flash.on_commit = lambda path: path.startswith(FOLDER) and times.append(car.now_ms / 1000)
    return times


def park(car, seconds=40):
    car.wait(seconds, ignition=0)


def small_rings(car, letter, files, size):
    def shrink(module):
        if module.__name__.endswith("drive_names"):
            module.RINGS[letter] = (files, size)

    car.source.on_load = shrink


def test_every_reason_has_a_place():
    texts = {
        text for name, text in vars(reasons).items() if name.isupper() and isinstance(text, str)
    }
    assert texts - {reasons.NORMAL} == set(reasons.RECORDED[1:])  # That is only a mode.


def test_it_keeps_each_change_however_short():
    car = FakeBoard(LR, coolant_c=90)
    car.wait(10)
    car.wait(0.06, ac=1)
    car.wait(4.94, ac=0)
    car.wait(0.5, coolant_c="open")
    car.wait(4.5, coolant_c=90)
    car.wait(5, coolant_c="short")
    car.wait(20, coolant_c=90)
    park(car, 5)
    assert changes(car, lambda x: x.inputs["ac"]) == [(0, 0), (10, 1), (10, 0)]
    coolant = [value for _, value in changes(car, lambda x: x.inputs.get("coolant_c"))]
    assert coolant == [None, 90, "open", 90, "short", 90]
    assert changes(car, lambda x: x.faults)[1:] == [(21, ["P0117"]), (30, [])]
    assert changes(car, lambda x: (*x.levels, *x.reasons))[2:5] == [
        (21, (1, "coolant sensor failed")),
        (30, (1, "minimum run time")),
        (31, (0, "no demand")),
    ]


def test_it_samples_a_drift_every_few_seconds():
    car = FakeBoard(RELAY, coolant_c=40)
    for step in range(100):
        car.wait(1, coolant_c=40 + step / 2)
    park(car, 5)
    samples = [x for x in recording(car).samples if 5000 < x.time_ms < 99_000]
    assert max(b.time_ms - a.time_ms for a, b in pairwise(samples)) <= 4200
    assert all(abs(x.inputs["coolant_c"] - 40 - x.time_ms / 2000) < 1.2 for x in samples)


def test_a_speed_is_an_event_only_if_it_steps():
    car = FakeBoard(PWM, coolant_c=95)
    car.wait(10)
    for step in range(20):
        car.wait(0.5, coolant_c=95 + 0.2 * (step % 2))
    car.wait(2, coolant_c=100)
    park(car, 5)
    times = [x.time_ms for x in recording(car).samples]
    assert sum(10_000 < time_ms < 20_000 for time_ms in times) <= 4
    assert any(20_000 < time_ms < 20_500 for time_ms in times)


def test_a_drive_ends_with_half_a_minute_of_key_off():
    car = FakeBoard(RELAY, coolant_c=30)
    car.wait(20)
    car.wait(20, ignition=0)
    car.wait(30, ignition=1, coolant_c=100)
    car.wait(40, ignition=0, coolant_c=60)
    car.wait(15, ignition=1)
    park(car, 5)
    first, second = drives(car)
    assert (first.number, first.key_on_s, first.start_coolant_c, first.peak_coolant_c) == (
        1,
        pytest.approx(50, abs=1),
        30,
        100,
    )
    assert (first.fans_on_s, first.fan_starts) == (pytest.approx(30, abs=1), 1)
    assert (second.number, second.key_on_s, second.fan_starts) == (2, pytest.approx(15, abs=1), 0)


def test_the_after_run_belongs_to_its_drive_and_a_parked_car_writes_nothing():
    car = FakeBoard(LR, "after_run.duration=60s", coolant_c=112, fuel_c=80)
    car.wait(10)
    park(car, 130)
    writes = writes_of(car)
    car.wait(600, coolant_c=30)
    assert writes == []
    assert changes(car, lambda x: x.reasons[0])[-2:] == [(10, "after-run"), (70, "after-run over")]


@pytest.mark.parametrize("event", ["reset", "hang", "crash"])
def test_a_restart_is_kept_and_the_drive_goes_on(event):
    car = FakeBoard(RELAY)
    car.wait(20)
    restart(car, 20, event)
    park(car, 5)
    (drive,) = drives(car)
    assert drive.resets == 1
    assert [x.event for x in recording(car).samples if x.event] == [event]


def test_a_reset_that_is_asked_for_loses_nothing():
    car = FakeBoard(RELAY)
    car.wait(30)
    car.wait(1, ac=1)
    assert ask(car, "reset", 1) == {}
    assert recording(car).samples[-1].inputs["ac"] == 1


@pytest.mark.parametrize("cut_s", [9, 61, 100, 130])
def test_a_power_cut_loses_under_a_minute_and_starts_a_new_drive(cut_s):
    car = FakeBoard(RELAY)
    car.wait(cut_s)
    restart(car, 10, "power_cycle")
    first, second = drives(car)
    assert cut_s - 55 < recording(car, 1).samples[-1].time_ms / 1000 == first.recorded_s
    assert (second.number, second.resets) == (2, 0)


def test_it_saves_before_the_hold_switch_lets_go():
    car = FakeBoard(RELAY, HOLD)
    car.wait(30)
    writes = writes_of(car)
    park(car, 80)
    assert not car.powered
    assert 30 < writes[-1] < 35
    assert recording(car).samples[-1].inputs["ignition"] == 0


def test_it_does_not_write_in_cranking():
    car = FakeBoard(RELAY)
    car.wait(5)
    writes = writes_of(car)
    car.wait(10, cranking=1)
    assert writes == []
    car.wait(1, cranking=0)
    assert writes


def test_nor_in_a_dip_that_may_be_cranking():
    car = FakeBoard(RELAY, "inputs.cranking=none")
    car.wait(7)
    writes = writes_of(car)
    car.wait(14, battery_v=9)
    assert writes == []
    car.wait(2)  # A battery that stays low must not stop the recording.
    assert writes


def test_nor_in_a_relay_sequence():
    car = FakeBoard(GM)
    car.wait(7)
    writes = writes_of(car)
    car.wait(5, coolant_c=112)
    assert car.changes("high")[0][0] <= writes[0]


def test_damage_loses_only_the_stretch_that_it_touches():
    car = FakeBoard(RELAY)
    car.wait(210)
    park(car, 5)
    whole, path = recording(car), f"{FOLDER}/r0"
    data = car.flash.files[path]
    at = data.index([body for _, body in frames.find(data)][3])
    car.flash.files[path] = data[:at] + b"\xff\xff" + data[at + 2 :]
    damaged = recording(car)
    lost = [x.time_ms for x in whole.samples if x not in damaged.samples]
    assert 62_000 <= min(lost) < max(lost) <= 116_100
    assert "is missing" in damaged.notes[0]


def test_a_damaged_end_is_said_to_be_missing():
    car = FakeBoard(RELAY)
    car.wait(130)
    car.flash.files[f"{FOLDER}/r0"] = car.flash.files[f"{FOLDER}/r0"][:-3]
    assert "is missing" in recording(car).notes[0]


def test_a_damaged_summary_costs_no_recording_and_no_number_is_used_twice():
    car = FakeBoard(RELAY)
    for _ in range(2):
        car.wait(10, ignition=1)
        park(car)
    car.flash.files[f"{FOLDER}/latest"] = b"junk"
    car.set(ignition=1)
    restart(car, 10, "power_cycle")
    assert [drive.number for drive in drives(car)] == [1, 3]
    assert recording(car, 2).samples[-1].time_ms > 10_000


def test_the_minutes_around_an_overheat_outlast_the_rest():
    car = FakeBoard(RELAY, coolant_c=90)
    small_rings(car, "r", 2, 700)
    car.wait(400)
    car.wait(20, coolant_c=118)
    car.wait(400, coolant_c=90)
    park(car)
    car.wait(1500, ignition=1)
    samples = recording(car, 1).samples
    assert samples[0].time_ms < 220_000
    assert samples[-1].time_ms > 600_000
    assert any(x.reasons == ["overheat"] for x in samples)


def test_a_fault_that_the_last_drive_had_is_no_news():
    car = FakeBoard(RELAY, coolant_c="open")
    car.wait(400)
    kept = car.flash.files[f"{FOLDER}/k0"]
    restart(car, 70, "power_cycle")
    assert car.flash.files[f"{FOLDER}/k0"] == kept
    assert drives(car)[1].faults == ["P0118"]


def test_a_drive_that_has_been_pushed_out_keeps_its_summary():
    car = FakeBoard(RELAY, coolant_c=80)
    small_rings(car, "r", 2, 600)
    car.wait(10)
    park(car)
    car.wait(1200, ignition=1)
    assert len(drives(car)) == 2
    assert sum(path.startswith(f"{FOLDER}/r") for path in car.flash.files) == 2
    with pytest.raises(UserError, match="Newer drives have taken its place"):
        recording(car, 1)


def test_200_summaries_fit_even_at_their_longest():
    longest = s.blank(1 << 19, 0xFFFF, 0x1FFF)
    day_s = 86_400
    longest[s.FILE : s.CODES] = [
        *(1 << 19, 12_250, 20 * day_s, 1, day_s, 60, 1, 1850, 1850, day_s, 8000),
        *(8000, day_s, 1200 * day_s, day_s, 500_000, day_s, 500_000, day_s),
        *(1000 * day_s, 1200 * day_s, 2000, 180, 180_000, 180_000, 900_000, 900_000),
    ]
    longest[s.CODES :] = [0xFFFF] * 4  # Any P code.
    files, most_bytes = drive_names.RINGS[drive_names.SUMMARIES]
    assert len(longest) == s.LENGTH
    assert (files - 1) * (most_bytes // len(s.pack(longest))) + 1 >= 200


def test_it_leaves_room_for_an_update():
    car = FakeBoard(RELAY)
    small_rings(car, "r", 20, 500)
    car.flash.blocks = 46
    car.wait(1500)
    assert car.flash.statvfs("")[4] * 4096 > 128 * 1024
    assert recording(car).samples[-1].time_ms > 1_440_000


def test_on_a_tight_flash_old_recordings_make_room_for_an_overheat():
    car = FakeBoard(RELAY)
    small_rings(car, "r", 20, 500)
    car.wait(900)
    car.flash.blocks -= car.flash.statvfs("")[4] - 33
    car.wait(70, coolant_c=120)
    assert f"{FOLDER}/k0" in car.flash.files


def test_a_full_flash_stops_only_the_recording():
    car = FakeBoard(RELAY, coolant_c=100)
    car.flash.full = True
    car.wait(70)
    car.flash.full = False
    car.wait(60)
    assert car.changes("fan_relay") == [(pytest.approx(0.3, abs=0.2), 1)]
    assert recording(car).samples[-1].time_ms > 100_000


def test_a_wire_that_chatters_is_named_and_hides_no_overheat():
    car = FakeBoard(RELAY)
    car.wait(9)
    writes = writes_of(car)
    for step in range(700):
        car.wait(0.1, ac=step % 2, coolant_c=120 if 380 < step < 480 else 90)
    assert max(writes) - min(writes) < 1
    found = recording(car)
    assert ["too often" in note for note in found.notes] == [True]
    assert any(x.reasons == ["overheat"] for x in found.samples)


def test_a_bus_that_sleeps_is_recorded_as_silent():
    car = FakeBoard(RELAY, *CAN_COOLANT, *on_can("ac"), coolant_c=80)
    car.wait(10)
    car.wait(10, ignition=0, ac="open", coolant_c="open")
    last = recording(car).samples[-1].inputs
    assert (last["ac"], last["coolant_c"]) == ("silent", "silent")


def test_a_bench_test_is_marked_and_its_faults_are_not_kept():
    car = FakeBoard(RELAY)
    car.wait(2)
    ask(car, "inject coolant_dc 1200")
    car.wait(60)
    (drive,) = drives(car)
    assert (drive.bench_test, drive.faults, round(drive.peak_coolant_c)) == (True, [], 20)
    assert f"{FOLDER}/k0" not in car.flash.files


def test_it_can_be_turned_off():
    car = FakeBoard(RELAY, "recorder.enabled=false")
    car.wait(70)
    assert ask(car, "history") == {"files": [], "layout": None, "short_of_room": False}


def test_a_fan_module_records_too():
    car = FakeBoard(MODULE, command_pct=50)
    car.wait(10)
    file = io.StringIO()
    recording(car).write_csv(file)
    assert file.getvalue().splitlines()[-1].split(",")[2:6:3] == ["50.0", "50.0"]
    park(car, 5)
    writes = writes_of(car)
    car.wait(60, logic_temp_c=60)
    assert writes == []


def test_the_console_gives_only_its_own_files_and_control_goes_on():
    car = FakeBoard(RELAY)
    car.wait(20)
    assert sorted(ask(car, "history", 2)["files"]) == ["latest", "r0"]
    for line in ("recorded ../radfan.log 0", "recorded r0 -1", "recorded r0 99999999"):
        assert ask(car, line).startswith("error name a file")
    car.set(ac=1)
    data = b64decode(ask(car, "recorded r0 0", 2)["data"])
    assert data == car.flash.files[f"{FOLDER}/r0"]
    assert car.changes("fan_relay")[0][0] < car.now_ms / 1000 - 1.95


def test_no_room_in_the_heap_for_a_save_loses_only_that_save():
    def no_room():
        raise MemoryError

    car = FakeBoard(RELAY, coolant_c=80)
    car.wait(6)
    car.flash.before_change = no_room
    car.wait(4)
    car.flash.before_change = lambda: None
    park(car, 5)
    assert (car.faults, recording(car).samples[0].time_ms >= 8000) == ([], True)


def test_a_car_with_over_24_codes_has_its_last_ones_recorded():
    car = FakeBoard(PWM, *every_extra_and_can(PWM), fan_current_a="open")
    car.wait(5)
    car.wait(6, coolant_c="open", ac="open")
    park(car, 3)
    layout = bytes(car.controller().recorder.layout)
    assert layout.split(b"\n")[1].split().index(b"U0100") > 23
    assert changes(car, lambda x: "U0100" in x.faults) == [(0, False), (6, True), (11, False)]
    assert {"P0485", "U0100"} <= set(drives(car)[0].faults)


@pytest.mark.parametrize(("then_c", "shown"), [(0, "open"), (30, 30)])
def test_a_dead_ecu_sensor_is_recorded_as_open_and_a_stuck_one_as_it_reads(then_c, shown):
    car = started(RELAY, *SPI_PINS, *CAN_COOLANT, "sensors.cold_limit=1min", coolant_c=90)
    car.wait(65 if then_c else 3, coolant_c=then_c)
    ask(car, "history", 1)
    assert (len(car.faults), recording(car).samples[-1].inputs["coolant_c"]) == (1, shown)


def test_a_summary_counts_each_start_however_short():
    car = FakeBoard(RELAY, "timing.minimum_run=0s", "timing.rest=0s")
    car.wait(2)
    for _ in range(9):
        car.wait(0.2, ac=1)
        car.wait(0.3, ac=0)
    car.wait(8, ignition=0)
    assert archive_of(car.flash.files).drives()[-1].fan_starts == 9

"""From a board's recordings to a file, a replay, a page and the trends."""

import csv
import io
import json
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from host_tests.support import (
    AFTER_RUN,
    CAN_COOLANT,
    GM,
    HONDA,
    LR,
    ONE_PWM,
    PWM,
    RELAY,
    ROOT,
    SPI_PINS,
)
from radfan.storage import frames
from radfan_tools import api
from radfan_tools.config.load import load
from radfan_tools.errors import UserError
from radfan_tools.history.archive import archive_of
from radfan_tools.history.drives import summary_of
from radfan_tools.history.overview import history_of
from radfan_tools.history.trends import DRIFTED, STEADY, TOO_FEW
from radfan_tools.presets.fans import FanReader, fan_names
from radfan_tools.sim.scenario import load_scenario
from radfan_tools.sim.season import HEALTHY, Season
from radfan_tools.sim.simulate import ClosedLoop

STORED = ROOT / "host_tests/drives_1"


def runs_in(installation, trace):
    """By fan: when it started or stopped, or a relay stage changed for over two seconds."""
    rows, found = list(csv.DictReader(io.StringIO(trace))), {}
    slots = [slot for slot in installation.preset.outputs if slot.name in installation.outputs]
    for fan in fan_names(installation):
        reader, steps = FanReader(installation, fan), [(0, 0)]
        for row in rows:
            pins = [float(row[slot.column] or 0) for slot in slots]
            level = reader.level([round(pin * (1 if reader.names else 10)) for pin in pins])
            level = level if reader.names or level is None else int(level > 0)
            if level not in (None, steps[-1][1]):
                steps.append((float(row["time_s"]), level))
        lasting = zip(steps, [*steps[1:], (float(rows[-1]["time_s"]), 0)], strict=True)
        found[fan] = [step for step, (end_s, _) in lasting if end_s - step[0] > 2.5 or not step[0]]
    return found


@pytest.mark.parametrize(
    ("preset", "scenario", "settings"),
    [
        (LR, "heat-soak", ()),
        (GM, "ac-overpressure", ()),
        (HONDA, "broken-sensor", ()),
        (PWM, "cold-start", (AFTER_RUN,)),
        (RELAY, "small-car-idle", ("board=esp32-devkit", "inputs.fan_current_a.pin=32")),
        (RELAY, "broken-sensor", (*SPI_PINS, *CAN_COOLANT)),
    ],
)
@pytest.mark.grid(6)
def test_a_replay_of_a_recording_has_the_same_fan_runs(preset, scenario, settings):
    installation, original = load(preset, settings), []
    loop = ClosedLoop(installation, load_scenario(scenario)[0], original.append)
    loop.play()
    recorded, replayed = io.StringIO(), io.StringIO()
    archive_of(loop.firmware.flash.files).recording(1).write_csv(recorded)
    run = api.replay(installation.source, recorded.getvalue(), trace=replayed)
    assert recorded.getvalue().split("\n")[0] == replayed.getvalue().split("\n")[0] + ",event"
    assert not [note for note in run.notes if "no effect" in note]
    was, now = (runs_in(installation, text.getvalue()) for text in (recorded, replayed))
    assert any(len(steps) > 1 for steps in was.values())
    for fan, steps in was.items():
        assert [level for _, level in now[fan]] == [level for _, level in steps]
        assert [t for t, _ in now[fan]] == pytest.approx([t for t, _ in steps], abs=2.5)


def test_format_1_still_opens():
    archive = archive_of(
        {f"radfan_drives/{p.name}": p.read_bytes() for p in STORED.glob("[lrks]*")}
    )
    assert [(d.number, d.peak_coolant_c, d.faults) for d in archive.drives()] == [
        (1, 116, ["P0217", "P0606"]),
        (2, 80, []),
    ]
    file = io.StringIO()
    archive.recording(1).write_csv(file)
    assert file.getvalue() == (STORED / "drive-1.csv").read_text()


def test_a_later_format_is_named_as_such():
    archive = archive_of({"radfan_drives/latest": frames.pack(0x23, b"x")})
    with pytest.raises(UserError, match="A newer radfan"):
        archive.drives()


@cache
def season(preset, trouble, seed=1):
    installation = load(preset, ["board=esp32-devkit", "inputs.fan_current_a.pin=32"])
    return installation, [summary_of(n) for n in Season(installation, trouble, seed).summaries()]


def states(installation, drives):
    return {trend.name: trend.state for trend in history_of(drives, installation).trends}


@pytest.mark.parametrize(
    ("trouble", "drifts", "says"),
    [
        ("clogging radiator", "pull_down", "radiator"),
        ("tiring fan", "fan_current_a", "spin the fan by hand"),
        ("thermostat stuck open", "running", "thermostat"),
    ],
)
@pytest.mark.grid(3)
def test_each_trouble_is_found_with_what_to_check(trouble, drifts, says):
    installation, drives = season(RELAY, trouble)
    (trend,) = (t for t in history_of(drives, installation).trends if t.name == drifts)
    assert (trend.state, says in trend.check) == (DRIFTED, True)


@pytest.mark.parametrize("preset", [RELAY, ONE_PWM])
@pytest.mark.grid(3)
def test_summer_alone_raises_no_alarm(preset):
    installation, drives = season(preset, HEALTHY, 2)
    first, last = (min(d.start_coolant_c for d in part) for part in (drives[:10], drives[-10:]))
    assert last > first + 15
    assert set(states(installation, drives).values()) == {STEADY}


def test_nor_does_summer_hide_a_thermostat_that_stuck_in_spring():
    assert states(*season(RELAY, "thermostat stuck open", 1017))["warm_up"] == DRIFTED


def test_nor_do_too_few_drives():
    installation, drives = season(RELAY, "thermostat stuck open")
    assert set(states(installation, drives[:5] + drives[-6:]).values()) == {TOO_FEW}


def test_drives_with_other_settings_or_a_bench_test_are_left_out():
    installation, drives = season(RELAY, "clogging radiator")
    for change in ({"tuning": -1}, {"bench_test": True}):
        changed = [replace(drive, **change) for drive in drives[:-8]] + drives[-8:]
        found = history_of(changed, installation)
        assert {trend.state for trend in found.trends} == {TOO_FEW}
        assert "leave out 112" in found.notes[0]


def test_a_board_that_should_record_and_does_not_is_named():
    assert "is not recording" in history_of([], load(RELAY), is_recording=False).notes[0]


def test_the_command(radfan, quick):
    radfan("init", RELAY)
    board = quick("fans.toml")
    board.set("coolant_c=101")
    assert board.reaches(fan_relay=1)
    board.sleep(2)
    listed = radfan("history", "--units", "us").out
    assert all(words in listed for words in ("214 °F", "no calendar", "too few drives"))
    assert "not recording" not in listed
    assert json.loads(radfan("history", "--json").out)["drives"][0]["fan_starts"] == 1
    assert radfan("history", "-o", "drive.csv", "--report", "drive.html").status == 0
    assert "<h1>Drive 1</h1>" in Path("drive.html").read_text("utf-8")
    assert "on coolant hot" in radfan("replay", "fans.toml", "drive.csv").out
    later = radfan("replay", "fans.toml", "drive.csv", "--set", "coolant.on_above=103C").out
    assert "0 starts" in later
    assert "The last is 1" in radfan("history", "--drive", "7").err


def test_a_nearly_full_flash_keeps_the_summaries_and_is_named(quick, radfan):
    board = quick("single-relay")
    flash = board.rig._firmware.flash
    flash.blocks -= flash.statvfs("")[4] - 20
    for key, seconds in [(1, 12), (0, 35)] * 3:
        board.set(f"ignition={key}")
        board.sleep(seconds)
    listed = json.loads(radfan("history", "--json").out)
    assert (len(listed["drives"]), "nearly full" in listed["notes"][0]) == (3, True)
    assert "nearly full" in radfan("history", "--drive", "2").err

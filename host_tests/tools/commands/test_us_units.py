"""A file in °F, psi and mph, and everything that follows it."""

import json
import re
from pathlib import Path

import pytest

from host_tests.support import GM, LR, PRESETS
from radfan_tools import api
from radfan_tools.config.advice.figures import all_figures
from radfan_tools.config.load import load_source
from radfan_tools.schema import units
from radfan_tools.sim.scenario import load_scenario

METRIC = re.compile(r"°C|\d C\b|\d kPa|km/h")
MOST_MOVED = {"temperature": 3, "pressure": 4}  # In the board's units.


@pytest.mark.parametrize("preset", PRESETS)
def test_init_writes_round_figures_that_hardly_move(preset):
    text = api.init(preset, units="us")
    metric, us = (load_source(api.Source(each), "fans.toml") for each in (api.init(preset), text))
    assert not METRIC.search(text)
    assert not re.search(r"\.\d+ (F|psi|mph)", text)
    assert us.warnings == metric.warnings
    for before, after in zip(all_figures(metric), all_figures(us), strict=True):
        kind = before.range.unit.kind if before.range else None
        assert before.value == after.value or abs(before.value - after.value) <= MOST_MOVED[kind]
        assert not after.changed


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.grid(4)
def test_every_default_and_limit_as_shown_is_accepted(preset):
    for setting in api.settings(preset, "us"):
        assert not METRIC.search(repr(setting))
    tables = [s for s in api.settings(preset, "us") if s.default and s.key.count(".") == 1]
    assert api.check(api.edit(api.init(preset), {s.key: s.default for s in tables})).valid


def test_the_ends_of_a_range_are_rounded_inwards():
    problem, *_ = api.check(api.init(GM, units="us") + '[road_speed]\ncut_above = "1 mph"').problems
    assert "Use 13 mph to 155 mph" in problem.message


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("check fans.toml --set inputs.speed_kmh.pin=20", "50 mph"),
        ("check fans.toml --set coolant.low_on_above=500F", "Use 86 F to 284 F"),
        ("check fans.toml --set overheat.ends_below=250F", 'overheat.starts_at = "239 F"'),
        ("check fans.toml --set ac_pressure.medium_off_below=246psi", "at least 3 psi apart"),
        (f"list {GM}", 'low_on_above = "205 F"'),
        ("list scenario", "hotter by 18 °F"),
        ("replay fans.toml in.csv", "coolant hot (coolant 221 °F)"),
        ("replay fans.toml bad.csv", "Give -76 to 572 °F"),
        ("sim fans.toml traffic-jam --duration 5s", "Peak coolant: 19"),
        (f"compare {LR} fans.toml traffic-jam --duration 5s", "95 °F"),
        ("calibrate --point 68F=3.5k --point 212F=177 --write", '["212 F", "177 ohm"]'),
    ],
)
def test_commands_follow_the_file_unless_told_otherwise(radfan, command, expected):
    radfan("init", GM, "--units", "US")
    Path("in.csv").write_text("time_s,coolant_c\n0,105\n5,\n")
    Path("bad.csv").write_text("time_s,coolant_c\n0,999\n")
    result = radfan(*command.split())
    assert expected in result.out + result.err
    assert not METRIC.search(result.out + result.err)
    result = radfan(*command.split(), "--units", "metric")
    assert METRIC.search(result.out + result.err)
    assert units.shown_system() is units.System.METRIC


def test_the_option_changes_no_threshold_and_no_trace(radfan):
    Path("in.csv").write_text("time_s,coolant_c\n0,96.1\n5,\n")
    for system in ("metric", "us"):
        radfan("replay", GM, "in.csv", "--units", system, "--trace", f"{system}.csv")
    assert Path("us.csv").read_text() == Path("metric.csv").read_text()


def test_a_reports_charts_and_thresholds():
    run = api.replay(api.init(LR, units="us"), "time_s,coolant_c\n0,100\n5,\n")
    chart = api.chart(run)
    lines = {trace.get("name"): trace["y"] for trace in chart["data"]}
    assert lines["coolant"][-1] == pytest.approx(212, abs=0.5)
    assert lines["212: coolant.on_above"] == pytest.approx([212, 212])
    assert "Temperature, °F" in json.dumps(chart["layout"], ensure_ascii=False)
    assert run.peaks["coolant_c"] == pytest.approx(100, abs=0.3)


def test_a_boards_commands_follow_the_file_that_is_on_it(quick, radfan):
    board = quick(GM)
    radfan("init", GM, "--units", "us", "-o", "mine.toml")
    assert "controlling" in radfan("flash", "mine.toml").out
    board.set("coolant_c=120")
    assert board.reaches(high=1)
    for command in ("status", "monitor --seconds 0", "faults", "bench --inject coolant_c=hot"):
        result = radfan(*command.split())
        assert "°F" in result.out + result.err
        assert not METRIC.search(result.out + result.err)
    assert "could be °F or °C" in radfan("bench", "--inject", "coolant_c=220").err
    assert "°C" in radfan("status", "--units", "metric").out
    assert round(json.loads(radfan("status", "--json").out)["inputs"]["coolant_c"]) == 120


def test_a_difference_is_not_converted_as_a_temperature():
    with units.shown_in(units.System.US):
        assert (units.degrees(80), units.degrees_apart(5)) == ("176 °F", "9 °F")


def test_a_parts_rating_stays_as_its_maker_prints_it():
    parts = " ".join(api.wiring(api.init(LR, units="us")).parts)
    assert ("105 °C" in parts, "221 °F" in parts, "closes at about 237 °F" in parts) == (1, 0, 1)


@pytest.mark.parametrize("name", api.catalogue().scenarios)
def test_a_copy_of_a_scenario(radfan, name):
    radfan("scenario", name, "--units", "us", "-o", "mine.toml")
    assert not METRIC.search(Path("mine.toml").read_text())
    ours, mine = (load_scenario(each)[0] for each in (name, Path("mine.toml")))
    assert (mine.ambient, len(mine.at)) == (pytest.approx(ours.ambient, abs=3), len(ours.at))

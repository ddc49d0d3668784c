"""sim, compare, scenario and the report, as commands."""

import json
import re
from pathlib import Path

import pytest

from host_tests.support import GM, LR, LR_TIMER, PRESETS, ROOT
from radfan_tools.fake.modules import Time
from radfan_tools.report.series import Line

SHORT = 'duration = "40 s"\nstart_coolant = "104 C"\n'


def chart(path):
    page = Path(path).read_text()
    start = page.rindex('"chart",') + len('"chart",')
    return json.JSONDecoder().raw_decode(page[start:].lstrip())[0]


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.grid(4)
def test_the_trace_has_replays_columns_and_then_more(radfan, preset):
    Path("s.toml").write_text(SHORT)
    Path("in.csv").write_text("time_s\n0\n")
    said = radfan("sim", preset, "s.toml", "--trace", "sim.csv", "--report", "r.html").out
    radfan("replay", preset, "in.csv", "--trace", "replay.csv")
    sim, replay = (Path(name).read_text().splitlines()[0] for name in ("sim.csv", "replay.csv"))
    assert sim.startswith(f"{replay},true_coolant_c,")
    assert ("0 starts" if preset == LR_TIMER else "1 start") in said
    assert {"coolant", "fan current", "battery"} <= {trace.get("name") for trace in chart("r.html")}


def test_the_report_is_offline_and_keeps_the_users_text_as_text(radfan):
    Path("s.toml").write_text(f'title = "<script>x</script>"\n{SHORT}')
    radfan("sim", LR, "s.toml", "--report", "r.html", "--set", "coolant.on_above=98C")
    page = Path("r.html").read_text()
    assert "<script>x" not in page
    assert not re.search(r"<(script|link|img)[^>]* (src|href)=", page.partition("plotly.js")[0])
    assert next(t["y"] for t in chart("r.html") if "on_above" in t.get("name", "")) == [98, 98]


def test_a_replay_has_a_report_with_an_estimate_of_charge(radfan):
    Path("in.csv").write_text("time_s,coolant_c,battery_v\n0,116,13.5\n100,,\n")
    said = radfan("replay", LR, "in.csv", "--report", "r.html").out
    assert float(re.search(r"([\d.]+) Ah", said)[1]) == pytest.approx(1, abs=0.02)
    assert ["P0217 engine overheating"] in [trace["y"] for trace in chart("r.html")]


def test_a_long_line_is_thinned_but_keeps_its_peaks():
    line = Line(slice_ms=10_000)
    for time_ms in range(100_000):
        line.add(time_ms, {31_337: 99, 77_001: -99}.get(time_ms, time_ms % 7))
    assert len(line.points()) < 150
    assert {(31_337, 99), (77_001, -99)} <= set(line.points())


def test_compare(radfan):
    Path("s.toml").write_text(SHORT)
    said = radfan("compare", LR, LR, "s.toml", "--set-b", "coolant.on_above=110C").out
    assert "Starts per hour 90.0 0.0" in said
    assert re.search(r"Peak current 1\d\d A 0 A", said)


def test_a_scenario_can_be_copied_but_not_over_a_file(radfan):
    assert radfan("scenario", "towing").status == 0
    assert radfan("sim", GM, "towing.toml", "--duration", "5s").status == 0
    assert "already exists" in radfan("scenario", "motorway", "-o", "towing.toml").err
    assert "battery_resistance" in radfan("list", "scenario").out


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('ambient = "30 C"', "duration: this is missing"),
        (SHORT + '[[at]]\ntime = "1 s"\nsped = "5 mph"', 'Did you mean "speed"?'),
        (SHORT + '[[at]]\ntime = "1 s"\nspeed = 50', "needs a unit"),
        (SHORT + '[[at]]\ntime = "1 s"\ninputs = { colant_c = "open" }', '"coolant_c"?'),
        (SHORT + '[[at]]\ntime = "1 s"\ninputs = { ac = 3 }', "Use 0 or 1"),
        (SHORT + '[[at]]\ntime = "1 s"\nevent = "boom"', "no such event"),
        (SHORT + '[car]\ncoolant = "1 J/K"', "out of range"),
        ('duration = "99999 h"', "744 h"),
        ("format = 2\n" + SHORT, "Upgrade"),
    ],
)
def test_a_bad_scenario(radfan, text, message):
    Path("s.toml").write_text(text)
    result = radfan("sim", LR, "s.toml")
    assert (result.status, message in result.err) == (1, True), result.err


def test_outputs_cannot_replace_inputs_or_each_other(radfan):
    Path("s.toml").write_text(SHORT)
    assert "destroy" in radfan("sim", LR, "s.toml", "--trace", "s.toml").err
    assert "destroy" in radfan("sim", LR, "s.toml", "--trace=a.html", "--report=a.html").err
    assert "heat-soak" in radfan("sim", LR, "heatsoak").err


@pytest.mark.parametrize("command", ["sim single-relay traffic-jam", "replay single-relay in.csv"])
def test_ctrl_c_inside_the_firmware_ends_the_run(radfan, command):
    def interrupt(time, duration_ms):
        monkeypatch.undo()
        raise KeyboardInterrupt

    Path("in.csv").write_text("time_s,coolant_c\n0,90\n5,\n")
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setattr(Time, "sleep_ms", interrupt)
        result = radfan(*command.split())
    assert (result.status, "P0606" in result.out) == (130, False)


def test_the_timer_alone_is_said_to_lack_the_factorys_switches(radfan):
    assert "no fan switch" in radfan("sim", "landrover-timer", "heat-soak", "--duration", "9s").err
    example = ROOT / "docs/examples/timer.csv"
    assert "1 start, running for 10:00" in radfan("replay", "landrover-timer", example).out

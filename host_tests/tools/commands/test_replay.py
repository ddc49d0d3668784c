import csv
import re
import subprocess
import sys
from pathlib import Path

import pytest

from host_tests.support import GM, HONDA, LR, PWM, ROOT

CLEAN = "time_s,coolant_c,ac\n0,80.5,0\n5,101.5,\n20,80,1\n25,,\n"
EXAMPLE = ROOT / "docs/examples/hot-drive.csv"


@pytest.fixture
def trace_of(radfan):
    def run(content, preset=LR, *options):
        Path("in.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        result = radfan("replay", preset, "in.csv", "--trace", "out.csv", *options)
        assert result.status == 0, result.err
        with open("out.csv", newline="") as file:
            return list(csv.DictReader(file))

    return run


def test_a_crash_is_why_the_fan_stops_and_does_not_end_an_overheat(radfan):
    Path("in.csv").write_text("time_s,coolant_c,event\n0,118,\n20,,crash\n21.2,,crash\n25,,\n")
    timeline = radfan("replay", LR, "in.csv").out
    on, off = ("on", "overheat"), ("off", "restarting")
    assert re.findall(r"\d +fans +(\w+) +(\w+)", timeline) == [on, off, on, off, on]
    assert "ended" not in timeline


def test_a_fault_ends_over_a_restart_only_if_it_does_not_come_back(radfan):
    Path("in.csv").write_text("time_s,coolant_c,event\n0,open,\n9,,crash\n20,80,reset\n30,,\n")
    timeline = radfan("replay", LR, "in.csv").out
    assert re.findall(r"0:(\d)\S+ +fault +(\w+) +P0118", timeline) == [
        ("0", "raised"),
        ("2", "ended"),
    ]


def test_the_trace_has_its_columns_and_its_rows(trace_of):
    trace = trace_of(CLEAN)
    assert ",".join(trace[0]) == (
        "time_s,ignition,cranking,coolant_c,fuel_c,battery_v,ac,blower,after_run_trigger,"
        "fan_relay,reason,faults"
    )
    assert {f"{second}.000" for second in range(26)} <= {row["time_s"] for row in trace}
    assert (trace[0]["time_s"], trace[0]["coolant_c"], trace[-1]["time_s"]) == (
        "0.000",
        "",
        "25.000",
    )
    on = next(row for row in trace if row["fan_relay"] == "1")
    assert (on["time_s"], on["coolant_c"], on["reason"]) == ("5.280", "101.5", "coolant hot")


def test_absent_columns_and_late_first_values(trace_of):
    trace = trace_of("time_s,ignition,coolant_c\n100,1,\n103,0,70\n106,,\n", HONDA)
    names = ("engine_running", "coolant_c", "battery_v", "ac_pressure_kpa", "ac")
    rows = {row["time_s"]: row for row in trace}
    for time_s, expected in (("2.000", (1, 70, 13.8, 1000, 0)), ("6.000", (0, 70, 12.6, 1000, 0))):
        assert [float(rows[time_s][name]) for name in names] == pytest.approx(expected, rel=0.002)


@pytest.mark.parametrize(("seconds", "stuck"), [(55, False), (65, True)])
def test_a_drive_with_no_coolant_is_warned_of_once_it_would_look_stuck(radfan, seconds, stuck):
    Path("in.csv").write_text(f"time_s,ac\n0,0\n{seconds},0\n")
    result = radfan("replay", GM, "in.csv", "--set", "sensors.cold_limit=1min")
    assert ("has no coolant_c" in result.err, "P0125" in result.out) == (stuck, stuck)


def test_fans_with_different_reasons_are_named(trace_of):
    trace = trace_of("time_s,coolant_c,engine_running\n0,100,0\n3,,\n", HONDA)
    assert trace[-1]["reason"] == "radiator: coolant hot; condenser: engine not running"


def test_set_tries_a_setting(trace_of):
    trace = trace_of(CLEAN, LR, "--set", "coolant.on_above=220 F")
    assert {row["fan_relay"] for row in trace} == {"0"}


def test_one_row_is_a_drive(trace_of):
    assert trace_of("time_s\n0\n", PWM)[-1]["main_duty_pct"] == "6.0"


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , ").upper(),
        "My drive, July\n\n" + CLEAN.replace("\n", ",\n,,,\n"),
        CLEAN.replace(",0\n", ",off\n").replace(",1\n", ",TRUE\n"),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").encode("utf-16"),
    ],
)
def test_a_file_as_people_save_it(trace_of, saved):
    assert trace_of(saved) == trace_of(CLEAN)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("time_s,colant_c\n0,80\n", 'Did you mean "coolant_c"?'),
        ("time_s,coolant_c\n0,80\n5,hot\n", "line 3, column coolant_c"),
        ("time_s,coolant_c\n0,1e999\n", "line 2, column coolant_c"),
        ("time_s,ac\n0,2\n", "Use 0 or 1"),
        ("time_s,ac\n5,0\n4,1\n", "line 3: time goes backwards"),
        ("time_s,ac\n0,0\n1e9,1\n", "limited to 31 days"),
        ("time_s,ac,ac\n0,0,0\n", "two ac columns"),
        ("time_s,coolant_c\n0,80,5\n", "decimal commas"),
        ("time_s,event\n0,rest\n", 'Did you mean "reset"?'),
        ("time_s,ac\n", "no rows"),
        ("", "time"),
    ],
)
def test_a_bad_file_is_explained_and_the_old_trace_is_kept(radfan, content, message):
    Path("in.csv").write_text(content)
    Path("out.csv").write_text("time_s,old")
    result = radfan("replay", LR, "in.csv", "--trace", "out.csv")
    assert (result.status, Path("out.csv").read_text()) == (1, "time_s,old")
    assert message in result.err


def test_the_trace_cannot_replace_the_input(radfan):
    Path("in.csv").write_text(CLEAN)
    assert radfan("replay", LR, "in.csv", "--trace", "./in.csv").status == 1
    assert Path("in.csv").read_text() == CLEAN


def test_a_missing_file(radfan):
    assert radfan("replay", LR, "nope.csv").err == "nope.csv: No such file or directory."


def test_the_timeline_says_when_and_why(radfan):
    said = radfan("replay", LR, EXAMPLE).out
    assert "1:30.0 fans on A/C on" in said
    assert (
        "8:00.3 fans on after-run (coolant 112.1 °C, fuel 72 °C) 18:00.3 fans off after-run over"
        in said
    )


@pytest.mark.parametrize(
    ("preset", "line"), [(GM, "fans high overheat"), (PWM, "main 100 % overheat")]
)
def test_the_timeline_gives_one_line_for_a_relay_sequence_or_a_ramp(radfan, preset, line):
    Path("in.csv").write_text("time_s,coolant_c\n0,80\n5,116\n20,\n")
    said = radfan("replay", preset, "in.csv").out
    assert f"0:05.2 {line}" in said
    assert said.count(f" {line.split()[0]} ") == 1
    assert "fault raised P0217 engine overheating" in said


@pytest.mark.skipif(sys.platform != "linux", reason="it limits the address space")
def test_a_small_file_needs_little_memory(tmp_path):
    (tmp_path / "in.csv").write_text("time_s,coolant_c\n0,90\n5,105\n")
    command = f"ulimit -v 600000; {sys.executable} -m radfan_tools replay landrover-v8 in.csv"
    assert "Peak coolant" in subprocess.check_output(command, shell=True, cwd=tmp_path, text=True)


def test_each_unit_that_stands_alone_is_used(ok):
    Path("in.csv").write_text("Time,Coolant Temp,Vehicle Speed\n0,120,30\n9,122,30\n")
    options = ("--set", "inputs.speed_kmh.pin=20", "--unit", "F", "--unit", "mph")
    said = ok("replay", "single-relay", "in.csv", *options).out
    assert ("P0217" in said, "mph" in said) == (False, True)


@pytest.mark.parametrize(("preset", "starts"), [("single-relay", 5), ("two-speed", 1)])
def test_every_start_counts_however_short_but_no_change_of_stage(ok, preset, starts):
    column, ends = ("ac", (1, 0)) if starts > 1 else ("coolant_c", (96, 110))
    rows = (f"{1 + step * (0.3 if starts > 1 else 3)},{ends[step % 2]}" for step in range(10))
    Path("in.csv").write_text("\n".join([f"time_s,{column}", f"0,{ends[starts > 1]}", *rows]))
    unpaced = ("--set", "timing.minimum_run=0s", "--set", "timing.rest=0s")
    assert f"Fan: {starts} start" in ok("replay", preset, "in.csv", *unpaced).out


@pytest.mark.parametrize(
    "command",
    [
        "history -o",
        "bench --report",
        "test-fan --json",
        "sim single-relay traffic-jam --duration 1min --trace",
        "replay single-relay in.csv --trace",
    ],
)
def test_no_file_of_another_kind_is_replaced_unasked(radfan, command):
    radfan("init", "single-relay")
    Path("in.csv").write_text("time_s,coolant_c\n0,80\n1,\n")
    before = Path("fans.toml").read_text()
    assert "another kind of file" in radfan(*command.split(), "fans.toml").err
    assert Path("fans.toml").read_text() == before
    if "trace" in command:
        assert [radfan(*command.split(), "fans.toml", *f).status for f in (["--force"], [])] == [
            0,
            0,
        ]

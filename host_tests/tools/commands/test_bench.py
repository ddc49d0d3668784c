"""bench and monitor, as commands."""

import json
import re
from pathlib import Path

import pytest

from host_tests.support import LR, PWM
from radfan_tools.commands import bench
from radfan_tools.config.load import load


def test_the_guided_bench_confirms_only_the_fan_that_passed(quick, radfan, ok, monkeypatch):
    board = quick(PWM)
    assert "main fan's PWM polarity is not confirmed" in ok("flash", PWM).err
    seen = []

    def technician(question, choices):
        if "should then read " in question:
            name, state = question.split("should then read ")[1].split(".")[0].split()
            board.set(f"{name}={int((state == 'ON') != (name == 'ac'))}")  # The A/C is reversed.
        if "Does it?" in question:
            seen.append(tuple(board.set().values()))
        return "n" if question.startswith("Aux: 100") else "y"

    monkeypatch.setattr(bench, "ask_user", technician)
    assert radfan("bench", "--report", "report.txt").status == 1
    assert seen == [(34, 6), (90, 6), (6, 6), (6, 34), (6, 90), (6, 6)]
    report = Path("report.txt").read_text()
    assert report.count("FAIL") == 3
    assert "radfan set inputs.ac.active=high" in report
    assert "radfan bench --sweep aux" in report
    warnings = json.loads(ok("status", "--json").out)["warnings"]
    assert [warning.split()[1] for warning in warnings] == ["aux"]

    def reversed_fan(question, choices):
        board.sleep(0.3)
        duty = board.set()["aux_duty_pct"]
        return "y" if choices == "yn" else str(0 if duty > 87 else min(9, round((95 - duty) / 9)))

    monkeypatch.setattr(bench, "ask_user", reversed_fan)
    said = ok("bench", "--sweep", "aux").out
    assert "off_duty=94% outputs.aux.min_duty=85% outputs.aux.max_duty=10%" in said


def test_forcing_injecting_and_playing_all_end_with_the_command(quick, ok):
    board = quick(LR)
    assert "fans: on (bench override)" in ok("bench", "--force", "on", "--seconds", 20).out
    assert board.reaches(fan_relay=0)
    assert "fans: on (coolant hot)" in ok("bench", "--inject", "coolant_c=105", "--seconds", 8).out
    Path("in.csv").write_text("time_s,coolant_c,event\n0,80,\n1,116,reset\n3,,\n")
    played = ok("bench", "--play", "in.csv")
    assert ("on (overheat)" in played.out, "Events are not played" in played.err) == (True, True)
    assert board.reaches(fan_relay=0)


def test_what_monitor_records_can_be_replayed(quick, ok):
    quick(LR).set("coolant_c=105")
    assert "°F" in ok("monitor", "-f", "--record=log.csv", "--seconds=7").out
    assert re.search(r"0:0(6.9|7.0) end", ok("replay", LR, "log.csv").out)


@pytest.mark.parametrize("command", ["build", "flash"])
def test_an_aftermarket_fans_signal_is_never_guessed(ok, radfan, command):
    ok("init", "single-pwm")
    assert "Say which signal" in ok("check", "fans.toml").out
    ok("sim", "fans.toml", "traffic-jam", "--duration", "10s")
    for config in ("fans.toml", "single-pwm"):
        assert "outputs.main.profile" in radfan(command, config).err
    ok("init", "single-pwm", "--profile", "GM", "--force")
    assert load("fans.toml").outputs["main"].profile == "gm"
    assert "has no PWM fan" in radfan("init", LR, "--profile", "gm", "--force").err


def test_an_install_goes_on_to_confirm_the_signal(quick, ok, monkeypatch):
    quick(LR)
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("builtins.input", lambda *_: "y")
    first, again = (ok("flash", "jlr-pwm") for _ in range(2))
    assert (first.out.count("PASS") > 5, "confirm" in again.out + again.err) == (True, False)

"""The fan tester, against made-up fans. `make verify` draws 200 more."""

import csv
import json
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from host_tests.support import GM, ONE_PWM, PWM, RELAY, TESTER, ask, restart
from host_tests.virtual_board import VirtualBoard
from radfan_proof import fan_trials
from radfan_proof.fake_board import FakeBoard
from radfan_proof.fan_trials import SENSORS, BoardStream, run_test
from radfan_tools import api
from radfan_tools.config.load import load, load_source
from radfan_tools.errors import UserError
from radfan_tools.fan_test import motion, procedure, words
from radfan_tools.protocol.bench_session import BenchSession
from radfan_tools.protocol.commissioning import Guide
from radfan_tools.protocol.console import Console
from radfan_tools.protocol.script import play
from radfan_tools.sim.loose_fans import draw_fan, fan_named

NO_SENSOR = (*SENSORS["current"], *SENSORS["tachometer"])
FORD = {
    "hz": [70, 130],
    "polarity": "low",
    "window": [29.5, 89.5],
    "valid": [1, 95],
    "no_signal": "stops",
}
bench_with = fan_trials.tester_with


def fan_of(kind="pwm", defect="healthy", **facts):
    return draw_fan(1, defect, kind) | FORD | facts


def measured(fan, *settings, **options):
    board = bench_with(fan, *settings)
    result = run_test(board, fan, **options)
    board.wait(0.3)
    assert board["fan_wake"] == 0
    return result


@cache
def good_module():
    return measured(fan_of(amps=20, rpm=2500))


def test_a_healthy_module_has_its_signal_its_figures_and_its_parts():
    result = good_module()
    found = result.signal
    assert (result.verdict, result.by_eye, result.reports_fault) == ("PASS", False, False)
    assert (found.frequency_hz, found.polarity, found.no_signal, found.profile) == (
        100,
        "low",
        "stops",
        "ford",
    )
    assert (found.min_pct, found.max_pct) == pytest.approx((30, 90), abs=1)
    assert (result.running_a, result.running_rpm) == pytest.approx((20, 2500), rel=0.03)
    assert (result.fuse_a, result.wire) == (30, "4 mm², 10 AWG")
    assert [point.rpm for point in result.curve][::5] == sorted(p.rpm for p in result.curve[::5])


def test_a_fan_like_no_profile_is_said_to_fit_none():
    result = measured(fan_of(hz=[400, 600], window=[20, 78]))
    assert (result.signal.frequency_hz, result.signal.profile) == (500, None)
    assert ("Nearest profile", "none fits") in words.rows(result, None)


@pytest.mark.parametrize("sensors", SENSORS)
def test_a_plain_fans_times_agree_whichever_sensor_gives_them(sensors):
    result = measured(
        fan_of("plain", amps=15, stall=4.5, inertia_s=1.5, friction=0.05), *SENSORS[sensors]
    )
    assert result.verdict == "PASS"
    assert result.spin_up_s == pytest.approx(0.75, abs=0.25)
    assert result.coast_down_s == pytest.approx(6.4, rel=0.25)
    assert result.inrush_a == (None if sensors == "tachometer" else pytest.approx(67, rel=0.06))


@pytest.mark.parametrize("kind", ["pwm", "plain"])
@pytest.mark.parametrize("defect", ["open", "jammed", "drags"])
def test_each_defect_is_named(kind, defect):
    result = measured(fan_of(kind, defect, amps=10))
    assert (result.verdict, result.condition, result.fuse_a) == ("FAIL", defect, None)


def test_a_module_that_holds_its_wire_low_is_said_to_report_a_fault():
    assert measured(fan_of(defect="jammed", feedback=True)).reports_fault is True


def test_a_module_with_only_a_current_sensor_is_not_passed_on_trust():
    fan = fan_of(defect="drags", amps=20)
    assert measured(fan, *SENSORS["current"]).verdict == "INCOMPLETE"
    compared = measured(
        fan | {"most_torque": 2.2},
        *SENSORS["current"],
        "tester.current_limit=60A",
        good=good_module(),
    )
    assert (compared.verdict, "good fan's" in " ".join(compared.notes)) == ("FAIL", True)
    limited = fan | {"drag": 0.6, "most_torque": 1.3}
    assert measured(limited, *SENSORS["current"], good=good_module()).verdict != "PASS"


def test_a_fan_with_no_pulses_to_give_is_judged_by_its_current():
    result = measured(fan_of("plain", rpm=0))
    assert (result.verdict, "no pulses" in result.notes[-1]) == ("PASS", True)


def test_the_board_itself_keeps_the_current_limit():
    board = bench_with(fan_of("plain", "jammed"))
    ask(board, "force main 1000", 2.5)
    (on_s, _), (off_s, _) = board.changes("fan_wake")
    assert 1500 <= round(1000 * (off_s - on_s)) <= 1600
    ask(board, "duty main 500", 1)
    assert (board["fan_wake"], board.reasons) == (0, ["over the current limit"])


def test_a_fan_that_is_too_large_is_not_called_jammed():
    result = measured(fan_of("plain", amps=15), "tester.current_limit=10A")
    assert (result.verdict, result.condition) == ("INCOMPLETE", "too large")


def test_a_broken_current_sensor_is_found_before_anything_turns():
    board = FakeBoard(TESTER, fan_current_a="open")
    board.wait(1)
    with pytest.raises(UserError, match="Check its three wires"):
        run_test(board, fan_of())
    assert board.changes("fan_wake") == []


def test_nothing_turns_until_the_user_is_ready():
    board = bench_with(fan_of())
    console = Console(BoardStream(board))
    script = procedure.Procedure(
        console, board.installation, BenchSession(console, board.installation)
    ).run()
    assert play(script, lambda question, choices: "n", print, board.wait) is None
    assert board.changes("fan_wake") == []


@pytest.mark.parametrize("event", [None, "crash", "hang", "power_cycle"])
def test_the_fan_is_left_off_when_the_host_or_the_board_fails(event):
    board = bench_with(fan_of())
    ask(board, "frequency main 250")
    ask(board, "duty main 300")
    assert (board["fan_wake"], board.chip.pads[10].pwm_hz) == (1, 250)
    if event:
        board.event(event)
    board.wait(3)
    assert board["fan_wake"] == 0
    board.wait(20)
    assert (len(board.changes("fan_wake")), board.chip.pads[10].pwm_hz) == (2, 140)


def test_minimal_mode_gives_it_no_power():
    board = FakeBoard(TESTER)
    board.wait(1)
    for _ in range(3):
        restart(board, 2, "crash")
    assert ask(board, "force main 1000", 5) == "error minimal mode"
    assert (board.reasons, board.changes("fan_wake")) == (["minimal mode"], [])


def test_a_cars_fan_cannot_be_given_another_frequency_or_tested():
    car = FakeBoard(PWM)
    car.wait(1)
    assert ask(car, "frequency main 10") == "error this is not a fan tester"
    with pytest.raises(UserError, match="radfan bench"):
        run_test(car, fan_of())


def test_one_bench_duty_follows_another_with_no_off_between():
    car = FakeBoard(PWM)
    car.wait(1)
    for duty in (300, 500, 700):
        ask(car, f"duty main {duty}")
    assert [duty for _, duty in car.changes("main_duty_pct", 0.5)] == [300, 500, 700]


def test_a_fan_that_never_settles_ends_the_test_in_five_minutes():
    result = measured(
        fan_of(soft_start_s=60, hz=[900, 1100], no_signal="runs at full", inertia_s=9)
    )
    assert result.verdict != "PASS"
    assert result.took_s < 290


@pytest.mark.parametrize("defect", ["healthy", "drags"])
def test_with_no_sensor_it_asks_and_says_so(defect):
    fan = fan_of(defect=defect, most_torque=2.2)
    board = bench_with(fan, *NO_SENSOR)

    def look(question, choices):
        if choices.isdigit():
            for _ in range(12):
                ask(board, "keep", 1)
            return str(round(9 * board.loose_fan.speed))
        no = "Did it turn" in question or ("coast" in question and defect == "drags")
        return "n" if no else "y"

    result = run_test(board, fan, ask=look)
    assert (result.condition, result.signal.polarity) == (defect, "low")
    assert "by eye" in words.headline(result)


def test_the_campaign_sees_a_tester_that_passes_everything(monkeypatch):
    monkeypatch.setattr(procedure, "DRAGS_FROM", 2)
    seed = next(
        n
        for n in range(1000, 1200, 1)
        if draw_fan(n)["defect"] == "drags" and n % 3 == 0 and not draw_fan(n)["pwm"]
    )
    figures = fan_trials.fan_figures(ThreadPoolExecutor(1), range(seed, seed + 1))
    assert "Bad fans that passed" in [figure.name for figure in figures if not figure.met]


def test_its_figures_go_into_a_cars_file_and_comments_stay():
    text = api.with_fan(api.init(PWM), good_module(), "aux")
    wire = load_source(api.Source(text), "car.toml").outputs["aux"]
    assert (wire.profile, wire.frequency, wire.polarity, wire.min_duty) == ("ford", 100, "low", 300)
    assert "# Delete the line" in text
    for config, result, says in (
        (RELAY, good_module(), "has no PWM fan"),
        (TESTER, good_module(), "tester's own file"),
        (ONE_PWM, replace(good_module(), verdict="FAIL"), "failed"),
        (ONE_PWM, replace(good_module(), verdict="INCOMPLETE", condition="too large"), "finish"),
    ):
        with pytest.raises(UserError, match=says):
            api.with_fan(api.init(config), result)


@pytest.mark.parametrize(
    "text", ["", "{}", "[1]", '{"format": 1, "kind": "pwm", "running_a": "x"}']
)
def test_a_file_that_is_no_result_is_refused(text):
    with pytest.raises(UserError, match="is not a fan's result"):
        api.fan_result(text)


def test_a_result_opens_again_and_its_text_stays_text():
    result = replace(good_module(), relay="<script>x</script>", notes=["<b>"])
    assert api.fan_result(result.to_json()) == result
    page = words.render_page(result, result, "<i>")
    assert not any(
        tag in page.split('<div id="chart"')[0][:4000] for tag in ("<script>x", "<b>", "<i>")
    )


def guided(car, motor):
    """The guided test's fans. `motor` gives the sensors' values from the outputs."""
    console, asked = Console(BoardStream(car)), []
    session = BenchSession(console, car.installation)

    def wait(seconds):
        session.renew()
        car.wait(seconds, **motor(car.outputs))

    def answer(question, choices):
        asked.append(question)
        return "y"

    steps = []
    car.wait(1)
    console.greet()
    play(Guide(console, car.installation, session).outputs(), answer, steps.append, wait)
    return [step.verdict for step in steps], asked[1:], steps


CURRENT = ("board=esp32-devkit", "inputs.fan_current_a.pin=32")


@pytest.mark.parametrize(
    ("amps", "verdicts", "says"),
    [
        ((0, 15), ["PASS", "PASS"], ""),
        ((0, 0), ["FAIL", "PASS"], "does not run"),
        ((0, 45), ["FAIL", "PASS"], "jammed"),
        ((15, 15), ["PASS", "FAIL"], "does not stop"),
    ],
)
def test_the_guided_test_measures_and_does_not_ask(amps, verdicts, says):
    found, asked, steps = guided(
        FakeBoard(RELAY, *CURRENT), lambda pins: {"fan_current_a": amps[pins[0]]}
    )
    assert (found, asked) == (verdicts, [])
    assert says in " ".join(step.remedy for step in steps)


def test_it_finds_a_reversed_module_by_its_speed():
    car = FakeBoard(ONE_PWM, "inputs.fan_rpm.pin=9")
    found, _, _ = guided(car, lambda pins: {"fan_rpm": 3 * (1000 - pins[0])})
    assert found == ["PASS", "FAIL", "FAIL"]


def test_it_still_asks_about_a_motor_that_has_no_sensor():
    _, asked, _ = guided(
        FakeBoard(GM, "board=esp32-devkit", "inputs.fan_rpm.pin=23"),
        lambda pins: {"fan_rpm": 2000 * any(pins)},
    )
    assert len(asked) == 4


def test_a_tester_has_no_car_to_simulate(radfan):
    assert "no car to simulate" in radfan("sim", TESTER, "traffic-jam").err


def test_its_sheet_speaks_of_a_bench():
    html = api.wiring(api.init(TESTER)).html
    assert "stop switch" in html
    assert not [word for word in ("the key", "cranking", "engine", "backup") if word in html]


def hear_ctrl_c():
    """A test run that was started in the background would pass its deafness on."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def test_the_command(radfan, quick):
    board = quick(TESTER)
    board.rig.fan = fan_named("plain healthy")
    board.rig.reset()
    radfan("init", RELAY, "-o", "car.toml")
    assert "not a log of fan tests" in radfan("test-fan", "--log", "car.toml").err
    job = "--job", "=Öl <b>, 7"
    result = radfan("test-fan", "--plain", "--yes", "-o", "a.html", "--write", "car.toml", *job)
    assert (result.status, "PASS. The fan is healthy" in result.out) == (0, True)
    amps = json.loads(Path("a.json").read_text())["running_a"]
    assert load("car.toml").settings.wiring.fan_current == round(10 * amps)
    assert "Job or part: =Öl &lt;b&gt;, 7." in Path("a.html").read_text("utf-8")
    (row,) = csv.DictReader(Path("fan-tests.csv").read_text("utf-8-sig").splitlines())
    assert (row["Job or part"], row["Verdict"]) == ("'=Öl <b>, 7", "PASS")
    assert float(row["Running (A)"]) == pytest.approx(amps, abs=0.06)


@pytest.mark.parametrize(
    ("job", "cell"), [("A-12", "A-12"), ("4711", "4711"), ("007", "'007"), ("3-12", "'3-12")]
)
def test_a_log_that_a_spreadsheet_has_saved_gets_a_row_in_its_own_style(job, cell):
    result = api.with_job(api.FanResult(1, "plain", running_a=12.5), job)
    saved = "Our fans\n" + api.fan_log("", api.FanResult(1, "pwm"), "then").replace(",", ";") + "\n"
    *before, row = api.fan_log(saved, result, "now").splitlines()
    assert before == saved.splitlines()[:-1]
    assert row.startswith(f"now;{cell};INCOMPLETE;")
    assert ";12,5;" in row


@pytest.mark.long
def test_the_fan_stops_however_the_command_is_ended(radfan, tmp_path, monkeypatch):
    with VirtualBoard.running(tmp_path / "tty", "--fan", "plain healthy") as board:
        monkeypatch.setenv("RADFAN_PORT", str(board.link))
        assert radfan("flash", TESTER).status == 0
        command = [
            sys.executable,
            *["-m", "radfan_tools", "test-fan", "--pwm", "--yes", "-o", "b.html"],
        ]
        for how in (signal.SIGINT, signal.SIGKILL):
            with subprocess.Popen(
                command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, preexec_fn=hear_ctrl_c
            ) as run:
                assert board.reaches(fan_wake=1)
                run.send_signal(how)
                assert b"Traceback" not in run.stderr.read()
            assert board.reaches(fan_wake=0)
        assert not Path("b.html").exists()


@pytest.mark.parametrize("welds_s", [0, 8])
def test_a_welded_relay_is_named_though_there_is_only_a_tachometer(welds_s, monkeypatch):
    fan = fan_of("plain")
    board = bench_with(fan, *SENSORS["tachometer"])
    outputs = board.signal_wires.outputs
    relay = board.loose_fan._spec["relay"]

    def welded():
        return [
            1 if n == relay and board.now_ms > 1000 * welds_s else o
            for n, o in enumerate(outputs())
        ]

    monkeypatch.setattr(board.signal_wires, "outputs", welded)
    with pytest.raises(UserError, match="still turning"):
        run_test(board, fan)


def test_a_speed_wire_that_dies_with_the_power_gives_no_verdict_on_drag(monkeypatch):
    fan = fan_of("plain")
    board = bench_with(fan, *SENSORS["tachometer"])
    wire = board.chip.wire
    monkeypatch.setattr(board.chip, "wire", lambda *to: board["fan_wake"] and wire(*to))
    assert run_test(board, fan).condition == "drag unknown"


def test_a_folder_is_no_name_for_the_page(radfan):
    assert "must end in .html" in radfan("test-fan", "-o", ".").err


@pytest.mark.parametrize(("high_a", "verdict"), [(15, "PASS"), (6, "FAIL")])
def test_a_relay_fans_high_speed_must_be_faster_than_its_low(high_a, verdict):
    car = FakeBoard("two-speed", *CURRENT)
    found, asked, _ = guided(
        car, lambda pins: {"fan_current_a": high_a if pins[1] else 6 * pins[0]}
    )
    assert (found, asked) == (["PASS", verdict, "PASS"], [])


@pytest.mark.parametrize("late_s", [0.3, 0.5, 0.9, 1.5])
@pytest.mark.parametrize(("defect", "verdict"), [("drags", "FAIL"), ("healthy", "PASS")])
@pytest.mark.grid(4)
def test_a_module_that_is_slow_to_let_go_is_judged_the_same(defect, verdict, late_s, monkeypatch):
    fan = draw_fan(1, defect, "pwm")
    board, coast = bench_with(fan), motion.coast

    def late(stand, result, full_rpm):
        listen, until_ms = board.loose_fan._listen, board.now_ms + 1000 * late_s
        board.loose_fan._listen = lambda duty_pct: board.now_ms > until_ms and listen(duty_pct)
        return coast(stand, result, 0.94 * full_rpm)  # As if it had still been gaining speed.

    monkeypatch.setattr(motion, "coast", late)
    assert run_test(board, fan).verdict == verdict

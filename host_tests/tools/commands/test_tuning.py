"""Speeds, comparisons, the examples in docs/tuning.md, and keeping what the button has set."""

import re
from pathlib import Path

import pytest

from host_tests.support import GM, ONE_PWM, PWM, RELAY, ROOT
from radfan_tools import api
from radfan_tools.config.load import load
from radfan_tools.presets.shift import limits_dc, shift_of

EXAMPLES = re.findall(
    r"```sh\nradfan (compare single.*)\n```\n\n((?:\|.*\n)+)", (ROOT / "docs/tuning.md").read_text()
)
LOG = "time_s,coolant_c\n0,70\n20,99\n60,70\n100,70\n"
HOT_IDLE = 'format = 1\nduration = "1 min"\nstart_coolant = "108 C"\n'


@pytest.mark.parametrize("number", range(3))
@pytest.mark.grid(3)
def test_each_example_gives_the_figures_on_its_page(ok, number):
    command, table = EXAMPLES[-1 - number]
    said = re.sub(r" \(\d+ °F\)", "", ok(*command.split()).out)
    for row in table.splitlines()[2:]:
        assert " ".join(row.replace("|", " ").split()) in said


@pytest.mark.parametrize(
    ("preset", "fan", "speed", "mean_pct"),
    [(GM, "fans", "low", 40 / 3), (ONE_PWM, "main", "up to 75 %", 0.4 * 62.5)],
)
def test_a_run_has_the_time_at_each_speed_and_the_mean(preset, fan, speed, mean_pct):
    run = api.replay(load(preset), LOG)
    assert run.speed_s[fan][speed] == pytest.approx(40, abs=1.5)
    assert sum(run.speed_s[fan].values()) == pytest.approx(100)
    assert run.mean_speed_pct[fan] == pytest.approx(mean_pct, abs=1)


def test_two_files_are_compared_on_a_log(ok, radfan):
    Path("drive.csv").write_text(LOG)
    said = ok("compare", RELAY, RELAY, "drive.csv", "--set-b", "coolant.on_above=100C").out
    assert re.search(r"Fan, on 0:(39|40)\.\d 0:00.0", said)
    assert "coolant.on_above 95 C 100C The temperatures are the log's" in said
    assert "is for a scenario" in radfan("compare", GM, GM, "drive.csv", "--duration", "1s").err


@pytest.mark.parametrize("source", [{"log": LOG}, {"scenario": HOT_IDLE}])
def test_the_energy_is_that_of_the_users_own_fans(source):
    small, large = (load(RELAY, [f"wiring.fan_current={amps}A"]) for amps in (10, 20))
    small_ah, large_ah = (
        float(t.split()[0]) for t in api.compare(small, large, **source)["Energy"]
    )
    assert large_ah == pytest.approx(2 * small_ah, rel=0.1)
    assert small_ah > 0.1


def test_the_shift_is_shown_everywhere_and_can_be_written_into_the_file(ok, radfan, quick):
    ok("init", RELAY, "--with", "button")
    board = quick("fans.toml")
    assert "moved nothing" in radfan("set", "--from-button").err
    board.set("coolant_c=70", "button=1")
    board.sleep(4)
    board.set("button=0")
    for command in (["status"], ["history"], ["pull", "-o", "pulled.toml"]):
        said = ok(*command)
        assert "start to 85 °C (185 °F), from the file's 95 °C" in said.out + said.err
        assert "radfan set --from-button" in said.out + said.err
    ok("set", "--from-button")
    coolant = load("fans.toml").settings.coolant
    assert (coolant.on_above, coolant.off_below) == (850, 800)
    assert "The button has moved" not in ok("status").out
    board.set("button=1")
    board.sleep(4)
    board.set("button=0")
    ok("set", "inputs.button=none")
    assert "radfan.shift" not in board.rig.files


@pytest.mark.parametrize(
    "setup",
    [
        (GM,),
        (PWM, 'main_fan.curve=[["92 C", "20 %"], ["112 C", "100 %"]]'),
        (RELAY, "coolant.on_above=40C", "coolant.off_below=35C"),
    ],
)
def test_a_file_is_valid_with_the_largest_shift_written_into_it(setup):
    car = load(setup[0], setup[1:])
    for shift_dc in limits_dc(car):
        assert api.check(api.edit(car, shift_of(car, shift_dc).changes)).valid
    assert 0 < sum(map(abs, limits_dc(car))) < 200

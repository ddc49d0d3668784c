"""init, list, check and build, as a user meets them."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from host_tests.support import BARE_BOARDS, GM, HONDA, LR, MODULE, PRESETS, PWM
from radfan_proof.fake_board import FakeBoard
from radfan_tools.config.boards import board_names
from radfan_tools.config.compile import compile_config
from radfan_tools.config.explain import explain
from radfan_tools.config.load import load
from radfan_tools.errors import UserError
from radfan_tools.schema.fault_codes import FAULTS

ESP32 = "board=esp32-devkit"
OWN_BOARD = """
chip = "rp2040"
relays = [5]
relay_active = "low"
analogue = [26, 27, 28]
digital = [6, 7, 8, 9, 10]
"""


@pytest.mark.parametrize("board", BARE_BOARDS)
@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.grid(7)
def test_every_preset_fits_every_board_and_boots(radfan, preset, board):
    assert radfan("init", preset, "--board", board, "-o", "fans.toml").status == 0
    result = radfan("check", "fans.toml")
    assert (result.status, result.err) == (0, "")
    assert len(Path("fans.toml").read_text().splitlines()) < 56
    car = FakeBoard(f"{preset} --board {board}")
    car.wait(2)
    assert set(car.reasons) == {"no demand"}
    assert {fault.code for fault in car.controller().faults.all} <= FAULTS.keys()


def test_init_never_overwrites_unasked(radfan):
    Path("fans.toml").write_text("mine")
    result = radfan("init", LR)
    assert (result.status, Path("fans.toml").read_text()) == (1, "mine")
    assert "--force" in result.err
    assert radfan("init", LR, "--force").status == 0


def test_list(radfan):
    listed = radfan("list").out
    assert all(name in listed for name in [*PRESETS, *board_names(), "bosch", "vdo"])
    assert (
        'cut_below = "196 kPa" # No A/C request below this (factory figure)'
        in radfan("list", HONDA).out
    )


@pytest.mark.parametrize(
    ("preset", "settings", "words"),
    [
        (LR, [], "On when coolant is above 100 °C (212 °F), until it is below 95 °C (203 °F)."),
        (LR, [ESP32], "Coolant temperature, pin 34: 16.5 °C (62 °F) to 16"),
        (LR, [ESP32, "sensors.cold_limit=15min"], "from warm, or after 15 min of running. - Fuel"),
        (
            LR,
            [ESP32],
            "a cut wire reads as cold, and raises no fault. An ADS1115 would see it. - B",
        ),
        (GM, ["sensors.cold_limit=15min"], "hardly rises in 15 min of running, has failed too"),
        (GM, ["broken_ignition.charging_above=13.7V"], "above 13.7 V. If your alternator holds"),
        (GM, ["inputs.battery_v=none"], "sticks at a cool reading goes unnoticed"),
        (GM, ["guess.battery_below=11V"], "except cranking that pulls the battery below 11 V."),
        (GM, ["inputs.battery_v=none"], "or a failed coolant sensor, not even cranking."),
        (
            LR,
            ["inputs.coolant_c=none", "inputs.coolant_switch.pin=20"],
            "closed coolant switch, except cranking that pulls the battery below 11.5 V.",
        ),
        (HONDA, [], "1 min with the engine stopped, a failed sensor or the A/C switch no longer"),
        (LR, ["broken_ignition.lasts=5min"], "That ends at most 5 min after the last such sign."),
        (GM, ["after_run.enabled=true"], "the fan relay coils must stay powered"),
        (PWM, ["after_run.enabled=true"], "the fan modules (outputs.fan_wake can switch those)"),
        (PWM, [], "unconfirmed"),
        (HONDA, [], "also stops the compressor"),
        (MODULE, [], "Stops when the logic reaches 135 °C"),
    ],
)
def test_check_says_what_will_happen(radfan, preset, settings, words):
    assert words in radfan("check", preset, *(f"--set={s}" for s in settings)).out


@pytest.mark.parametrize(
    ("preset", "settings", "message"),
    [
        (
            LR,
            ["coolant.on_abve=98C"],
            'coolant.on_abve = "98C": there is no such setting. Did you mean "on_above"?',
        ),
        (LR, ["colant.on_above=98C"], 'Did you mean "coolant"?'),
        (LR, ["on_above=98C"], "It belongs under [coolant]"),
        (
            LR,
            ["coolant.off_below=101C"],
            'coolant.off_below = "101C": this must be below coolant.on_above = "100 C"',
        ),
        (LR, ["overheat.starts_at=105C"], 'must be above overheat.ends_below = "110 C"'),
        (LR, ["coolant.on_above=212C"], "out of range. Use 30 C to 140 C"),
        (LR, ["coolant.on_above=120C"], "overheats before this"),
        (LR, ["coolant=5"], "must be a group of settings"),
        (
            LR,
            ["inputs.ac.pin=12"],
            '"A/C switched on" and "Ignition on" (inputs.ignition.pin) both have this pin. Move',
        ),
        (LR, ["inputs.ac.pin=true"], "whole number"),
        (LR, ["inputs.ac.active=lo"], 'Did you mean "low"?'),
        (LR, ["inputs.coolant_c.pin=7"], "no usable ADC"),
        (LR, ["inputs.ac.pin=40"], "the RP2040 has no such pin"),
        (LR, ["inputs.ac.pin=23"], "power supply"),
        (LR, [ESP32, "outputs.fan_relay.pin=39"], "can only be an input"),
        (LR, [ESP32, "outputs.fan_relay.pin=6"], "the flash"),
        (LR, [ESP32, "inputs.coolant_c.pin=4"], "no usable ADC"),
        (LR, ["board=sb-pico-relay", "inputs.ac.pin=19"], "drives relay 2"),
        (LR, ["inputs.coolant_c.sensor=bosh"], 'Did you mean "bosch"?'),
        (LR, ["inputs.coolant_c.beta=3500"], "exactly one of sensor, points and beta"),
        (LR, [ESP32, "inputs.coolant_c.sensor=vdo"], 'set inputs.coolant_c.pullup to "220 ohm"'),
        (LR, ["outputs.fan_relay=none"], "outputs.fan_relay: this is missing"),
        (LR, ["inputs.ignition=none", "after_run.enabled=true"], "after-run is refused"),
        (LR, ["format=2"], "Upgrade radfan"),
        (LR, ["preset=honda"], 'Did you mean "honda-l4"?'),
        (LR, ["board=pcio"], 'Did you mean "pico"?'),
        (GM, ["coolant.medium_on_above=109C"], "must be below coolant.high_on_above"),
        (GM, ["ac_pressure.high_on_above=4000kPa"], "can only measure"),
        (GM, ['inputs.fuel_c={pin=26, sensor="gm", pullup="1k"}'], "4 analogue inputs"),
        (GM, ["inputs.coolant_c=none", "inputs.ac=none"], "nothing here could ever start a fan"),
        (PWM, ["outputs.main.pin=0", "outputs.aux.pin=16"], "same PWM channel"),
        (PWM, ["outputs.aux.pin=11", "outputs.aux.frequency=100Hz"], "shares its frequency"),
        (PWM, ["outputs.aux.frequency=5Hz"], "Use 8 Hz or more"),
        (PWM, ["outputs.main.off_duty=50%"], "would run the fan"),
        (PWM, ["outputs.main.off_duty=0%"], "looks just like feedback"),
        (MODULE, ["inputs.command_pct=none"], "needs its command"),
    ],
)
def test_check_names_the_fault_and_the_remedy(radfan, preset, settings, message):
    result = radfan("check", preset, *(f"--set={s}" for s in settings))
    assert result.status == 1
    assert message in result.err


def edit(old, new):
    path = Path("fans.toml")
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"95 C"', "95", "fans.toml: coolant.off_below = 95: a temperature needs a unit"),
        ('"95 C"', "95 C", "fans.toml, line 10: cannot read: off_below = 95 C"),
        ('"95 C"', "“95 C”", "straight quotes"),
        ("off_below", "on_above", "given twice"),
        ("off_below", "On_Above", "given twice"),
        ('preset = "landrover-v8"', "", "preset: this is missing"),
    ],
)
def test_mistakes_in_the_file(radfan, old, new, message):
    radfan("init", LR)
    edit(old, new)
    assert message in radfan("check", "fans.toml").err


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_windows_saves_it(radfan, encoding):
    radfan("init", LR, "--without", "warning_lamp,power_hold")
    text = (
        Path("fans.toml").read_text().replace("100 C", "212 °F").replace("[coolant]", "[Coolant]")
    )
    Path("fans.toml").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert compile_config(load("fans.toml")) == compile_config(load(LR))


def test_deleting_the_ignition_line_drops_after_run_with_a_warning(radfan):
    radfan("init", LR, "--without", "power_hold")
    edit("ignition = {", "# {")
    result = radfan("check", "fans.toml")
    assert result.status == 0
    assert "after-run is refused" in result.err
    assert compile_config(load("fans.toml"))["supervisor"]["after_run"] is None


@pytest.mark.parametrize(
    "own",
    ['points=[["212 F", "187 ohm"], ["20 C", "2.5k"]]', 'beta=3546, resistance_at_25c="2041"'],
)
def test_a_sensor_of_ones_own(own):
    car = FakeBoard(LR, f'inputs.coolant_c={{pin=26, pullup="1k", {own}}}')
    car.apply(["microvolts", 26, 519_882])  # 187 ohm under 1k.
    car.wait(1)
    assert car.reading("coolant_dc") == pytest.approx(1000, abs=2)


def test_a_board_file_of_ones_own_is_found_from_the_configuration(radfan, monkeypatch):
    Path("mine.toml").write_text(OWN_BOARD)
    Path("car").mkdir()
    init = ("init", LR, "--board", "mine.toml", "-o", "car/fans.toml")
    assert "Or add --without warning_lamp,power_hold." in radfan(*init).err
    assert radfan(*init, "--without", "warning_lamp,power_hold").status == 0
    assert 'fan_relay = { pin = 5, active = "low" }' in Path("car/fans.toml").read_text()
    assert radfan("check", "car/fans.toml").status == 0
    Path("mine.toml").write_text(OWN_BOARD.replace("26,", "20,"))
    assert (
        "mine.toml: analogue = [20, 27, 28]: pin 20 has no usable ADC"
        in radfan("check", "car/fans.toml").err
    )


KEYS = [
    "coolant",
    "coolant.on_above",
    "inputs",
    "inputs.ac",
    "inputs.ac.pin",
    "outputs",
    "board",
    "preset",
    "format",
    "inputs.coolant_c.points",
    "inputs.coolant_c.sensor",
    "inputs.coolant_c.pullup",
    "inputs.battery_v.top",
    "after_run.enabled",
    "after_run.power_on_runs",
]
VALUES = [
    "none",
    "0",
    "-1",
    "1e99",
    "nan",
    "true",
    "[]",
    "[[1]]",
    "[[1,2],[3,4]]",
    "{}",
    "{a=1}",
    '""',
    "2026-01-01",
    "1 ohm",
    "9999k",
    "{pin}",
    "[bold]",
]


@pytest.mark.parametrize("key", KEYS)
@given(value=st.sampled_from(VALUES))
def test_no_value_gives_a_traceback(key, value):
    try:
        installation = load(LR, [f"{key}={value}"])
        outcome = compile_config(installation) and explain(installation)
    except UserError as error:
        outcome = str(error)
    assert outcome


def test_build_writes_a_bundle_and_replaces_only_an_earlier_one(radfan):
    assert radfan("build", GM, "-o", "out").status == 0
    assert [path.name for path in Path("out").rglob("*.py")] == ["main.py"]
    stale = next(Path("out").rglob("radfan.mpy")).with_name("stale.mpy")
    stale.touch()
    assert radfan("build", LR, "-o", "out").status == 0
    assert not stale.exists()
    Path("main.py").write_text("mine")
    assert radfan("build", LR, "-o", ".").status == 1
    assert Path("main.py").read_text() == "mine"

"""From a DBC file to a configuration, and a capture played through it."""

import csv
from pathlib import Path

import pytest

from host_tests.support import BARE_BOARDS, HONDA
from radfan_proof.every_state import from_ecu
from radfan_proof.fake_board import FakeBoard
from radfan_proof.fan_trials import BoardStream
from radfan_tools.config.ecus import ecu_names
from radfan_tools.config.load import load
from radfan_tools.protocol.bench_session import BenchSession
from radfan_tools.protocol.commissioning import Guide
from radfan_tools.protocol.console import Console
from radfan_tools.protocol.script import play

# Made up for this test.
DBC = """VERSION ""
NS_ :
BS_:
BU_: ECU
BO_ 291 ENGINE: 8 ECU
 SG_ Temp : 15|16@0- (0.1,0) [0|1] "degF" ECU
 SG_ Rpm : 32|16@1+ (0.25,0) [0|0] "rpm" ECU
 SG_ Bare : 0|8@1+ (1,-40) [0|0] "" ECU
BO_ 2147488512 CABIN: 2 ECU
 SG_ Ac : 9|1@1+ (1,0) [0|1] "" ECU
BO_ 5 ODD: 8 ECU
 SG_ Page M : 0|8@1+ (1,0) [0|0] "" ECU
 SG_ Paged m1 : 8|8@1+ (1,0) [0|0] "C" ECU
 SG_ Real : 32|32@1- (1,0) [0|0] "C" ECU
BO_ 6 BIG: 64 ECU
 SG_ Temp : 0|8@1+ (1,0) [0|0] "C" ECU
BA_DEF_ BO_ "GenMsgCycleTime" INT 0 10000;
BA_ "GenMsgCycleTime" BO_ 291 50;
VAL_ 291 Bare 0 "Init" 200 "Hot" ;
SIG_VALTYPE_ 5 Real : 1;
"""
SIGNALS = ("--can", "ac=CABIN.Ac", "--can", "coolant_c=ENGINE.Temp")


@pytest.fixture
def init(radfan):
    Path("car.dbc").write_text(DBC)
    return lambda *options: radfan("init", HONDA, "--dbc", "car.dbc", *options)


@pytest.mark.parametrize("board", BARE_BOARDS)
@pytest.mark.grid(4)
def test_every_board_has_room_and_the_file_stands_alone(radfan, init, board):
    assert init("--board", board, *SIGNALS).status == 0
    Path("car.dbc").unlink()
    assert "ac comes from CAN message 0x1300" in radfan("check", "fans.toml", "--verbose").out
    assert radfan("wiring", "fans.toml").status == 0
    assert ">SCK<" in Path("wiring.svg").read_text()


@pytest.mark.parametrize("runtime", ["cpython", "micropython"])
def test_a_capture_is_played_through_the_driver(radfan, init, runtime):
    init(*SIGNALS)
    with open("bus.log", "w") as log:
        for tenth in range(100):
            print(f"({1700000000 + tenth / 10:.6f}) can0 123#000730", file=log)  # 184 °F
            print(f"({1700000000.001 + tenth / 10:.6f}) can0 456#FFFF", file=log)
            print(
                f"({1700000000.002 + tenth / 10:.6f}) can0 00001300#000{2 * (tenth >= 40)}",
                file=log,
            )
    Path("in.csv").write_text("time_s,ignition,ac\n0,1,1\n13,,\n")
    options = ("--can-log", "bus.log", "--trace", "out.csv", "--runtime", runtime)
    assert "ac is captured" in radfan("replay", "fans.toml", "in.csv", *options).err
    with open("out.csv") as file:
        rows = list(csv.DictReader(file))
    on = next(row for row in rows if row["radiator_relay"] == "1")
    assert (float(on["time_s"]), on["coolant_c"], on["reason"][:16]) == (
        pytest.approx(4, abs=0.05),
        "84.4",
        "radiator: A/C on",
    )
    failed = next(row for row in rows if row["faults"])
    assert (float(failed["time_s"]), failed["faults"]) == (pytest.approx(11, abs=0.15), "U0100")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("bus.log", "(0.0) can0 123#00\nnonsense\n", "frame 2"),
        ("bus.log", "", "no CAN frames"),
        ("bus.xyz", "", ".asc"),
    ],
)
def test_a_bad_capture(radfan, init, name, content, message):
    init(*SIGNALS)
    Path(name).write_text(content)
    Path("in.csv").write_text("time_s\n0\n")
    assert message in radfan("replay", "fans.toml", "in.csv", "--can-log", name).err


@pytest.mark.parametrize(
    ("signal", "message"),
    [
        ("coolant_c=BIG.Temp", "CAN FD"),
        ("coolant_c=Temp", "It could be: ENGINE.Temp, BIG.Temp"),
        ("coolant_c=ENGINE.Tmp", 'Did you mean "ENGINE.Temp"'),
        ("coolant_c=ENGINE.Rpm", 'is in "rpm"'),
        ("colant_c=ENGINE.Temp", 'Did you mean "coolant_c"'),
    ],
)
def test_what_cannot_be_read_is_refused(init, signal, message):
    assert message in init("--can", signal).err
    assert not Path("fans.toml").exists()


def test_signals_can_be_added_to_a_file_later(radfan, init):
    radfan("init", HONDA)
    assert "ENGINE.Rpm 0x123 rpm" in radfan("can", "car.dbc", "--find", "rpm").out
    assert "has no unit" in radfan("can", "car.dbc", "coolant_c=bare").err
    assert radfan("can", "car.dbc", "engine_running=ENGINE.Rpm").status == 0
    entries = load("fans.toml").can_inputs
    assert (entries["coolant_c"].min, entries["engine_running"].on_above) == (-39.5, 400)
    assert radfan("sim", "fans.toml", "heat-soak", "--duration", "19min").out.endswith("none")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (["can.bitrate=1000 kbit/s", "can.crystal=8MHz"], "1000 needs a 16 MHz crystal"),
        (["can.crystal=12 MHz"], "8 MHz or 16 MHz"),
        (["can.sck.pin=22", "can.mosi.pin=21"], "no SPI bus"),
        (["can.cs=none"], "can.cs: this is missing"),
        (["can.cs.pin=26"], "both have this pin"),
        (["inputs.ac.pin=22"], "Delete one"),
        (["can_inputs.ac.on_above=1"], "always be off"),
        (["can_inputs.coolant_c.start=60"], "does not fit"),
        (["can_inputs.coolant_c.unit=psi"], "°C, °F, K"),
        (["can_inputs.coolant_c.period=2s"], 'Add timeout = "6 s"'),
        (["can_inputs.coolant_c.optional=true"], "could not be trusted"),
        (["can_inputs.coolant_c.is_float=true"], "has 32 bits"),
        (["can_inputs.coolant_c.when={start=0, length=2, value=9}"], "too few bits"),
        (["can_inputs.ac.dead={start=0}"], "only a sensor"),
        (["can.ecu=halteck"], 'Did you mean "haltech"'),
    ],
)
def test_check_catches(radfan, init, settings, message):
    init(*SIGNALS)
    result = radfan("check", "fans.toml", *(f"--set={setting}" for setting in settings))
    assert (result.status, message in result.err) == (1, True), result.err


def test_a_file_that_is_no_dbc(radfan):
    Path("car.dbc").write_text("hello")
    assert "cannot be read as a DBC" in radfan("can", "car.dbc").err


@pytest.mark.parametrize("ecu", ecu_names())
def test_init_with_an_ecu_gives_a_file_with_no_warning(radfan, ecu):
    result = radfan("init", "single-relay", "--ecu", ecu.upper())
    assert (result.status, result.err) == (0, "")
    said = radfan("check", "fans.toml", "--verbose").out
    assert all(
        words in said for words in ("Taken from it: ", "coolant_c comes from", "Unconfirmed")
    )


def test_after_run_keeps_its_wired_battery_and_one_ecu_replaces_another(radfan):
    radfan("init", "landrover-v8", "--ecu", "obd2")
    assert "battery_v" in load("fans.toml").channels
    assert radfan("can", "--ecu", "megasquirt").status == 0
    assert set(load("fans.toml").can_inputs) == {"coolant_c", "engine_running", "speed_kmh"}


@pytest.mark.parametrize("runtime", ["cpython", "micropython"])
@pytest.mark.parametrize("ecu", ["obd2", "holley", "link"])
def test_a_replay_has_an_ecu_that_answers(radfan, ecu, runtime):
    radfan("init", "single-relay", "--ecu", ecu)
    Path("in.csv").write_text("time_s,coolant_c\n0,80\n5,105\n9,\n")
    said = radfan("replay", "fans.toml", "in.csv", "--runtime", runtime).out
    assert ("coolant hot" in said, said.endswith("none")) == (True, True)


def input_steps(car):
    console = Console(BoardStream(car))
    console.greet()
    steps = []
    guide = Guide(console, car.installation, BenchSession(console, car.installation))
    play(guide.inputs(), lambda question, choices: "s", steps.append, car.wait)
    return steps


def test_the_bench_says_which_signals_are_arriving():
    car = FakeBoard("single-relay", *from_ecu("obd2"), oil_c="open")
    car.wait(4)
    steps = input_steps(car)
    verdicts = {step.title: step.verdict for step in steps}
    assert verdicts["Coolant temperature, OBD-II PID 0x05: it is arriving"] == "PASS"
    assert [title[-24:] for title in verdicts if "not arr" in title] == ["0x5C: it is not arriving"]


def test_the_bench_names_a_coolant_reading_that_never_warms():
    car = FakeBoard("single-relay", *from_ecu("haltech"), "sensors.cold_limit=1min", coolant_c=20)
    car.wait(65)
    steps = input_steps(car)
    assert [step.remedy[:28] for step in steps if step.verdict == "FAIL"] == [
        "P0125 coolant never warms up"
    ]


def test_the_same_ecu_again_changes_nothing_and_another_says_what_it_changes(ok):
    ok("init", "two-fans", "--ecu", "haltech")
    mine = Path("fans.toml").read_text().replace("1000 kbit/s", "500 kbit/s")
    Path("fans.toml").write_text(mine := mine.replace('"16 MHz"', '"8 MHz"') + "# Mine\n")
    ok("can", "--ecu", "haltech")
    assert Path("fans.toml").read_text() == mine
    ok("can", "--ecu", "link")
    assert "can.crystal 8 MHz 16 MHz" in ok("can", "--ecu", "haltech").out


def test_an_ecu_that_is_added_later_leaves_the_other_wires_alone(radfan):
    radfan("init", HONDA)
    radfan("can", "--ecu", "haltech")
    assert set(load("fans.toml").can_inputs) == {"coolant_c", "oil_c", "speed_kmh"}


def test_after_run_with_the_battery_on_can_is_warned_of(radfan):
    radfan("init", "single-relay", "--ecu", "obd2", "--with", "ignition")
    result = radfan("check", "fans.toml", "--set", "after_run.enabled=true")
    assert ("cannot end an after-run" in result.err, "ends the after-run" in result.out) == (
        True,
        False,
    )


def test_an_input_that_the_next_ecu_lacks_is_named(radfan):
    radfan("init", "two-fans", "--ecu", "haltech")
    assert "ac came from the old ECU" in radfan("can", "--ecu", "link").err
    assert "-c other.toml" in radfan("can", "--ecu", "link", "other.toml").err

"""A DBC file's flaws, and the ways in which it gets saved, change nothing about a signal."""

import csv
import io
import tomllib
from pathlib import Path

import pytest

from host_tests.support import RELAY
from radfan_tools.config.dbc import Dbc
from radfan_tools.errors import UserError

HEADING, WATER = "BO_ 291 MOTOR: 8 ECU\n", ' SG_ Water : 8|8@1+ (0.5,-40) [-40|215] "degC" ECU\n'
CLEAN = f'VERSION ""\nBU_: ECU\n\n{HEADING}{WATER}'
MEANING = {"id": 291, "start": 8, "length": 8, "scale": 0.5, "offset": -40, "unit": "°C"}
OTHER = ' SG_ Water : 0|8@1+ (1,0) [0|0] "degF" ECU\n'
FLAWS = [
    'CM_ SG_ 291 "no name";\n',
    'CM_ BO_ 291 "never closed\n',
    f'CM_ "an example:\n{HEADING}{OTHER}";\n',
    'VAL_ 291 Gone 0 "a" ;\n',
    'VAL_ 291 Water 0 "no end"\n',
    'BO_ 305419896 LONG: 8 ECU\n SG_ 2nd : 0|8@1+ (.5,0) [0|0] "" ECU\n',
    "BO_ 3221225472 NONE: 0 Vector__XXX\n",
    f"BO_ SPOILT: 8 ECU\n{OTHER}",
    f"B0 292 SPOILT: 8 ECU\n{OTHER}",
    ' SG_ Half : 0|\n SG_ Over : 8|8@1+ (1,0) [0|0] "" ECU\n',
    'BA_ "Undefined" BO_ 291 x;\nSIG_VALTYPE_ 291 Gone : 1;\n',
    "some words\n",
    f"B_ A 8 E\n{OTHER}",
    f"\nSPOILT\n{OTHER}",
    'CM_ "no semicolon"\n',
    f"BO_ {'9' * 5000} LONG: 8 ECU\n" + "1 " * 60_000 + "\n",
    HEADING + WATER,
]


def entry(text, name="coolant_c", reference="Water"):
    written = Dbc(Path("car.dbc"), text).entry(name, reference, None, lambda warning: None)
    return tomllib.loads(f"entry = {written}")["entry"]


def through_a_spreadsheet(text, separator):
    file = io.StringIO()
    rows = ([*line.split(separator), "", ""] for line in text.splitlines())
    csv.writer(file, delimiter=separator).writerows(rows)
    return file.getvalue()


@pytest.mark.parametrize("flaw", FLAWS)
def test_a_flaw_elsewhere_changes_nothing(flaw):
    assert entry(CLEAN + flaw) == entry(flaw + CLEAN) == MEANING


@pytest.mark.parametrize(
    "text",
    [
        HEADING + " SG_ Half : 0|\nsome words\n// rev 2 changed: 2019\n" + WATER,
        CLEAN.replace(" ", "\t").replace("\n", "\r"),
        CLEAN.replace("(0.5,-40) [-40|215]", "( .5 , \N{MINUS SIGN}40 ) [|]").replace(" ECU", ""),
        CLEAN.replace('"degC"', "“°C”").lower(),
        *(through_a_spreadsheet(CLEAN, separator) for separator in ",;\t"),
    ],
)
def test_nor_does_how_it_was_typed_or_saved(text):
    assert entry(text) == MEANING


@pytest.mark.parametrize("unit", ["Cel", "deg C", "ºC", "Grad C", "℃", "oC"])
def test_spellings_of_a_unit(unit):
    assert entry(CLEAN.replace("degC", unit)) == MEANING


def test_pages_within_pages_and_floats():
    lines = (
        ' SG_ Top M : 0|2@1+ (1,0) [0|0] "" ECU\n SG_ Sub m1M : 2|2@1+ (1,0) [0|0] "" ECU\n'
        ' SG_ Water m3 : 32|32@1- (1,0) [0|0] "C" ECU\nSIG_VALTYPE_ 291 Water 1\n'
        "SG_MUL_VAL_ 291 Sub Top 1-1;\nSG_MUL_VAL_ 291 Water Sub 3-3;\n SG_ Bad m2M : 4|\n"
    )
    found = entry(HEADING + lines)
    assert found["when"] == [
        {"start": 2, "length": 2, "value": 3},
        {"start": 0, "length": 2, "value": 1},
    ]
    assert found["is_float"] is True


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("Water :", "Water m2 :"), "multiplexer is missing"),
        (CLEAN + "SIG_VALTYPE_ 291 Water : x;\n", "is damaged"),
        (CLEAN.replace("8|8@1+", "8|8"), "is damaged"),
        (CLEAN.replace("BO_ 291", "BO_"), "BO_ line above it is damaged"),
        (CLEAN + OTHER, "It could be: MOTOR.Water#1, MOTOR.Water#2"),
    ],
)
def test_a_flaw_in_the_signal_itself_is_never_guessed_at(text, message):
    with pytest.raises(UserError, match=message):
        entry(text)


def test_j1939_is_from_any_sender_unless_the_file_tells_senders_apart():
    truck = CLEAN.replace("291", str(0x98FEEEFE))
    found = entry(truck)
    assert (found["mask"], found["timeout"], found["max"]) == (0x03FFFF00, "3 s", 85.25)
    assert "mask" not in entry(f"{truck}BO_ {0x98FEEE01} B: 8 X\n{WATER}", reference="MOTOR.Water")
    assert "mask" not in entry(CLEAN.replace("291", str(0x81F0A000)))


def test_a_slow_message_sets_its_own_time_out():
    assert entry(CLEAN + 'BA_ "GenMsgCycleTime" BO_ 291 500;')["timeout"] == "1.5 s"


def test_a_signal_that_cannot_reach_its_thresholds_is_refused(radfan):
    Path("car.dbc").write_text(f'{HEADING} SG_ Volts : 0|8@1+ (0.1,0) [0|0] "mV" ECU\n')
    arguments = "init", RELAY, "--dbc", "car.dbc", "--can", "battery_v=Volts"
    result = radfan(*arguments)
    assert (result.status, "never crosses" in result.err, Path("fans.toml").exists()) == (
        1,
        True,
        False,
    )
    assert radfan(*arguments, "--unit", "battery_v=V").status == 0
    result = radfan("check", "fans.toml", "--set", "can_inputs.battery_v.unit=mV")
    assert (result.status, "never crosses" in result.err) == (0, True)

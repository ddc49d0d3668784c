"""One short drive, as each kind of logger would save it."""

import io
import struct
from pathlib import Path
from random import Random

import pytest

from host_tests.support import HONDA
from radfan_tools import api
from radfan_tools.commands.common import assignments
from radfan_tools.config.load import load
from radfan_tools.errors import UserError
from radfan_tools.logs.read import read_drive
from radfan_tools.schema.column_units import find_unit


def mlg(version, timed):
    fields = [(7, b"Time" if timed else b"Load", b"s", 1, 0), (16, b"Bits", b"", 0, 0)]
    fields += [(3, b"CLT", b"C", 0.5, -80), (2, b"RPM", b"", 1, 0)]
    size, header = (55, ">6sHIHIHH") if version == 1 else (89, ">6sHIIIHH")
    data = struct.pack(header, b"MLVLG", version, 0, 0, struct.calcsize(header) + 4 * size, 9, 4)
    for kind, name, unit, *scale in fields:
        data += struct.pack(">B34s10sBff", kind, name, unit, 0, *scale).ljust(size, b"\0")
    for half_s, raw in enumerate([260, 260, 260, 280, 280, 999, 280, 280, 290]):
        record = struct.pack(">fBhH", half_s / 2, 255, raw, 800 * (half_s < 8))
        damage = raw == 999
        data += struct.pack(">BBH", 0, 0, 50_000 * half_s & 0xFFFF) + record
        data += bytes([sum(record) + damage & 255]) + (b"\1\0\0\0" + bytes(50)) * (half_s == 1)
    return data


# At 0, 1.5 and 4 s: 90, 100 and 105 °C. The engine stops at the end.
KINDS = {
    "torque": (
        "GPS Time, Device Time, 0-100kph Time(s),Engine Coolant Temperature(°F),Engine RPM(rpm)\n"
        "Fri Jan 05 23:59:58 GMT+01:00 2024,05-Jan-2024 23:59:58.000,-,194,800\n"
        "Fri Jan 05 23:59:58 GMT+01:00 2024,05-Jan-2024 23:59:59.500,-,212,-\n"
        "GPS Time, Device Time,Engine RPM(rpm), 0-100kph Time(s),Engine Coolant Temperature(°F)\n"
        "Fri Jan 05 23:59:58 GMT+01:00 2024,06-Jan-2024 00:00:02.000,0,-,221\n"
    ),
    "torque through a spreadsheet": (
        "Device Time,Coolant Temp(°C),Engine Coolant Temperature(°C),RPM\n"
        "59:58.0,-,90,800\n59:59.5,-,100,\n00:02.0,-,105,0\n"
    ),
    "car scanner": (
        '"SECONDS";"PID";"VALUE";"UNITS"\n"600,5";"Engine RPM";"800";"rpm"\n'
        '"600,5";"Температура охлаждающей жидкости";"90";"℃"\n"601";"Intake air temp";"30";"℃"\n'
        '"602";"Температура охлаждающей жидкости";"100";"℃"\n"604,5";"Engine RPM";"0";"rpm"\n'
        '"604,5";"Температура охлаждающей жидкости";"105";"℃"\n'
    ),
    "tunerstudio": (
        '"MS3 Format 0568.11E: release"\n"Capture Date: Fri Jan 05 14:42:58 CST 2024"\n'
        "Time\tSecL\tRPM\tMAT\tCLT\tRPMdot\n"
        "s\ts\tRPM\t°F\t°F\trpm/sec\n10\t7\t800\t90\t194\t0\n"
        "MARK 001 - Manual - Fri Jan 05 14:43:00 CST 2024\n"
        "11.5\t8\t800\t90\t212\n14\t9\t0\t90\t221\t0\n"
    ).encode("latin-1"),
    "hp tuners": (
        "HP Tuners CSV Log File\nVersion: 1.0\n\n[Log Information]\nCreation Time: 1/5/2024\n"
        "\n[Channel Information]\n0,12,5\nOffset,Engine RPM (SAE),Engine Coolant Temp (SAE)\n"
        "s,rpm,°F\n\n[Channel Data]\n0.000,800,194\n1.500,,212\n4.000,0,221\n"
    ),
    "doubly encoded, across midnight": (
        "Time,Air Temperature [Â°C],Engine Coolant Temperature [Â°C],Engine RPM [RPM]\n"
        "23:59:58.000,20,90,800\n23:59:59.500,20,100,800\n00:00:02.000,20,105,0\n"
    ),
    "repeated times and trailing commas": (
        "ENGINE_RUN_TINE (),ENGINE_RPM (),COOLANT_TEMPERATURE (C)\n"
        "0, 800, 89,\n0, 800, 90,\n1.5, 800, 100,\n1.5, 800, 100,\n4, 0, 105,\n"
    ),
    "a German spreadsheet": (
        "Fahrt zum Pass;;;\n;;;\nDatum;Uhrzeit;Kühlmitteltemperatur in °C;Drehzahl\n"
        "31.01.2024;23:59:58;90,0;1.250\n31.01.2024;23:59:59,5;100,0;1.250\n"
        "01.02.2024;00:00:02;105,0;0"
    ),
    "day first, or month first": (
        "Timestamp,Water Temp F,RPM\n01/02/2024 11:59:58 PM,194,800\n"
        "01/02/2024 11:59:59.5 PM,212,800\n02/02/2024 12:00:02 AM,221,0\n"
    ),
    "ISO times, with a change of zone": (
        "timestamp,coolantTemp_degC,rpm\n2024-03-31T01:59:58+01:00,90,800\n"
        "2024-03-31T01:59:59.5+01:00,100,n/a\n2024-03-31T03:00:02+02:00,105,0\n"
    ),
    "milliseconds, and units in the cells": (
        'Time (ms)|ECT|Engine Speed\n0|90 °C|"1,250 rpm"\n1500|212 °F|NaN\n4000|105C|0 rpm\n'
    ),
    "a count from 1970": (
        "timestamp,coolant_k,rpm\n1704495598000,363.15,800\n1704495599500,373.15,800\n"
        "1704495602000,378.15,0\n"
    ),
    "spaces": "Coolant time\n\ntime  coolant_f  rpm\n0  194  800\n1.5  212  800\n4  221  0\n",
    "a spreadsheet's serial dates": (
        "Time,CLT (C),RPM\n45296.5,90,800\n45296.5000173611,100,800\n45296.5000462963,105,0\n"
    ),
    "two recordings joined": "Time,CLT (C),RPM\n50,90,800\n51.5,100,800\n0,100,800\n2.5,105,0\n",
    "notes first, with no heading": (
        ",Time (s),CLT (C),RPM\nstart,0,90,800\n,1.5,100,800\n# hot,4,105,0\n"
    ),
    "notes first, with not even a comma for them": (
        "Time (s),CLT (C),RPM\nstart,0,90,800\n,1.5,100,800\nhot,4,105,0\n"
    ),
    "row numbers, with no heading": (
        "Time,CLT (C),RPM,Notes\n1,0,90,800,\n2,1.5,100,800,\n3,4,105,0,\n"
    ),
    "MLG, with zeros from a power cut": mlg(1, timed=False) + bytes(99),
    "MLG, with erased flash after it": mlg(1, timed=True) + b"\xff" * 99,
    "row numbers, over a row of units": (
        ",Time,CLT,RPM\n0,s,°C,rpm\n1,0,90,800\n2,1.5,100,800\n3,4,105,0\n"
    ),
    "by hand, after two empty columns": (
        ",,time_s,coolant_c,engine_running\n,go,0,90,1\n,,1.5,100,\n,,4,105,0\n"
    ),
    "VCDS measuring blocks, in two sessions": (
        "Monday,01,July,2030,10:00:00\n06A 906,,1.8l,\n\n,Group A:,'001,,Group B:,'004\n"
        ",,Engine Speed,Load,,Coolant\n,TIME,(G28),,TIME,Temp. (G62)\n"
        "Marker,STAMP, /min,%,STAMP,*C\n,0.20,800,9,0.20,90.0\n1,1.40,800,9,1.70,100.0\n"
        "Monday,01,July,2030,10:05:00\n,Group A:,'002\n,,Coolant,Engine Speed\n,TIME,Temp. (G62),\n"
        "Marker,STAMP,*C, /min\n,4.20,105.0,0\n"
    ),
    "VCDS advanced, in German": (
        "Montag;01;Juli\n\n;;G001;;G004\nMarkierung;Zeit;Loc. IDE00021;Zeit;Loc. IDE00025\n"
        ";MARKE;Motordrehzahl;MARKE;Kühlmitteltemperatur\n;; /min;;°C\n"
        ";0,1;800;0,1;90\n;1,2;800;1,6;100\n;4,1;0;4,1;105\n"
    ).encode("cp1252"),
    "Haltech": (
        "%DataLog%\nChannel : Oil Temperature\nType : Temperature\nChannel : RPM\nID : 2\n"
        "Type : EngineSpeed\nChannel : Coolant Temperature\nType : Temperature\n"
        "Log : 20300102 10:00:00\n"
        "10:00:00.000,0,800,3631\n10:00:01.500,0,-2147483617,3731\n10:00:04.000,0,0,3781\n"
    ),
    "a logger that hits on one of our names": (
        "Time,CLT (C),RPM,Battery V,Baro Pressure\n"
        "0,90,800,13,99\n1.5,100,800,13,99\n4,105,0,13,99\n"
    ),
    "Haltech, from a spreadsheet": (
        "%DataLog%;;\nChannel : RPM;;\nType : EngineSpeed;;\nChannel : Coolant Temperature;;\n"
        "Type : Temperature;;\n00:00,0;1.800;3.631\n00:01,5;-2,15E+09;3.731\n00:04,0;0;3781,0\n"
    ),
    "with a row of totals": (
        ",Time,CLT (C),RPM\n,0,90,800\n,1.5,100,800\n,4,105,0\nTotal,5.5,295,1600\n"
    ),
    "MLG 1": mlg(1, timed=True),
    "MLG 2": mlg(2, timed=True) + b"\0\0\0\0cut",
    "MLG with no time of its own": mlg(2, timed=False),
    "by hand, with remarks": (
        "time_s,coolant_c,engine_running,Remarks\ns,°C,,\n0,90,1,start\n1.5,100,,\n4,105,0,hot\n"
    ),
}


@pytest.fixture
def read(tmp_path):
    def run(content, columns=(), units=()):
        path = tmp_path / "log.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_drive(
            path, load(HONDA, ["inputs.speed_kmh.pin=20"]), *map(assignments, (columns, units))
        )

    return run


def history(drive, name):
    values = {m.time_ms: m.values[name] for m in drive.moments if name in m.values}
    return {time_ms: round(value, 1) for time_ms, value in values.items()}


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_gives_the_same_drive(read, kind):
    drive = read(KINDS[kind])
    assert history(drive, "coolant_c") == pytest.approx({0: 90, 1500: 100, 4000: 105}, abs=0.101)
    assert history(drive, "engine_running") == {0: 1, 4000: 0}
    assert not [note for note in drive.notes if "no unit" in note]


def test_speed_and_voltage_and_what_was_taken(radfan, read):
    drive = read(
        "Time,O2 Voltage(V),Voltage (Control Module)(V),GPS Speed(m/s),Speed (OBD)(mph),CLT(°C)\n"
        "0,0.4,0,1,50,90\n1,0.5,13.9,1,-,-\n"
    )
    assert (history(drive, "speed_kmh"), history(drive, "battery_v")) == ({0: 80.5}, {1000: 13.9})
    said = radfan("replay", HONDA, "log.csv").out
    assert 'coolant_c "CLT(°C)" (°C) battery_v "Voltage (Control Module)(V)" (V)' in said
    assert "Faults: none" in said


@pytest.mark.parametrize(("peak", "unit", "peak_c"), [(96, "°C", 96), (205, "°F", 96.1)])
def test_a_temperature_with_no_unit_is_never_guessed_in_silence(read, peak, unit, peak_c):
    drive = read(f"Time,Coolant\n0,60\n5,{peak}\n")
    assert history(drive, "coolant_c")[5000] == peak_c
    assert f"taken as {unit}" in drive.notes[0]


@pytest.mark.parametrize(
    ("readings", "last_c"),
    [
        ("90 215 98 104", 104),
        ("215 90 104", 104),
        ("90 250 251 90 104", 104),
        ("0 170 215", 101.7),
        ("90 91 92 215 200 180 160 90 104", 104),
    ],
)
def test_a_stray_peak_does_not_decide_the_unit(read, readings, last_c):
    rows = "".join(f"{time_s},{value}\n" for time_s, value in enumerate(readings.split()))
    assert list(history(read("Time,Coolant\n" + rows), "coolant_c").values())[-1] == last_c


def test_a_column_with_no_unit_follows_its_neighbours_and_says_so(read):
    drive = read("Time,IAT (F),Coolant,Speed\n0,60,140,50\n")
    assert (history(drive, "coolant_c"), history(drive, "speed_kmh")) == ({0: 60}, {0: 80.5})
    assert "like its neighbours" in drive.notes[0]
    with pytest.raises(UserError, match="could be °C or °F"):
        read("Time,IAT (F),EGT (C),Coolant\n0,60,500,140\n")


def test_rovergauge_counts_milliseconds_or_gives_dates(read):
    for times in (("0", "1500"), ("2030-01-02_23:59:59.000", "2030-01-03_00:00:00.500")):
        drive = read("#datetime,waterTemp,mainVoltage\n{},194,13.2\n{},212,13.2\n".format(*times))
        assert (history(drive, "coolant_c"), history(drive, "battery_v")) == (
            {0: 90, 1500: 100},
            {0: 13.2},
        )


@pytest.mark.parametrize(
    "words", ["N,Y", "Inactive,Active", "Open,Closed", "Compr.OFF,Compr.ON", "Not engaged,Engaged"]
)
def test_words_for_a_switch(read, words):
    drive = read("Time,CLT (C),A/C\n0,90,{}\n1,90,{}\n".format(*words.split(",")))
    assert history(drive, "ac") == {0: 0, 1000: 1}


@pytest.mark.parametrize(
    ("name", "content", "says"),
    [
        ("a.xlsx", b"PK\3\4\0", "a spreadsheet. Open it, and save it as CSV"),
        ("a.hpl", b"\1\0\2", "HP Tuners"),
        ("a.bin", b"\1\0\2", "does not know. Export it as CSV"),
        ("a.mlg", b"MLVLG\0\0\3", "version 3"),
        ("a.mlg", mlg(2, True)[:60], "damaged"),
    ],
)
def test_a_binary_file_is_named(radfan, name, content, says):
    Path(name).write_bytes(content)
    assert says in radfan("replay", HONDA, name).err


def test_a_long_log_is_packed_and_reads_the_same(read):
    drive = read("time_s,coolant_c\n" + "".join(f"{n},{n % 100}\n" for n in range(31_000)))
    assert [m.values["coolant_c"] for m in drive.moments] == [n % 100 for n in range(31_000)]
    assert (drive.moments[7001].time_ms, drive.duration_ms) == (7_001_000, 30_999_000)


def test_options_settle_the_rest(read):
    content = "Stamp,AN1,Coolant,AN2\n0,140,7,12\n2,149,7,13\n"
    drive = read(content, ["time_s=stamp", "coolant_c=an1", "battery_v=4"], ["F", "time=min"])
    assert history(drive, "coolant_c") == {0: 60, 120_000: 65}
    assert (history(drive, "battery_v"), drive.notes[1:]) == ({0: 12, 120_000: 13}, [])


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("Time,Coolant\n0,140\n", (), "could be °C or °F. Either pass column_units="),
        ("Time,AN1,RPM\n0,90,800\n", (), 'columns={"coolant_c".* are: Time, AN1'),
        ("Time,IAT (F),Coolant\n0,60,105\n", (), "could be °C or °F"),
        (",CLT (C)\n0,90\n", (), r"The columns are: 1 \(no heading\), CLT"),
        ("Stamp,CLT (C)\n0,90\n", (), 'columns={"time_s"'),
        ("Time,CLT (C)\n0,90\n\n1,9o\n", (), r"line 4, column CLT \(C\)"),
        ("Time,CLT (C)\n0,90\nsoon,91\n", (), "line 3, column Time"),
        ("Time,CLT (C)\n0,90\n1,91 psi\n", (), "line 3"),
        ("Time,CLT (C)\n30,90\n20,91\n10,92\n0,93\n", (), "Sort the rows"),
        ("Time,CLT (C)\n0,90,5\n1,90,5\n2,91,5\n", (), "decimal commas"),
        ("time_s;ac_pressure_kpa\n0;1,700\n", (), "could be 1700 or 1.700"),
        ("time_s,coolant_c,igniton\n0,90,1\n", (), 'Did you mean "ignition"'),
        ("Time,AN1,AN2\n0,1,2\n", (["coolant_c=AN"],), "It could be: AN1, AN2"),
        ("Time,CLT\n0,90\n", ([], ["coolant_c=psi"]), "use °C, °F, K"),
        ("Time,CLT\n0,90\n", (["colant=CLT"],), 'Did you mean "coolant_c"'),
    ],
)
def test_what_is_unclear_is_named(read, content, options, message):
    with pytest.raises(UserError, match=message):
        read(content, *options)


def test_a_column_of_a_hand_written_file_is_never_dropped_in_silence(read):
    assert '"throttle"' in read("time_s,coolant_c,throttle\n0,90,5\n").notes[0]


def test_a_file_past_the_limit_is_refused_unread(radfan):
    with Path("big.csv").open("wb") as file:
        file.truncate(1001 << 20)
    assert "larger than 1000 MB" in radfan("replay", HONDA, "big.csv").err


def test_a_log_that_is_faster_than_the_board_looks_is_thinned_and_gives_the_same_trace():
    rng, traces = Random(0), [io.StringIO(), io.StringIO()]
    rows = [f"{ms / 1000},{rng.randrange(900, 1100) / 10},{ms // 1503 % 2}" for ms in range(6000)]
    logs = ["\n".join([head, *rows]) for head in ("Time (s),ECT (C),AC", "time_s,coolant_c,ac")]
    for log, trace in zip(logs, traces, strict=True):
        api.replay(api.init(HONDA), log, trace=trace)
    assert traces[0].getvalue() == traces[1].getvalue()
    lengths = [len(read_drive(Path("log"), load(HONDA), given=log).moments) for log in logs]
    assert (lengths[0] < 620, lengths[1] > 5900) == (True, True)


def test_a_column_in_another_kind_of_unit_is_not_taken(read):
    log = "Time,Coolant (psi),Water (°C),Battery (%),Device Battery Voltage\n0,14,90,45,14.1\n"
    assert read(log).moments[0].values == {"coolant_c": 90, "battery_v": 14.1}
    with pytest.raises(UserError, match="is in psi, so it cannot be coolant_c"):
        read(log, ["coolant_c=Coolant (psi)"])


@pytest.mark.parametrize(
    ("times", "duration_ms"),
    [("0 0.25 0.5", 500), ("0.000123 0.010456 0.020789", 21), ("0.5 0.5013889 0.5027778", 240_000)],
)
def test_a_log_of_under_a_second_is_not_in_days_but_a_spreadsheets_is(read, times, duration_ms):
    drive = read("Time,CLT (C)\n" + "".join(f"{time},90\n" for time in times.split()))
    assert drive.duration_ms == pytest.approx(duration_ms, rel=1e-4)


@pytest.mark.parametrize(
    ("kind", "text", "unit"),
    [
        ("c", "Unit_DegreCelsi", "°C"),
        *(("kmh", text, "km/h") for text in ("Unit_KiloMeterPerHour", "kilometer/hour")),
        ("kmh", "meters/sec", "m/s"),
        *(("kmh", text, None) for text in ("m/s^2", "m/s²", "km/h or mph")),
    ],
)
def test_units_as_dbc_files_spell_them(kind, text, unit):
    assert find_unit(kind, text) == unit

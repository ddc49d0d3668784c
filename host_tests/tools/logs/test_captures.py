"""The same two frames, as each program would save them."""

from pathlib import Path

import can
import pytest

from host_tests.support import RELAY
from radfan_proof.every_state import from_ecu
from radfan_tools.config.load import load
from radfan_tools.errors import UserError
from radfan_tools.sim.capture import Capture

FRAMES = [(0, 0x3E8, [2, 0x1E]), (250_000, 1 << 29 | 0x18FEEE00, [0x90])]
CANDUMP = "(1700000000.500000) can0 3E8#021E\n(1700000000.750000) can0 18FEEE00#90\n"
SAVVY = "Time Stamp,ID,Extended,Dir,Bus,LEN,D1,D2,D3\n1000000,000003E8,false,Rx,0,2,02,1E,\n"
SAVVY += "1250000,18FEEE00,true,Rx,0,1,90,,\n"
KINDS = {
    "candump": CANDUMP,
    "candump, from Windows": ("My capture\n\n" + CANDUMP).replace("\n", "\r\n").encode("utf-16"),
    "candump, from a spreadsheet": CANDUMP.replace("\n", ";;\n").replace(" ", "\t"),
    "candump's screen": " (0.50)  can0  3E8   [2]  02 1E\n (0.75)  can0  18FEEE00  [1]  90\n",
    "BUSMASTER": "9:59:59:9000 Rx 1 0x3E8 s 2 02 1E\n9:59:59:9500 Rx 1 0x3E8 sr 2\n"
    "10:00:00:1500 Rx 1 0x18FEEE00 x 1 90\n",
    "BUSMASTER, in decimal gaps": "***DEC***\n***RELATIVE MODE***\n"
    "00:00:01:0000 Rx 1 1000 s 2 002 030\n00:00:00:2500 Rx 1 419360256 x 1 144\n",
    "CRTD": "17.0 CXX Started\n17.500 1R11 3E8 02 1e\n17.750 R29 18FEEE00 90\n",
    "CANHacker": "Time   ID     DLC Data\n59,900 3E8      2 02 1E \n00,150 18FEEE00 1 90 \n",
    "CarBus": "@ TEXT @ 3 @\r10,000000\t1\t00000004\t3E8\t2\t02 1E\t00000000\t\r"
    "10,250000\t1\t00000005\t18FEEE00\t1\t90\t00000000\t\r",
    "SavvyCAN": SAVVY,
    "SavvyCAN, from before its zero": SAVVY.replace("1000000", "-20000").replace(
        "1250000", "230000"
    ),
    "SavvyCAN, with thousands": SAVVY.replace("1000000", '"1,000,000"').replace(
        "1250000", '"1,250,000"'
    ),
    "SavvyCAN, in short seconds": SAVVY.replace("1000000", "1").replace("1250000", "1.25"),
    "SavvyCAN, in seconds": SAVVY.replace("1000000", "1.000000").replace("1250000", "1.250000"),
    "SavvyCAN, from a spreadsheet": (
        "\ufeffTitle;;\n;;\nTIME STAMP;ID;Extended;Bus;LEN;D1;D2\n1000000;3,00E+08;FALSE;0;2;2;1E\n"
        "1250000;18FEEE00;TRUE;0;1;90;\n"
    ),
    "python-can, from a spreadsheet": (
        "timestamp;arbitration_id;extended;remote;error;dlc;data\n0,5;0x3e8;0;0;0;2;Ah4=\n\n"
        "0,75;0x18feee00;1;0;0;1;kA==\n"
    ),
}


def frames(path):
    capture = Capture(path, load(RELAY, from_ecu("link")))
    return [stimulus[2:] for stimulus in capture.stimuli()]


@pytest.mark.parametrize("kind", KINDS)
def test_text_is_known_by_its_content(tmp_path, kind):
    content, path = KINDS[kind], tmp_path / "BUS.TXT"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    assert frames(path) == FRAMES


@pytest.mark.parametrize("suffix", ["asc", "blf", "trc", "csv", "log", "log.gz"])
def test_what_python_can_writes(tmp_path, suffix):
    path = tmp_path / f"bus.{suffix}"
    with can.Logger(path) as write:
        for time_us, key, data in FRAMES:
            place = {
                "arbitration_id": key & 0x1FFFFFFF,
                "is_extended_id": key > 0x7FF,
                "channel": 0,
            }
            write(can.Message(1.7e9 + time_us / 1e6, data=data, **place))
    assert frames(path) == FRAMES


def test_times_that_a_spreadsheet_has_rounded_are_named(tmp_path):
    (tmp_path / "bus.csv").write_text(SAVVY.replace("1000000", "1.7E+15"))
    with pytest.raises(UserError, match="a spreadsheet has rounded"):
        frames(tmp_path / "bus.csv")


def test_a_capture_can_be_replayed_alone(radfan):
    radfan("init", RELAY, "--ecu", "rusefi")
    Path("bus.log").write_text("".join(f"({tenth / 10}) can0 203#000091\n" for tenth in range(50)))
    assert "coolant hot" in radfan("replay", "fans.toml", "bus.log").out
    assert "has no CAN inputs" in radfan("replay", RELAY, "bus.log").err
    Path("bus.log").write_text("  can0  203   [3]  00 00 91\n")
    assert "candump -l" in radfan("replay", "fans.toml", "bus.log").err


def test_a_capture_is_joined_limited_and_named_as_a_log_is(radfan):
    radfan("init", RELAY, "--ecu", "rusefi")

    def replay(*times_s, line="({}) can0 203#000091\n"):
        Path("bus.log").write_text("".join(map(line.format, times_s)))
        return radfan("replay", "fans.toml", "bus.log")

    joined = replay(500, 502, 504, 10, 12, 14)
    assert ("0:08.0 end" in joined.out, "joined end to end" in joined.err) == (True, True)
    assert ("0x203, every 2 s" in joined.out, 'timeout = "6 s"' in joined.err) == (True, True)
    assert "timeout" not in replay(0, 0.1, 0.2).err
    assert "limited to 31 days" in replay(0, 1, 1.7e9).err
    assert "a CAN capture" in replay(1, 2, 3, line="RX;{};203;8;00;00;91;00;FF;00;00;00\n").err

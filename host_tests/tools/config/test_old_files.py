"""Files that older releases took, and boards that still run them."""

import gzip
import io
import json
import os
import re
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest

from host_tests.support import LR, LR_TIMER, PRESETS, RELAY, ROOT
from host_tests.virtual_board import VirtualBoard
from radfan_tools import api
from radfan_tools.config.load import load
from radfan_tools.protocol import connection
from radfan_tools.schema.settings import about

OLD = ROOT / "host_tests/release_0_1"


@pytest.mark.parametrize("name", [*(p for p in PRESETS if p != LR_TIMER), "pulled"])
def test_a_configuration_opens_whole(name):
    installation = load(OLD / f"{name}.toml")
    assert installation.warnings == []
    for table_name, table in tomllib.loads((OLD / f"{name}.toml").read_text()).items():
        for key, written in table.items() if isinstance(table, dict) else ():
            section = getattr(installation.settings, table_name)
            if isinstance(written, dict):
                assert getattr(section, key).pin == written["pin"]
            else:
                allowed = about(type(section).model_fields[key]).range
                assert getattr(section, key) == (allowed.parse(written) if allowed else written)


def test_its_board_file_and_scenario(radfan):
    assert "My own carrier board" in radfan("check", OLD / "pulled.toml").out
    result = radfan("sim", OLD / "pulled.toml", OLD / "scenario.toml", "--duration", "30s")
    assert (result.status, result.err) == (0, "")


def old_tool(folder, *arguments, release="0d8e6fb"):
    """From this repository's history."""
    command = ["git", "archive", "--format=zip", release, "firmware", "tools", "boards"]
    archive = subprocess.run(command, cwd=OLD.parents[1], capture_output=True)
    if archive.returncode:
        pytest.skip(f"{release} is not in this copy's git history")
    zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(folder)
    (folder / "tools/numpy.py").touch()  # It imports this, but only `sim` uses it.
    paths = os.pathsep.join(str(folder / name) for name in ("firmware", "tools"))
    command = [sys.executable, "-m", "radfan_tools", *arguments]
    environment = os.environ | {"PYTHONPATH": paths}
    return subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout


@pytest.mark.long
def test_its_board_is_used_and_then_updated_with_nothing_lost(radfan, tmp_path, monkeypatch):
    Path("flash.img").write_bytes(gzip.decompress((OLD / "flash.img.gz").read_bytes()))
    with VirtualBoard.running(tmp_path / "tty", "--flash", "flash.img") as board:
        monkeypatch.setenv("RADFAN_PORT", str(board.link))
        assert json.loads(radfan("status", "--json").out)["board"] == "mine.toml"
        stored = radfan("faults").out.partition("Totals")[0]
        assert "P0183 fuel temperature sensor open: once" in stored
        assert "P0217 engine overheating: once" in stored
        assert "fans: on (bench override)" in radfan("bench", "--force=on", "--seconds=1").out
        assert "Run `radfan update`" in radfan("set", "coolant.on_above=99C").err

        radfan("pull", "-o", "pulled.toml")
        assert Path("pulled.toml").read_text() == (OLD / "pulled.toml").read_text()
        assert "is controlling" in radfan("update").out
        assert radfan("pull", "-o", "pulled.toml").status == 0  # It would refuse another text.
        assert radfan("faults").out.startswith(f"{stored}Totals - Peak coolant: 118.1 °C")
        board.set("coolant_c=99")
        assert board.reaches(fan_relay=1)

        status = json.loads(old_tool(tmp_path / "old", "status", "--json"))
        assert (status["preset"], status["fans"]["fans"]["reason"]) == (LR, "coolant hot")


RETIRED = {
    "stuck_ignition": {"drop_ac_after": "1 h", "drop_all_after": "15 min", "fault_below": "12.5 V"},
    "guess": {"charging_for": "3 s", "window": "1 min", "dip_below": "10 V", "lasts": "5 min"},
}
RETIRED_KEYS = [f"{table}.{name}" for table, names in RETIRED.items() for name in names]


@pytest.mark.parametrize("volts", [12, 24])
def test_each_retired_setting_is_named_once_and_changes_nothing(radfan, volts):
    plain = api.init(RELAY) + f'[battery]\nsystem = "{volts} V"\n'
    plain = plain.replace('top = "100k"', 'top = "220k"')
    text = plain + "".join(
        f"[{table}]\n" + "".join(f'{name} = "{value}"\n' for name, value in values.items())
        for table, values in RETIRED.items()
    )
    Path("fans.toml").write_text(text)
    result = radfan("check", "fans.toml")
    assert result.status == 0
    assert re.findall(r"(\S+): this setting is retired, and has no effect", result.err) == (
        RETIRED_KEYS
    )
    assert result.err.count("Warning") == len(RETIRED_KEYS)
    assert api.check(plain).problems == []
    assert load("fans.toml").source.text == text
    assert api.differences(text, plain) == []
    assert load("fans.toml").settings.guess.battery_below == 11_500 * volts // 12


def test_a_retired_setting_is_not_offered_and_its_neighbours_still_count():
    assert {setting.key for setting in api.settings(RELAY)}.isdisjoint(RETIRED_KEYS)
    text = api.init(RELAY) + '[guess]\nlasts = "5 min"\nbattery_delay = "2 min"\n'
    assert [d.key for d in api.differences(api.init(RELAY), text)] == ["guess.battery_delay"]
    assert api.check(api.edit(text, {"guess.lasts": None})).problems == []
    assert not api.check(text + 'last = "5 min"\n').valid


BUS = "[can]\nsck = {pin=18}\nmosi = {pin=19}\nmiso = {pin=16}\ncs = {pin=17}\n"
KEY_LINE = "ignition = { id = 7, start = 0 }\n"
NOT_OVER_CAN = "ignition cannot come over CAN"


def with_ignition_on_can(preset, *more):
    text = api.edit(api.init(preset), dict(more))
    return re.sub(r"(?m)^ignition = .*\n", "", text) + f"{BUS}[can_inputs]\n{KEY_LINE}"


@pytest.mark.parametrize(
    "command",
    [
        ("check",),
        ("build",),
        ("flash", "--port", "no-such-port"),
        ("sim", "traffic-jam"),
        ("replay", OLD.parents[1] / "docs/examples/hot-drive.csv", "--trace", "trace.csv"),
    ],
)
def test_no_command_runs_a_file_with_ignition_on_can(radfan, command):
    Path("fans.toml").write_text(with_ignition_on_can(RELAY))
    result = radfan(command[0], "fans.toml", *command[1:])
    assert (result.status, os.listdir()) == (1, ["fans.toml"])
    assert NOT_OVER_CAN in result.err


@pytest.mark.parametrize(
    "call",
    [
        lambda text: api.build(text),
        lambda text: api.simulate(text, "traffic-jam"),
        lambda text: api.replay(text, "time_s,coolant_c\n0,90\n1,90\n"),
        lambda text: api.DemoBoard(text),
    ],
)
def test_no_call_runs_a_file_with_ignition_on_can(call):
    with pytest.raises(api.UserError, match=NOT_OVER_CAN):
        call(with_ignition_on_can(RELAY))


def test_a_file_with_ignition_on_can_is_shown_and_edited(radfan):
    text = with_ignition_on_can(RELAY)
    edited = api.edit(text, {"coolant.on_above": "97 C"})
    assert edited == text.replace('"95 C"', '"97 C"')
    assert [d.key for d in api.differences(text, edited)] == ["coolant.on_above"]
    assert [(p.key, p.warning) for p in api.check(edited).problems] == [
        ("can_inputs.ignition", False)
    ]
    form = api.form(text)
    assert "can_inputs.ignition" in [table.key for table in form.tables]
    assert "inputs.ignition" in [each.key for each in form.connections if not each.wired]
    assert api.check(api.connect(text, "inputs.ignition")).valid
    Path("fans.toml").write_text(text)
    result = radfan("wiring", "fans.toml")
    assert (result.status, NOT_OVER_CAN in result.err) == (0, True)


@pytest.mark.parametrize(
    ("preset", "more"),
    [
        (RELAY, []),
        ("jlr-module", []),
        (LR, [("outputs.power_hold.pin", 21), ("inputs.bonnet_open.pin", 22)]),
    ],
)
def test_the_lines_that_its_message_gives_mend_it(preset, more):
    text = with_ignition_on_can(preset, *more)
    (message,) = [problem.message for problem in api.check(text).problems if not problem.warning]
    _, pin, feed = message.splitlines()
    text = text.replace(KEY_LINE, "")

    line = pin.partition("under [inputs] write: ")[2]
    on_a_pin = text.replace("\n[inputs]\n", f"\n[inputs]\n{line}\n")
    assert api.check(on_a_pin).valid
    assert "ignition" in tomllib.loads(on_a_pin)["inputs"]

    for name in re.findall(r"delete the (\w+) line", feed):
        text = re.sub(rf"(?m)^{name} = .*\n", "", text)
    if line := feed.partition("under [after_run] write: ")[2]:
        text = text.replace("enabled = true", line)
    assert api.check(text).valid
    assert bool(line) == (preset == LR)


def test_a_board_with_no_input_to_give_up_is_not_told_to_delete_one():
    text = api.init("two-fans", board="waveshare-rp2350-relay-6ch", ecu="haltech")
    problems = api.check(text.replace("[can_inputs]\n", f"[can_inputs]\n{KEY_LINE}")).problems
    assert "A pin. This board has none to give." in problems[0].message


def test_ignition_is_not_taken_from_a_dbc_file():
    dbc = 'BO_ 7 BODY: 8 BCM\n SG_ Key : 0|1@1+ (1,0) [0|1] "" X\n'
    assert api.check(api.with_signal(api.init(RELAY), dbc, "ac", "BODY.Key").source).valid
    with pytest.raises(api.UserError, match=NOT_OVER_CAN):
        api.with_signal(api.init(RELAY), dbc, "ignition", "BODY.Key")


@pytest.mark.long
def test_a_board_with_ignition_on_can_is_left_alone_until_its_file_is_mended(
    radfan, board, tmp_path, monkeypatch
):
    text = with_ignition_on_can(RELAY, ("outputs.warning_lamp", None))  # As that release wrote it.
    Path("old.toml").write_text(text)
    old_tool(tmp_path / "old", "flash", "old.toml", release="7390842")
    with monkeypatch.context() as patch:
        patch.setattr(connection, "paused", lambda console: pytest.fail("it was paused"))
        assert json.loads(radfan("status", "--json").out)["arriving"].keys() == {"ignition"}
        assert radfan("history").status == radfan("pull").status == 0
        for command in (["update"], ["set", "coolant.on_above=97C"]):
            result = radfan(*command)
            assert result.status == 1
            assert NOT_OVER_CAN in result.err
            assert "Nothing was changed" in result.err
        with board.stream() as stream:
            for call in (api.Board.update, lambda one: one.change({"can_inputs.ignition": None})):
                with pytest.raises(api.UserError, match="Nothing was changed"):
                    call(api.Board(stream))
    assert Path("fans.toml").read_text() == text

    Path("fans.toml").write_text(text.replace(KEY_LINE, ""))
    assert "is controlling" in radfan("flash", "fans.toml").out
    assert Path("fans-from-board.toml").read_text() == text
    with monkeypatch.context() as patch:
        patch.setattr(connection, "paused", lambda console: pytest.fail("it was paused"))
        assert NOT_OVER_CAN in radfan("set", "can_inputs.ignition={id=7, start=0}").err
    assert Path("fans.toml").read_text() == text.replace(KEY_LINE, "")

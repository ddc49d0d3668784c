"""`radfan_tools.api`, and the examples on its page."""

import io
import re
import subprocess
import sys
from pathlib import Path

import pytest

from host_tests.support import GM, LR, PRESETS, ROOT
from radfan_tools import api
from radfan_tools.files import BOARDS_DIR

PAGE = (ROOT / "docs/api.md").read_text()
LOG = "time_s,coolant_c\n0,90\n5,105\n20,\n"


def test_the_examples(board):
    examples = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
    names = {"PORT": str(board.link)}
    for example in examples:
        exec(example, names)
    assert isinstance(names["board"], api.Board)
    assert board.reaches(fan_relay=0)


def test_its_page_has_every_function_and_method():
    functions = [name for name in api.__all__ if name.islower()]
    methods = [name for name in vars(api.Board) if name[0] != "_"]
    assert [name for name in functions + methods if not re.search(f"`{name}[(`]", PAGE)] == []


def test_it_works_with_no_terminal_library_and_no_other_program():
    program = f"""
import sys
for name in "typer rich numpy mpremote mpy_cross serial littlefs rattler plotly".split():
    sys.modules[name] = None
from radfan_tools import api
sys.addaudithook(lambda event, _: event.startswith(("subprocess.", "_thread.")) and 1 / 0)
text = api.init("jlr-pwm")
assert api.check(text).valid and api.wiring(text).svg and api.catalogue().boards
assert api.chart(api.simulate(text, "traffic-jam", duration="5 s"))["data"]
assert api.replay(text, {LOG!r}).starts["main"] == 1
assert api.build(text, {{"radfan.mpy": b"x"}})["radfan_a/radfan.mpy"] == b"x"
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_it_gives_what_the_commands_give(radfan):
    radfan("init", GM, "--units", "us")
    Path("in.csv").write_text(LOG)
    said = radfan("replay", "fans.toml", "in.csv", "--trace", "out.csv").out
    text, trace = api.init(GM, units="us"), io.StringIO()
    run = api.replay(text, LOG, trace=trace)
    assert (text, trace.getvalue()) == (Path("fans.toml").read_text(), Path("out.csv").read_text())
    assert said.startswith(" ".join(" ".join(run.timeline).split()))


@pytest.mark.parametrize(("last", "peak_c"), [("130", 130), ("open", 95), ("", 95)])
def test_a_logs_last_row_counts_towards_its_peak(last, peak_c):
    run = api.replay(api.init(GM), f"time_s,coolant_c\n0,90\n20,95\n40,{last}\n")
    assert run.peaks["coolant_c"] == pytest.approx(peak_c, abs=0.3)


@pytest.mark.parametrize(
    ("old", "new", "key", "words", "valid"),
    [
        ('"100 C"', '"900 C"', "coolant.on_above", "30 C to 140 C", False),
        ('"95 C"', '"101 C"', "coolant.off_below", 'below coolant.on_above = "100 C"', False),
        ('"95 C"', '"60 C"', "coolant.off_below", "never ends", True),
        ('"95 C"', "95 C", "", "cannot read", False),
        pytest.param("pin = 12", "pin = " + "1" * 5000, "", "too many digits", False, id="digits"),
        ("format = 1", "format = 9", "", "Upgrade radfan", False),
    ],
)
def test_check_gives_each_problem_once_with_its_key(old, new, key, words, valid):
    result = api.check(api.init(LR).replace(old, new))
    assert [(p.key, words in p.message) for p in result.problems] == [(key, True)]
    assert (result.valid, bool(result.explanation)) == (valid, valid)


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.grid(4)
def test_every_default_can_be_written_back(preset):
    text = api.init(preset)
    tables = [s for s in api.settings(preset) if s.default is not None and s.key.count(".") == 1]
    assert len(tables) > 10
    assert api.check(api.edit(text, {s.key: s.default for s in tables})).valid


def test_edit_takes_numbers_tables_and_lists():
    changes = {
        "inputs.fans_on": {"pin": 20, "active": None},
        "after_run.enabled": True,
        "main_fan.curve": [["92 C", "30 %"], ["104 °C", "100 %"]],
    }
    text = api.edit(api.init("jlr-pwm"), changes)
    assert (20, "in", "fans_on") in [pin[:3] for pin in api.wiring(text).pins]
    assert '["104 °C", "100 %"]' in text


def test_a_board_file_is_text_too(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    own = (BOARDS_DIR / "pico.toml").read_text()
    Path("mine.toml").write_text(own)  # Which must not be opened.
    with pytest.raises(api.UserError, match="no board"):
        api.init(LR, "mine.toml")
    with pytest.raises(api.UserError, match="a name of its own"):
        api.init(LR, board_text=own)
    own = "\ufeff" + own
    text = api.init(LR, "mine.toml", board_text=own)
    assert (api.check(api.Source(text, own)).valid, api.check(text).valid) == (True, False)


@pytest.mark.parametrize(
    "call",
    [
        lambda progress: api.replay(api.init(LR), LOG, progress=progress),
        lambda progress: api.simulate(api.init(LR), 'duration = "9 s"', progress=progress),
        lambda progress: api.compare(*[api.init(LR)] * 2, 'duration = "9 s"', progress=progress),
    ],
)
def test_progress_rises_to_one_and_can_stop_the_call(call):
    shares = []
    call(shares.append)
    assert (shares, shares[-1]) == (sorted(shares), 1)

    def cancel(share):
        shares.append(share)
        raise api.Cancelled

    shares.clear()
    with pytest.raises(api.Cancelled):
        call(cancel)
    assert len(shares) == 1


def test_a_cancelled_install_leaves_the_old_firmware_in_control(quick):
    def cancel(share):
        if share > 0.5:
            raise api.Cancelled

    stream = quick(LR)
    board = api.Board(stream, clock=stream)
    with pytest.raises(api.Cancelled):
        board.install(api.init(GM), progress=cancel)
    assert (board.status()["preset"], board.status()["faults"]) == (LR, [])


def test_a_stream_that_has_gone():
    stream = io.BytesIO()
    stream.close()
    with pytest.raises(api.NoBoard, match="stopped answering"):
        api.Board(stream).status()


def test_a_port_that_never_comes_back():
    with pytest.raises(api.NoBoard):
        api.Board(io.BytesIO(), Path("/no/such/port").read_bytes).reconnect(0)

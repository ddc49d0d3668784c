"""The board that runs inside the calling process."""

import io
import time

import pytest

from host_tests.support import GM, LR, PRESETS, RELAY
from radfan_tools import api
from radfan_tools.protocol import commissioning


@pytest.fixture
def wait(monkeypatch):
    """Time passes only in a sleep, and at once."""
    now_s = [0.0]
    monkeypatch.setattr(time, "monotonic", lambda: now_s[0])
    monkeypatch.setattr(time, "sleep", lambda seconds: now_s.__setitem__(0, now_s[0] + seconds))

    def wait(demo, seconds, slice_s=0.1):
        for _ in range(round(seconds / slice_s)):
            time.sleep(slice_s)
            view = demo.view()
        return [fan.speed for fan in view.fans]

    return wait


def started(preset):
    demo = api.DemoBoard(api.init(preset), time.monotonic)
    return demo, api.Board(demo)


@pytest.mark.parametrize("slice_s", [0.005, 0.1, 0.5])
def test_however_it_is_sliced_it_does_what_replay_does(wait, slice_s):
    trace = io.StringIO()
    api.replay(api.init(GM), "time_s,coolant_c\n0,85\n5,110\n9,\n", trace=trace)
    assert trace.getvalue().splitlines()[-1].endswith("1,1,1,0,coolant hot,")
    demo, board = started(GM)
    assert wait(demo, 5, slice_s) == ["off"]
    demo.set("coolant_c", 110)
    assert wait(demo, 4, slice_s) == ["high"]
    assert (board.dashboard().fans[0].reason, board.dashboard().faults) == ("coolant hot", [])


def test_after_run_lasts_its_ten_minutes(wait):
    demo, _ = started(LR)
    wait(demo, 2)
    demo.turn_key("off")
    demo.set("after_run_trigger", 1)
    assert (wait(demo, 599, 0.5), wait(demo, 2)) == (["on"], ["off"])


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.grid(4)
def test_any_preset_can_be_installed_over_another(wait, preset):
    _, board = started(RELAY)
    text, kept = api.init(preset, "pico-w").replace("unchosen", "gm"), []
    board.install(text, keep=lambda source, changes: kept.append(source.text))
    assert (board.configuration().text, kept) == (text, [api.init(RELAY)])
    assert board.dashboard().faults == []


def test_a_guided_test_that_is_stopped_is_incomplete(wait):
    _, board = started(RELAY)
    test = board.guided_test()
    assert test.next().choices == "yns"
    assert test.next("s").verdict == commissioning.SKIPPED
    verdict, steps = test.result()
    assert (verdict, steps[-1].title) == ("INCOMPLETE", commissioning.STOPPED_TITLE)


def test_the_guided_test_leaves_no_after_run_going_from_its_check_of_the_trigger(wait):
    demo = api.DemoBoard(api.init(LR), time.monotonic)
    test, answer = api.Board(demo).guided_test(), None
    deeds = {
        "Hold the after-run trigger": lambda: demo.set("after_run_trigger", 1),
        "Take it off ground": lambda: demo.set("after_run_trigger", 0),
        "Turn the key on, which ends": lambda: demo.turn_key("on"),
    }
    demo.turn_key("off")
    wait(demo, 3)
    speeds = []
    while "will now run" not in getattr(event := test.next(answer), "text", ""):
        answer = None
        if isinstance(event, api.Prompt):
            done = [deed() for words, deed in deeds.items() if words in event.text]
            answer = "y" if done or "s" not in event.choices else "s"
        speeds += wait(demo, 0.5)
    assert ("on" in speeds, speeds[-1]) == (True, "off")


def test_the_release_bytes_end_an_override(wait):
    demo, board = started(RELAY)
    board.hold({"": "on"})
    assert wait(demo, 1) == ["on"]
    demo.write(api.Board.RELEASE)
    wait(demo, 0.5)
    assert not board.dashboard().overridden

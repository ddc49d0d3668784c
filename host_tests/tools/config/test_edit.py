"""An edit changes only what was edited, and leaves no comment of radfan's untrue."""

from pathlib import Path

import pytest

from host_tests.support import LR, PRESETS
from radfan_tools import api

RELAY_BOARD = "waveshare-pico-relay-b"


def changed_lines(old, new):
    before, after = (text.splitlines(keepends=True) for text in (old, new))
    return [line for line in after if line not in before]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("last", ["", "# The end\N{NO-BREAK SPACE}of it"])
def test_line_ends_and_every_other_line_stay(line_end, last):
    old = api.init(LR).replace("\n", line_end) + last
    new = api.edit(old, {"after_run.duration": "5 min"})
    assert [line[:18] + line[-len(line_end) :] for line in changed_lines(old, new)] == [
        f'duration = "5 min"{line_end}'
    ]
    assert api.edit(new, {"after_run.duration": "10 min"}) == old
    assert api.with_ecu(old, "obd2").text.count("\n") > old.count("\n")
    assert "\n" not in api.with_ecu(old, "obd2").text.replace(line_end, "")


@pytest.mark.parametrize(
    ("key", "old_comment", "typed"),
    [
        ("coolant.on_above", "Fans on above this (factory figure)", "100"),
        ("inputs.fuel_c", "Fuel temperature", None),
    ],
)
def test_a_users_comment_outlasts_its_line_and_goes_back(key, old_comment, typed):
    old = api.init(LR).replace(f"# {old_comment}\n", "# Jo's choice, for towing # 2\n")
    emptied = api.type_into(old, key, "")
    name = key.partition(".")[2]
    assert changed_lines(old, emptied.text) == [
        f"# ({key} is not set) Jo's choice, for towing # 2\n"
    ]
    again = api.type_into(emptied, key, typed) if typed else api.connect(emptied, key)
    (place,) = [n for n, line in enumerate(old.splitlines()) if "towing" in line]
    line = again.text.splitlines()[place]
    assert (line.startswith(f"{name} = "), line.endswith("towing # 2")) == (True, True)
    assert (again.text.count("towing"), api.differences(old, again)) == (1, [])


def test_a_comment_inside_a_changed_list_is_not_said_to_be_unset():
    points = '[["0.5 V", "0 psi"], ["4.5 V", "500 psi"]]'
    old = api.init("gm-five-relay").replace(points, points.replace("],", "],  # measured\n", 1))
    key = "inputs.ac_pressure_kpa.points"
    assert "\n# measured\n" in api.edit(old, {key: [["0.5 V", "0 psi"], ["4.5 V", "450 psi"]]})


def test_one_stray_line_end_is_not_copied_to_the_rest():
    assert "\r" not in api.edit(api.init(LR).replace("\n", "\r\n", 1), {"units": "us"})


@pytest.mark.parametrize("mark", "\f\v\x85\u2028")
def test_whatever_check_takes_for_a_line_end_can_be_edited(mark):
    old = api.init(LR).replace("\n[coolant]", f"\n{mark}[coolant]")
    assert api.check(old).valid
    assert api.check(api.edit(old, {"units": "us"})).valid


@pytest.mark.parametrize("key", ["coolant.on_above", "inputs.ac.pin"])
@pytest.mark.parametrize("typed", ["[" * 2000, "1" * 5000], ids=["brackets", "digits"])
def test_what_cannot_be_a_value_is_a_problem_like_any_other(key, typed):
    draft = api.type_into(api.init(LR), key, typed)
    assert [problem.key for problem in api.check(draft).problems] == [key]
    assert api.form(draft).tables


@pytest.mark.parametrize("key", ["coolant.off_below", "battery.system", "outputs.fan_relay.pin"])
def test_words_of_the_users_that_look_like_radfans_are_left_alone(key):
    mine = ["# coolant: 50/50 mix", "# battery: 70 Ah", "# off_below: too cold at 90"]
    old = api.edit(api.init(LR, RELAY_BOARD), {"coolant.off_below": None})
    old = old.replace("[coolant]", "\n".join([*mine[:2], "[Coolant]", mine[2]]))
    old = old.replace("The fan relays' coils, board relay 1", "Was K1, board relay 1 burnt")
    value = {"coolant.off_below": "94 C", "battery.system": "12 V"}.get(key, 20)
    new = api.edit(old, {key: value})
    assert (set(mine) <= set(new.splitlines()), "relay 1 burnt" in new) == (True, True)
    assert api.check(new).valid


def test_another_preset_has_other_factory_figures():
    assert "factory figure" not in api.type_into(api.init(LR), "preset", "single-relay").text


def test_comments_inside_a_table_that_is_removed_stay():
    table = "[inputs.fans_on]\n# Under the dash\npin = 20  # The green wire\n"
    new = api.edit(api.init(LR) + table, {"inputs.fans_on": None})
    assert ("Under the dash" in new, "The green wire" in new, "pin = 20" in new) == (1, 1, 0)


@pytest.mark.parametrize("units", ["metric", "us"])
@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.grid(3)
def test_radfans_own_comments_go_with_their_lines(preset, units):
    old = api.init(preset, RELAY_BOARD, units)
    new = api.Source(old)
    for setting in api.settings(preset):
        if setting.usual and setting.key.count(".") == 1 and not setting.key.startswith("can."):
            new = api.type_into(new, setting.key, "")
    assert (changed_lines(old, new.text), len(new.text) < len(old)) == ([], True)


@pytest.mark.parametrize(("value", "is_said"), [("98 C", False), ("212 F", True)])
def test_only_the_factorys_figure_is_called_that(value, is_said):
    old = api.init(LR).replace(
        "above this (factory figure)", "above this (factory figure). Mine", 1
    )
    (line,) = changed_lines(old, api.edit(old, {"coolant.on_above": value}))
    assert ("factory figure" in line, line.endswith(". Mine\n")) == (is_said, True)


def test_a_board_relays_number_follows_the_pin_and_the_board():
    old = api.init(LR, RELAY_BOARD, without="warning_lamp,power_hold")
    moved = [api.edit(old, {"outputs.fan_relay.pin": pin}) for pin in (21, 20, 22)]
    comments = [text.rpartition("coils")[2] for text in (*moved, api.move_to(old, "pico").text)]
    assert comments == [", board relay 1\n", ", board relay 2\n", "\n", "\n"]


@pytest.mark.parametrize(
    "command",
    [
        ("calibrate", LR, "--point", "20C=2.5k", "--point", "98C=195", "--write"),
        ("can", "--ecu", "haltech", "-c", LR),
        ("set", "-c", LR, "units=us"),
    ],
)
def test_a_presets_name_is_no_file_to_change(radfan, command):
    assert f"There is no file {LR}." in radfan(*command).err
    assert not Path(LR).exists()

"""What the API offers to a program that has a person at it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from host_tests.support import (
    BARE_BOARDS,
    GM,
    HONDA,
    LR,
    LR_TIMER,
    MODULE,
    PRESETS,
    PWM,
    RELAY,
    TESTER,
)
from radfan_proof.every_state import over_can
from radfan_tools import api
from radfan_tools.config.load import load
from radfan_tools.presets import all_presets


def fields(config):
    form = api.form(config)
    return {
        field.key: field for table in (*form.tables, *form.connections) for field in table.fields
    }


def ends_of(question):
    for following in question.answers.values():
        yield from [following] if isinstance(following, str) else ends_of(following)


def test_the_questions_lead_to_every_preset_and_to_a_users_own(monkeypatch):
    assert set(ends_of(api.questions())) == {*PRESETS, TESTER}
    own = type("Own", (type(all_presets()[RELAY]),), {"name": "own", "title": "My tractor"})()
    monkeypatch.setitem(all_presets(), "own", own)
    assert set(ends_of(api.questions())) == {*PRESETS, TESTER, "own"}
    assert api.questions().answers["Something else"].answers == {"My tractor": "own"}


@pytest.mark.parametrize("units", ["metric", "us"])
@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.grid(5)
def test_typing_back_what_each_field_shows_changes_nothing_that_is_written(preset, units):
    text = api.init(preset, units=units)
    shown = [field for field in fields(text).values() if field.usual and field.value]
    assert shown
    for field in shown:
        assert api.differences(text, api.type_into(text, field.key, field.value)) == []


@pytest.mark.parametrize(
    ("units", "key", "typed", "shown"),
    [
        ("metric", "coolant.on_above", "98", "98 C"),
        ("us", "coolant.on_above", " 208 ", "208 F"),
        ("us", "coolant.on_above", "100 C", "212 F"),
        ("metric", "after_run.duration", "8", "8 min"),
        ("metric", "after_run.duration", "", "10 min"),
        ("metric", "inputs.coolant_c.pullup", "820", "820"),
        ("metric", "after_run.enabled", "false", "false"),
    ],
)
def test_a_bare_number_keeps_the_fields_unit(units, key, typed, shown):
    edited = api.type_into(api.init(LR, units=units), key, typed)
    assert (fields(edited)[key].value, api.check(edited).valid) == (shown, True)


@given(
    st.text(max_size=20)
    | st.sampled_from(["2026-01-01", "[1", "[[1, 2]]", "{a=1}", "nan", "1e999", '"'])
)
def test_whatever_is_typed_the_form_still_opens_and_can_be_put_right(typed):
    edited = api.type_into(api.init(RELAY), "coolant.on_above", typed)
    assert "coolant.on_above" in fields(edited)
    assert all(problem.key.startswith("coolant.") for problem in api.check(edited).problems)
    assert api.check(api.type_into(edited, "coolant.on_above", "95 C")).valid


def test_defaults_follow_a_24_volt_car():
    edited = api.type_into(api.init(LR), "battery.system", "24")
    assert fields(edited)["after_run.battery_below"].default == "23 V"


@pytest.mark.parametrize("board", BARE_BOARDS)
def test_moving_to_another_board_keeps_the_settings_and_can(board):
    source = api.type_into(
        load(HONDA, over_can(HONDA, "pico", ["ac"])).source, "coolant.on_above", "97"
    )
    moved = api.move_to(source, board)
    assert api.check(moved).valid
    assert {"coolant.on_above": "97 C", "can_inputs.ac.start": "13"}.items() <= {
        key: field.value for key, field in fields(moved).items()
    }.items()


def test_connecting_takes_a_free_pin_or_says_that_there_is_none():
    assert api.check(api.connect(api.init(RELAY), "inputs.oil_c")).valid
    source = api.init(GM)
    for name in ("oil_c", "fuel_c", "fan_current_a"):  # These go on an ADS1115.
        source = api.connect(source, f"inputs.{name}")
    with pytest.raises(api.UserError, match="no pin left"):
        api.connect(source, "inputs.fan2_current_a")


def test_the_response_steps_at_the_settings():
    (fans,) = api.response(api.init(GM)).fans
    assert [x for x, _ in fans.rising[2::2]] == [96.1, 102.1, 108.1]
    assert [x for x, _ in fans.falling[2::2]] == [103.9, 97.9, 91.9]


def test_the_response_of_other_kinds():
    assert dict(api.response(api.init(PWM)).fans[1].rising)[99] == 0.625
    assert dict(api.response(api.init(MODULE)).fans[0].rising)[50] == 0.5
    assert (10, 1) in api.response(api.init(LR_TIMER)).fans[0].rising
    slow = api.edit(api.init(PWM), {"main_fan.full_at": "130 C"})
    assert next(x for x, share in api.response(slow).fans[0].rising if share == 1) == 115


@pytest.mark.parametrize(("before", "shown"), [("2 min", "3 min"), ("soon", "3 s")])
def test_that_is_the_unit_in_view_and_not_the_defaults(before, shown):
    key = "timing.minimum_run"
    edited = api.type_into(api.type_into(api.init(LR), key, before), key, "3")
    assert fields(edited)[key].value == shown


def test_pins_that_suit_the_new_board_stay():
    text = api.edit(api.init(RELAY), {"inputs.coolant_c.pin": 28, "outputs.fan_relay.pin": 7})
    assert [change.key for change in api.differences(text, api.move_to(text, "pico-w"))] == [
        "board"
    ]
    changed = api.differences(text, api.move_to(text, "sb-pico-relay"))
    assert [change.key for change in changed] == ["board", "outputs.fan_relay.pin"]


def test_messages_name_no_path_and_no_wrong_remedy():
    with pytest.raises(api.UserError, match=r"^traffic-jam \(for this run\): duration"):
        api.simulate(api.init(RELAY), "traffic-jam", duration="5")
    with pytest.raises(api.UserError, match="as plain text"):
        api.form("{\\rtf1\\ansi preset}")


def test_an_ads1115_goes_with_its_last_input():
    moved = api.type_into(api.init("single-relay"), "inputs.coolant_c.pin", "A0")
    assert "[ads1115]" in moved.text
    assert api.check(api.type_into(moved, "inputs.coolant_c.pin", "26")).problems == []

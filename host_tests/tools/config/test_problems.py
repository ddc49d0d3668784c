"""`check` gives every problem at once, and each as data."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from host_tests.support import LR, RELAY
from radfan_tools import api

SENSOR = '{ pin = 26, sensor = "gm", pullup = "1k" }'
MISTAKES = {
    "coolant.on_above": ('on_above = "100 C"', 'on_above = "900 C"'),
    "after_run.duration": ('"10 min"', "3"),
    "inputs.ac.pin": ("ac = { pin = 2", "ac = { pin = 12"),
    "inputs.fuel_c.sensor": ('27, sensor = "landrover"', '27, sensor = "rover 75"'),
    "inputs.battery_v.top": ('top = "100k"', 'top = "100 C"'),
    "inputs.coolant_c.pullup": ('"1k" }  # Coolant', '"1x" }  # Coolant'),
    "outputs.fan_relay.active": ('10, active = "high"', '10, active = "up"'),
}


def with_mistakes(keys):
    text = api.init(LR)
    for old, new in map(MISTAKES.get, keys):
        assert text.count(old) == 1
        text = text.replace(old, new)
    return text


@given(st.sets(st.sampled_from(sorted(MISTAKES))))
def test_no_mistake_hides_another_or_brings_one_that_is_not_there(keys):
    problems = api.check(with_mistakes(keys)).problems
    assert sorted(problem.key for problem in problems) == sorted(keys)


def test_an_entry_that_cannot_be_read_still_holds_its_pin():
    text = with_mistakes(["inputs.coolant_c.pullup"]).replace("pin = 27", "pin = 26")
    assert {p.key for p in api.check(text).problems} == {
        "inputs.coolant_c.pullup",
        "inputs.coolant_c.pin",
    }


def test_nothing_is_blamed_for_the_default_that_stands_in_for_a_wrong_value():
    text = with_mistakes(["coolant.on_above"]).replace('"95 C"', '"104 C"')
    assert [problem.key for problem in api.check(text).problems] == ["coolant.on_above"]


def test_a_misspelt_key_is_one_problem_and_hides_no_other():
    text = with_mistakes(["inputs.ac.pin"]).replace("fan_relay =", "fan_rely =")
    text = text.replace('on_above = "100', 'on_abve = "110').replace('"95 C"', '"105 C"')
    keys = {problem.key for problem in api.check(text).problems}
    assert keys == {"coolant.on_abve", "outputs.fan_rely", "inputs.ac.pin"}


@pytest.mark.parametrize(
    ("old", "new", "key", "other"),
    [
        ("\nac =", "\nacc =", "inputs.acc", ('on_above = "100 C"', 'on_above = "120 C"')),
        ("\nfan_relay =", "\n# =", "outputs.fan_relay", ('"1k" }  # Coolant', '"100k" }  #')),
        ("\nac =", f"\noil_c = {SENSOR}\nac =", "inputs", ("pin = 10,", "pin = 99,")),
    ],
)
def test_a_wrong_wire_hides_nothing_that_does_not_rest_on_it(old, new, key, other):
    def errors(text):
        return {problem.key for problem in api.check(text).problems if not problem.warning}

    text = api.init(LR).replace(*other)
    assert errors(text)
    assert errors(text.replace(old, new)) == errors(text) | {key}


def test_warnings_come_first_and_a_clash_names_both_wires(radfan):
    Path("fans.toml").write_text(with_mistakes(["inputs.ac.pin"]).replace('"95 C"', '"60 C"'))
    result = radfan("check", "fans.toml")
    assert (result.status, result.err.startswith("Warning: fans.toml: coolant.off_below")) == (1, 1)
    assert '"A/C switched on" and "Ignition on"' in result.err


def test_can_identifiers_wait_for_verbose(ok):
    ok("init", RELAY, "--ecu", "haltech")
    short, long = (ok("check", "fans.toml", *option).out for option in ((), ["--verbose"]))
    assert ("0x3E0" in short, "0x3E0" in long) == (False, True)


def test_a_problem_carries_its_keys_and_quantities():
    (problem,) = api.check(api.edit(api.init(LR), {"coolant.off_below": "99.5 C"}), "us").problems
    assert problem.keys == ["coolant.off_below", "coolant.on_above"]
    assert [(f.value, f.unit, f) for f in problem.facts if isinstance(f, api.Quantity)] == [
        (1, "°C", "2 °F")
    ]


@pytest.mark.parametrize(
    ("reader", "remedy"),
    [
        (api.Reader.COMMAND_LINE, "Either add --unit coolant_c=C, or add --unit coolant_c=F."),
        (api.Reader.APP, "Either give C as the unit of coolant_c, under “Columns and units”, or"),
        (api.Reader.PROGRAM, 'Either pass column_units={"coolant_c": "C"}, or'),
    ],
)
def test_a_remedy_is_worded_for_its_reader_and_the_users_words_are_left_alone(reader, remedy):
    with pytest.raises(api.UserError) as raised:
        api.replay(api.init(LR), "Time,Coolant\n0,140\n", name="{0} --unit F `radfan flash`.csv")
    said = api.worded(raised.value.message, reader)
    assert (said.startswith("{0} --unit F `radfan flash`.csv"), remedy in said) == (True, True)


@pytest.mark.parametrize("remedy", api.Remedy)
def test_no_remedy_gives_the_app_or_a_program_a_flag_of_its_own(remedy):
    for reader in (api.Reader.APP, api.Reader.PROGRAM):
        said = api.worded(api.Message(remedy, "a", "b"), reader)
        assert "--" not in said.partition("radfan ")[0]

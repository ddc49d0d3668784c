"""Each preset's allowed pin patterns, and what is checked against them."""

from dataclasses import replace

import pytest

from host_tests.support import GM, HONDA, PRESETS, PWM, SERIES, TWO_SPEED
from radfan_tools.config.compile import compile_config
from radfan_tools.config.load import load
from radfan_tools.errors import UserError
from radfan_tools.presets import all_presets
from radfan_tools.presets.base import Preset, minimal_step
from radfan_tools.presets.gm_five_relay import GmFiveRelay
from radfan_tools.presets.honda_l4 import HondaL4
from radfan_tools.presets.patterns import any_pattern, declared_patterns
from radfan_tools.presets.series_parallel import SeriesParallel
from radfan_tools.presets.single_relay import SingleRelay
from radfan_tools.presets.staged import StagedPreset
from radfan_tools.presets.two_speed import TwoSpeed
from radfan_tools.schema.outputs import OutputSlot

UNDECLARED = "Declare `patterns`"


@pytest.fixture
def own(monkeypatch):
    """Loads a preset of the user's own, made from a base class and these attributes."""

    def load_own(base, *overrides, **attributes):
        preset = type("Own", (base,), {"name": "own"} | attributes)()
        monkeypatch.setitem(all_presets(), "own", preset)
        return load("own", overrides)

    return load_own


def plan(installation):
    """The outputs that minimal mode switches on, in order; then those that it holds off."""
    steps = compile_config(installation)["minimal"]["steps"]
    return [step["name"] if step["needs"] else f"never {step['name']}" for step in steps]


def steps(*names):
    return lambda self, installation: [minimal_step(installation, name) for name in names]


def test_any_pattern():
    assert any_pattern(2) == ((0, 0), (0, 1), (1, 0), (1, 1))


@pytest.mark.parametrize("preset", PRESETS)
def test_every_built_in_preset_declares_patterns_and_keeps_to_them(preset):
    assert declared_patterns(all_presets()[preset])
    assert load(preset).warnings == []


@pytest.mark.parametrize(
    ("preset", "overrides", "expected"),
    [
        (GM, [], ["mid", "low", "high"]),
        (SERIES, [], ["low", "high"]),
        (TWO_SPEED, [], ["high", "never low"]),
        (HONDA, [], ["radiator_relay", "condenser_relay"]),
        (HONDA, ["outputs.condenser_relay=none"], ["radiator_relay"]),
        (PWM, [], ["main", "aux"]),
        (PWM, ["outputs.aux=none", "inputs.feedback_aux=none"], ["main"]),
    ],
)
def test_the_built_in_plans(preset, overrides, expected):
    assert plan(load(preset, overrides)) == expected


@pytest.mark.parametrize(
    ("base", "expected"),
    [(GmFiveRelay, ["mid", "low", "high"]), (TwoSpeed, ["high", "never low"])],
)
def test_patterns_alone_give_a_plan_that_follows_them(own, base, expected):
    installation = own(base, patterns=base.patterns, minimal_steps=Preset.minimal_steps)
    assert (plan(installation), installation.warnings) == (expected, [])


def test_the_plan_does_without_an_output_that_is_not_wired(own):
    low, high = TwoSpeed.outputs[:2]
    installation = own(
        TwoSpeed,
        "outputs.high=none",
        outputs=(low, replace(high, required=False)),
        patterns=TwoSpeed.patterns,
        minimal_steps=Preset.minimal_steps,
        fans=lambda self, installation: [],
    )
    assert plan(installation) == ["low"]


@pytest.mark.parametrize(
    ("base", "broken", "message"),
    [
        (GmFiveRelay, {"minimal_steps": steps("high", "mid", "low")}, "would drive high, which"),
        (GmFiveRelay, {"minimal_steps": steps("mid", "high", "low")}, r"drive mid \+ high, which"),
        (TwoSpeed, {"minimal_steps": steps("high", "low")}, r"minimal mode would drive low \+"),
        (TwoSpeed, {"minimal_steps": steps()}, "no further than all off"),
        (
            GmFiveRelay,
            {"patterns": tuple(GmFiveRelay.speed_names)},
            r"minimal mode would drive low \+ mid,",
        ),
        (
            TwoSpeed,
            {"speed_names": SeriesParallel.speed_names},
            r"the bench would drive low \+ high",
        ),
        (HondaL4, {"patterns": ((0, 0), (1, 0), (1, 1))}, "the bench would drive condenser_relay"),
        (
            HondaL4,
            {"minimal_steps": steps("radiator_relay", "condenser_relay")},
            "needs the output 'condenser_relay'",
        ),
        (TwoSpeed, {"patterns": any_pattern(3)}, "a 0 or a 1 for each of low, high"),
        (TwoSpeed, {"patterns": ((0, 0), (1, 0), (0, 2))}, "a 0 or a 1 for each of low, high"),
        (TwoSpeed, {"patterns": ((1, 0), (0, 1))}, "every output to be off"),
        (TwoSpeed, {"speed_names": GmFiveRelay.speed_names}, "in `speed_names` needs"),
    ],
)
def test_a_preset_that_contradicts_itself_is_refused(own, base, broken, message):
    with pytest.raises(UserError, match=message):
        own(base, **{"patterns": base.patterns} | broken)


def test_a_pattern_that_only_an_unwired_output_brings_is_refused(own):
    low, mid, high = GmFiveRelay.outputs[:3]
    with pytest.raises(UserError, match=r"would drive low \+ high"):
        own(
            GmFiveRelay,
            outputs=(low, replace(mid, required=False), high),
            patterns=GmFiveRelay.patterns,
        )


def test_a_plan_that_stops_short_of_full_speed_is_warned_of(own):
    (warning,) = own(TwoSpeed, patterns=TwoSpeed.patterns, minimal_steps=steps("low")).warnings
    assert "no further than low, short of full speed" in warning


def test_a_preset_with_no_patterns_has_every_pin_on_and_a_warning(own):
    kept = ("title", "settings", "outputs", "speed_names", "circuit", "fans")
    installation = own(StagedPreset, **{name: getattr(TwoSpeed, name) for name in kept})
    (warning,) = installation.warnings
    assert plan(installation) == ["low", "high"]
    assert UNDECLARED in warning


@pytest.mark.parametrize(
    ("base", "changes", "expected"),
    [
        (
            SingleRelay,
            {"outputs": (*SingleRelay.outputs, OutputSlot("pusher", "A second relay", fan="fan"))},
            ["fan_relay", "pusher"],
        ),
        (SeriesParallel, {"outputs": SeriesParallel.outputs[1::-1]}, ["high", "low"]),
        (SeriesParallel, {"speed_names": TwoSpeed.speed_names}, ["low", "high"]),
        (TwoSpeed, {"circuit": SeriesParallel.circuit}, ["high", "never low"]),
    ],
)
def test_patterns_are_not_inherited_by_another_circuit(own, base, changes, expected):
    installation = own(base, **changes)
    assert plan(installation) == expected
    assert [UNDECLARED in warning for warning in installation.warnings] == [True]


def test_patterns_are_inherited_by_the_same_circuit(own):
    assert own(GmFiveRelay, sensor="bosch", outputs=GmFiveRelay.outputs[:3]).warnings == []


def test_a_plan_that_breaks_only_inherited_patterns_is_kept_with_a_warning(own):
    installation = own(TwoSpeed, minimal_steps=steps("low", "high"))
    assert plan(installation) == ["low", "high"]
    assert ["would drive low + high" in warning for warning in installation.warnings] == [True]

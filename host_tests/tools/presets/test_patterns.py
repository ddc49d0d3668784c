"""Each preset's allowed pin patterns, and what is checked against them."""

from dataclasses import replace

import pytest

from host_tests.support import GM, HONDA, PRESETS, PWM, SERIES, TWO_SPEED
from radfan_tools.config.load import load
from radfan_tools.errors import UserError
from radfan_tools.presets import all_presets
from radfan_tools.presets.gm_five_relay import GmFiveRelay
from radfan_tools.presets.honda_l4 import HondaL4
from radfan_tools.presets.patterns import any_pattern, full_speed_lines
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


def test_any_pattern():
    assert any_pattern(2) == ((0, 0), (0, 1), (1, 0), (1, 1))


@pytest.mark.parametrize("preset", PRESETS)
def test_every_built_in_preset_declares_patterns_and_keeps_to_them(preset):
    assert all_presets()[preset].patterns
    assert load(preset).warnings == []


@pytest.mark.parametrize(
    ("preset", "overrides", "expected"),
    [
        (GM, [], ["mid", "low", "high"]),
        (SERIES, [], ["low", "high"]),
        (TWO_SPEED, [], ["high"]),
        (HONDA, [], ["radiator_relay", "condenser_relay"]),
        (HONDA, ["outputs.condenser_relay=none"], ["radiator_relay"]),
        (PWM, [], ["main", "aux"]),
        (PWM, ["outputs.aux=none", "inputs.feedback_aux=none"], ["main"]),
    ],
)
def test_the_lines_for_full_speed(preset, overrides, expected):
    installation = load(preset, overrides)
    assert full_speed_lines(installation.preset, installation.outputs) == expected


@pytest.mark.parametrize(
    ("base", "broken", "message"),
    [
        (
            HondaL4,
            {"patterns": ((0, 0), (1, 0), (0, 1))},
            r"full speed would drive radiator_relay \+ condenser_relay, which",
        ),
        (
            TwoSpeed,
            {"speed_names": SeriesParallel.speed_names},
            r"full speed would drive low \+ high",
        ),
        (HondaL4, {"patterns": ((0, 0), (1, 0), (1, 1))}, "the bench would drive condenser_relay"),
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


def test_a_preset_with_no_patterns_has_a_warning(own):
    kept = ("title", "settings", "outputs", "speed_names", "circuit", "fans")
    installation = own(StagedPreset, **{name: getattr(TwoSpeed, name) for name in kept})
    (warning,) = installation.warnings
    assert UNDECLARED in warning


def test_inherited_patterns_are_held_against_the_subclass(own):
    assert own(GmFiveRelay, sensor="bosch", outputs=GmFiveRelay.outputs[:3]).warnings == []
    with pytest.raises(UserError, match="needs a 0 or a 1 for each of fan_relay, pusher"):
        own(SingleRelay, outputs=(*SingleRelay.outputs, OutputSlot("pusher", "", fan="fans")))

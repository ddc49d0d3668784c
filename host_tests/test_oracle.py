"""The oracle's own parts, and that it can fail. `make verify` makes the many runs."""

import ast
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from host_tests.support import PRESETS, VEHICLES
from radfan_proof.broken.hunt import first_catch
from radfan_proof.broken.patches import Patch, StalePatchError, compiled, load_patches
from radfan_proof.faults import oracle, spans
from radfan_proof.faults.__main__ import main as show_run
from radfan_proof.faults.campaign import ORDINARY_RUNS, run_figures
from radfan_proof.faults.oracle import hot_engine
from radfan_proof.faults.oracle.fans import PATTERNS
from radfan_proof.faults.oracle.rules import RULES
from radfan_proof.faults.oracle.verdict import Verdict
from radfan_proof.faults.run import all_kinds, fault_run
from radfan_proof.faults.setups import preset_of
from radfan_proof.faults.spans import span, union
from radfan_tools.presets import all_presets
from radfan_tools.presets.patterns import any_pattern, declared_patterns, fan_lines

TICKS = 40
MASKS = st.integers(-(1 << TICKS), 1 << TICKS)

FIRST_SEEDS = {name: next(n for n in range(100) if preset_of(n) == name) for name in PRESETS}


def bits(mask):
    return [bool(mask >> tick & 1) for tick in range(TICKS + 10)]


@given(MASKS, MASKS)
def test_a_latch_is_what_stepping_through_time_gives(sets, clears):
    state, expected = False, []
    for is_set, is_cleared in zip(bits(sets), bits(clears), strict=True):
        state = (state or is_set) and not is_cleared
        expected.append(state)
    assert bits(spans.latch(sets, clears)) == expected


@given(MASKS, st.integers(0, 12))
def test_held_and_within_look_back_exactly_so_far(mask, ticks):
    history = [False] * ticks + bits(mask)
    windows = [history[i : i + ticks + 1] for i in range(TICKS + 10)]
    assert bits(spans.held(mask, ticks * spans.TICK_MS)) == list(map(all, windows))
    assert bits(spans.within(mask, ticks * spans.TICK_MS)) == list(map(any, windows))


@pytest.mark.parametrize(
    ("runs_ms", "excused", "worst_ms"),
    [
        ([(10_000, 30_000)], 0, 10_000),
        ([(10_010, 30_000)], 0, 10_010),
        ([(6000, 7900), (13_900, 30_000)], 0, 12_000),
        ([(6000, 8100), (14_100, 30_000)], 0, 6000),
        ([(20_000, 30_000)], span(6000, 14_000), 12_000),
    ],
)
def test_only_a_run_of_two_seconds_clears_the_strict_sum(runs_ms, excused, worst_ms):
    verdict = Verdict(30_000)
    hot_engine.judge_uncooled(verdict, span(0), excused, union(span(*run) for run in runs_ms))
    assert verdict.worst_uncooled_ms == worst_ms
    assert bool(verdict.breaches) == (worst_ms > 10_000)


@pytest.mark.parametrize("name", PRESETS)
def test_its_own_table_of_patterns_agrees_with_the_presets(name):
    preset = all_presets()[name]
    # A preset that the table leaves out is PWM, where each fan has a wire of its own.
    expected = PATTERNS.get(name, any_pattern(len(fan_lines(preset))))
    assert (name in PATTERNS) == (not preset.outputs[0].column_suffix)
    assert set(declared_patterns(preset)) == set(expected)


def test_it_imports_nothing_of_the_firmware():
    imported = set()
    for path in Path(oracle.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                imported.add(node.module.split(".")[0])
            elif isinstance(node, ast.Import):
                imported |= {alias.name.split(".")[0] for alias in node.names}
    assert "radfan_proof" in imported
    assert "radfan" not in imported


@pytest.mark.parametrize("seed", FIRST_SEEDS.values())
def test_a_run_of_each_preset_passes_and_uses_only_listed_names(seed):
    result = fault_run(seed)
    assert result.breaches == []
    assert set() < result.rules <= RULES
    assert set() < result.kinds <= all_kinds()


def test_a_seed_gives_the_same_run_again():
    assert fault_run(ORDINARY_RUNS) == fault_run(ORDINARY_RUNS)


def test_too_few_runs_fall_short():
    unmet = {figure.name for figure in run_figures([fault_run(0)]) if not figure.met}
    assert {"Kinds that no run drew", "Rules that no run judged"} <= unmet


def test_every_broken_controller_still_fits_the_firmware():
    patches = load_patches()
    assert len(patches) >= 25
    assert {patch.try_first for patch in patches} <= RULES | all_kinds() | {""}


@pytest.mark.parametrize("old", ["no such text", "self"])
def test_a_patch_that_does_not_fit_exactly_once_is_refused(old):
    with pytest.raises(StalePatchError, match="not once"):
        compiled(Patch("stale", "supervisor/pacer.py", old, ""))


def test_a_controller_that_follows_only_the_key_fails_in_every_car():
    patch = load_patches()[0]
    cars = [seed for name, seed in FIRST_SEEDS.items() if name in VEHICLES]
    assert all(first_catch(patch, [seed]) for seed in cars)


def test_a_patch_that_only_crashes_is_not_counted_as_caught():
    patch = Patch("crash", "supervisor/pacer.py", "idle_up = False", "idle_up = 1 // 0")
    assert fault_run(0, patch).breaches
    assert first_catch(patch, [0]) is None


def test_the_timeline_shows_the_wires_and_the_pins(capsys):
    with pytest.raises(SystemExit) as stop:
        show_run(0)
    text = capsys.readouterr().out
    assert not stop.value.code
    assert all(words in text for words in ("wire", "PIN", "No rule was broken."))

"""The oracle's own parts, and that it can fail. `make verify` makes the many runs."""

import ast
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from host_tests.support import PRESETS, VEHICLES
from radfan_proof.broken.hunt import first_catch
from radfan_proof.broken.patches import Patch, StalePatchError, compiled, load_patches
from radfan_proof.faults import oracle, run, spans, world
from radfan_proof.faults.__main__ import main
from radfan_proof.faults.campaign import ORDINARY_RUNS, run_figures
from radfan_proof.faults.oracle import cooling
from radfan_proof.faults.oracle.fans import PATTERNS
from radfan_proof.faults.oracle.user_file import UserFile
from radfan_proof.faults.oracle.verdict import verdict_of
from radfan_proof.faults.run import CRASHED, all_kinds, fault_run
from radfan_proof.faults.setups import draw_setup, preset_of
from radfan_proof.faults.transcript import Boot, Transcript
from radfan_tools.presets import all_presets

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


@given(MASKS, MASKS, st.integers(1, 12))
def test_a_sum_is_what_stepping_through_time_gives(mask, clears, ticks):
    total, expected = 0, []
    for counts, is_cleared in zip(bits(mask), bits(clears), strict=True):
        total = 0 if is_cleared else total + counts
        expected.append(total >= ticks)
    end_ms = (TICKS + 10) * spans.TICK_MS
    assert bits(spans.in_all(mask, ticks * spans.TICK_MS, clears, end_ms)) == expected


def overheating_car(runs_ms, crank_ms=None):
    """From 5 s on. Its one relay is closed for each of these stretches."""
    inputs = {"ignition": {}, "coolant_c": {}, "cranking": {}}
    tables = {"inputs": inputs, "can_inputs": {}, "outputs": {"fan_relay": {}}}
    car = Transcript(UserFile("single-relay", tables), {"fan": ["fan_relay"]}, set(), 40_000)
    car.boots.append(Boot(0, "power-on", 0))
    car.truth["engine"].put(0, 1)
    car.wires["ignition"].put(0, 1)
    for tracks in (car.truth, car.wires):
        tracks["coolant_c"] = spans.Track([(0, 80), (5000, 120)])
        tracks["cranking"] = spans.Track(zip((0, *(crank_ms or ())), (0, 1, 0), strict=False))
    edges_ms = [0, *(5000 + time_ms for ends in runs_ms for time_ms in ends)]
    car.pins = [(time_ms, {"fan_relay": i % 2}) for i, time_ms in enumerate(edges_ms)]
    return car


@pytest.mark.parametrize(
    ("runs_ms", "crank_ms", "worst_ms"),
    [
        ([(10_000, 35_000)], None, 10_000),
        ([(10_010, 35_000)], None, 10_010),
        ([(6000, 7900), (13_900, 35_000)], None, 12_000),
        ([(6000, 8100), (14_100, 35_000)], None, 6000),
        ([(20_000, 35_000)], (11_000, 19_000), 12_000),
    ],
)
def test_only_a_run_of_two_seconds_clears_the_strict_sum(runs_ms, crank_ms, worst_ms):
    verdict = verdict_of(overheating_car(runs_ms, crank_ms))
    assert verdict.worst_uncooled_ms == worst_ms
    broken = {breach.rule for breach in verdict.breaches}
    assert (cooling.never_uncooled.__doc__ in broken) == (worst_ms > 10_000)


@pytest.mark.parametrize("name", PATTERNS)
def test_its_own_table_of_patterns_agrees_with_the_presets(name):
    assert set(all_presets()[name].patterns) == set(PATTERNS[name])


def test_it_imports_nothing_of_the_firmware_or_the_settings():
    imported = set()
    for path in Path(oracle.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                imported.add(node.module.split(".")[0])
            elif isinstance(node, ast.Import):
                imported |= {alias.name.split(".")[0] for alias in node.names}
    assert "radfan_proof" in imported
    assert not {"radfan", "radfan_tools"} & imported


@pytest.mark.parametrize("seed", FIRST_SEEDS.values())
@pytest.mark.grid(4)
def test_a_run_of_each_preset_passes_and_uses_only_listed_names(seed):
    result = fault_run(seed)
    assert result.verdict.breaches == []
    assert result.verdict.decided_share > 0
    assert set() < result.kinds <= all_kinds()


def test_a_seed_gives_the_same_run_again():
    assert fault_run(ORDINARY_RUNS) == fault_run(ORDINARY_RUNS)


def test_seeds_far_apart_draw_other_installations():
    assert len({draw_setup(seed).overrides for seed in range(7, 30_000, 1000)}) == 30


def test_too_few_runs_fall_short():
    unmet = {figure.name for figure in run_figures([fault_run(0)]) if not figure.met}
    assert {"Kinds that no run drew", "Rules that no run judged"} <= unmet


def test_every_broken_controller_still_fits_the_firmware():
    patches = load_patches()
    assert len(patches) >= 25


@pytest.mark.parametrize("old", ["no such text", "self"])
def test_a_patch_that_does_not_fit_exactly_once_is_refused(old):
    with pytest.raises(StalePatchError, match="not once"):
        compiled(Patch("stale", "supervisor/pacer.py", old, ""))


def test_a_controller_that_follows_only_the_key_fails_in_every_car():
    patch = load_patches()[0]
    for name in VEHICLES:  # A run whose troubles begin early may show nothing.
        assert first_catch(patch, [n for n in range(100) if preset_of(n) == name][:2]), name


def test_a_patch_that_only_crashes_is_not_counted_as_caught():
    patch = Patch("crash", "supervisor/pacer.py", "idle_up = False", "idle_up = 1 // 0")
    assert fault_run(0, patch).verdict.breaches
    assert first_catch(patch, [0]) is None


@pytest.mark.skipif(sys.platform == "win32", reason="it has no CPU timer")
def test_a_loop_that_never_lets_time_pass_ends_its_run(monkeypatch):
    monkeypatch.setattr(run, "MOST_CPU_S", 1.5)
    patch = Patch("loop", "supervisor/pacer.py", "in_use = False", "while True: pass")
    (breach,) = fault_run(0, patch).verdict.breaches
    assert breach.rule == CRASHED
    assert "_Endless" in breach.detail


def timeline(capsys, *words):
    with pytest.raises(SystemExit) as stop:
        main(list(words))
    return stop.value.code, capsys.readouterr().out


def test_the_timeline_shows_the_wires_and_the_pins(capsys):
    failed, text = timeline(capsys, "0")
    assert not failed
    assert all(words in text for words in ("wire", "PIN", "oracle", "No rule was broken."))


@pytest.mark.parametrize(("owner", "name"), [(world.World, "_read_history"), (run, "verdict_of")])
def test_a_run_that_crashes_the_harness_is_a_failure_with_a_timeline(
    owner, name, monkeypatch, capsys
):
    monkeypatch.setattr(owner, name, lambda *arguments: 1 // 0)
    failed, text = timeline(capsys, "0")
    assert failed
    assert all(words in text for words in ("PIN", CRASHED, "ZeroDivisionError"))


@pytest.mark.parametrize("words", [(), ("x",), ("9..3",), ("1", "2", "3", "4")])
def test_bad_arguments_get_a_sentence(words, capsys):
    assert isinstance(timeline(capsys, *words)[0], str)

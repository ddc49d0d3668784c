"""The proofs can fail: each is shown a broken controller, and must notice."""

import pytest

from radfan_proof.boot_benchmark import boot_figures
from radfan_proof.circuit_rules import five_relay_breach
from radfan_proof.figures import Figure, report
from radfan_proof.mutation import scope
from radfan_proof.search.after_run import AfterRunSearch
from radfan_proof.search.button import ButtonSearch
from radfan_proof.search.five_relay import FiveRelaySearch
from radfan_proof.search.joined import LARGE_SETUPS, SETUPS, JoinedSearch
from radfan_proof.search.thermal import ThermalSearch
from radfan_tools.files import FIRMWARE_DIR
from radfan_tools.sim.on_cpython import REPLACED


@pytest.mark.parametrize(
    ("pin_log", "breach"),
    [
        ([(0, (1, 0, 0)), (900, (0, 0, 0)), (1149, (0, 1, 0))], "mid closed too soon"),
        ([(0, (0, 1, 0)), (900, (0, 0, 0)), (1149, (1, 0, 0))], "low closed too soon"),
        ([(0, (0, 1, 0)), (900, (0, 1, 1))], "pattern"),
        ([(0, (0, 1, 0)), (400, (1, 1, 0))], "held"),
    ],
)
def test_the_circuit_rules(pin_log, breach):
    assert breach in five_relay_breach(pin_log, 2000)


def test_the_relay_search_sees_a_missing_dead_time():
    search = FiveRelaySearch()
    release = search.sequencer_class.release

    def hasty(self):
        release(self)
        self._wait_ms = 0

    search.sequencer_class.release = hasty
    assert "too soon" in search.run().breach


def test_the_after_run_search_sees_a_reset_that_grants_a_second_run():
    search = AfterRunSearch()
    search.after_run_class.save = lambda self: 0
    assert search.run().breach


def test_the_after_run_search_sees_a_run_that_never_starts():
    search = AfterRunSearch()
    search.after_run_class._is_due = lambda self, readings: False
    assert "did not start" in search.run().breach


def test_the_after_run_search_sees_a_run_that_ignores_a_cool_engine():
    search = AfterRunSearch(stops_when_cool=True)
    search.after_run_class._run.__globals__["_COOL_FOR_MS"] *= 2
    assert "too long" in search.run().breach


@pytest.mark.parametrize("figure", ["_SETS_MS", "_UNDOES_MS", "_STUCK_MS", "_TEST_MS"])
def test_the_button_search_sees_a_time_that_is_a_second_out(figure):
    search = ButtonSearch()
    vars(search.module)[figure] += 1000
    assert search.run().breach


def test_the_thermal_search_sees_a_stop_that_a_reset_forgets():
    search = ThermalSearch()
    search.load("supervisor.module").ModuleSupervisor.remember = lambda self: None
    assert "the motor is at" in search.run().breach


BREAKS = [  # The set-up, the breach, and an edit to a file of the supervisor.
    ("table", "parked car", "table", 'spec["keyless_ms"], OFF', 'spec["keyless_ms"], KEYLESS'),
    ("thresholds", "parked car", "judge", "> self._charging_mv", ">= self._charging_mv"),
    ("guard", "uncooled", "judge", "self.guard.uncooled_ms, self._heat", "0, self._heat"),
    ("guard", "uncooled", "priority", "now.guard_due or not", "not"),
    ("switch", "uncooled", "judge", "return _SWITCH", "return _FINE"),
    ("waits", "uncooled", "pacer", "_lead_ms and not fan.urgent", "_lead_ms"),
    ("flicker", "no fan", "judge", "= not runs and", "= not readings.engine_running and"),
    ("after-run", "parked car", "vehicle", "self.after_run.save() if", "129 if"),
    ("stages", "minimum run", "pacer", "(stopping or self._staged)", "stopping"),
    ("two fans", "together", "pacer", "left_ms = self._stagger_ms", "left_ms = 0"),
    ("wading", "switch on", "wading", "self._overridden and in_need", "self._overridden"),
    ("wading", "no fan", "wading", " and self._on_ms < _LAPSES_MS", ""),
    ("quiet", "its cap", "priority", "fan.strategy.quiet_level", "1000"),
    ("real key", "minimum run", "wires", "const(2000)", "const(1000)"),
    ("real starter", "inside its rest", "pacer", "left_ms = self._rest_ms", "left_ms = 0"),
    ("real guard", "uncooled", "guard", "const(2000)", "const(1000)"),
    ("real keyless", "no fan", "judge", "lasted_ms and lasted_ms + downtime_ms", "0"),
    ("real sparing", "unasked", "table", "EVERY_KIND & ~(GUESS | AC)", "EVERY_KIND"),
    ("every wait", "uncooled", "priority", "elif now.guard_reason and", "elif False and"),
    ("parking", "parked car", "after_run", "self._enter(_OVER)", "pass"),
    # State that the search has never been told of.
    ("real guard", "uncooled", "guard", "needed and (", "needed and self.lives() and ("),
]
TIRING = """
    used = 0
    def lives(self):
        self.used += 1
        return self.used < 8
"""


@pytest.mark.parametrize(("setup", "breach", "file", "right", "wrong"), BREAKS)
def test_a_joined_search_sees_a_broken_controller(monkeypatch, setup, breach, file, right, wrong):
    path = FIRMWARE_DIR / "supervisor" / f"{file}.py"
    source = path.read_text()
    assert source.count(right) == 1
    source = source.replace(right, wrong) + (TIRING if "lives" in wrong else "")
    monkeypatch.setitem(REPLACED, path, compile(source, path, "exec"))
    assert breach in JoinedSearch((SETUPS | LARGE_SETUPS)[setup]).run().breach


@pytest.mark.parametrize("target", [{"at_most": 1}, {"at_least": 1}])
def test_a_figure_that_is_not_a_number_meets_no_target(target):
    assert Figure("one", 1, **target).met
    assert not Figure("none", float("nan"), **target).met


def test_a_report_with_no_target_in_it_fails():
    with pytest.raises(SystemExit, match="True"):
        report(("Nothing", lambda: [Figure("no target", 1)]))


def test_mutation_notices_an_area_whose_code_has_moved(monkeypatch):
    assert all(scope.files_by_area().values())
    monkeypatch.setitem(scope.AREAS, "monitors", ["monitors/*.py"])
    with pytest.raises(LookupError, match="monitors"):
        scope.files_by_area()


@pytest.mark.parametrize("preset", ["landrover-v8", "landrover-timer", "jlr-module"])
def test_a_boot_makes_few_file_operations_reads_and_waits(preset):
    assert [str(figure) for figure in boot_figures(preset) if not figure.met] == []

"""The proofs can fail: each is shown a broken controller, and must notice."""

import pytest

from radfan_proof.boot_benchmark import boot_figures
from radfan_proof.circuit_rules import five_relay_breach
from radfan_proof.figures import Figure, report
from radfan_proof.mutation import scope
from radfan_proof.search.after_run import AfterRunSearch
from radfan_proof.search.five_relay import FiveRelaySearch
from radfan_proof.search.thermal import ThermalSearch


@pytest.mark.parametrize(
    ("history", "breach"),
    [
        ([(0, (1, 0, 0)), (900, (0, 0, 0)), (1149, (0, 1, 0))], "mid closed too soon"),
        ([(0, (0, 1, 0)), (900, (0, 0, 0)), (1149, (1, 0, 0))], "low closed too soon"),
        ([(0, (0, 1, 0)), (900, (0, 1, 1))], "pattern"),
        ([(0, (0, 1, 0)), (400, (1, 1, 0))], "held"),
    ],
)
def test_the_circuit_rules(history, breach):
    assert breach in five_relay_breach(history, 2000)


def test_the_relay_search_sees_a_missing_dead_time():
    search = FiveRelaySearch()
    release = search.sequencer_class.release

    def hasty(self):
        release(self)
        self._wait_ms = 0

    search.sequencer_class.release = hasty
    assert "too soon" in search.run()[0].breaches[0]


def test_the_after_run_search_sees_a_reset_that_grants_a_second_run():
    search = AfterRunSearch()
    search.after_run_class.save = lambda self: 0
    assert search.run().breaches


def test_the_after_run_search_sees_a_run_that_never_starts():
    search = AfterRunSearch()
    search.after_run_class._is_due = lambda self: False
    assert "did not start" in search.run().breaches[0]


def test_the_thermal_search_sees_a_stop_that_a_reset_forgets():
    search = ThermalSearch()
    search.supervisor_class.remember = lambda self: None
    assert search.run().breaches


@pytest.mark.parametrize("target", [{"at_most": 1}, {"at_least": 1}])
def test_a_figure_that_is_not_a_number_meets_no_target(target):
    assert Figure("one", 1, **target).met
    assert not Figure("none", float("nan"), **target).met


def test_a_report_with_no_target_in_it_fails():
    with pytest.raises(SystemExit, match="True"):
        report(("Nothing", lambda: [Figure("no target", 1)]))


def test_mutation_notices_an_area_whose_code_has_moved(monkeypatch):
    assert all(scope.files_by_area().values())
    monkeypatch.setitem(scope.AREAS, "monitors", "monitors/*.py")
    with pytest.raises(LookupError, match="monitors"):
        scope.files_by_area()


@pytest.mark.parametrize("preset", ["landrover-v8", "landrover-timer", "jlr-module"])
def test_a_boot_makes_few_file_operations_reads_and_waits(preset):
    assert [str(figure) for figure in boot_figures(preset) if not figure.met] == []

"""The circuit checks themselves. `make verify` runs them on every set-up."""

import pytest

from host_tests.support import GM, PRESETS, RELAY
from radfan_proof.spice import simulator as simulator_module
from radfan_proof.spice import situations
from radfan_proof.spice.broken import BROKEN, catch
from radfan_proof.spice.campaign import CHECKS, failures, simulator_for
from radfan_proof.spice.setups import setups
from radfan_proof.spice.simulator import NoSolutionError
from radfan_tools.config.boards import board_names


@pytest.mark.parametrize(
    ("lines", "left_v", "right_v"),
    [
        (["low"], 5.79, 5.79),
        (["mid"], 10.12, 10.12),
        (["low", "mid"], 13.5, 10.12),
        (["low", "mid", "high"], 13.5, 13.5),
    ],
)
def test_gms_fans_get_the_voltages_of_its_circuit(lines, left_v, right_v):
    """The figures are for ideal wires. Fuses and contacts take about 0.2 V."""
    simulator = simulator_for((GM,))
    solution = simulator.solve(situations.driving(simulator, "", lines))
    found = {
        f.label: 13.5 * situations.supply_share(solution, f) for f in situations.fans(simulator)
    }
    assert found == pytest.approx({"left fan": left_v, "right fan": right_v}, abs=0.3)


def test_a_car_with_after_run_passes_every_check():
    assert failures(("landrover-timer",))[0] == []


def test_every_preset_and_board_is_simulated():
    assert {(preset,) for preset in PRESETS} <= set(setups())
    words = " ".join(word for setup in setups() for word in setup).replace("=", " ").split()
    assert {*board_names()} <= {"pico", *words}


def test_every_check_has_a_broken_circuit_to_catch():
    assert {broken.check for broken in BROKEN.values()} == set(CHECKS)
    assert "reads 14" in catch("0.1: pull-ups on ADC_VREF")


def test_a_simulation_that_fails_is_not_a_pass(monkeypatch):
    simulator = simulator_for((RELAY,))
    monkeypatch.setattr(simulator_module, "LIBRARY", "")
    with pytest.raises(NoSolutionError):
        simulator.solve(situations.driving(simulator, "no models"))

"""What was written for release 0.1, or stored by it, still works."""

import pytest

from host_tests.support import AFTER_RUN, LR, NO_RECORDER, RELAY, ask, restart, running, stored
from radfan_proof.fake_board import FakeBoard
from radfan_tools.config.explain import explain
from radfan_tools.config.load import load
from radfan_tools.presets import all_presets
from radfan_tools.presets.base import fan_spec
from radfan_tools.presets.single_relay import SingleRelay
from radfan_tools.sim import on_cpython

OWN_STRATEGY = """
from radfan.core import reasons
from radfan.core.readings import Readings
from radfan.strategies.base import Stages, Strategy

class Mine(Strategy):
    def __init__(self, spec):
        super().__init__(spec)
        self._coolant = Stages(spec["coolant_dc"])

    def update(self, readings: Readings):
        self.cooling_level = self._coolant.update(readings.coolant_dc.value)
        self.ac_level = 1 if readings.ac else 0
        self.ac_reason = reasons.AC if readings.ac else reasons.NO_DEMAND
"""
STAGED_SPEC = {"type": "strategies.staged:Staged", "pressure_kpa": [], "ac_base_level": 1}
OWN_SPEC = {"type": "strategies.mine:Mine", "pressure_kpa": [1700, 1400], "pressure_curve": 3}


@pytest.mark.parametrize("spec", [STAGED_SPEC, OWN_SPEC], ids=["staged", "mine"])
def test_a_users_own_vehicle(spec, tmp_path, monkeypatch):
    class Own(SingleRelay):
        name = f"own-{spec['type'][-2:].lower()}"

        def fans(self, installation):
            strategy = spec | {"full_level": 1, "coolant_dc": [[900, 850]]}
            return [fan_spec("fan", strategy, installation.output_spec("fan_relay"), 1)]

    (tmp_path / "mine.py").write_text(OWN_STRATEGY)
    own_paths, path_of = {"radfan.strategies.mine": tmp_path / "mine.py"}, on_cpython._source_path
    monkeypatch.setattr(on_cpython, "_source_path", lambda n: own_paths.get(n) or path_of(n))
    monkeypatch.setitem(all_presets(), Own.name, Own())

    car = running(Own.name, ac=1)
    assert explain(car.installation)["What the fans will do"]
    assert (car.outputs, car.reasons) == ([1], ["A/C on"])
    car.wait(6, ac=0)
    assert car.outputs == [0]
    car.wait(1, coolant_c=91)
    assert (car.outputs, car.reasons) == ([1], ["coolant hot"])


def test_its_fault_memory_is_read_and_added_to():
    from radfan.storage import record

    log = {
        "faults": {"P0217": {"count": 3, "readings": {"coolant_dc": 1160}}},
        "peak_coolant_dc": 1190,
        "fan_s": {"fans": 5000},
        "relay_cycles": {"fan_relay": 70},
    }
    car = FakeBoard(LR, NO_RECORDER, coolant_c=116)
    car.flash.files["radfan.log"] = record.pack("radfan-log 1", log)
    car.wait(10)
    ask(car, "reset")
    log["faults"]["P0217"]["count"] += 1
    assert stored(car) == log | {"fan_s": {"fans": 5009}, "relay_cycles": {"fan_relay": 71}}


def test_the_backup_words_keep_its_layout():
    """After a rollback, 0.1 reads what this firmware left."""
    car = running(RELAY, AFTER_RUN, "after_run.duration=60s", coolant_c=112, battery_v=12.4)
    restart(car, 5, "crash")
    car.wait(10, ignition=0)
    health, timer = (word >> 6 for word in car.chip.scratch[:2])
    assert health & 0x3FF == 1 << 5 | 1  # One failure, and its fault.
    assert (timer >> 8, timer & 0xFF) == (pytest.approx(500, abs=1), 0b1_01_00_100)
    sealed = [word % 64 == (word >> 6) % 61 + 1 for word in car.chip.scratch[:4]]
    assert sealed == [True, True, False, True]  # The third has a new layout, so 0.1 reads it as 0.


def test_drop_all_after_still_loads_and_says_that_it_does_nothing():
    installation = load(LR, ["stuck_ignition.drop_all_after=10min"])
    assert ["drop_all_after" in warning for warning in installation.warnings] == [True]


@pytest.mark.parametrize(
    ("body", "reason"),
    [("pass", "no demand"), ("self.cooling_level, self.blocked_reason = 1, 'mine'", "mine")],
)
def test_a_strategy_asks_for_nothing_unless_it_says_so_and_may_block_its_fan(body, reason):
    def replace_update(module):
        if module.__name__ == "radfan.strategies.staged":
            names = {}
            exec(f"def update(self, readings): {body}", names)
            module.Staged.update = names["update"]

    car = FakeBoard(RELAY)
    car.source.on_load = replace_update
    car.wait(2)
    assert (car.changes("fan_relay"), car.reasons) == ([], [reason])

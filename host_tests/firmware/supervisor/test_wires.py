"""Ignition, cranking and `engine_running` wires that stick or flicker."""

import pytest

from host_tests.support import GM, HONDA, RELAY, UNPACED, at, pulse, restart, running, started
from radfan_proof.fake_board import FakeBoard


class TestCranking:
    def stuck(self):
        car = started(RELAY, "cranking.limit=5s", coolant_c=105)
        car.wait(6, cranking=1)
        assert (car.outputs, car.faults) == ([1], ["P0615"])
        return car

    def test_is_believed_at_boot(self):
        car = running(RELAY, coolant_c=112, cranking=1)
        assert (car.changes("fan_relay"), car.faults, car.reasons) == ([], [], ["cranking"])

    def test_is_not_taken_to_have_just_ended_at_boot(self):
        assert started(RELAY, coolant_c=112).changes("fan_relay") == [(at(0.3, 0.1), 1)]

    def test_fans_return_two_seconds_after_it(self):
        car = started(RELAY, *UNPACED, coolant_c=105)
        pulse(car, "cranking", 1, 3)
        assert car.changes("fan_relay", 1) == [(3.02, 0), (6.02, 1)]

    def test_each_start_has_the_whole_thirty_seconds(self):
        car = started(RELAY, coolant_c=105)
        pulse(car, "cranking", 29, 0.1)
        car.wait(31, cranking=1)
        assert (car.changes("fan_relay", 4), car.faults) == ([(at(62.22), 1)], ["P0615"])

    @pytest.mark.parametrize(("off_s", "ignored"), [(9.9, True), (10.1, False)])
    def test_once_stuck_it_is_ignored_until_it_has_been_off_for_ten_seconds(self, off_s, ignored):
        car = self.stuck()
        pulse(car, "cranking", 0.5, 8)
        pulse(car, "cranking", 0.5, off_s)
        car.wait(0.05, cranking=1)
        assert (car.outputs, car.faults) == ([ignored], ["P0615"] * ignored)

    @pytest.mark.parametrize(("event", "ignored"), [("reset", True), ("power_cycle", False)])
    @pytest.mark.parametrize("cranking", [0, 1])
    def test_that_outlasts_a_reset(self, cranking, event, ignored):
        car = self.stuck()
        car.set(cranking=cranking)
        restart(car, 2, event)
        car.wait(0.05, cranking=1)
        assert (car.outputs, car.faults) == ([ignored], ["P0615"] * ignored)

    @pytest.mark.parametrize("coolant_c", [104, 120])
    def test_a_stop_start_car_has_no_fault(self, coolant_c):
        car = started(RELAY, coolant_c=coolant_c)
        for _ in range(8):
            car.wait(0.5, cranking=1)
            assert (car.outputs, "P0615" in car.faults) == ([0], False)
            car.wait(7.5, cranking=0)
            assert car.outputs == [1]

    def test_a_loose_wire_is_no_fault_while_the_engine_can_wait(self):
        car = started(RELAY, coolant_c=105)
        for _ in range(30):
            pulse(car, "cranking", 0.2, 0.2)
        assert (car.outputs, car.faults) == ([0], [])

    def test_a_wire_that_is_ignored_does_not_end_an_after_run(self):
        car = started(RELAY, "cranking.limit=5s", "after_run.enabled=true", coolant_c=112)
        car.wait(6, cranking=1)
        car.wait(1, ignition=0)
        assert (car.outputs, car.reasons) == ([1], ["after-run"])


@pytest.mark.parametrize(
    ("wire", "relay"), [("ignition", "radiator_relay"), ("engine_running", "condenser_relay")]
)
class TestAFlickeringWire:
    def hot(self, wire):
        """No other sign shows the engine, so only this wire keeps its relay closed."""
        others = ("inputs.engine_running=none",) if wire == "ignition" else ()
        return started(HONDA, *UNPACED, *others, coolant_c=100, battery_v=12.6)

    def test_closes_its_relay_once(self, wire, relay):
        car = self.hot(wire)
        for _ in range(80):
            pulse(car, wire, 0.1, 0.9, level=0)
        assert [level for _, level in car.changes(relay, 3)] == [0, 1]

    @pytest.mark.parametrize(("drop_s", "wait_s"), [(1.98, 2), (2, 0)])
    def test_is_one_that_has_come_back_within_two_seconds(self, wire, relay, drop_s, wait_s):
        car = self.hot(wire)
        pulse(car, wire, drop_s, 3, level=0)
        car.wait(3, **{wire: 0})
        assert car.changes(relay)[-1] == (at(6.02 + drop_s + wait_s), 0)

    def test_a_drop_that_lasts_does_not_make_it_steady(self, wire, relay):
        car = self.hot(wire)
        for drop_s in (0.1, 4.9):
            pulse(car, wire, drop_s, 2, level=0)
        pulse(car, wire, 1.9, 1, level=0)
        assert car.changes(relay, 11) == []

    @pytest.mark.parametrize(("steady_s", "wait_s"), [(59.98, 2), (60, 0)])
    def test_is_believed_again_after_a_steady_minute(self, wire, relay, steady_s, wait_s):
        car = self.hot(wire)
        pulse(car, wire, 0.1, steady_s, level=0)
        car.wait(3, **{wire: 0})
        assert car.changes(relay)[-1] == (at(3.12 + steady_s + wait_s), 0)

    def test_one_that_comes_on_just_after_boot_has_not_flickered(self, wire, relay):
        car = FakeBoard(HONDA, coolant_c=100, battery_v=12.6, **{wire: 0})
        car.wait(0.5)
        pulse(car, wire, 3, 0.05)
        assert car.changes(relay)[-1] == (3.52, 0)


def test_a_flickering_key_moves_no_relay_of_a_charging_engine():
    car = running(GM, coolant_c=104, battery_v=14)
    for _ in range(30):
        pulse(car, "ignition", 0.2, 0.2, level=0)
    assert (car.changes("mid", 15), car.faults) == ([], [])

"""The board in place of the factory's timer alone."""

from host_tests.support import LR_TIMER, running


def test_it_has_three_wires():
    installation = running(LR_TIMER).installation
    assert [*installation.inputs, *installation.outputs] == [
        "ignition",
        "after_run_trigger",
        "fan_relay",
    ]


def test_the_ecus_ground_runs_the_fans_for_ten_minutes():
    car = running(LR_TIMER)
    car.set(ignition=0)
    car.wait(1)
    assert car.outputs == [0]
    car.set(after_run_trigger=1)
    car.wait(0.1)
    car.set(after_run_trigger=0)
    car.wait(598)
    assert car.outputs == [1]
    car.wait(3)
    assert car.outputs == [0]


def test_with_the_key_on_it_leaves_the_relay_to_the_factorys_switches():
    assert running(LR_TIMER, after_run_trigger=1).outputs == [0]

import pytest

from host_tests.support import LR, running


def faults_seen(car, *steps):
    seen = set()
    for seconds, coolant_c in steps:
        car.wait(seconds, coolant_c=coolant_c)
        seen.update(car.faults)
    return seen


@pytest.mark.parametrize(
    "steps",
    [
        pytest.param([(60, 90), (60, 20), (60, 90)], id="single steps"),
        pytest.param([(900, 60)], id="steady"),
        pytest.param([(0.1, 140), (0.9, 85)] * 60, id="100 ms glitches"),
        pytest.param([(0.3, 20), (1.7, 85)] * 40, id="300 ms glitches"),
        pytest.param([(0.5, "open"), (1.5, 85)] * 40, id="brief breaks"),
        pytest.param([(1, celsius) for celsius in range(-20, 95, 3)], id="a very fast cold start"),
        pytest.param([(3, c) for c in (89, 91, 93, 95, 93, 91)] * 20, id="fan cycling"),
    ],
)
def test_what_never_raises_a_warning(steps):
    assert faults_seen(running(LR, coolant_c=85), *steps) == set()


@pytest.mark.parametrize(
    ("steps", "code"),
    [
        ([(1, 50), (1, 85)] * 12, "P0119"),
        ([(1, c) for c in [*range(85, 30, -5), *range(30, 90, 5)]], "P0116"),
    ],
)
def test_a_wild_sensor_is_a_warning_that_changes_no_output_and_passes(steps, code):
    car = running(LR, coolant_c=85)
    assert faults_seen(car, *steps) == {code}
    car.wait(130)
    assert (car.faults, car.changes("fan_relay")) == ([], [])


def test_a_swing_is_forgotten_in_two_minutes():
    car = running(LR, coolant_c=85)
    faults_seen(car, *[(1, c) for c in [*range(85, 30, -5), *range(30, 90, 5)] * 3])
    car.wait(105)
    assert car.faults == ["P0116"]
    car.wait(20)
    assert car.faults == []

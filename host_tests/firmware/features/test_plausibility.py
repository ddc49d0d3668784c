from types import SimpleNamespace

import pytest

from host_tests.support import LR, firmware, running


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


class TestItsExactFigures:
    @pytest.fixture
    def feed(self):
        """Takes readings, each with how long it lasts, and gives the codes that are then active."""
        kit = SimpleNamespace(
            readings=firmware("core.readings:Readings")(),
            faults=firmware("core.faults:Faults")(),
        )
        check = firmware("features.plausibility:Plausibility")({}, kit)

        def feed(steps):
            for value_dc, elapsed_ms in steps:
                kit.readings.coolant_dc.value = value_dc
                check.sample(elapsed_ms)
            return kit.faults.active_codes()

        feed([(0, 0)])
        return feed

    @staticmethod
    def slopes(*parts, start_dc=0):
        """So many seconds, each of which moves the reading this far."""
        for seconds, change_dc in parts:
            for _ in range(seconds):
                start_dc += change_dc
                yield start_dc, 1000

    @pytest.mark.parametrize(
        ("steps", "jumpy"),
        [
            ([(100, 500), (0, 500)], True),
            ([(99, 500), (0, 500)], False),
            ([(0, 1), (100, 499)], False),
        ],
    )
    def test_a_jump_is_ten_degrees_for_half_a_second(self, feed, steps, jumpy):
        assert ("P0119" in feed(steps * 10)) == jumpy

    def test_half_a_second_is_counted_afresh_after_a_jump(self, feed):
        up, down = [(100, 500), (0, 499), (100, 4001)], [(0, 500), (100, 499), (0, 4001)]
        assert "P0119" not in feed((up + down) * 10)

    def test_that_warning_lasts_a_minute(self, feed):
        feed([(100, 500), (0, 500)] * 10)
        assert (feed([(0, 1000)] * 59), feed([(0, 1000)])) == (["P0119"], [])

    @pytest.mark.parametrize(
        ("parts", "swings"),
        [
            (((100, 0), (10, 65), (5, -65)), True),
            (((10, 65), (4, -65), (1, -64)), False),
            (((10, -65), (4, 65), (1, 64)), False),
            (((60, 15), (30, -15)), True),
            (((60, 14), (60, -65)), False),
            (((60, -65),), False),
        ],
    )
    def test_a_swing_is_thirty_degrees_each_way(self, feed, parts, swings):
        assert feed(self.slopes(*parts)) == ["P0116"] * swings

    @pytest.mark.parametrize(("down_s", "lasts_s"), [(5, 60), (20, 100)])
    def test_that_warning_fades_by_half_a_degree_a_second(self, feed, down_s, lasts_s):
        *_, (last_dc, _) = steps = list(self.slopes((20, 65), (down_s, -65)))
        assert feed(steps + [(last_dc, 1000)] * (lasts_s - 1)) == ["P0116"]
        assert feed([(last_dc, 1000)]) == []

"""How a drive is added up into its summary, second by second."""

from types import SimpleNamespace

import pytest

from host_tests.support import firmware
from radfan.core.readings import Readings
from radfan.storage import summary as s
from radfan_tools.history.drives import summary_of

AT_REST = {"key": True, "stopped": False, "c": 100, "levels": (0,), "reason": "coolant hot"}
AT_REST |= {"kmh": None, "ac": False, "blower": True}
ON, OFF = {"levels": (2,)}, {"levels": (0,)}
NOT_STANDING = [{"kmh": 5}, {"ac": True}, {"stopped": True}, {"key": False}]


def tallied(*spells, step_s=1):
    """Each spell is how long it lasts and what changes at its start. A fan's full level is 2."""
    readings, car, now = Readings(), SimpleNamespace(), dict(AT_REST)
    count = len(spells[0][1].get("levels", (0,)))
    fans = [SimpleNamespace(strategy=SimpleNamespace(full_level=2)) for _ in range(count)]
    tally, summary = (
        firmware("features.recorder.tally:Tally")(readings, car, fans),
        s.blank(1, 0, 0),
    )
    for seconds, changes in spells:
        now |= changes
        car.key_on, car.engine_stopped = now["key"], now["stopped"]
        readings.ac, readings.blower = now["ac"], now["blower"]
        readings.speed_kmh.value = now["kmh"]
        readings.coolant_dc.value = now["c"] and round(10 * now["c"])
        for name in now.keys() & s.MOTOR_READINGS:
            vars(getattr(readings, name)).update(wired=True, value=now[name])
        for fan, level in zip(fans, now["levels"], strict=True):
            fan.level, fan.reason = level, now["reason"]
        for _ in range(seconds // step_s):
            tally.add(summary, step_s)
    assert {type(number) for number in summary} == {int}
    return summary_of(summary)


@pytest.mark.parametrize("step_s", [1, 2])
def test_its_totals(step_s):
    drive = tallied(
        *((10, {"c": None, "levels": (1,)}), (20, OFF | {"c": 30}), (30, ON | {"c": 80})),
        *((10, OFF | {"c": 70}), (4, {"levels": (1,)}), (6, ON | {"key": False, "c": 90})),
        step_s=step_s,
    )
    assert (drive.key_on_s, drive.fans_on_s, drive.fan_starts) == (74, 44, 3)
    assert (drive.start_coolant_c, drive.peak_coolant_c, drive.warm_up_s) == (30, 90, 20)
    assert (drive.running_s, drive.running_coolant_c) == (44, pytest.approx(3380 / 44))


@pytest.mark.parametrize(
    ("spell", "warm_up_s", "running_s"),
    [
        ((9, {"c": 69.9}), 9, 0),
        ((9, {"c": 70}), 0, 9),
        ((902, {"c": 50}), 902, 2),
        ((9, {"c": 50, "stopped": True}), 0, 0),
        ((9, {"stopped": True}), 0, 0),
    ],
)
def test_it_has_warmed_up_at_70_or_should_have_in_15_minutes(spell, warm_up_s, running_s):
    drive = tallied(spell)
    assert (drive.warm_up_s, drive.running_s) == (warm_up_s, running_s)


class TestAPullDown:
    @pytest.mark.parametrize("end", [*NOT_STANDING, {"reason": "A/C on"}, {"levels": (1,)}])
    @pytest.mark.parametrize(("run_s", "counted"), [(19, 0), (20, 2)])
    def test_that_is_cut_short_counts_from_twenty_seconds(self, run_s, counted, end):
        again = ((run_s, ON), (3, end | {"c": 96}), (1, AT_REST | {"kmh": 9}))
        drive = tallied((1, OFF), *again, (1, AT_REST), *again)
        assert (drive.pull_down_s, drive.pull_down_c) == (counted * run_s, counted * 4)

    @pytest.mark.parametrize("standing", [{"kmh": 4}, {"ac": True, "blower": False}])
    def test_that_ends_by_itself_always_counts(self, standing):
        drive = tallied((1, ON | standing), (5, OFF | {"c": 99}))
        assert (drive.pull_down_s, drive.pull_down_c) == (1, 1)

    @pytest.mark.parametrize(("alone_s", "pull_s"), [(6, 30), (7, 0)])
    def test_allows_for_a_second_fan_that_starts_a_little_later(self, alone_s, pull_s):
        spells = (alone_s, {"levels": (2, 0)}), (30 - alone_s, {"levels": (2, 2)})
        assert tallied(*spells, (1, {"levels": (0, 0)})).pull_down_s == pull_s

    def test_is_lost_with_the_coolant_reading(self):
        assert tallied((30, ON), (1, {"c": None}), (5, OFF | {"c": 95})).pull_down_s == 0


class TestStanding:
    @pytest.mark.parametrize("step_s", [1, 2])
    def test_is_every_rest_and_run_after_the_first_run(self, step_s):
        one, none = {"levels": (2, 2), "c": 99}, {"levels": (0, 0), "c": 95}
        drive = tallied(
            (8, none), (10, one), *[(30, none), (10, one)] * 2, (8, none), step_s=step_s
        )
        assert (drive.rest_s, drive.rest_rise_c, drive.standing_s) == (60, 8, 80)
        assert (drive.standing_fan_share, drive.standing_coolant_c) == (0.25, 96)

    def test_or_a_first_run_beyond_two_minutes(self):
        drive = tallied((123, {"levels": (1, 2)}))
        assert (drive.standing_s, drive.standing_fan_share) == (3, 0.75)
        assert tallied((123, ON)).standing_fan_share == 1

    @pytest.mark.parametrize(("rest_s", "standing_s"), [(240, 245), (241, 0)])
    def test_a_rest_of_over_four_minutes_shows_that_the_car_drove_on(self, rest_s, standing_s):
        assert tallied((5, ON), (rest_s, OFF), (5, ON)).standing_s == standing_s

    @pytest.mark.parametrize("between", [*NOT_STANDING, {"c": None}])
    def test_begins_again_after_anything_else(self, between):
        spells = (5, ON), (9, OFF), (1, between), (9, AT_REST), (5, ON)
        assert tallied(*spells).standing_s == 0


class TestTheMotors:
    @pytest.mark.parametrize("step_s", [1, 2])
    def test_are_taken_at_the_lowest_level_once_it_is_steady(self, step_s):
        def spell(seconds, level, amps):
            return seconds, {"levels": (level,), "fan_current_da": 10 * amps, "fan2_rpm": 90 * amps}

        spells = spell(20, 2, 30), spell(6, 1, 50), spell(4, 1, 10), spell(4, 1, 12)
        drive = tallied(*spells, spell(20, 2, 30), spell(20, 0, 0), step_s=step_s)
        assert (drive.motor_level, drive.motors) == (1, {"fan_current_a": 11, "fan2_rpm": 990})

    def test_have_the_sum_of_the_fans_levels(self):
        assert tallied((9, {"levels": (1, 2)})).motor_level == 3

    def test_for_three_minutes_at_most(self):
        drive = tallied((185, ON | {"fan_rpm": 1000}), (9, {"fan_rpm": 1180}))
        assert drive.motors == {"fan_rpm": 1001}

    @pytest.mark.parametrize(
        ("then", "rpm"),
        [
            ({"fan_rpm": 49_999}, 25_000),
            ({"fan_rpm": 50_000}, 1),
            ({"fan_rpm": None}, 1),
            ({"fan_rpm": 900, "stopped": True}, 1),
        ],
    )
    def test_only_while_they_read_well_and_the_engine_runs(self, then, rpm):
        assert tallied((7, ON | {"fan_rpm": 1}), (1, then)).motors == {"fan_rpm": rpm}

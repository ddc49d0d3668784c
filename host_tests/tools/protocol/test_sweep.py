"""A PWM fan's window, from its speed at each duty."""

import pytest

from radfan_tools.errors import UserError
from radfan_tools.protocol import sweep


@pytest.mark.parametrize(
    ("ratings", "window"),
    [
        ("00123578899", (6, 15, 90)),
        ("90123578990", (10, 15, 85)),
        ("09987532100", (94, 85, 15)),
    ],
)
def test_a_sweep_finds_the_window_inside_the_fail_safe_bands(ratings, window):
    speeds = dict(zip(sweep.DUTIES_PCT, map(int, ratings), strict=True))
    assert sweep.find_window(speeds) == sweep.Window(*window)


@pytest.mark.parametrize(("ratings", "message"), [("9" * 11, "follow"), ("11223578899", "never")])
def test_a_sweep_that_shows_nothing(ratings, message):
    with pytest.raises(UserError, match=message):
        sweep.find_window(dict(zip(sweep.DUTIES_PCT, map(int, ratings), strict=True)))

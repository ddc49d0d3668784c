"""A sensor's curve, from points that the user measured."""

from pathlib import Path

import pytest

from host_tests.support import LR
from radfan_tools.config.load import load


def test_calibrate_fits_and_saves_a_sensor(radfan):
    radfan("init", LR)
    said = radfan("calibrate", "--point", "68F=37.3k", "--point", "100C=2070", "--write")
    assert 'nearest ready-made sensor is "ford"' in said.out
    assert load("fans.toml").inputs["coolant_c"].curve().celsius(2070) == pytest.approx(100)


@pytest.mark.parametrize(
    ("points", "message"),
    [
        (["20C=2k"], "two or more"),
        (["20C=2k", "30C=1.5k"], "too close"),
        (["20C=200", "100C=2k"], "must fall"),
        (["20=2k", "100C=200"], "needs a unit"),
    ],
)
def test_calibrate_refuses_bad_points_and_changes_nothing(radfan, points, message):
    radfan("init", LR)
    before = Path("fans.toml").read_text()
    assert message in radfan("calibrate", "--write", *(f"--point={p}" for p in points)).err
    assert Path("fans.toml").read_text() == before

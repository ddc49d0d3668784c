import pytest
from hypothesis import given
from hypothesis import strategies as st

from radfan_tools.schema import units
from radfan_tools.schema.thermistors import THERMISTORS, Curve


@pytest.mark.parametrize(
    ("unit", "value", "spellings"),
    [
        (
            units.TEMPERATURE,
            1000,
            ["100 C", "100°C", "100 ℃", "100 ºC", "212 F", "212 °f", "100 deg C", "100,0 celsius"],
        ),
        (units.TEMPERATURE, 950, ["95 centigrade", "95 Grad C", "203 degrees F"]),
        (units.TEMPERATURE, -400, ["-40 C", "-40F", "\N{MINUS SIGN}40\N{NO-BREAK SPACE}°C"]),
        (units.PRESSURE, 193, ["193 kPa", "28 psi", "1.93 bar", "1,93 BAR", "0.193 MPa"]),
        (units.PRESSURE, 1700, ["17 bars", "1 700 kPa", "1,700.0 kPa"]),
        (units.TIME, 600_000, ["10 min", "600 s", "600000ms", "10 minutes"]),
        (units.VOLTAGE, 11_500, ["11.5 V", "11,5v", "11500 mV"]),
        (units.RESISTANCE, 2_200_000, [2200, "2.2k", "2.2 kΩ", "2200 ohm", "2200R", "0.0022 M"]),
        (units.PERCENT, 400, [40, "40 %", "40%"]),
        (units.FREQUENCY, 25_000, ["25 kHz", "25000hz"]),
    ],
)
def test_spellings(unit, value, spellings):
    assert {unit.parse(spelling) for spelling in spellings} == {value}


@pytest.mark.parametrize(
    ("unit", "written", "remedy"),
    [
        (units.TEMPERATURE, 100, 'needs a unit. Write it like "100 C"'),
        (units.TEMPERATURE, "100°", "needs a unit"),
        (units.TEMPERATURE, "hot", "not a temperature"),
        (units.TEMPERATURE, True, "not a temperature"),
        (units.PRESSURE, "1,700 kPa", "could be 1700 or 1.700"),
        (units.PRESSURE, "28 pis", "psi"),
        (units.TIME, "10 m", "not a unit of time"),
        (units.TIME, "1e308 h", "not a time"),
        (units.PERCENT, "40 ‰", "not a percentage"),
        *((units.TEMPERATURE, slip, "not a temp") for slip in ("2OC", "22O F", "2e2 F", "10- C")),
        *((units.RESISTANCE, slip, "not a resistance") for slip in ("2.2 κΩ", "470 (mΩ)")),
    ],
)
def test_what_is_unclear_is_refused_with_a_remedy(unit, written, remedy):
    with pytest.raises(ValueError, match=remedy):
        unit.parse(written)


@given(st.text("0123456789.,-+e CF°", max_size=400) | st.floats() | st.text())
def test_anything_gives_an_integer_or_a_remedy(written):
    try:
        result = units.TEMPERATURE.parse(written)
    except ValueError as error:
        result = str(error)
    assert isinstance(result, int) or result.endswith((".", "?"))


@pytest.mark.parametrize(
    ("sensor", "celsius", "ohms"),
    [
        ("gm", 100, 177),
        ("ford", 100, 2070),
        ("landrover", 110, 149),
        ("10k", 120, 407),
        ("10k-3435", 0, 28704),
    ],
)
def test_sensor_curves_match_published_points(sensor, celsius, ohms):
    curve = THERMISTORS[sensor].curve
    assert curve.ohms(celsius) == pytest.approx(ohms, rel=0.004)
    assert curve.celsius(ohms) == pytest.approx(celsius, abs=0.15)


def test_a_curve_is_right_between_sparse_points():
    assert Curve({60: 596, 120: 113}).celsius(243) == pytest.approx(90, abs=0.3)

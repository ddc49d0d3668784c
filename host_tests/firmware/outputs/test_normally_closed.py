"""A fan relay whose board relay pulls in to stop the fan."""

import pytest

from host_tests.support import (
    AFTER_RUN,
    GM,
    HOLD,
    HONDA,
    LR_TIMER,
    RELAY,
    SERIES,
    TWO_SPEED,
    broken,
    running,
)
from radfan_tools.config.load import load
from radfan_tools.errors import UserError

CLOSED = "outputs.fan_relay.normally_closed=true"


def pin_is_high(car, name="fan_relay"):
    return car.chip.pads[car.installation.outputs[name].pin].driven_high_ppm() > 0


@pytest.mark.parametrize(("active", "pulls_in"), [("high", True), ("low", False)])
def test_the_boards_relay_pulls_in_to_stop_the_fan(active, pulls_in):
    car = running(RELAY, CLOSED, f"outputs.fan_relay.active={active}", coolant_c=80)
    assert (pin_is_high(car), car.outputs) == (pulls_in, [0])
    car.set(coolant_c=100)
    car.wait(5)
    assert (pin_is_high(car), car.outputs) == (not pulls_in, [1])


def test_only_that_relay_is_reversed():
    car = running(HONDA, "outputs.radiator_relay.normally_closed=true", coolant_c=80)
    assert (pin_is_high(car, "radiator_relay"), pin_is_high(car, "condenser_relay")) == (
        True,
        False,
    )


def test_the_fan_runs_while_the_board_resets():
    car = running(RELAY, CLOSED, coolant_c=80)
    car.event("reset")
    car.wait(0.1)
    assert car.outputs == [1]
    car.wait(2)
    assert car.outputs == [0]


@pytest.mark.parametrize("ignition", [0, 1])
def test_minimal_mode_knows_the_sense(ignition):
    car = broken(RELAY, CLOSED, ignition=ignition, battery_v=12.6)
    assert (pin_is_high(car), car.outputs) == (not ignition, [ignition])


def test_a_board_that_has_switched_itself_off_leaves_it_unfed():
    car = running(RELAY, CLOSED, HOLD, coolant_c=80)
    car.set(ignition=0, battery_v=12.6)
    car.wait(90)
    assert (car.powered, car.outputs) == (False, [0, 0])


@pytest.mark.parametrize("preset", [GM, SERIES, TWO_SPEED])
def test_relays_that_close_in_order_cannot_be(preset):
    with pytest.raises(UserError, match="must close in order"):
        load(preset, ["outputs.low.normally_closed=true"])


def test_nor_can_the_factorys_relay_with_its_permanent_feed():
    with pytest.raises(UserError, match="until the battery is flat"):
        load(LR_TIMER, [CLOSED, HOLD])


def test_nor_can_an_output_that_is_no_fans():
    with pytest.raises(UserError, match="normally_closed"):
        load(RELAY, ["outputs.warning_lamp={pin=20, normally_closed=true}"])


def test_with_after_run_it_needs_the_hold_switch():
    assert "flattens the battery" in load(RELAY, [CLOSED, AFTER_RUN]).warnings[0]
    assert load(RELAY, [CLOSED, AFTER_RUN, HOLD]).warnings == []

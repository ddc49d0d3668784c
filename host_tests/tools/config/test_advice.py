"""What `check` warns of. Each case has a setting that provokes it, and a near one that does not."""

from itertools import combinations

import pytest

from host_tests.support import (
    AFTER_RUN,
    BARE_BOARDS,
    CHIP_BOARDS,
    GM,
    HONDA,
    LR,
    MODULE,
    ONE_PWM,
    PRESETS,
    PWM,
    RELAY,
    ROOT,
    TWO_FANS,
    VEHICLES,
)
from radfan_tools.config.advice import conflicts, limits, unused
from radfan_tools.config.advice.figures import all_figures, matches
from radfan_tools.config.boards import find_board
from radfan_tools.config.load import load
from radfan_tools.errors import UserError
from radfan_tools.schema import units
from radfan_tools.schema.channels import best_pullup_mohm
from radfan_tools.schema.fan_profiles import FAN_PROFILES
from radfan_tools.schema.thermistors import THERMISTORS

ESP32 = "board=esp32-devkit"
V24 = ["battery.system=24V", "inputs.battery_v.top=220k"]
BUS = ["can={sck={pin=18}, mosi={pin=19}, miso={pin=16}, cs={pin=17}}"]
RUNNING = "inputs.engine_running.pin=20"
PERMIT = "outputs.compressor_permit.pin=21"
SPEED = "inputs.speed_kmh.pin=20"
TACHOMETER = "inputs.fan_rpm.pin=20"
CURRENT = "inputs.fan_current_a.pin=28"
PRESSURE = "inputs.ac_pressure_kpa.pin=28"
OIL = 'inputs.oil_c={pin=28, sensor="gm", pullup="470"}'
FUEL = 'inputs.fuel_c={pin=28, sensor="gm", pullup="1k"}'
NO_AC, NO_BATTERY, NO_COOLANT = "inputs.ac=none", "inputs.battery_v=none", "inputs.coolant_c=none"
NO_PRESSURE, NO_IGNITION = "inputs.ac_pressure_kpa=none", "inputs.ignition=none"
NO_AUX = ["outputs.aux=none", "inputs.feedback_aux=none"]
CURVES = [("curve", "92 C", "106 C"), ("ac_curve", "16 bar", "27 bar")]


def on_can(name, keys="start=0", wired=True):
    """Moves an input to CAN, or adds it there."""
    return [f"inputs.{name}=none"] * wired + [f"can_inputs.{name}={{id=1, {keys}}}"]


CAN_COOLANT = [*BUS, *on_can("coolant_c", 'start=0, length=8, offset=-40, unit="C"')]
CAN_BATTERY = [*BUS, *on_can("battery_v", "start=0, length=8, scale=0.1")]
CAN_PRESSURE = [*BUS, *on_can("ac_pressure_kpa", 'start=0, length=8, scale=20, unit="kPa"')]


def warnings(preset, *overrides):
    """Each without the name of its file."""
    return [warning.split(": ", 1)[1] for warning in load(preset, overrides).warnings]


def about(key, found):
    return [warning for warning in found if warning.startswith((f"{key} =", f"{key}:"))]


# The preset, its other settings, the key, a value that is warned of, a near one that is not, and
# some words of the warning.
# fmt: off
VALUES = [
    # The board, and the fans on it.
    (GM, ["board=waveshare-pico-relay-b"], "outputs.high.active", "low", "high", 'active = "high"'),
    (ONE_PWM, [], "outputs.main.off_duty", "0%", "3%", "fan runs at full"),
    (ONE_PWM, ["outputs.main.profile=gm"], "outputs.main.max_duty", "100%", "95%", "fan stops"),
    (MODULE, [], "outputs.motor.frequency", "19Hz", "20Hz", "jerks"),
    (RELAY, [], "sensors.cold_limit", "4min", "5min", "cold engine"),
    # The battery.
    (RELAY, [], "broken_ignition.charging_ends_below", "12.7V", "12.8V", "resting battery"),
    (RELAY, V24, "broken_ignition.charging_ends_below", "25.5V", "25.6V", "25.6 V or more"),
    (RELAY, [], "broken_ignition.charging_above", "14.5V", "14.4V", "alternator"),
    (RELAY, V24, "broken_ignition.charging_above", "29V", "28.8V", "alternator"),
    (RELAY, ["broken_ignition.charging_above=14.4V"], "broken_ignition.charging_ends_below",
     "14.1V", "14V", "count as stopped"),
    (LR, [], "after_run.battery_below", "12.3V", "12.2V", "healthy battery"),
    (LR, [], "after_run.battery_below", "9.9V", "10V", "flat"),
    (LR, [], "after_run.battery_below", "23V", "11V", 'battery.system = "24 V"'),
    (LR, V24, "after_run.battery_below", "11.5V", "22V", "Double it"),
    (RELAY, [], "guess.battery_below", "12.3V", "12.2V", "healthy battery"),
    # Temperatures.
    (RELAY, [], "coolant.off_below", "70C", "71C", "thermostat"),
    (GM, [], "coolant.low_off_below", "70C", "71C", "thermostat"),
    (PWM, [], "aux_fan.off_below", "70C", "71C", "thermostat"),
    (RELAY, ["overheat.starts_at=130C"], "coolant.on_above", "121C", "120C", "boiling"),
    (RELAY, [], "overheat.starts_at", "131C", "130C", "boils"),
    (RELAY, ["coolant={on_above='85C', off_below='80C'}", "overheat.ends_below=90C"],
     "overheat.starts_at", "94C", "95C", "healthy engine"),
    (LR, [], "after_run.coolant_above", "59C", "60C", "barely warm"),
    (LR, ["overheat.starts_at=130C"], "after_run.coolant_above", "126C", "125C", "never start"),
    (LR, [], "after_run.fuel_above", "96C", "95C", "never start"),
    (LR, [], "after_run.fuel_above", "70F", "30C", "nearly always warmer"),
    ("single-pwm", [], "main_fan.curve", "[['92C', 20], ['106C', 49]]",
     "[['92C', 20], ['106C', 50]]", "half speed"),
    (RELAY, [OIL], "oil.off_below", "59C", "60C", "never stop"),
    (RELAY, [OIL], "oil.on_above", "151C", "150C", "harmed"),
    (MODULE, [], "logic.resume_below", "69C", "70C", "behind a radiator"),
    (MODULE, [], "power_stage.resume_at", "69C", "70C", "behind a radiator"),
    (MODULE, [], "logic.stop_at", "151C", "150C", "processor"),
    (MODULE, [], "power_stage.stop_at", "166C", "165C", "transistor"),
    # Pressures.
    (GM, [], "ac_pressure.medium_off_below", "890kPa", "900kPa", "at rest"),
    (GM, ["ac_pressure.medium_off_below=900kPa"], "ac_pressure.medium_on_above",
     "990kPa", "1000kPa", "at rest"),
    (PWM, [], "main_fan.ac_rises_from", "990kPa", "1000kPa", "at rest"),
    (PWM, [], "main_fan.ac_curve", '[["9 bar", 40], ["25 bar", 100]]',
     '[["10 bar", 40], ["25 bar", 100]]', "at rest"),
    (RELAY, [PRESSURE], "ac.high_pressure_ends_below", "890kPa", "900kPa", "at rest"),
    (GM, [], "ac_pressure.high_on_above", "3110kPa", "3100kPa", "stops the compressor"),
    (HONDA, [], "ac_pressure.return_below", "990kPa", "1000kPa", "never return"),
    (HONDA, [], "ac_pressure.return_above", "460kPa", "450kPa", "never start"),
    (HONDA, [], "ac_pressure.cut_below", "40kPa", "50kPa", "empty"),
    (HONDA, CAN_PRESSURE, "ac_pressure.cut_above", "3510kPa", "3500kPa", "relief valve"),
    (HONDA, [PERMIT, "compressor.return_below=1800kPa"], "compressor.cut_above",
     "1990kPa", "2000kPa", "healthy A/C"),
    # The extras.
    (RELAY, [SPEED], "road_speed.return_below", "24km/h", "25km/h", "too little air"),
    (RELAY, [SPEED], "road_speed.cut_above", "201km/h", "200km/h", "this fast"),
    (RELAY, [CURRENT], "fan_check.running_above", "7.1A", "7A", "draws less"),
    (RELAY, [TACHOMETER], "fan_check.turning_above", "1510rpm", "1500rpm", "slower"),
    (PWM, [TACHOMETER], "fan_check.judge_from", "19%", "20%", "stopped"),
    (RELAY, [], "cranking.limit", "9s", "10s", "cold start"),
    # Out of a sensor's reach.
    (RELAY, [PRESSURE, "inputs.ac_pressure_kpa.open_above=3V"], "ac.high_pressure_above",
     "2200kPa", "2100kPa", "never crosses"),
    (RELAY, [*CAN_COOLANT, "can_inputs.coolant_c.max=120"], "overheat.starts_at",
     "121C", "119C", "-40 °C (-40 °F) to 120 °C"),
    (GM, [*CAN_PRESSURE, "can_inputs.ac_pressure_kpa.scale=10"], "ac_pressure.high_on_above",
     "2550kPa", "2540kPa", "never crosses"),
    (RELAY, [*BUS, *on_can("speed_kmh", 'start=0, length=6, unit="mph"', False)],
     "road_speed.cut_above", "64mph", "62mph", "never crosses"),
    # Bands lost in noise.
    (RELAY, [], "coolant.off_below", "94.1C", "94C", "1 °C apart"),
    (GM, [], "coolant.high_on_above", "104.5C", "105C", "coolant.high_off_below"),
    (RELAY, [], "overheat.ends_below", "114.5C", "114C", "noise"),
    (RELAY, [*CAN_COOLANT, "can_inputs.coolant_c.scale=2"], "coolant.off_below",
     "94C", "93C", "2 °C apart"),
    (RELAY, [], "broken_ignition.charging_ends_below", "13.45V", "13.4V", "0.1 V apart"),
    (GM, [], "ac_pressure.medium_off_below", "1690kPa", "1680kPa", "noise"),
    (HONDA, [], "ac_pressure.return_above", "200kPa", "216kPa", "noise"),
    (RELAY, [PRESSURE], "ac.high_pressure_ends_below", "1690kPa", "1680kPa", "noise"),
    (RELAY, [SPEED], "road_speed.return_below", "78km/h", "77km/h", "3 km/h"),
    (MODULE, [], "logic.resume_below", "134.5C", "134C", "noise"),
    (MODULE, [], "power_stage.resume_at", "144.5C", "144C", "noise"),
    (MODULE, [], "command.lost_below", "9%", "8%", "noise"),
    (MODULE, [], "command.max_duty", "11%", "12%", "noise"),
    # One rule in the way of another.
    (PWM, [], "main_fan.full_at", "116C", "115C", "below overheat.starts_at"),
    (LR, [], "after_run.coolant_above", "116C", "115C", "overheated engine"),
    (LR, ["overheat.ends_below=105C"], "overheat.starts_at", "109C", "110C",
     "above after_run.coolant_above"),
    (RELAY, [], "overheat.ends_below", "89C", "90C", "needs no fan"),
    (RELAY, [SPEED], "coolant.on_above", "105C", "104C", "road speed would never"),
    (GM, [PERMIT, "compressor.return_below=2000kPa"], "compressor.cut_above",
     "2400kPa", "2410kPa", "before the fans answer"),
    (HONDA, ["ac_pressure.cut_above=2800kPa"], "ac.high_pressure_above",
     "2800kPa", "2790kPa", "request is dropped"),
    (RELAY, [CURRENT], "fan_check.jammed_above", "18A", "18.1A", "your own fan"),
    (LR, ["after_run.duration=30s"], "after_run.battery_delay", "30s", "29s", "is over before"),
    (ONE_PWM, ["main_fan.start_speed=none", "main_fan.full_at=none"], "main_fan.curve",
     '[["80 C", 30], ["92 C", 100]]', '[["80 C", 30], ["93 C", 100]]', "whole curve"),
    (LR, [NO_BATTERY], "after_run.duration", "21min", "20min", "flatten"),
    (RELAY, [*BUS, *on_can("engine_running", 'start=0, length=16, unit="rpm"', False)],
     "can_inputs.engine_running.on_above", "700", "600", "idling"),
]

# The preset, its other settings, the key that is named, what provokes the warning, what to have in
# place of that, and some words of the warning.
WIRING = [
    # Dividers and pull-ups.
    (LR, ["inputs.battery_v.bottom=10k"], "inputs.battery_v",
     ["inputs.battery_v.top=33k"], ["inputs.battery_v.top=36k"], "3.49 V on the pin"),
    (LR, [ESP32], "inputs.battery_v",
     ["inputs.battery_v.top=75k"], ["inputs.battery_v.top=82k"], "charging battery would look"),
    (LR, V24, "inputs.battery_v",
     ["inputs.battery_v.top=120k"], ["inputs.battery_v.top=130k"], 'top to "220k"'),
    (RELAY, [ESP32], "inputs.battery_v",
     ["inputs.battery_v.top=910k"], ["inputs.battery_v.top=820k"], "cranking engine"),
    (RELAY, ["inputs.battery_v.bottom=330"], "inputs.battery_v",
     ["inputs.battery_v.top=2.2k"], ["inputs.battery_v.top=2.7k"], "6 mA"),
    (RELAY, ["inputs.battery_v.top=1500k"], "inputs.battery_v",
     ["inputs.battery_v.bottom=270k"], ["inputs.battery_v.bottom=220k"], "leakage"),
    (GM, [], "inputs.ac_pressure_kpa", ["inputs.ac_pressure_kpa.bottom=100k"],
     ["inputs.ac_pressure_kpa.bottom=91k"], "3.4 V on the pin"),
    (RELAY, [CURRENT], "inputs.fan_current_a", ["inputs.fan_current_a.bottom=100k"],
     ["inputs.fan_current_a.bottom=91k"], "3.4 V on the pin"),
    (RELAY, ["inputs.coolant_c.sensor=vdo"], "inputs.coolant_c",
     ["inputs.coolant_c.pullup=82"], ["inputs.coolant_c.pullup=100"], "heats the sensor"),
    # A healthy car that reads as a broken wire.
    (RELAY, [ESP32], "inputs.coolant_c",
     ["inputs.coolant_c.pullup=470"], ["inputs.coolant_c.pullup=560"], "cool engine"),
    (GM, [], "inputs.ac_pressure_kpa", ["inputs.ac_pressure_kpa.short_below=0.9V"],
     ["inputs.ac_pressure_kpa.short_below=0.8V"], "cold system"),
    (RELAY, [PRESSURE], "inputs.ac_pressure_kpa", ["inputs.ac_pressure_kpa.open_above=2.8V"],
     ["inputs.ac_pressure_kpa.open_above=2.9V"], "working A/C"),
    (RELAY, [CURRENT], "inputs.fan_current_a",
     ['inputs.fan_current_a.points=[["0.2 V", "0 A"], ["4.5 V", "50 A"]]'],
     ['inputs.fan_current_a.points=[["0.3 V", "0 A"], ["4.5 V", "50 A"]]'], "fan that is off"),
    (RELAY, CAN_BATTERY, "can_inputs.battery_v",
     ["can_inputs.battery_v.max=14.5"], ["can_inputs.battery_v.max=15"], "charging battery"),
    (RELAY, CAN_COOLANT, "can_inputs.coolant_c",
     ["can_inputs.coolant_c.min=20"], ["can_inputs.coolant_c.min=1"], "cool engine"),
    (RELAY, [*BUS, *on_can("speed_kmh", 'start=0, length=8, unit="mph"', False)],
     "can_inputs.speed_kmh", ["can_inputs.speed_kmh.min=1"], [], "car at rest"),
    (RELAY, [*BUS, *on_can("fan_rpm", "start=0, length=12", False)],
     "can_inputs.fan_rpm", ["can_inputs.fan_rpm.min=1"], [], "fan that is off"),
    # CAN.
    (RELAY, [*BUS, *on_can("ac")], "can_inputs.ac", on_can("cranking"),
     on_can("cranking", "start=1"), "same bits"),
    (RELAY, [*CAN_COOLANT, *CAN_BATTERY], "can_inputs.battery_v",
     ["can_inputs.battery_v.start=7"], ["can_inputs.battery_v.start=8"], "same bits"),
    # An after-run that never runs.
    (RELAY, [AFTER_RUN, NO_COOLANT], "after_run.enabled", [], [FUEL], "can never start"),
    (LR, [], "can_inputs.bonnet_open", [*BUS, *on_can("bonnet_open", wired=False)],
     ["inputs.bonnet_open.pin=20"], "stops every after-run"),
    # Wires that no rule uses.
    (RELAY, [FUEL], "inputs.fuel_c", [], [AFTER_RUN], "after_run.enabled = true"),
    (LR, [], "inputs.after_run_trigger", ["after_run.enabled=false"], [], "no rule uses"),
    (LR, [], "inputs.fuel_c", [NO_IGNITION], [], "inputs.ignition"),
    (LR, [], "inputs.blower", [NO_AC], [], "inputs.ac"),
    (HONDA, [NO_AC], "inputs.ac_pressure_kpa", [], [PERMIT], "outputs.compressor_permit"),
    (RELAY, [PRESSURE], "inputs.ac_pressure_kpa", [NO_AC], [], "no rule uses"),
    (RELAY, [SPEED, NO_AC], "inputs.speed_kmh", [NO_COOLANT, FUEL, AFTER_RUN], [], "coolant_c"),
    (RELAY, ["inputs.bonnet_open.pin=20"], "inputs.bonnet_open", [NO_BATTERY], [], "no rule uses"),
    (MODULE, ["inputs.logic_temp_c=none"], "outputs.feedback", ["inputs.power_temp_c=none"], [],
     "no rule uses"),
    # Settings that nothing reads.
    (PWM, ["main_fan.ac_speed=none", 'main_fan.ac_curve=[["15 bar", 40], ["25 bar", 100]]'],
     "main_fan.ac_full_at", ["main_fan.ac_full_at=25bar"], [], "takes the place"),
    (RELAY, [], "fan_check.judge_from", [TACHOMETER, "fan_check.judge_from=60"], [], "a PWM fan"),
    (GM, [], "ac.high_pressure_above", ["ac.high_pressure_above=18bar"], [], "no speeds for"),
]

# The preset, a setting, what leaves it with nothing to do, what gives it a use, and what it lacks.
IDLE = [
    (RELAY, "cranking.wait_for_engine=true", [], [RUNNING], "inputs.engine_running"),
    (RELAY, "cranking.wait_limit=30s", [RUNNING], [RUNNING, "cranking.wait_for_engine=true"],
     "cranking.wait_for_engine = true"),
    (RELAY, "cranking.delay=3s", ["inputs.cranking=none"], [], "inputs.cranking"),
    (RELAY, "ac.run_on=20s", [NO_AC], [], "inputs.ac"),
    (TWO_FANS, "ac.fan=second", [NO_AC], [], "inputs.ac"),
    (RELAY, "ac.high_pressure_above=18bar", [], [PRESSURE], "inputs.ac_pressure_kpa"),
    (GM, "ac_pressure.high_on_above=25bar", [NO_PRESSURE], [NO_AC], "inputs.ac_pressure_kpa"),
    (HONDA, "ac_pressure.keep_fans_on=true", [NO_PRESSURE], [], "inputs.ac_pressure_kpa"),
    (HONDA, "ac_pressure.cut_above=30bar", [NO_AC, PERMIT], [PERMIT], "inputs.ac"),
    (RELAY, "coolant.on_above=98C", [NO_COOLANT], [], "inputs.coolant_c"),
    (RELAY, "after_run.duration=5min", [], [AFTER_RUN], "after_run.enabled = true"),
    (LR, "after_run.duration=5min", [NO_IGNITION], [], "inputs.ignition"),
    (LR, "after_run.fuel_above=60C", ["inputs.fuel_c=none"], [], "inputs.fuel_c"),
    (LR, "after_run.window=5min", [NO_COOLANT, "inputs.fuel_c=none"], [], "inputs.coolant_c"),
    (LR, "after_run.trigger_grace=3s", ["inputs.after_run_trigger=none"], [], "inputs.after_run"),
    (LR, "after_run.battery_delay=9s", [NO_BATTERY], [], "inputs.battery_v"),
    (RELAY, "guess.battery_below=11V", [NO_BATTERY], [], "inputs.battery_v"),
    (RELAY, "broken_ignition.delay=20s", [NO_IGNITION], [], "inputs.ignition"),
    (RELAY, "broken_ignition.delay=20s", [NO_BATTERY], [NO_BATTERY, RUNNING], "inputs.battery_v"),
    (RELAY, "broken_ignition.lasts=5min", [NO_IGNITION], [], "inputs.ignition"),
    (RELAY, "broken_ignition.lasts=5min", [NO_BATTERY], [], "inputs.battery_v"),
    (RELAY, "sensors.cold_limit=15min", [NO_COOLANT], [], "inputs.coolant_c"),
    (PWM, "aux_fan.on_above=95C", NO_AUX, [], "outputs.aux"),
    (PWM, "main_fan.ac_speed=50", [NO_AC, NO_PRESSURE], [NO_AC], "inputs.ac"),
    (PWM, "main_fan.start_speed=30", [NO_COOLANT], [], "inputs.coolant_c"),
    (ONE_PWM, "timing.feedback=2s", [], ["inputs.feedback_main.pin=20"], "inputs.feedback_main."),
    (HONDA, "timing.stagger=2s", ["outputs.condenser_relay=none"], [], "outputs.condenser_relay."),
    (RELAY, "fan_check.confirm=2s", [], [TACHOMETER], "inputs.fan_current_a or"),
    (RELAY, "fan_check.jammed_above=30A", [TACHOMETER], [CURRENT], "inputs.fan_current_a"),
    (RELAY, "fan_check.spin_down=1min", [CURRENT], [TACHOMETER], "inputs.fan_rpm"),
    (RELAY, "oil.on_above=120C", [], [OIL], "inputs.oil_c"),
    (RELAY, "road_speed.hot_above=104C", [], [SPEED], "inputs.speed_kmh"),
    (RELAY, "idle_up.lead=1s", [], ["outputs.idle_up.pin=20"], "outputs.idle_up"),
    (GM, "compressor.delay=9s", [], [PERMIT], "outputs.compressor_permit"),
    (RELAY, "sensors.fail_after=2s", [NO_COOLANT, NO_BATTERY], [], "a sensor"),
    (RELAY, "sensors.supply=3.25V", [*CAN_COOLANT, NO_BATTERY], [], "a sensor on a pin"),
    (RELAY, "can.timeout=2s", [], CAN_COOLANT, "a signal under [can_inputs]"),
    (MODULE, "logic.stop_at=130C", ["inputs.logic_temp_c=none"], [], "inputs.logic_temp_c"),
    (MODULE, "motor.feedback_delay=1min", ["outputs.feedback=none"], [], "outputs.feedback"),
]

SENSIBLE = [
    (RELAY, [NO_IGNITION, "inputs.cranking=none", NO_BATTERY, NO_AC]),
    (RELAY, ["coolant.on_above=180F", "coolant.off_below=170F", "timing.minimum_run=30s"]),
    (RELAY, ["broken_ignition.charging_above=13.9V", "broken_ignition.charging_ends_below=13.6V"]),
    (RELAY, ["cranking.wait_for_engine=false", "ac.run_on=0s", "oil.on_above=115C", NO_AC]),
    (RELAY, [*CAN_COOLANT, *on_can("engine_running", "start=8", False), AFTER_RUN]),
    (LR, [*BUS, *on_can("coolant_c", 'start=0, length=8, unit="C"'),
          *on_can("coolant_switch", "start=0, length=8, on_above=100", False)]),
    (LR, ["inputs.fuel_c=none", "inputs.blower=none", "after_run.coolant_above=100C"]),
    (LR, [*V24, "after_run.battery_below=23.6V"]),
    (GM, [NO_AC]),
    (GM, [PERMIT, SPEED, AFTER_RUN, "after_run.speed=medium", "outputs.low.active=low"]),
    (GM, ["ac_pressure.medium_on_above=190psi", "ac_pressure.medium_off_below=150psi"]),
    (GM, ['inputs.coolant_c={pin=26, sensor="gm", pullup="2.49k", ecu_supply="5 V"}']),
    (PWM, [NO_AC, *NO_AUX, SPEED]),
    (ONE_PWM, ["outputs.main.frequency=2kHz", "outputs.main.off_duty=0",
               "outputs.main.max_duty=100"]),
    (HONDA, [PERMIT, "cranking.wait_for_engine=true", "ac.run_on=15s",
             "ac_pressure.keep_fans_on=true"]),
]
# fmt: on


@pytest.mark.parametrize(("preset", "others", "key", "bad", "good", "words"), VALUES)
def test_a_value_that_cannot_work(preset, others, key, bad, good, words):
    (found,) = about(key, warnings(preset, *others, f"{key}={bad}"))
    assert words in found
    assert warnings(preset, *others, f"{key}={good}") == []


@pytest.mark.parametrize(("preset", "others", "key", "bad", "good", "words"), WIRING)
def test_wiring_that_cannot_work(preset, others, key, bad, good, words):
    assert any(words in found for found in about(key, warnings(preset, *others, *bad)))
    assert about(key, warnings(preset, *others, *good)) == []


@pytest.mark.parametrize(("preset", "setting", "without", "used", "lacks"), IDLE)
def test_a_setting_for_what_is_not_there(preset, setting, without, used, lacks):
    (found,) = about(setting.partition("=")[0], warnings(preset, *without, setting))
    assert f"does nothing without {lacks}" in found
    assert warnings(preset, *used, setting) == []


@pytest.mark.parametrize(
    ("lower", "key", "bad", "good", "words"),
    [
        ("coolant.off_below=60C", "coolant.on_above", "71C", "72C", "would always run"),
        (
            "broken_ignition.charging_ends_below=12V",
            "broken_ignition.charging_above",
            "12.7V",
            "12.8V",
            "resting battery",
        ),
    ],
)
def test_both_ends_of_a_band_are_warned_of(lower, key, bad, good, words):
    (found,) = about(key, warnings(RELAY, lower, f"{key}={bad}"))
    assert words in found
    assert about(key, warnings(RELAY, lower, f"{key}={good}")) == []


def test_settings_that_lack_the_same_thing_share_a_warning():
    (found,) = warnings(RELAY, "oil.on_above=120C", "oil.off_below=110C")
    assert "oil.on_above" in found
    assert "oil.off_below" in found


def test_a_board_whose_relays_close_on_low(tmp_path):
    board = tmp_path / "mine.toml"
    pins = "relays = [5]\nanalogue = [26, 27]\ndigital = [6, 7, 8]"
    board.write_text(f'chip = "rp2040"\nrelay_active = "low"\n{pins}')
    assert warnings(RELAY, f"board={board}") == []
    (found,) = warnings(RELAY, f"board={board}", "outputs.fan_relay.active=none")
    assert 'Set active = "low"' in found


def test_24_volts_on_the_usual_divider_is_told_which_resistor_to_fit():
    with pytest.raises(UserError, match='top to "220k"'):
        load(RELAY, ["battery.system=24V"])


def test_check_prints_the_warning_and_accepts_the_file(radfan):
    result = radfan("check", RELAY, "--set", "coolant.off_below=60C")
    assert result.status == 0
    assert 'coolant.off_below = "60C": a thermostat' in result.err
    assert "Use 71 °C (160 °F) or more." in result.err


@pytest.mark.parametrize("board", BARE_BOARDS)
@pytest.mark.parametrize("preset", PRESETS)
def test_a_presets_name_has_no_warning(preset, board):
    assert warnings(preset, f"board={board}") == []


@pytest.mark.parametrize("board", CHIP_BOARDS)
@pytest.mark.parametrize("preset", VEHICLES)
def test_nor_has_it_with_after_run_on_24_volts(preset, board):
    found = warnings(preset, board, AFTER_RUN, *V24)
    assert ["Wire outputs.fan_wake" in warning for warning in found] == [True] * ("pwm" in preset)


@pytest.mark.parametrize(
    "remedy", ["outputs.fan_wake.pin=22", "outputs.power_hold.pin=22", "outputs.main.profile=ford"]
)
def test_after_run_on_a_pwm_fan_that_a_dead_board_cannot_start(remedy):
    assert warnings(ONE_PWM, AFTER_RUN, remedy) == []


def test_the_examples_have_no_warning():
    examples = list((ROOT / "docs" / "examples").glob("*.toml"))
    assert examples
    assert [warning for path in examples for warning in load(path).warnings] == []


@pytest.mark.parametrize(("preset", "settings"), SENSIBLE)
def test_a_sensible_installation_has_no_warning(preset, settings):
    assert warnings(preset, *settings) == []


@pytest.mark.parametrize("board", CHIP_BOARDS)
@pytest.mark.parametrize("sensor", THERMISTORS)
def test_the_pullup_that_check_recommends_has_no_warning(sensor, board):
    mcu = find_board(board.removeprefix("board=")).mcu
    pullup = units.show_resistance(best_pullup_mohm(THERMISTORS[sensor].curve, mcu))
    wire = [f"inputs.coolant_c.sensor={sensor}", f"inputs.coolant_c.pullup={pullup}"]
    assert warnings(RELAY, board, *wire) == []


@pytest.mark.parametrize("profile", FAN_PROFILES)
def test_no_fan_profile_has_a_warning(profile):
    assert warnings(ONE_PWM, f"outputs.main.profile={profile}") == []


@pytest.mark.parametrize("preset", [GM, PWM, HONDA])
def test_deleting_inputs_leaves_no_warning_about_the_settings_that_init_wrote(preset):
    optional = [name for name in load(preset).inputs if name != "coolant_c"]
    for gone in combinations(optional, 2):
        found = warnings(preset, *(f"inputs.{name}=none" for name in gone))
        assert [warning for warning in found if not warning.startswith("inputs.")] == []


def test_every_key_in_the_tables_is_a_real_setting():
    """A renamed setting would otherwise slip out of its checks."""
    curves = [f'main_fan.{c}=[["{a}", 30], ["{b}", 100]]' for c, a, b in CURVES]
    installations = [*map(load, PRESETS), load(PWM, curves)]
    keys = {figure.key for one in installations for figure in all_figures(one)}
    named = [row.keys for row in (*limits.AT_LEAST, *limits.AT_MOST)]
    named += [side for order in conflicts.ORDERS for side in (order.lower, order.upper)]
    named += [keys for keys, _ in unused.SETTINGS_NEED]
    for pattern in " ".join(named).split():
        assert any(matches(key, pattern) for key in keys), pattern

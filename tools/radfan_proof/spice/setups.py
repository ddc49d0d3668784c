"""The installations that `make verify` checks: every preset, board and option at least once."""

from radfan_proof.every_state import everything_wired, extras_wired, on_an_ads1115, over_can
from radfan_tools.config.boards import board_names, find_board
from radfan_tools.presets import all_presets
from radfan_tools.schema.fan_profiles import FAN_PROFILES

Setup = tuple[str, ...]  # A preset, then its settings.

AFTER_RUN = "after_run.enabled=true"
HOLD, WAKE = "outputs.power_hold.pin=21", "outputs.fan_wake.pin=22"
V24 = ('battery.system="24 V"', "inputs.battery_v.top=220k")
CLOSED = "outputs.fan_relay.normally_closed=true"
_BARE = ("inputs.cranking=none", "inputs.ac=none")  # The circuits that other set-ups have.
_AS_INIT_WRITES = (
    "single-relay --board esp32-devkit --with after_run",
    "two-fans --board waveshare-pico-relay-b --backup factory",
    "single-relay --board cytron-iriv",
    "landrover-timer --board cytron-iriv",
    "landrover-v8 --board cytron-iriv --without fuel_c",
    "two-fans --board cytron-iriv --with ac,ac_trinary,after_run,idle_up --backup factory",
    "two-fans --board waveshare-rp2350-relay-6ch --ecu obd2",
    "single-relay --board waveshare-rp2350-relay-6ch --ecu holley --backup ecu",
    "single-relay --board pimoroni-automation-2040w --with ac",
    "gm-five-relay --board pimoroni-automation-2040w --without ac_pressure_kpa --with after_run",
)


def setups() -> list[Setup]:
    bare_boards = [name for name in board_names() if not find_board(name).ready_made]
    return [
        *((preset,) for preset in all_presets()),
        *(("landrover-timer", f"board={board}") for board in bare_boards if board != "pico"),
        *((setup,) for setup in _AS_INIT_WRITES),
        ("single-relay --board cytron-iriv", "wiring.fan_current=65A"),
        ("single-pwm", *_BARE, "wiring.fan_current=55A", "wiring.backup=ecu"),
        *(
            (preset, *everything_wired(preset))
            for preset in ("gm-five-relay", "jlr-pwm", "jlr-module")
        ),
        *(("single-pwm", *_BARE, f"outputs.main.profile={name}") for name in FAN_PROFILES),
        ("two-fans", *extras_wired()),
        ("two-speed", *_BARE, *on_an_ads1115()),
        ("jlr-module", "wiring.fan_current=42A"),
        ("jlr-module", V24[0]),
        ("honda-l4", *_BARE, AFTER_RUN, "outputs.condenser_relay.normally_closed=true"),
        ("honda-l4", *over_can("honda-l4", "pico"), AFTER_RUN),
        ("honda-l4", AFTER_RUN, HOLD, *V24),
        ("landrover-v8", HOLD, "wiring.fan_current=40A", "inputs.coolant_switch.pin=9"),
        ("two-speed", *_BARE, AFTER_RUN, "wiring.fan_current=5A", "board=lilygo-t-relay-4"),
        ("single-relay", *_BARE, CLOSED, "board=sb-pico-relay"),
        ("single-relay", *_BARE, CLOSED, AFTER_RUN),
        ("single-relay", *_BARE, CLOSED, AFTER_RUN, HOLD, "outputs.fan_relay.active=low"),
        (
            "single-relay",
            "board=pico-2",
            "inputs.ac.switches_to=ground",
            "inputs.cranking.active=high",
            "inputs.ignition.active=high",
            HOLD,
            "outputs.power_hold.active=low",
        ),
        ("single-pwm", *_BARE, AFTER_RUN),
        ("single-pwm", *_BARE, AFTER_RUN, HOLD, "outputs.main.driver=direct"),
        (
            "jlr-pwm",
            *_BARE,
            AFTER_RUN,
            WAKE,
            *V24,
            "outputs.main.profile=bmw",
            "outputs.aux.profile=ford",
        ),
        (
            "jlr-module",
            "inputs.command_pct.inverted=true",
            "outputs.motor.driver=inverting",
            "outputs.feedback.active=low",
            "board=esp32-devkit",
        ),
    ]

"""What an installation does with a dead board, and what it takes from a parked car."""

from collections.abc import Iterator
from typing import NamedTuple

from radfan_tools.diagram.circuits import backup
from radfan_tools.diagram.circuits.power_stage import motor_outputs
from radfan_tools.diagram.circuits.pwm_fans import always_powered, needs_oscillator, signal_fans
from radfan_tools.diagram.netlist import Netlist
from radfan_tools.diagram.plan import COIL_FEED, Plan
from radfan_tools.presets.fans import normally_closed
from radfan_tools.schema.units import degrees
from radfan_tools.schema.wires import DividerInput

_HOURS_A_MONTH = 730
_FAN_AWAKE_MA = 32  # One maker's, as an owner measured it.
_HALF_A_BATTERY_AH = 35


class Unbidden(NamedTuple):
    """The outputs whose fans run with a cool engine and a dead board."""

    key_on: list[str]
    key_out: list[str]  # Even if that board still has its supply.


def unbidden(plan: Plan) -> Unbidden:
    outputs, closed = plan.installation.outputs, normally_closed(plan.installation)
    self_starting = [
        name
        for name, wire in signal_fans(plan).items()
        if wire.fan.no_signal != "stops" and "fan_wake" not in outputs
    ]
    fed_when_parked = plan.after_run and not plan.held
    own_feed = {s.name for s in plan.installation.preset.outputs if s.coil_feed != COIL_FEED}
    running = closed + self_starting
    return Unbidden(running, [name for name in running if fed_when_parked and name not in own_feed])


def if_the_board_dies(plan: Plan) -> Iterator[str]:
    installation, running = plan.installation, unbidden(plan)
    if not plan.in_a_car:
        yield "The fan loses its power within 3 s. If it does not, turn the stop switch off."
        return
    socket = installation.keeps_factory_control
    if own := installation.preset.factory_socket:
        yield (
            f"The factory's {own.coolant_switch} and its A/C switch still run the fans. They are "
            "the fail-safe, so leave them connected. Only the after-run is lost."
        )
    elif socket:
        yield (
            "The car's own control still runs the fans, at its own temperature. It is the "
            "fail-safe, so leave it connected. The board can start a fan sooner, but never stop it."
        )
    if running.key_on:
        outputs = " and ".join(running.key_on)
        yield f"With the key on, the fans on {outputs} run at full, hot or cold."
    elif not socket:
        cause = ", because fan_wake cuts their power" if "fan_wake" in installation.outputs else ""
        yield f"The fans stop{cause}. Nothing warns you but the temperature gauge."
    if running.key_out:
        remedy = "outputs.fan_wake" if signal_fans(plan) else "outputs.power_hold"
        yield f"They also run with the key out, until the battery is flat. Wire {remedy}."
    elif not socket:
        yield (
            "With the key out nothing runs"
            + (", so the after-run is lost" if plan.after_run else "")
            + "."
        )
    closes = degrees(backup.closing_c(plan))
    if installation.settings.wiring.backup == "ecu":
        yield (
            f"The fail-safe is the ECU's fan output, which runs every fan at full. Set it to come "
            f"on at {closes}, so that it never takes over from a healthy board."
        )
    elif not socket:
        yield (
            f"The fail-safe is the backup switch. At about {closes} it runs every "
            "fan at full, with the key on. Do not leave it out."
        )
    for name, wire in signal_fans(plan).items():
        way = (
            "gives it a signal for full speed" if needs_oscillator(wire) else "lets go of its wire"
        )
        yield (
            f'For the {name} fan, the backup {way}. That rests on the "{wire.profile}" profile, '
            "which is unconfirmed: ground the switch's wire, and see that the fan runs at full."
        )
    if motor_outputs(plan):
        yield "A MOSFET that fails usually shorts, and the fan then runs whenever the key is on."
    if normally_closed(installation):
        yield (
            "If you keep a car's own relay that runs its fan while its coil is off, use the "
            "board's NO contact instead. Its backup switch must then open when hot, in series "
            "with that coil, and its terminal 30 must have a switched feed."
        )


def box_parked_ma(plan: Plan, netlist: Netlist) -> float:
    if not plan.permanent or plan.ready_made:
        return 0
    divider = plan.installation.wired_inputs.get("battery_v")
    drain_ma = 0.0
    if isinstance(divider, DividerInput):
        drain_ma = 1e6 * plan.car.resting_v / (divider.top + divider.bottom)
    if not plan.held:
        drain_ma += sum(part.parked_ma for part in netlist.parts)
    return drain_ma


def parked_drain(plan: Plan, netlist: Netlist) -> Iterator[str]:
    fans_ma = _FAN_AWAKE_MA * len(signal_fans(plan)) * always_powered(plan)
    drain_ma = box_parked_ma(plan, netlist) + fans_ma
    monthly_ah = drain_ma * _HOURS_A_MONTH / 1000
    if not plan.in_a_car:
        yield "None, with the stop switch off."
    elif not plan.permanent:
        yield "0 Ah a month. With no after-run, it needs only a switched feed."
    elif plan.ready_made:
        board_ma = plan.installation.board.drain_ma
        left_on = f" Left on, the board could take {board_ma:g} mA." if board_ma else ""
        yield f"Only the delay-off relay's own: 0.7 Ah a month for each mA.{left_on}"
    elif plan.held:
        yield (
            f"About {monthly_ah:.2f} Ah a month ({drain_ma:.2f} mA), once the hold switch has let "
            "go. A battery loses more than that by itself."
        )
        if not plan.after_run:
            yield "With no after-run, a switched feed is simpler: delete outputs.power_hold."
    else:
        days = _HALF_A_BATTERY_AH * 1000 / drain_ma / 24
        yield (
            f"About {monthly_ah:.0f} Ah a month ({drain_ma:.0f} mA, estimated), because after-run "
            f"keeps the box on. That is half of a 70 Ah battery in {days:.0f} days."
        )
        pin = plan.spare_pin()
        line = f": add power_hold = {{ pin = {pin} }} under [outputs]" if pin is not None else ""
        yield (
            f"Fit the hold switch, which brings that to almost nothing{line}. Then draw this "
            "sheet again."
        )

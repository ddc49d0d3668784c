"""What a preset says of an output, and one record for each output that is not a fan's."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from radfan_tools.schema.fault_codes import FAULTS
from radfan_tools.schema.rule import Need, Rule
from radfan_tools.schema.settings import (
    REFRIGERANT,
    Section,
    setting,
    time_between,
)
from radfan_tools.schema.units import show_pressure, show_time
from radfan_tools.schema.wires import FanRelayOutput, LampOutput, PwmOutput, Spec, SwitchOutput


class IdleUp(Section):
    lead: int = setting("0.5 s", "Its output leads a start by this", time_between("0.1 s", "3 s"))


class PressureWindow(Section):
    cut_below: int = setting("196 kPa", "Not permitted below this", REFRIGERANT)
    return_above: int = setting("225 kPa", "...until above this", REFRIGERANT)
    cut_above: int = setting("3140 kPa", "Not permitted above this", REFRIGERANT)
    return_below: int = setting("2550 kPa", "...until below this", REFRIGERANT)

    rising: ClassVar = (("cut_below", "return_above", "return_below", "cut_above"),)

    def spec(self) -> Spec:
        return {
            "low_pressure_kpa": [self.cut_below, self.return_above],
            "high_pressure_kpa": [self.cut_above, self.return_below],
        }


class Compressor(PressureWindow):
    delay: int = setting(
        "5 s", "All must be well for this long first", time_between("1 s", "2 min")
    )


@dataclass(frozen=True)
class OutputSlot:
    name: str  # Its key under [outputs].
    title: str
    wire: type[SwitchOutput] | type[PwmOutput] = SwitchOutput
    fan: str | None = None  # The fan that it drives.
    required: bool = True
    wired: bool = True  # By `radfan init`.
    column_suffix: str = ""
    follows: str | None = None  # The flag of the supervisor that it copies.
    coil_feed: str = "coil feed"

    @property
    def entry(self) -> type[SwitchOutput] | type[PwmOutput]:
        """What the file may say of it."""
        if self.name == "warning_lamp":
            return LampOutput
        return FanRelayOutput if self.fan and self.wire is SwitchOutput else self.wire

    @property
    def column(self) -> str:
        return self.name + self.column_suffix


@dataclass(frozen=True, kw_only=True)
class Output:
    """An optional output. No fact has a default, so one that is missing fails at import."""

    name: str  # Its key under [outputs], and its trace column.
    title: str
    follows: str | None  # The flag of the car's state that it copies, if no rule drives it.
    safe_on: bool  # Its state whenever control is given up.
    switches: Literal["a relay", "a lamp", "an ECU's input", "the board's supply"]
    diagram_note: str
    caution: str | None  # For `radfan check`, under "Before you wire it".
    rule: Rule

    @property
    def slot(self) -> OutputSlot:
        return spare_output(self.name, self.title, self.follows)


def spare_output(name: str, title: str, follows: str | None = None) -> OutputSlot:
    """A slot that `radfan init` leaves unwired. Unless it has a record, it drives a relay."""
    return OutputSlot(name, title, required=False, wired=False, follows=follows)


def _compressor_says(window: Compressor) -> str:
    return (
        f"The compressor is permitted from {show_pressure(window.cut_below)} to "
        f"{show_pressure(window.cut_above)}, but not in an overheat or with a failed sensor."
    )


_OUTPUTS = (
    Output(
        name="warning_lamp",
        title="A lamp or buzzer that blinks fault codes",
        follows=None,
        safe_on=False,
        switches="a lamp",
        diagram_note="",
        caution=None,
        rule=Rule(
            table=None,
            part=lambda _: {
                "type": "features.lamp:Lamp",
                "codes": [
                    " ".join(code for code, fault in FAULTS.items() if fault.blinks == blinks)
                    for blinks in range(1, max(fault.blinks for fault in FAULTS.values()) + 1)
                ],
            },
            says=None,
            needs=None,
        ),
    ),
    Output(
        name="power_hold",
        title="Keeps the board's own supply on",
        follows=None,
        safe_on=True,  # Letting go would switch the board off in the middle of an update.
        switches="the board's supply",
        diagram_note="The delay keeps the board on through a reset.",
        caution=(
            "A reset releases the power_hold pin, so its circuit must stay on for over 3 s "
            "by itself. Once the board has switched off, only ignition wakes it."
        ),
        rule=Rule(
            table=None,
            part=lambda _: {"type": "features.power_hold:PowerHold"},
            says=None,
            needs=Need(
                "ignition", "this would never let go. Wire inputs.ignition, or delete this.", False
            ),
        ),
    ),
    Output(
        name="fan_wake",
        title="Powers the fan modules",
        follows="fans_powered",
        safe_on=False,
        switches="a relay",
        diagram_note="",
        caution=None,
        rule=Rule(table=None, part=None, says=None, needs=None),
    ),
)
# Those that any car can add. In the order of their trace columns, so a new one goes last.
EXTRA_OUTPUTS = (
    Output(
        name="idle_up",
        title="Asks the engine for a faster idle",
        follows="idle_up",
        safe_on=False,
        switches="an ECU's input",
        diagram_note="",
        caution=None,
        rule=Rule(
            table=("idle_up", IdleUp),
            part=None,
            says=lambda idle: (
                f"idle_up is on from {show_time(idle.lead)} before a fan, until it stops."
            ),
            needs=None,
        ),
    ),
    Output(
        name="compressor_permit",
        title="Lets the A/C compressor run",
        follows=None,
        safe_on=False,
        switches="a relay",
        diagram_note="Its contact goes in series with the clutch.",
        caution=None,
        rule=Rule(
            table=("compressor", Compressor),
            part=lambda window: (
                {"type": "features.compressor:CompressorPermit", "delay_ms": window.delay}
                | window.spec()
            ),
            says=_compressor_says,
            needs=Need(
                "ac_pressure_kpa",
                "with no pressure sensor this cannot guard the compressor. Keep its switch.",
                warning=True,
            ),
        ),
    ),
)
OUTPUTS = {output.name: output for output in (*_OUTPUTS, *EXTRA_OUTPUTS)}

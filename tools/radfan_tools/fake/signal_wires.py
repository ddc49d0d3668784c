"""The wiring between the chip and the fans."""

from .chip import Chip
from .pad import PPM

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class SignalWires:
    def __init__(self, spec: "dict[str, Any]", chip: Chip) -> None:
        self._outputs = spec["outputs"]
        self._senses = spec["senses"]
        self._chip = chip
        self.relays_fed = True  # A board that has switched itself off has cut their feed too.
        self._held_low: set[int] = set()
        self._commands: dict[int, tuple[int, int]] = {}

    def outputs(self) -> list[int]:
        """Each output as its load sees it: 1 for energised, or a duty in thousandths."""
        return [self._output(output) for output in self._outputs]

    def _output(self, output: "dict[str, Any]") -> int:
        high_ppm = self._chip.pads[output["pin"]].driven_high_ppm()
        if high_ppm is None:
            return int(output["undriven"]) if output["pwm"] or self.relays_fed else 0
        if output.get("tone"):  # A buzzer is silent on a steady level.
            return int(0 < high_ppm < PPM)
        on_ppm = PPM - high_ppm if output["inverted"] else high_ppm
        return (on_ppm + 500) // 1000 if output["pwm"] else on_ppm // PPM

    def hold_low(self, sense_gpio: int, held: bool) -> None:
        """A fan module grounds its PWM wire, or lets it go."""
        if held:
            self._held_low.add(sense_gpio)
        else:
            self._held_low.discard(sense_gpio)
        self.update_senses()

    def command(self, sense_gpio: int, frequency_hz: int, high_ppm: int) -> None:
        """An ECU sends this on the wire."""
        self._commands[sense_gpio] = (frequency_hz, high_ppm)
        self.update_senses()

    def update_senses(self) -> None:
        """Put each PWM wire, as it really toggles, on the pin that senses it."""
        for sense in self._senses:
            gpio = sense["pin"]
            frequency_hz, high_ppm = self._commands.get(gpio, (1, PPM))
            if sense["driver"] is not None:
                driver = self._outputs[sense["driver"]]
                frequency_hz = self._chip.pads[driver["pin"]].pwm_hz or 1
                high_ppm = self._output(driver) * 1000
            grounder = sense["grounder"]
            if gpio in self._held_low or (
                grounder is not None and self._output(self._outputs[grounder])
            ):
                high_ppm = 0
            self._chip.wire(
                gpio, None, frequency_hz, PPM - high_ppm if sense["inverted"] else high_ppm
            )

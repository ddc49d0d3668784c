"""A fan on a tester's bench. It sees only its relay and its PWM wire, and drives only sensors.

Speed, torque and current are shares of what it has at full speed when it is healthy.
"""

from .chip import Chip
from .signal_wires import SignalWires

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_STEP_US = 10_000
_STEP_S = _STEP_US / 1_000_000
_GAIN = 8  # A module's torque, for each share of speed that it lacks.
_DRIVE_LOSS = 0.02


class LooseFan:
    def __init__(self, spec: "dict[str, Any]", chip: Chip, wires: SignalWires) -> None:
        """`spec["fan"]` is what `sim.loose_fans` draws. The rest says where it is wired."""
        self._spec, self._fan, self._chip, self._wires = spec, spec["fan"], chip, wires
        self.speed = self.amps = 0.0
        self._target = self._ramp = self._invalid_s = self._asked_s = self._turns = 0.0
        self._reports = False
        self._noise: int = self._fan["seed"] % 65_521 + 1
        self._step()

    def _step(self) -> None:
        chip, fan = self._chip, self._fan
        chip.set_alarm("fan", chip.now_us + _STEP_US, self._step)
        outputs = self._wires.outputs()
        powered = outputs[self._spec["relay"]] and fan["defect"] != "open"
        load = fan["friction"] + (1 - fan["friction"]) * self.speed**2 + fan["drag"]
        if not powered:
            torque = current = self._target = self._ramp = self._asked_s = self._invalid_s = 0.0
            self._report(False)
        elif fan["pwm"]:
            self._listen(outputs[self._spec["signal"]] / 10)
            torque, current = self._module(load)
        else:
            torque = current = fan["stall"] - (fan["stall"] - 1) * self.speed
        if fan["defect"] != "jammed":
            self.speed = max(self.speed + _STEP_S * (torque - load) / fan["inertia_s"], 0)
        self.amps = current * fan["amps"]
        self._drive_sensors()

    def _listen(self, high_pct: float) -> None:
        fan = self._fan
        duty_pct = high_pct if fan["polarity"] == "high" else 100 - high_pct
        hz = self._chip.pads[self._spec["signal_pin"]].pwm_hz
        in_tune = fan["hz"][0] <= hz <= fan["hz"][1] or high_pct in (0, 100)
        if in_tune and fan["valid"][0] <= duty_pct <= fan["valid"][1] and fan["defect"] != "deaf":
            self._invalid_s = 0
            low, high = fan["window"]
            share = min(max((duty_pct - low) / (high - low), 0), 1)
            runs = duty_pct >= low - (fan["hysteresis"] if self._target else 0) or not fan["stops"]
            self._target = fan["slowest"] + (1 - fan["slowest"]) * share if runs else 0
        else:
            self._invalid_s += _STEP_S
            if self._invalid_s >= fan["failsafe_s"]:
                self._target = float(fan["no_signal"] == "runs at full")

    def _module(self, load: float) -> tuple[float, float]:
        """Its torque, and its current."""
        fan = self._fan
        self._asked_s = self._asked_s + _STEP_S if self._target else 0
        driven_s = self._asked_s - fan["start_s"]
        if driven_s <= 0:
            self._ramp = self.speed
            return 0, 0
        if fan["defect"] == "jammed":
            trying = driven_s % (fan["try_s"] + fan["rest_s"]) < fan["try_s"]
            self._report(self._reports or (fan["feedback"] and not trying))
            return 0, fan["try_share"] * trying
        self._ramp = min(self._ramp + _STEP_S / fan["soft_start_s"], self._target)
        torque = min(max(load + _GAIN * (self._ramp - self.speed), 0), fan["most_torque"])
        return torque, (1 - _DRIVE_LOSS) * torque * self.speed + _DRIVE_LOSS * (torque > 0)

    def _report(self, reports: bool) -> None:
        if reports != self._reports and self._spec["feedback_pin"] is not None:
            self._wires.hold_low(self._spec["feedback_pin"], reports)
        self._reports = reports

    def _drive_sensors(self) -> None:
        spec, fan, chip = self._spec, self._fan, self._chip
        if spec["current"]:
            pin, zero_uv, uv_per_a, most_uv = spec["current"]
            self._noise = self._noise * 17_364 % 65_521
            amps = self.amps + fan["offset_a"] + fan["noise_a"] * (self._noise / 32_760 - 1)
            chip.pads[pin].wired_uv = min(int(zero_uv + uv_per_a * amps), most_uv)
        if spec["tachometer"]:
            pin, pulses_per_turn = spec["tachometer"]
            self._turns += _STEP_S * self.speed * fan["rpm"] / 60 * pulses_per_turn
            while self._turns >= 1:
                self._turns -= 1
                chip.wire(pin, 0)
                chip.wire(pin, 1)

"""A supply that the key switches on. `power_hold` or a delay-off relay may keep it on."""

from .chip import NEVER_US, Chip

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# How long the hold switch stays on once neither holds it. It must outlast a reset.
HOLD_UP_US = 4_000_000


class HeldSupply:
    def __init__(self, spec: "dict[str, Any]", chip: Chip) -> None:
        self._spec = spec
        self._chip = chip
        self.hold_up_us: int = spec["hold_up_us"]
        # The key feeds the supply by a wire of its own, which need not agree with the input's.
        self.key_on: bool | None = None if "ignition_pin" in spec else True

    def switched_on(self) -> bool:
        if self.key_on is not None:
            return self.key_on
        level: int | None = self._chip.pads[self._spec["ignition_pin"]].wired_level
        return bool(level == self._spec["ignition_level"])

    def update(self, outputs: list[int]) -> None:
        chip, holder = self._chip, self._spec.get("output")
        if self.switched_on() or (holder is not None and outputs[holder]):
            chip.power_fails_us = NEVER_US
        elif chip.power_fails_us == NEVER_US:
            chip.power_fails_us = chip.now_us + self.hold_up_us

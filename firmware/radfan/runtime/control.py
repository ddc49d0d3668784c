"""What the full firmware and minimal mode both offer to the boot code and the console."""

from radfan.runtime.health import Health
from radfan.storage.config import Config

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radfan.outputs.base import Output
    from radfan.runtime.controller import Controller


class Control:
    def __init__(self, config: Config, health: Health, outputs: "list[Output]", mode: str) -> None:
        self.config = config
        self.health = health
        self.faults = health.faults
        self.reason = mode  # "normal", or why it is not.
        self._all_outputs = outputs

    def full(self) -> "Controller | None":
        """Itself, if this is the full firmware."""
        return None

    def run_forever(self) -> None:
        raise NotImplementedError

    def is_cooling(self) -> bool:
        """Does a fan run, or wait to start?"""
        raise NotImplementedError

    def stop(self) -> None:
        """Put every output in its safe state, because control is about to be given up."""
        for output in reversed(self._all_outputs):
            output.release()

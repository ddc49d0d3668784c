"""Fault codes. A part adds the ones it can raise at boot, then sets `active` as it runs."""


class Fault:
    def __init__(self, code: str) -> None:
        self.code = code
        self.active = False
        self.was_active = False  # At the last review.
        self.counted = False  # The fault memory has seen that it is active.


class Faults:
    def __init__(self) -> None:
        self.all: list[Fault] = []
        self.changes = 0  # Until this moves, nothing need look through them again.
        self.false_for_ms = 0  # While this lasts, a fault may be a bench override's doing.
        self.unsaved = False  # The fault memory has something that is not yet in flash.

    def add(self, code: str) -> Fault:
        fault = Fault(code)
        self.all.append(fault)
        return fault

    def review(self) -> None:
        """After each decision."""
        for fault in self.all:
            if fault.active is not fault.was_active:
                fault.was_active = fault.active
                self.note_change()

    def note_change(self) -> None:
        self.changes = (self.changes + 1) & 0xFFFF

    def any_active(self) -> bool:
        for fault in self.all:  # noqa: SIM110 - any() would allocate a generator.
            if fault.active:
                return True
        return False

    def active_codes(self) -> list[str]:
        """Allocates: for reports, not for a pass."""
        return sorted({fault.code for fault in self.all if fault.active})

"""Fault codes. A part adds the ones it can raise at boot, then sets `active` as it runs."""


class Fault:
    def __init__(self, code: str) -> None:
        self.code = code
        self.active = False
        self.counted = False  # The history has seen that it is active.


class Faults:
    def __init__(self) -> None:
        self.all: list[Fault] = []

    def add(self, code: str) -> Fault:
        fault = Fault(code)
        self.all.append(fault)
        return fault

    def any_active(self) -> bool:
        for fault in self.all:  # noqa: SIM110 - any() would allocate a generator.
            if fault.active:
                return True
        return False

    def active_codes(self) -> list[str]:
        """Allocates: for reports, not for a pass."""
        return sorted({fault.code for fault in self.all if fault.active})

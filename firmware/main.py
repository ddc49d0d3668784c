"""radfan: starts the firmware in the active slot. It must stay source: `main.mpy` is never run."""

import sys

import micropython

# Until the watchdog is armed, a stray Ctrl-C would leave the fans with no controller.
micropython.kbd_intr(-1)


def slots_to_try() -> list[str]:
    """`radfan.slot` names the active slot, or a slot on trial and then the one before it."""
    named = []
    for _ in range(3):  # A read can fail while the supply dips.
        try:
            with open("radfan.slot", "rb") as file:
                named = file.read().split()
            if len(named) == 2:
                # Roll back in advance. The slot on trial undoes this once it has proved itself.
                with open("radfan.slot", "wb") as file:
                    file.write(named[1])
            break
        except OSError:
            pass
    active, other = (
        ("radfan_b", "radfan_a") if named[:1] == [b"radfan_b"] else ("radfan_a", "radfan_b")
    )
    return [active, active, other]


def choose(slot: str, is_spare: bool) -> None:
    if is_spare:
        # An update removes this file first and writes it last, so the slot is whole.
        open(slot + "/radfan.cfg", "rb").close()
    for name in list(sys.modules):
        if name.split(".")[0] == "radfan":
            del sys.modules[name]
    sys.path[:] = [slot] + [path for path in sys.path if not path.startswith("radfan_")]


if __name__ == "__main__":
    for attempt, slot in enumerate(slots_to_try()):
        try:
            choose(slot, attempt == 2)
            from radfan.boot import run

            run()
            break
        except Exception as error:
            print("radfan cannot start", slot, repr(error))

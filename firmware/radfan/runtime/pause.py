"""A deliberate pause: outputs off, no watchdog, and the REPL, until the next reset."""

from radfan.parts import part


def pause(settings: dict | None) -> None:
    for name, spec in settings["outputs"] if settings else ():
        part(spec)(spec).drive(name == "power_hold", 0)
    print("radfan is paused for service. THE FANS ARE NOT CONTROLLED until the board is reset.")

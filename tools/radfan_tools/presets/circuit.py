"""The heavy wiring of relay fans. The diagram draws it, and the simulator solves it."""

from typing import NamedTuple

BATTERY, GROUND = "battery +", "ground"


class Contact(NamedTuple):
    relay: str
    output: str  # What drives the relay's coil.
    normally_closed: bool = False


class Dropper(NamedTuple):
    label: str = "fan resistor"
    is_a_part: bool = True  # Otherwise it stands for a winding inside the motor.


class Motor(NamedTuple):
    label: str


class Branch(NamedTuple):
    """Parts in series between two nodes, with one motor at most."""

    start: str
    parts: tuple[Contact | Dropper | Motor, ...]
    end: str

    @property
    def contacts(self) -> list[Contact]:
        return [part for part in self.parts if isinstance(part, Contact)]

    @property
    def motor(self) -> Motor | None:
        return next((part for part in self.parts if isinstance(part, Motor)), None)


def switched_fan(relay: str, output: str, motor: str) -> Branch:
    return Branch(BATTERY, (Contact(relay, output), Motor(motor)), GROUND)


class FactorySocket(NamedTuple):
    """The board takes a factory module's place, and the fans keep their factory circuit."""

    relay: str
    fuse: str
    coolant_switch: str
    note: str
    meter_checks: tuple[tuple[str, str], ...]  # To find its wires: what to do, and the reading.

"""A board with no hardware: real MicroPython on the fake chip, behind a pseudo-terminal."""

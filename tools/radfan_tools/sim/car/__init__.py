"""A car for the firmware to cool. docs/simulator.md has the equations."""

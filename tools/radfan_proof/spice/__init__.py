"""Checks an installation's netlist in ngspice. docs/wiring.md says what is checked."""

"""Inputs from a CAN bus. See docs/buses.md."""

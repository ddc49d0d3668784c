"""Inputs from a CAN bus. See docs/can.md."""

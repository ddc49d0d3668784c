"""Inputs from a CAN bus: their settings, DBC files, the chip's registers, and captures."""

"""Builds the firmware from its configuration, runs it, and pauses it."""

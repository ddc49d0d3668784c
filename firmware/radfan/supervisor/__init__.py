"""Judges what the car is doing, and decides what each fan does. It alone writes `CarState`."""

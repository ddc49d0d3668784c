"""Decides what each fan does, from its demands and the state of the car."""

"""Deliberately broken controllers, which the fault runs must catch."""

"""Seeded drives with things going wrong, judged by an oracle that knows only the car."""

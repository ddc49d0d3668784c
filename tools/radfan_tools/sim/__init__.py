"""Runs the unchanged firmware on the host."""

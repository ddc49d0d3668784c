"""Talks to a board on a serial port."""

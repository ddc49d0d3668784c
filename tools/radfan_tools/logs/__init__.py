"""Reads a drive from a replay file, or from a log as its logger saved it."""

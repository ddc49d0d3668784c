"""Judges a recording against the rules. It imports no firmware. docs/oracle.md has the method."""

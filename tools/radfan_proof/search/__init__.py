"""Exhaustive searches of the real firmware classes' reachable states."""

"""`radfan.core.readings`, by the name that users' own strategies import."""

from radfan.core.readings import Reading, Readings

__all__ = ["Reading", "Readings"]

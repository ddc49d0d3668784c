"""Cooling-fan firmware. See docs/architecture.md."""

VERSION = "0.2.0"

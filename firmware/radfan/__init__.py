"""Cooling-fan firmware. See docs/architecture.md."""

VERSION = "0.1.0"

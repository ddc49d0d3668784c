"""Builds the firmware from its configuration, runs it, and takes over when it fails."""

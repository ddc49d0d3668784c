"""Warnings about settings that are valid, but cannot work."""

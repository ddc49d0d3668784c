"""Judges one recorded run. It knows the rules and the user's file, and nothing of the firmware."""

"""A fake chip for the firmware to run on.

This package runs on MicroPython as well as CPython, so it keeps to what both have. It uses
integers only and imports itself relatively, which makes the two give identical traces.
"""

"""Measurements that run inside MicroPython, on a `machine` that allocates nothing."""

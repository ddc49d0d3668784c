"""The only code that touches `machine`, `time` or the filesystem."""

"""A level in, pins out. Each output enforces the rules of its own circuit."""

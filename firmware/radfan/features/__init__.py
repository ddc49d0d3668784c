"""Optional watchers, run ten times a second. Each is built from its spec and the controller."""

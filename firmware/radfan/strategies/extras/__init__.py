"""Optional demands. Each wraps a strategy and is one, so the priority order is the same."""

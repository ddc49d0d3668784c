"""Optional demands, which any fan can have beside those of its strategy."""

"""Talks to a real board, over any byte stream."""

"""A verdict on an unknown fan. All that it knows, it has measured through a board."""

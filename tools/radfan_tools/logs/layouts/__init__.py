"""The ways in which loggers lay a table out."""

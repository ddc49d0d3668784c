"""Reads, checks, explains and compiles an installation's TOML file."""

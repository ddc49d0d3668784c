"""The line protocol on USB serial: see docs/console.md. It is loaded by the first byte."""
